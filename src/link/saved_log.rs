//! Joins a report with the file that `saveLog=true` wrote in the same fork.

use super::Profile;
use super::printout::Unparsed;
use super::samples::{Counted, rounding};
use crate::formats::SavedLog;
use crate::formats::hotspot::Printout;
use crate::formats::jmh::PrintedReport;
use crate::model::{Body, CountMode, EventId, IndexVec, Mismatch, Owner, PrintedCount, Region, Scale, Table, TableRow};

/// How many standard errors of rounding two sums of the same samples may differ by.
const ROUNDING_ALLOWED: f64 = 3.0;

/// Equal addresses alone prove nothing: without address randomisation two runs can have them. The counts must agree too.
/// No code of the saved log is parsed for this.
pub fn check(report: &PrintedReport, scale: &Scale, saved: &SavedLog) -> Result<(), Mismatch> {
    let printout = &saved.printout;
    let with_code = || report.regions.iter().filter(|region| !region.body.instructions.is_empty());
    for region in with_code() {
        let mut is_there = region.owner.compile_id.is_none();
        for line in region.body.counted_lines() {
            let address = line.address;
            let blob = printout.blob_at(address).ok_or(Mismatch::NoInstruction { address })?;
            // A hex dump can be all blank. The heading of a native wrapper has no compile id in some JDKs.
            is_there |= printout.blobs[blob].owner.compile_id.is_none_or(|id| Some(id) == region.owner.compile_id);
            let here = line.placed.counts.first().copied().flatten().unwrap_or(0.0);
            let there = printout.blobs[blob].count_at(address, 0).unwrap_or(0.0);
            if here != there {
                return Err(Mismatch::Count { address, here: printed(scale, here), there: printed(scale, there) });
            }
        }
        if !is_there {
            return Err(Mismatch::NoCompilation { owner: region.owner.clone() });
        }
    }
    let [_, hottest_methods, _] = &report.tables;
    if with_code().next().is_none() { check_by_table(hottest_methods, scale, printout) } else { Ok(()) }
}

pub fn printed(scale: &Scale, value: f64) -> PrintedCount {
    PrintedCount { value, decimals: scale.decimals, is_percent: scale.mode == CountMode::Percent }
}

/// A report without a listing can only be matched by its hottest compiled method.
fn check_by_table(hottest_methods: &Table, scale: &Scale, printout: &Printout) -> Result<(), Mismatch> {
    let (top, blob) = hottest_compiled(hottest_methods, printout)?;
    let blob = &printout.blobs[blob];
    let here = top.counts.first().copied().flatten().unwrap_or(0.0);
    let there = blob.sum(0).unwrap_or(0.0);
    // Rounding errors partly cancel, so they grow with the root of their number.
    let tolerance = 0.1f64.powi(scale.decimals as i32) * ROUNDING_ALLOWED * (blob.sampled.len() as f64 + 1.0).sqrt();
    // The lines of a hex dump hold only a part of the samples.
    let is_short = blob.body == Body::HexDump && there < here;
    if (here - there).abs() <= tolerance || is_short {
        return Ok(());
    }
    Err(other_share(top, scale, here, there))
}

/// Whether a report without a listing, a saved log and samples are all of one fork: the samples give the saved log's
/// counts, and those within its hottest compiled method give the report's.
pub fn check_samples(
    report: &PrintedReport,
    scale: &Scale,
    saved: &SavedLog,
    counted: &Counted,
) -> Result<(), Mismatch> {
    let printout = &saved.printout;
    for (address, counts) in printout.blobs.iter().flat_map(|blob| &blob.sampled) {
        counted.check_line(*address, counts, scale)?;
    }
    let [_, hottest_methods, distribution] = &report.tables;
    let (top, blob) = match hottest_compiled(hottest_methods, printout) {
        // While the compilers are busy, or the benchmark waits, the table can be all native code.
        Err(Mismatch::NothingToMatch) if printout.blobs.iter().any(|blob| !blob.sampled.is_empty()) => {
            return counted.check_libraries(distribution, scale);
        }
        hottest => hottest?,
    };
    let here = top.counts.first().copied().flatten().unwrap_or(0.0);
    let there = scale.count_of(EventId::FIRST, counted.count_where(|address| printout.blob_at(address) == Some(blob)));
    // JMH ends a hex dump at the start of its last line, and so counts a few samples elsewhere.
    if (here - there).abs() <= rounding(scale, EventId::FIRST, there) + there / 50.0 {
        return Ok(());
    }
    Err(other_share(top, scale, here, there))
}

/// The first row that names a compilation, and its blob.
fn hottest_compiled<'a>(methods: &'a Table, printout: &Printout) -> Result<(&'a TableRow, usize), Mismatch> {
    let top = methods.rows.iter().find(|row| row.owner.compile_id.is_some()).ok_or(Mismatch::NothingToMatch)?;
    let blob = blob_of(printout, &top.owner).ok_or_else(|| Mismatch::NoCompilation { owner: top.owner.clone() })?;
    Ok((top, blob))
}

fn other_share(row: &TableRow, scale: &Scale, here: f64, there: f64) -> Mismatch {
    let share = |count: f64| scale.main_share(count).unwrap_or_default();
    Mismatch::MethodShare { owner: row.owner.clone(), here: share(here), there: share(there) }
}

fn blob_of(printout: &Printout, owner: &Owner) -> Option<usize> {
    let is_same = |other: &Owner| {
        other.compile_id == owner.compile_id
            && (other.name == owner.name
                || owner.compile_id.is_some() && outer_name(&other.name) == outer_name(&owner.name))
    };
    Some(printout.last_copy_of(printout.blobs.iter().position(|blob| is_same(&blob.owner))?))
}

/// The outermost class and the method. JMH and HotSpot spell the rest of a hidden class's name differently.
fn outer_name(name: &str) -> Option<(&str, &str)> {
    let (class, method) = name.rsplit_once("::")?;
    let end = [class.find('$'), class.find("/0x"), class.find(".0x")].into_iter().flatten().min();
    Some((&class[..end.unwrap_or(class.len())], method))
}

/// The report's regions and tables over the saved log's code. Each of its blobs follows as a further region.
pub fn fill_in(mut report: Profile, saved: &SavedLog) -> Profile {
    let printout = &saved.printout;
    let offsets = report.by_address.iter().filter_map(|&(address, place)| {
        Some((address, report.listing(place.compilation).code.instructions[place.inst].offset?))
    });
    let mut unparsed = Unparsed::new(printout.clone(), Some(saved.clone()), Some(offsets.collect()));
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
