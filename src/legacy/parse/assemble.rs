//! Parses one report into a [`Profile`].

use super::region::{Notes, Reader};
use super::table::{self, Names};
use super::{address_space, counts, hex_dump, owner};
use crate::legacy::isa;
use crate::legacy::model::{Arch, Body, Diagnostic, Flow, LazyTable, Origin, Profile, Region, Report, Text, format};
use std::ops::Range;

pub fn profile(log: &Text, report: &Report) -> Profile {
    let text = log.as_str();
    let mut reader = Reader::new(report);
    let mut dump_arch = Arch::Unknown;
    let mut bodies = Vec::new();
    for index in &report.regions {
        let first = reader.profile.code.len();
        let mut notes = Notes::default();
        index.parts.iter().for_each(|&part| reader.read(text, part, &mut notes));
        if hex_dump::is_dump(&reader, first) {
            hex_dump::decode(&mut reader, first, &mut dump_arch);
            notes.body = Body::HexDump;
        } else if reader.profile.code.len() > first {
            notes.body = Body::Assembly;
        }
        let title = index.title.of(text);
        let mut owner = if report.origin == Origin::Report {
            owner::title(title)
        } else {
            owner::heading(title).unwrap_or_default()
        };
        if owner.name.is_empty() && report.origin != Origin::Report {
            owner.name = notes.method.unwrap_or_default();
        }
        reader.profile.regions.push(Region {
            rank: index.rank,
            owner,
            body: notes.body,
            offset: index.title.start,
            ..Region::default()
        });
        bodies.push(first..reader.profile.code.len());
    }
    let grid = counts::place(&mut reader, text, report, &bodies);
    let mut profile = reader.profile;
    profile.origin = report.origin;

    let [regions, methods, sources] = report.tables.map(|span| span.of(text));
    let is_old = table::has_old_names(regions)
        || report.regions.first().is_some_and(|first| owner::has_address_range(first.title.of(text).trim()));
    let (names, events) = (if is_old { Names::Old } else { Names::WithSource }, profile.events.len());
    let regions = regions.to_owned();
    profile.hottest_regions = LazyTable::new(move || table::table(&regions, names, events, grid));
    profile.hottest_methods = table::table(methods, names, events, grid);
    profile.distribution = table::table(sources, Names::Sources, events, grid);
    profile.whole = counts::whole(&profile);

    let detected = isa::detect((0..profile.code.len()).map(|row| (profile.mnemonic(row), profile.operands(row))));
    profile.arch = if dump_arch == Arch::Unknown { detected } else { dump_arch };
    bodies.iter().for_each(|body| follow(&mut profile, body.clone()));
    address_space::unite(&mut profile, &bodies);
    profile.diagnostics = diagnose(&profile, log, report, &reader.strays);
    profile
}

/// Works out control flow, adjacency and the run of each scope, for instructions in printed order.
fn follow(profile: &mut Profile, body: Range<usize>) {
    let longest = if profile.arch == Arch::Aarch64 || profile.arch == Arch::Riscv { 4 } else { 15 };
    for row in body.clone() {
        let address = profile.code[row].address;
        let (flow, destination) =
            isa::flow(profile.arch, address, profile.mnemonic(row), profile.operands(row), profile.comment(row));
        let flow = if flow == Flow::Call && is_trap(profile, body.start, row) { Flow::Trap } else { flow };
        let next = profile.code[..body.end].get(row + 1).and_then(|next| next.address.checked_sub(address));
        let instruction = &mut profile.code[row];
        (instruction.flow, instruction.destination) = (flow, destination);
        instruction.adjoins_next = next.is_some_and(|distance| (1..=longest).contains(&distance));
    }
    let mut scope = None;
    for instruction in profile.code[body].iter_mut().rev() {
        scope = instruction.scope.or(scope.filter(|_| instruction.adjoins_next));
        instruction.run_scope = scope;
    }
}

fn is_trap(profile: &Profile, first: usize, call: usize) -> bool {
    let comment = profile.comment(call);
    if !comment.contains("{runtime_call") && !comment.contains("uncommon_trap") {
        return false;
    }
    // JDK 8 names no callee, but C2 passes the reason as a small negative constant in %esi.
    let passes_reason = |row: usize| {
        let operands = profile.operands(row);
        profile.mnemonic(row).starts_with("mov")
            && operands.contains("0xffffff")
            && (operands.ends_with("%esi") || operands.starts_with("esi"))
    };
    let mut block = (first..call).rev().take(24).take_while(|&row| profile.code[row].flow == Flow::Next);
    ["UncommonTrap", "uncommon_trap", "DeoptimizationBlob"].iter().any(|name| comment.contains(name))
        || (comment.contains("{runtime_call}") && block.any(passes_reason))
}

fn diagnose(profile: &Profile, log: &Text, report: &Report, strays: &[usize]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut add =
        |kind, message: String, offset: usize| found.push(Diagnostic::new(kind, message).at(log.line_of(offset)));
    let uncertain = || profile.code.iter().filter(|instruction| instruction.uncertain);
    if let Some(first) = uncertain().next() {
        let message = format!(
            "The text has lost its columns. On {} the totals do not settle which event a lone number belongs to; these are marked.",
            format::counted(uncertain().count(), "line")
        );
        add("uncertain_columns", message, first.offset as usize);
    }
    if let Some(&first) = strays.first() {
        add(
            "stray_count",
            format!("A count without an address is left out on {}.", format::counted(strays.len(), "line")),
            first,
        );
    }
    let rounding = profile.percent(0.5 * 0.1f64.powi(profile.decimals as i32), 0);
    for (region, index) in profile.regions.iter().zip(&report.regions).filter(|_| report.origin == Origin::Report) {
        let name = format!("Region {}", region.rank.unwrap_or(0));
        let listed = profile.share(&region.rows);
        match region.total.as_ref().map(|total| profile.percent_of(total, 0)) {
            None if index.total.is_empty() => {
                add("cut_off", format!("{name} is cut off: its total is missing."), region.offset as usize)
            }
            Some(total)
                if region.body == Body::Assembly && total - listed > 1.0 + rounding * region.rows.len() as f64 =>
            {
                let (listed, total) = (format::percent(listed), format::percent(total));
                add(
                    "missing_lines",
                    format!(
                        "The lines of {name} hold {listed} of its {total}. The other samples fell on no printed line."
                    ),
                    region.offset as usize,
                );
            }
            _ => {}
        }
    }
    found
}
