//! Tests of the listing's layout, and the helpers that the graph, the search and the excerpts share.

use super::*;
use crate::explain::inlining::{Attribution, Position, decision_tree};
use crate::explain::{Analysis, Compiled};
use crate::export::Excerpt;
use crate::model::{CompilationId, EventId, InstId};
use crate::session::{Document, Examined, Place, SourceFile, Unit, Workspace};
use crate::tests::assembly::Assembly;
use crate::tests::{analyse, analyse_benchmark, bytes};
use std::collections::BTreeSet;
use std::sync::Arc;

pub fn document(name: &str) -> Document {
    Document::read(name, &bytes(name), crate::input::CLI_LIMIT).unwrap()
}

/// A benchmark of the first file, joined with the others.
pub fn examine(names: &[&str], title: &str) -> Examined {
    let workspace = Workspace::new(names.iter().map(|name| Arc::new(document(name))).collect());
    let benchmark = workspace.benchmarks(0).iter().position(|benchmark| benchmark.title().contains(title)).unwrap();
    workspace.examine(Place::new(0, benchmark))
}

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
    let log = document("demo");
    let profile = analyse_benchmark("demo", "types=3").profile;
    for inst in hot_lines(&profile, EventId::FIRST) {
        let offset = profile.listing(inst.compilation).code.instructions[inst.inst].offset.unwrap() as usize;
        assert_eq!(instruction_at(&profile, offset), Some(inst));
    }
    assert_eq!(instruction_at(&profile, 0), None);
    let line = line_of_address(log.text(), 0x7f3a_582f_b568).unwrap();
    assert!(log.text().as_str()[log.text().line_start(line)..].trim_start().starts_with("53.08%"));
}

#[test]
fn files_that_match_come_first_and_have_the_heat_of_their_lines() {
    let analysis = analyse_benchmark("demo", "RangeCheck.kept");
    let file = |name: &str| Arc::new(SourceFile::new(name, crate::tests::text(&format!("own/src/{name}"))));
    let attribution =
        Attribution { profile: &analysis.profile, compilations: &[CompilationId::new(0)], event: EventId::FIRST };
    let layout = SourceLayout::new(&[&file("Sum.java"), &file("RangeCheck.java")], attribution);
    let matches: Vec<_> = layout.files.iter().map(|file| (file.source.name.as_str(), file.hottest_line())).collect();
    assert_eq!(matches, [("RangeCheck.java", Some(30)), ("Sum.java", None)]);
    assert!(!layout.files[0].is_other_version);
    let position = Position { method: "demo.RangeCheck::kept", line: Some(30) };
    assert_eq!(layout.line_of(position), Some(SourceLine { file: 0, number: 30 }));
}

#[test]
fn code_without_samples_has_its_source_too() {
    let listing =
        "0x00007f0000001000:  add %eax,%ecx   ;*iadd\n   ; - demo.Sum::ints@1 (line 2)\n0x00007f0000001002:  ret\n";
    let analysis = analyse(listing.as_bytes());
    let file = Arc::new(SourceFile::new("Sum.java", "package demo; // sums".to_owned()));
    let attribution =
        Attribution { profile: &analysis.profile, compilations: &[CompilationId::new(0)], event: EventId::FIRST };
    let layout = SourceLayout::new(&[&file], attribution);
    assert!(layout.has_matches() && layout.files[0].is_other_version);
}

#[test]
fn a_long_source_line_wraps_at_a_blank_and_keeps_its_number() {
    let rows = source_rows("class A {\n\t    for (int i = 0; i < n; i++) sum += a[i];\n\n}", 24);
    let rows: Vec<_> = rows.iter().map(|row| (row.number, row.is_continuation, row.text.as_str())).collect();
    let expected = [
        (1, false, "class A {"),
        (2, false, "    for (int i = 0; i <"),
        (2, true, "      n; i++) sum +="),
        (2, true, "      a[i];"),
        (3, false, ""),
        (4, false, "}"),
    ];
    assert_eq!(rows, expected);
}

#[test]
fn the_tree_of_decisions_leads_to_the_hot_call_that_was_not_inlined() {
    let files = [
        "library/jdk25-stock.log.gz",
        "library/side/s25/lib.Frames.slow-AverageTime.log.gz",
        "library/side/s25/lib.Frames.slow-AverageTime.perf.gz",
    ];
    let examined = examine(&files, "Frames.slow");
    let profile = &examined.analysis.as_ref().unwrap().profile;
    let trees = profile.sampled_compilations().map(|id| decision_tree(profile, id, EventId::FIRST));
    let mut calls = Vec::new();
    for tree in trees {
        assert!(tree.windows(2).all(|pair| pair[1].depth <= pair[0].depth + 1));
        let hottest_path = tree.iter().enumerate().take_while(|(depth, node)| node.depth == *depth);
        calls.extend(
            hottest_path.filter(|(_, node)| node.callee_weight > 0.0).map(|(_, node)| node.decision.kind.callee()),
        );
    }
    assert!(calls.contains(&Some("lib.Frames::decodeBig")), "{calls:?}");
}

/// Lays out and exports all that the views of code can show of a profile's hottest methods. It fails only by panicking.
pub fn exercise(analysis: &Analysis) {
    const MOST_COMPILATIONS: usize = 3;
    let profile = &analysis.profile;
    let event = EventId::new(profile.scale.events.len().saturating_sub(1));
    for compilation in profile.compilations.indices().take(MOST_COMPILATIONS) {
        let compiled = analysis.compiled(compilation);
        let gauge = Gauge::new(compiled, event, Unit::Time);
        let folding = Folding { is_enabled: true, event, opened: &BTreeSet::new() };
        let rows = listing_rows(compiled, &RowOptions { folding, shows_frames: true, notes: &[] });
        let layout = ListingLayout::new(compiled, rows, event);
        let excerpt =
            Excerpt { compiled, title: String::new(), insts: &layout.insts, event, notes: Vec::new(), masker: None };
        drop([excerpt.markdown(), excerpt.svg()]);
        for only in [None, compiled.loops.all.indices().next()] {
            if let Ok(graph) = graph::FlowGraph::new(compiled, only, folding, &gauge) {
                excerpt.graph_svg(&graph, &gauge);
            }
        }
        decision_tree(profile, compilation, event);
    }
    for (is_inverted, is_folded) in [(false, false), (false, true), (true, false)] {
        let rectangles = FlameGraph::new(analysis, Shape { is_inverted, is_folded }).rectangles(None);
        assert!(rectangles.iter().all(|own| own.left + own.width < 1.000_001));
    }
    let shown = profile.compilations.indices().next();
    search::Index::new(&[], Some(analysis), shown, event, Unit::Region).search(Some(analysis), "0", 5);
}

#[test]
fn no_small_input_breaks_a_layout() {
    let mut laid_out = 0;
    for folder in ["logs/pasted", "cases/causes", "cases/hotspot", "cases/reading"] {
        for entry in std::fs::read_dir(format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let bytes = std::fs::read(entry.unwrap().path()).unwrap();
            let Ok(document) = Document::read("", &bytes, crate::input::CLI_LIMIT) else { continue };
            if let Some(analysis) = Workspace::new(vec![Arc::new(document)]).examine(Place::default()).analysis {
                exercise(&analysis);
                laid_out += 1;
            }
        }
    }
    assert!(laid_out > 70, "{laid_out}");
}

#[test]
fn a_source_whose_lines_have_moved_is_another_version() {
    let analysis = crate::tests::analyse_benchmark("own/single-default.log", "Sum.ints");
    let is_other_version = |inserted: usize| {
        let text = "int extra;\n".repeat(inserted) + &crate::tests::text("own/src/Sum.java");
        let source = std::sync::Arc::new(crate::session::SourceFile::new("Sum.java", text));
        let compilations = &[CompilationId::new(0)];
        let attribution = Attribution { profile: &analysis.profile, compilations, event: EventId::FIRST };
        SourceLayout::new(&[&source], attribution).files[0].is_other_version
    };
    assert_eq!([0, 3, 9].map(is_other_version), [false, true, true]);
}
