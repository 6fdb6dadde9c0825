//! Joins a report with the file that `saveLog=true` wrote in the same fork.

use super::Profile;
use super::printout::Unparsed;
use crate::formats::SavedLog;
use crate::formats::hotspot::Printout;
use crate::model::{Body, CountMode, EventId, IndexVec, Mismatch, Owner, PrintedCount, Region, Scale};

/// How many standard errors of rounding two sums of the same samples may differ by.
const ROUNDING_ALLOWED: f64 = 3.0;

/// Equal addresses alone prove nothing: without address randomisation two runs can have them. The counts must agree too.
/// No code of the saved log is parsed for this.
pub fn check(report: &Profile, saved: &SavedLog) -> Result<(), Mismatch> {
    let printout = &saved.printout;
    for &(address, place) in &report.by_address {
        let listing = report.listing(place.compilation);
        let Some(blob) = printout.blob_at(address) else {
            // Padding can lie beyond what the saved log takes for a blob's end.
            if listing.heat.printed(place.inst).iter().all(Option::is_none)
                && is_padding(listing.code.mnemonic(place.inst))
            {
                continue;
            }
            return Err(Mismatch::NoInstruction { address });
        };
        let here = listing.heat.printed(place.inst).first().copied().flatten().unwrap_or(0.0);
        let there = printout.blobs[blob].count_at(address, 0).unwrap_or(0.0);
        if here != there {
            let scale = &report.scale;
            return Err(Mismatch::Count { address, here: printed(scale, here), there: printed(scale, there) });
        }
    }
    if report.by_address.is_empty() { check_by_table(report, printout) } else { Ok(()) }
}

fn is_padding(mnemonic: &str) -> bool {
    mnemonic.is_empty() || mnemonic.starts_with('.')
}

pub fn printed(scale: &Scale, value: f64) -> PrintedCount {
    PrintedCount { value, decimals: scale.decimals, is_percent: scale.mode == CountMode::Percent }
}

/// A report without a listing can only be matched by its hottest compiled method.
fn check_by_table(report: &Profile, printout: &Printout) -> Result<(), Mismatch> {
    let rows = &report.hottest_methods.rows;
    let top = rows.iter().find(|row| row.owner.compile_id.is_some()).ok_or(Mismatch::NothingToMatch)?;
    let Some(blob) = blob_of(printout, &top.owner) else {
        return Err(Mismatch::NoCompilation { owner: top.owner.clone() });
    };
    let blob = &printout.blobs[blob];
    let here = top.counts.first().copied().flatten().unwrap_or(0.0);
    let there = blob.sum(0).unwrap_or(0.0);
    // Rounding errors partly cancel, so they grow with the root of their number.
    let rounding =
        0.1f64.powi(report.scale.decimals as i32) * ROUNDING_ALLOWED * (blob.sampled.len() as f64 + 1.0).sqrt();
    // The lines of a hex dump hold only a part of the samples.
    let is_short = blob.body == Body::HexDump && there < here;
    if (here - there).abs() <= rounding || is_short {
        return Ok(());
    }
    let share = |count: f64| report.scale.share(EventId::FIRST, count).unwrap_or_default();
    Err(Mismatch::MethodShare { owner: top.owner.clone(), here: share(here), there: share(there) })
}

fn blob_of(printout: &Printout, owner: &Owner) -> Option<usize> {
    printout.blobs.iter().position(|blob| blob.owner.compile_id == owner.compile_id && blob.owner.name == owner.name)
}

/// The report's regions and tables over the saved log's code. Each of its blobs follows as a further region.
pub fn fill_in(mut report: Profile, saved: &SavedLog) -> Profile {
    let printout = &saved.printout;
    let offsets = report.by_address.iter().filter_map(|&(address, place)| {
        Some((address, report.listing(place.compilation).code.instructions[place.inst].offset?))
    });
    let mut unparsed = Unparsed::new(printout.clone(), Some(offsets.collect()));
    let blobs: Vec<Option<usize>> = report
        .regions
        .iter_enumerated()
        .map(|(id, region)| blob_under(region, &report.printed[id], printout))
        .collect();

    report.compilations = IndexVec::new();
    report.listings = IndexVec::new();
    report.by_address = Vec::new();
    report.is_filled_in = true;
    for (region, blob) in report.regions.indices().zip(blobs) {
        let compilation = blob.map(|blob| unparsed.adopt(blob, &mut report));
        report.regions[region].compilation = compilation;
        let Some(compilation) = compilation else { continue };
        if matches!(report.regions[region].body, Body::TooBig { .. }) {
            report.printed[region] = None;
        }
        let compilation = &mut report.compilations[compilation];
        // The tables use the report's spelling. Only HotSpot's heading tells of OSR.
        if compilation.regions.is_empty() && !report.regions[region].owner.name.is_empty() {
            compilation.owner = Owner { osr: compilation.owner.osr, ..report.regions[region].owner.clone() };
        }
        compilation.regions.push(region);
    }
    unparsed.complete(report)
}

/// The blob that a region is a part of. Its margins can be of others.
fn blob_under(region: &Region, addresses: &Option<Vec<u64>>, printout: &Printout) -> Option<usize> {
    let addresses = addresses.as_deref().unwrap_or(&[]);
    let has_code = !addresses.is_empty() || matches!(region.body, Body::TooBig { .. });
    if !has_code {
        return None;
    }
    let named =
        if addresses.is_empty() || region.owner.compile_id.is_some() { blob_of(printout, &region.owner) } else { None };
    named.or_else(|| printout.blob_at(*addresses.get(addresses.len() / 2)?))
}
