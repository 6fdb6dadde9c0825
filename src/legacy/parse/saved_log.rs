//! Joins a report with the file that `saveLog=true` wrote in the same run.

use super::address_space;
use crate::legacy::model::{Body, Origin, Profile, Region, format};

/// Why a saved log is not from this report's run.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch(pub String);

/// The report's regions and tables over the saved log's code. Each of its methods follows as a further region.
pub fn merge(report: &Profile, saved: &Profile) -> Result<Profile, Mismatch> {
    let places = check(report, saved)?;
    let mut merged = Profile {
        origin: Origin::Report,
        events: report.events.clone(),
        whole: report.whole.clone(),
        mode: report.mode,
        decimals: report.decimals,
        hottest_regions: report.hottest_regions.clone(),
        hottest_methods: report.hottest_methods.clone(),
        distribution: report.distribution.clone(),
        diagnostics: report.diagnostics.clone(),
        filled_in: true,
        ..saved.clone()
    };
    // An event without a sample in generated code leaves no column in the saved log.
    let cell = |row: usize, event: usize| saved.counts(row).get(event).copied().flatten();
    merged.cells =
        (0..saved.code.len()).flat_map(|row| (0..report.events.len()).map(move |event| cell(row, event))).collect();
    merged.code.iter_mut().for_each(|instruction| instruction.offset = u32::MAX);
    for (row, place) in places.iter().enumerate() {
        place.iter().for_each(|&place| merged.code[place].offset = report.code[row].offset);
    }
    let moved = report.regions.iter().map(|region| {
        let whole = || same_method(saved, region).filter(|_| matches!(region.body, Body::TooBig { .. }));
        let rows = whole()
            .map_or_else(|| region.rows.iter().filter_map(|&row| places[row]).collect(), |whole| whole.rows.clone());
        Region { rows, ..region.clone() }
    });
    merged.regions =
        moved.chain(saved.regions.iter().map(|region| Region { offset: u32::MAX, ..region.clone() })).collect();
    merged.listings = address_space::listings(&merged);
    Ok(merged)
}

fn same_method<'a>(saved: &'a Profile, region: &Region) -> Option<&'a Region> {
    saved
        .regions
        .iter()
        .find(|other| other.owner.name == region.owner.name && other.owner.compile_id == region.owner.compile_id)
}

/// Where each of the report's instructions is in the saved log. Equal addresses alone prove nothing: without
/// address randomisation two runs can have them. The counts must agree too.
fn check(report: &Profile, saved: &Profile) -> Result<Vec<Option<usize>>, Mismatch> {
    let mut places = Vec::new();
    for (row, instruction) in report.code.iter().enumerate() {
        let address = instruction.address;
        let place = saved.find(address);
        match place {
            // The undecided ends of a hex dump are decided in the whole method.
            _ if !instruction.flow.continues() && place.is_none() && report.heat_is_partial() => {}
            None => return Err(Mismatch(format!("it has no instruction at {address:#x}"))),
            Some(place) if report.count(row, 0) != saved.count(place, 0) => {
                let (here, there) = (report.print(report.count(row, 0)), saved.print(saved.count(place, 0)));
                return Err(Mismatch(format!("the instruction at {address:#x} has {there} there and {here} here")));
            }
            Some(_) => {}
        }
        places.push(place);
    }
    if places.is_empty() {
        check_by_table(report, saved)?;
    }
    Ok(places)
}

/// A report without a listing can only be matched by its hottest compiled method.
fn check_by_table(report: &Profile, saved: &Profile) -> Result<(), Mismatch> {
    let top = report.hottest_methods.rows.iter().find(|row| row.owner.compile_id.is_some());
    let top = top.ok_or_else(|| Mismatch("the report names no compiled method to match it by".to_owned()))?;
    let name = top.owner.short_name();
    let whole = same_method(saved, &Region { owner: top.owner.clone(), ..Region::default() });
    let whole = whole.ok_or_else(|| Mismatch(format!("it does not have this compilation of {name}")))?;
    let sampled: Vec<f64> = whole.rows.iter().filter_map(|&row| *saved.counts(row).first()?).collect();
    let (here, there) = (top.counts[0].unwrap_or(0.0), sampled.iter().sum::<f64>());
    // Rounding errors partly cancel, so they grow with the root of their number.
    let rounding = 0.1f64.powi(report.decimals as i32) * 3.0 * (sampled.len() as f64 + 1.0).sqrt();
    if (here - there).abs() > rounding {
        let (here, there) = (format::percent(report.percent(here, 0)), format::percent(report.percent(there, 0)));
        return Err(Mismatch(format!("{name} has {there} there and {here} here")));
    }
    Ok(())
}
