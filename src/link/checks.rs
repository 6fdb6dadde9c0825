//! What a report's text lacks.

use super::Profile;
use crate::formats::hotspot::{PrintedBody, PrintedInstruction, Printout};
use crate::formats::jmh::PrintedReport;
use crate::model::{Arch, Body, Diagnostic, InstRef, Origin, RegionId, Report, Share, Text};

/// A region's lines can hold this much less than its total by rounding alone, beyond that of each line.
const TOLERANCE: Share = Share(1.0);
/// To check all of a JVM's compilations would be to parse them all.
const COMPILATIONS_CHECKED: usize = 32;

/// What only the printed lines show.
pub fn of_lines(report: &PrintedReport, text: &Text) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let bodies = || report.regions.iter().map(|region| &region.body);
    if let Some(&first) = bodies().flat_map(|body| &body.strays).next() {
        let lines = bodies().map(|body| body.strays.len()).sum();
        diagnostics.push(Diagnostic::StrayCounts { lines, line: text.line_number(first) });
    }
    diagnostics.extend(report.cut_width.and_then(|width| truncation(bodies(), width, text)));
    diagnostics
}

fn truncation<'a>(bodies: impl Iterator<Item = &'a PrintedBody<'a>>, width: usize, text: &Text) -> Option<Diagnostic> {
    let lines: Vec<&PrintedInstruction> = bodies.flat_map(|body| &body.instructions).collect();
    let first = lines.iter().find(|line| line.is_cut).or(lines.first())?;
    let instructions = lines.iter().filter(|line| line.is_cut).count();
    Some(Diagnostic::TruncatedLines { instructions, width, line: text.line_number(first.offset) })
}

/// Of HotSpot's own listing, as far as its first compilations show.
pub fn of_printout(profile: &Profile, printout: &Printout) -> Vec<Diagnostic> {
    let first = 0..printout.blobs.len().min(COMPILATIONS_CHECKED);
    let mut diagnostics = Vec::new();
    if let Some(width) = printout.cut_width {
        let bodies: Vec<PrintedBody> = first.clone().map(|blob| printout.read(blob)).collect();
        diagnostics.extend(truncation(bodies.iter(), width, &printout.text));
    }
    if profile.arch == Arch::Aarch64 {
        let dumps =
            profile.compilations.indices().zip(first).filter(|&(_, blob)| printout.blobs[blob].body == Body::HexDump);
        let places = dumps.flat_map(|(compilation, _)| {
            profile.listing(compilation).code.ids().map(move |inst| InstRef { compilation, inst })
        });
        diagnostics.extend(undecoded(profile, &printout.text, places));
    }
    diagnostics
}

fn undecoded(profile: &Profile, text: &Text, places: impl Iterator<Item = InstRef>) -> Option<Diagnostic> {
    let is_undecoded = |place: &InstRef| {
        let is_dump = profile.compilations[place.compilation]
            .regions
            .iter()
            .any(|&region| profile.regions[region].body == Body::HexDump);
        is_dump && profile.listing(place.compilation).code.mnemonic(place.inst) == ".inst"
    };
    let (words, line) = count(profile, text, places.filter(is_undecoded))?;
    Some(Diagnostic::UndecodedWords { words, line })
}

/// A report's diagnostics, with those [of its lines](of_lines).
pub fn diagnose(profile: &Profile, text: &Text, report: &Report, of_lines: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut diagnostics: Vec<Diagnostic> = report.excerpt.warnings.iter().cloned().map(Diagnostic::Quoted).collect();
    let places = || profile.by_address.iter().map(|&(_, place)| place);
    let uncertain = places().filter(|place| profile.listing(place.compilation).heat.is_uncertain(place.inst));
    if let Some((lines, line)) = count(profile, text, uncertain) {
        diagnostics.push(Diagnostic::UncertainColumns { lines, line });
    }
    diagnostics.extend(of_lines);
    diagnostics.extend(undecoded(profile, text, places()));
    for (id, index) in profile.regions.indices().zip(&report.regions) {
        let name = &profile.regions[id].owner.name;
        let line = || text.line_number(index.title.start);
        if name.contains(char::REPLACEMENT_CHARACTER) {
            diagnostics.push(Diagnostic::UndecodableName { name: name.clone(), line: line() });
        }
        if report.origin != Origin::Report {
            continue;
        }
        let rank = index.rank.unwrap_or(0);
        if index.total.is_empty() {
            diagnostics.push(Diagnostic::RegionCutOff { rank, line: line() });
        } else if let Some((listed, total)) = shortfall(profile, id) {
            diagnostics.push(Diagnostic::MissingLines { rank, listed, total, line: line() });
        }
    }
    diagnostics
}

/// How many instructions these are, and the line of the first. `None` when there is none.
fn count(profile: &Profile, text: &Text, mut places: impl Iterator<Item = InstRef>) -> Option<(usize, usize)> {
    let first = places.next()?;
    let offset = profile.listing(first.compilation).code.instructions[first.inst].offset?;
    Some((1 + places.count(), text.line_number(offset)))
}

/// What a region's lines hold and what its total says, if the first is clearly less.
fn shortfall(profile: &Profile, id: RegionId) -> Option<(Share, Share)> {
    let region = &profile.regions[id];
    if region.body != Body::Assembly {
        return None;
    }
    let scale = &profile.scale;
    let total = scale.main_share_of(region.total.as_ref()?)?;
    let lines = profile.instructions_of(id);
    let weight = |place: &InstRef| profile.listing(place.compilation).heat.main_weight(place.inst);
    let listed = scale.main_share(lines.iter().map(weight).fold(0.0, |sum, weight| sum + weight))?;
    let rounding = scale.main_share(0.5 * 0.1f64.powi(scale.decimals as i32) * lines.len() as f64)?;
    if total - listed > TOLERANCE + rounding { Some((listed, total)) } else { None }
}
