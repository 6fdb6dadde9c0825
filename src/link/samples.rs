//! Joins a report with the file that `savePerf=true` wrote in the same fork.
//!
//! JMH counts the file's first sample, skips those of the warm-up, and counts on until the measurement ends. The report
//! tells how long it skipped and how many it counted, which gives the same samples.

use super::saved_log::printed;
use crate::formats::Samples;
use crate::formats::jmh::{PrintedRegion, PrintedReport};
use crate::formats::perf::Sample;
use crate::model::{
    CountMode, Counts, Event, EventId, Mismatch, Owner, Report, Scale, Share, Table, TableRow, is_kernel,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// Floats that were equal before a division differ by less than this.
const SLACK: f64 = 1e-9;
/// JMH names a library by the range of its samples, so a few can go to a neighbour.
const LIBRARY_TOLERANCE: Share = Share(0.5);

/// JMH merges samples that are this many bytes apart into one region, also those on a line that it does not print.
const MERGE_MARGIN: u64 = 32;

/// The samples that JMH counted.
pub struct Counted {
    file: Samples,
    /// Per event of the report, ascending.
    addresses: Vec<Vec<u64>>,
    /// Each with its event of the report, in the file's order.
    samples: Vec<(usize, EventId)>,
}

impl Counted {
    pub fn new(report: &Report, file: &Samples) -> Result<Self, Mismatch> {
        let skipped = report.skipped_seconds.ok_or(Mismatch::NoSampleWindow)?;
        let wanted: Option<Vec<u64>> = report.events.iter().map(|event| event.samples).collect();
        let wanted = wanted.ok_or(Mismatch::NoSampleWindow)?;
        let column = |spelling: &String| report.events.iter().position(|own| own.name == Event::named(spelling).name);
        let columns: Vec<Option<usize>> = file.events.iter().map(column).collect();

        let mut counted = Self { file: file.clone(), addresses: vec![Vec::new(); wanted.len()], samples: Vec::new() };
        for (index, sample) in file.samples.iter().enumerate() {
            let is_warmup = index > 0 && sample.seconds - file.samples[0].seconds < skipped;
            if let Some(column) = columns[sample.event as usize]
                && !is_warmup
                && (counted.addresses[column].len() as u64) < wanted[column]
            {
                counted.addresses[column].push(sample.address);
                counted.samples.push((index, EventId::new(column)));
            }
        }
        for ((addresses, here), event) in counted.addresses.iter_mut().zip(wanted).zip(&report.events) {
            let there = addresses.len() as u64;
            if there < here {
                return Err(Mismatch::TooFewSamples { event: event.name.clone().unwrap_or_default(), here, there });
            }
            addresses.sort_unstable();
        }
        Ok(counted)
    }

    /// JMH 1.37 prints an event without its modifiers, and only perf's own samples have them.
    pub fn complete(&self, event: &mut Event) {
        let own = self.file.events.iter().map(|spelling| Event::named(spelling)).find(|own| own.name == event.name);
        event.modifiers = own.map(|own| own.modifiers).unwrap_or_default();
    }

    /// The times of the first and the last sample of the measurement.
    pub fn window(&self) -> Option<(f64, f64)> {
        let mut times =
            self.samples.iter().filter(|&&(index, _)| index > 0).map(|&(index, _)| self.file.samples[index].seconds);
        Some((times.next()?, times.next_back()?))
    }

    pub fn functions_by_address(&self) -> FxHashMap<u64, &str> {
        let samples = self.samples.iter().map(|&(index, _)| &self.file.samples[index]);
        samples.filter_map(|sample| Some((sample.address, self.function_of(sample)?.1))).collect()
    }

    pub fn is_from(&self, file: &Samples) -> bool {
        Arc::ptr_eq(self.file.text(), file.text())
    }

    /// The samples that must be kept to count the same again, as indices into the file's.
    pub fn needed(&self) -> impl Iterator<Item = usize> {
        std::iter::once(0).chain(self.samples.iter().map(|&(index, _)| index))
    }

    fn within(&self, event: usize, range: &Range<u64>) -> &[u64] {
        let addresses = &self.addresses[event];
        let from_start = &addresses[addresses.partition_point(|&address| address < range.start)..];
        &from_start[..from_start.partition_point(|&address| address < range.end)]
    }

    /// Per event.
    pub fn at(&self, address: u64) -> impl Iterator<Item = u32> {
        (0..self.addresses.len())
            .map(move |event| self.within(event, &(address..address.saturating_add(1))).len() as u32)
    }

    /// In the unit of the cells.
    pub fn weights(&self, range: &Range<u64>, scale: &Scale) -> Counts {
        let weight = |event: EventId| match self.within(event.index(), range).len() {
            0 => None,
            samples => Some(scale.count_of(event, samples as u64)),
        };
        scale.events.indices().map(weight).collect()
    }

    /// How many samples of the first event have such an address.
    pub fn count_where(&self, is_wanted: impl Fn(u64) -> bool) -> u64 {
        self.addresses[0].iter().filter(|&&address| is_wanted(address)).count() as u64
    }

    /// A sample falls on the start of an instruction.
    pub fn starts(&self, range: &Range<u64>) -> BTreeSet<u64> {
        (0..self.addresses.len()).flat_map(|event| self.within(event, range)).copied().collect()
    }

    /// Whether these samples give the counts that were printed for an address.
    pub fn check_line(&self, address: u64, counts: &Counts, scale: &Scale) -> Result<(), Mismatch> {
        for ((event, samples), count) in scale.events.indices().zip(self.at(address)).zip(counts) {
            let there = scale.count_of(event, u64::from(samples));
            let here = count.unwrap_or(0.0);
            if count.is_some() != (samples > 0) || (here - there).abs() > rounding(scale, event, there) {
                return Err(Mismatch::Count { address, here: printed(scale, here), there: printed(scale, there) });
            }
        }
        Ok(())
    }

    /// Checks every line of a report. Returns whether that proves anything.
    pub fn check_regions(&self, report: &PrintedReport, scale: &Scale) -> Result<bool, Mismatch> {
        let mut has_count = false;
        for line in report.regions.iter().flat_map(|region| region.body.counted_lines()) {
            self.check_line(line.address, &line.placed.counts, scale)?;
            has_count |= line.placed.counts.iter().any(Option::is_some);
        }
        if has_count {
            return Ok(true);
        }
        // Every line of a hex dump can be blank, which any other run's samples would explain too.
        let with_total =
            |region: &'_ PrintedRegion| Some((region.body.addresses()?, (*region.total.as_ref()?.first()?)?));
        let Some((region, (addresses, here))) =
            report.regions.iter().find_map(|region| Some((region, with_total(region)?)))
        else {
            return Ok(false);
        };
        let widened = addresses.start.saturating_sub(MERGE_MARGIN)..addresses.end.saturating_add(MERGE_MARGIN);
        let there = self.weights(&widened, scale)[0].unwrap_or(0.0);
        // The margins can add to the total.
        if there + rounding(scale, EventId::FIRST, there) >= here {
            return Ok(true);
        }
        let share = |count: f64| scale.main_share(count).unwrap_or_default();
        Err(Mismatch::MethodShare { owner: region.owner.clone(), here: share(here), there: share(there) })
    }

    /// For a report without code: the shares of the libraries and the kernel in its distribution.
    pub fn check_libraries(&self, distribution: &Table, scale: &Scale) -> Result<(), Mismatch> {
        let functions = self.functions(scale, |_| true);
        let is_library = |row: &&TableRow| row.owner.source.contains('.') || row.owner.source == "kernel";
        let libraries: Vec<&TableRow> = distribution.rows.iter().filter(is_library).collect();
        let share = |counts: &Counts| scale.main_share_of(counts).unwrap_or_default();
        // Where the ranges of two functions overlap, JMH can find neither, and prints no source.
        let unnamed: Share =
            distribution.rows.iter().filter(|row| row.owner.source.is_empty()).map(|row| share(&row.counts)).sum();
        for row in &libraries {
            let own = functions.iter().filter(|function| function.owner.source == source_name(&row.owner.source));
            let there: Share = own.map(|function| share(&function.counts)).sum();
            let here = share(&row.counts);
            if there + LIBRARY_TOLERANCE < here
                || (here + unnamed + LIBRARY_TOLERANCE < there && !is_generated(&row.owner.source))
            {
                return Err(Mismatch::MethodShare { owner: row.owner.clone(), here, there });
            }
        }
        if libraries.is_empty() { Err(Mismatch::NothingToMatch) } else { Ok(()) }
    }

    /// Every function outside the JVM's generated code, hottest first.
    pub fn native_functions(&self, scale: &Scale) -> Vec<TableRow> {
        self.functions(scale, |library| !is_generated(library))
    }

    fn functions(&self, scale: &Scale, is_wanted: impl Fn(&str) -> bool) -> Vec<TableRow> {
        let mut totals: FxHashMap<(&str, &str), Vec<u64>> = FxHashMap::default();
        let mut known: FxHashMap<u64, Option<(&str, &str)>> = FxHashMap::default();
        for &(index, event) in &self.samples {
            let sample = &self.file.samples[index];
            if let Some(function) = *known.entry(sample.address).or_insert_with(|| self.function_of(sample))
                && is_wanted(function.0)
            {
                totals.entry(function).or_insert_with(|| vec![0; self.addresses.len()])[event.index()] += 1;
            }
        }
        let mut totals: Vec<_> = totals.into_iter().collect();
        totals.sort_by(|(one, samples), (other, others)| others.cmp(samples).then(one.cmp(other)));
        let row = |((source, name), samples): ((&str, &str), Vec<u64>)| {
            let count = |(event, samples)| if samples == 0 { None } else { Some(scale.count_of(event, samples)) };
            let owner = Owner::new(source, name);
            TableRow { owner, counts: scale.events.indices().zip(samples).map(count).collect(), uncertain: false }
        };
        totals.into_iter().map(row).collect()
    }

    /// Its source as JMH names it, and its symbol.
    fn function_of(&self, sample: &Sample) -> Option<(&str, &str)> {
        let (symbol, path) = self.file.symbol(sample)?;
        let library = path.rsplit('/').next().unwrap_or(path);
        let is_unnamed_kernel = library.contains("unknown") && sample.address.cast_signed() < 0;
        Some((if is_unnamed_kernel { "kernel" } else { source_name(library) }, symbol))
    }
}

/// Some versions of JMH print `kernel`, and others perf's own `[kernel.kallsyms]`.
fn source_name(library: &str) -> &str {
    if is_kernel(library) { "kernel" } else { library }
}

/// perf looks for the names of generated code in `perf-PID.map`.
fn is_generated(library: &str) -> bool {
    library.starts_with("perf-") && library.ends_with(".map") || library.starts_with("[JIT]") || library == "anon"
}

/// How far a printed count can be from the true one. In normalised counts, the total that gives the unit is rounded too.
pub fn rounding(scale: &Scale, event: EventId, count: f64) -> f64 {
    let half_digit = 0.5 * 0.1f64.powi(scale.decimals as i32);
    let of_total = match scale.mode {
        CountMode::Normalised => scale.share(event, count).map_or(0.0, |share| share.0 / Share::ALL.0),
        _ => 0.0,
    };
    half_digit * (1.0 + of_total) + SLACK
}
