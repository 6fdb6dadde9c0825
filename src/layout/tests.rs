//! Tests of the listing's layout, and the helpers that the graph, the search and the excerpts share.

use super::*;
use crate::explain::inlining::{Attribution, Position};
use crate::explain::{Analysis, Compiled};
use crate::model::{CompilationId, EventId, InstId};
use crate::session::{SourceFile, Unit};
use crate::tests::assembly::Assembly;
use crate::tests::{analyse, analyse_benchmark, bytes, reading};
use std::collections::BTreeSet;
use std::sync::Arc;

pub fn first_compiled(analysis: &Analysis) -> Compiled<'_> {
    analysis.compiled(CompilationId::new(0))
}

fn rows(compiled: Compiled, opened: &BTreeSet<u64>) -> Vec<Row> {
    let folding = Folding { is_enabled: true, event: EventId::FIRST, opened };
    listing_rows(compiled, &RowOptions { folding, shows_frames: false, notes: &[] })
}

#[test]
fn cold_runs_fold_but_for_the_lines_around_a_warm_one() {
    let assembly = Assembly::new(
        "      add %eax,%ecx      // folded
               add %eax,%ecx      // folded
               add %eax,%ecx      // folded
               add %eax,%ecx      // folded
               add %eax,%ecx      // shown
               add %eax,%ecx      // shown
               idiv %ecx          // shown
         90.0% add %eax,%ecx      // shown
               add %eax,%ecx      // shown
          0.1% add %eax,%ecx      // folded
               add %eax,%ecx      // folded
               add %eax,%ecx      // folded
               ret                // folded",
    );
    let analysis = analyse(assembly.log.as_bytes());
    let compiled = first_compiled(&analysis);
    let layout = ListingLayout::new(compiled, rows(compiled, &BTreeSet::new()), EventId::FIRST);
    let is_shown = |inst| layout.rows[layout.row_of(inst).unwrap()] == Row::Instruction(inst);
    assembly.assert(compiled.code.ids().map(|inst| if is_shown(inst) { "shown" } else { "folded" }.to_owned()));
    assert_eq!(rows(compiled, &BTreeSet::from([compiled.code.address(InstId::new(2))])).len(), layout.rows.len() + 3);
}

#[test]
fn a_sum_is_spelled_in_each_unit() {
    let analysis = analyse_benchmark("demo", "RangeCheck.kept");
    let compiled = first_compiled(&analysis);
    let hottest = [compiled.focus(EventId::FIRST).unwrap()];
    let sums = Unit::ALL.map(|unit| Gauge::new(compiled, EventId::FIRST, unit).sum(compiled, &hottest).unwrap());
    assert_eq!(sums, ["53.08%", "56.81%", "292.8 ns/op"]);
}

#[test]
fn hot_lines_cross_methods() {
    let analysis = analyse_benchmark("demo", "types=3");
    let by_heat = hot_lines(&analysis.profile, EventId::FIRST);
    let heat = |inst: &crate::model::InstRef| {
        analysis.profile.listing(inst.compilation).heat.weight(EventId::FIRST, inst.inst)
    };
    assert!(by_heat.is_sorted_by(|one, other| heat(one) >= heat(other)));
    let methods: BTreeSet<CompilationId> = by_heat[..5].iter().map(|inst| inst.compilation).collect();
    assert!(methods.len() > 1);
}

#[test]
fn a_line_of_the_log_leads_to_its_instruction_and_back() {
    let log = reading::log(&bytes("demo"));
    let profile = reading::profile_of(&log, "types=3");
    for inst in hot_lines(&profile, EventId::FIRST) {
        let offset = profile.listing(inst.compilation).code.instructions[inst.inst].offset.unwrap() as usize;
        assert_eq!(instruction_at(&profile, offset), Some(inst));
    }
    assert_eq!(instruction_at(&profile, 0), None);
    let line = line_of_address(&log.text, 0x7f3a_582f_b568).unwrap();
    assert!(log.text.as_str()[log.text.line_start(line)..].trim_start().starts_with("53.08%"));
}

#[test]
fn files_that_match_come_first_and_have_the_heat_of_their_lines() {
    let analysis = analyse_benchmark("demo", "RangeCheck.kept");
    let file = |name: &str| {
        Arc::new(SourceFile { name: name.to_owned(), text: crate::tests::text(&format!("own/src/{name}")) })
    };
    let attribution =
        Attribution { profile: &analysis.profile, compilations: &[CompilationId::new(0)], event: EventId::FIRST };
    let layout = SourceLayout::new(&[file("Sum.java"), file("RangeCheck.java")], attribution);
    let matches: Vec<_> = layout.files.iter().map(|file| (file.source.name.as_str(), file.hottest_line())).collect();
    assert_eq!(matches, [("RangeCheck.java", Some(30)), ("Sum.java", None)]);
    assert!(!layout.files[0].is_other_version());
    let position = Position { method: "demo.RangeCheck::kept", line: Some(30) };
    assert_eq!(layout.line_of(position), Some(SourceLine { file: 0, number: 30 }));
}

#[test]
fn code_without_samples_has_its_source_too() {
    let listing =
        "0x00007f0000001000:  add %eax,%ecx   ;*iadd\n   ; - demo.Sum::ints@1 (line 2)\n0x00007f0000001002:  ret\n";
    let analysis = analyse(listing.as_bytes());
    let file = Arc::new(SourceFile { name: "Sum.java".to_owned(), text: "package demo; // sums".to_owned() });
    let attribution =
        Attribution { profile: &analysis.profile, compilations: &[CompilationId::new(0)], event: EventId::FIRST };
    let layout = SourceLayout::new(&[file], attribution);
    assert!(layout.has_matches() && layout.files[0].is_other_version());
}
