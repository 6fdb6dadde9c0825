//! What a report's text lacks.

use super::Profile;
use crate::model::{Body, Diagnostic, EventId, InstRef, Instruction, Origin, RegionId, Report, Share, Text};

/// A region's lines can hold this much less than its total by rounding alone, beyond that of each line.
const TOLERANCE: Share = Share(1.0);

/// `strays` are the offsets of lines that have a count but no address.
pub fn diagnose(profile: &Profile, text: &Text, report: &Report, strays: &[u32]) -> Vec<Diagnostic> {
    let mut diagnostics: Vec<Diagnostic> = report.excerpt.warnings.iter().cloned().map(Diagnostic::Quoted).collect();
    let is_uncertain = |place: InstRef| profile.listing(place.compilation).heat.is_uncertain(place.inst);
    if let Some((lines, line)) = count(profile, text, is_uncertain) {
        diagnostics.push(Diagnostic::UncertainColumns { lines, line });
    }
    if let Some(&first) = strays.first() {
        diagnostics.push(Diagnostic::StrayCounts { lines: strays.len(), line: text.line_number(first) });
    }
    let is_undecoded = |place: InstRef| profile.listing(place.compilation).code.mnemonic(place.inst) == ".inst";
    if let Some((words, line)) = count(profile, text, is_undecoded) {
        diagnostics.push(Diagnostic::UndecodedWords { words, line });
    }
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

fn instruction(profile: &Profile, place: InstRef) -> &Instruction {
    &profile.listing(place.compilation).code.instructions[place.inst]
}

/// How many instructions are of a kind, and the line of the first. `None` when there is none.
fn count(profile: &Profile, text: &Text, is_of_kind: impl Fn(InstRef) -> bool) -> Option<(usize, usize)> {
    let mut of_kind = profile.by_address.iter().map(|&(_, place)| place).filter(|&place| is_of_kind(place));
    let first = instruction(profile, of_kind.next()?).offset?;
    Some((1 + of_kind.count(), text.line_number(first)))
}

/// What a region's lines hold and what its total says, if the first is clearly less.
fn shortfall(profile: &Profile, id: RegionId) -> Option<(Share, Share)> {
    let region = &profile.regions[id];
    if region.body != Body::Assembly {
        return None;
    }
    let scale = &profile.scale;
    let total = scale.share_of(EventId::FIRST, region.total.as_ref()?)?;
    let lines = profile.instructions_of(id);
    let weight = |place: &InstRef| profile.listing(place.compilation).heat.weight(EventId::FIRST, place.inst);
    let listed = scale.share(EventId::FIRST, lines.iter().map(weight).fold(0.0, |sum, weight| sum + weight))?;
    let rounding = scale.share(EventId::FIRST, 0.5 * 0.1f64.powi(scale.decimals as i32) * lines.len() as f64)?;
    if total - listed > TOLERANCE + rounding { Some((listed, total)) } else { None }
}
