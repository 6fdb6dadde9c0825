//! Why a benchmark has no code to show, or less than it could, and what to run next.

use super::rerun::{Change, Limits};
use crate::link::Profile;
use crate::model::{Arch, Benchmark, Body, Coverage, EventId, Library, Mode, Origin, Profiler, Region, Report, Share};

/// With fewer samples than this, none need fall into compiled code.
const TOO_FEW_SAMPLES: u64 = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    /// With the first line of the exception.
    Failed(String),
    EndsBeforeResult,
    EndsBeforeReport,
    EndsBeforeRegions,
    NoPerfasm,
    /// A row of scores in a text that also has excerpts.
    ScoreBesideExcerpts,
    /// The tool's output was empty.
    NoPerfData(Profiler),
    /// perf wrote samples, or ran for long enough to, but none is of this event.
    NoSamplesOf {
        event: String,
    },
    SkippedAssembly,
    NoHsdis,
    TooShort,
    /// `threshold` is in percent.
    BelowThreshold {
        threshold: f64,
        hottest: Option<Share>,
    },
    NativeCode,
    /// In HotSpot's own listing, which has no heat to lose.
    Bytes(Arch),
    /// `placed` is the share that stands on instructions, and that of all the dumped code.
    HexDump {
        arch: Arch,
        placed: Option<[Share; 2]>,
    },
    TooBig {
        rank: u32,
        lines: u32,
    },
    ReusedAddresses,
}

impl Advice {
    /// The run that gets further.
    pub fn rerun(&self) -> Option<Change> {
        Some(match *self {
            Self::Failed(_) => Change::FailOnError,
            Self::EndsBeforeResult
            | Self::EndsBeforeReport
            | Self::EndsBeforeRegions
            | Self::NoPerfasm
            | Self::SkippedAssembly => Change::None,
            Self::NoPerfData(Profiler::Perf) | Self::NoSamplesOf { .. } => Change::Events("cpu-clock"),
            Self::NoPerfData(_) | Self::TooShort => Change::LongerMeasurement,
            Self::NoHsdis => Change::Jvm("/path/to/jdk-17/bin/java"),
            Self::BelowThreshold { hottest, .. } => cooler(hottest.unwrap_or(Share::NONE)),
            Self::NativeCode => cooler(Share(2.0)),
            Self::Bytes(_) | Self::ScoreBesideExcerpts => return None,
            Self::HexDump { .. } => Change::Hsdis,
            Self::TooBig { lines, .. } => Change::Listing(Limits { coolest: None, largest: Some(lines) }),
            Self::ReusedAddresses => Change::VmOptions("-XX:-UseCodeCacheFlushing"),
        })
    }
}

fn cooler(region: Share) -> Change {
    Change::Listing(Limits { coolest: Some(region.0), largest: None })
}

/// About the benchmark as a whole.
pub fn of_benchmark(benchmark: &Benchmark) -> Option<Advice> {
    if let Some(failure) = &benchmark.failure {
        return Some(Advice::Failed(failure.clone()));
    }
    if !benchmark.reports.is_empty() || benchmark.has_excerpt {
        return None;
    }
    Some(if benchmark.is_beside_code {
        Advice::ScoreBesideExcerpts
    } else if benchmark.name.is_some() && benchmark.score.is_none() {
        Advice::EndsBeforeResult
    } else if benchmark.profiler.is_some() {
        Advice::EndsBeforeReport
    } else {
        Advice::NoPerfasm
    })
}

pub fn of_report(benchmark: &Benchmark, report: &Report, profile: &Profile) -> Vec<Advice> {
    let mut advice = Vec::from_iter(missing_code(benchmark, report, profile));
    advice.extend(hex_dump(profile));
    advice.extend(too_big(profile).map(|(region, lines)| Advice::TooBig { rank: region.rank.unwrap_or(0), lines }));
    if report.reused_addresses {
        advice.push(Advice::ReusedAddresses);
    }
    advice
}

/// The regions that JMH left out for their size, each with its number of lines.
pub(super) fn too_big(profile: &Profile) -> impl Iterator<Item = (&Region, u32)> {
    profile.regions.iter().filter_map(|region| match region.body {
        Body::TooBig { lines } if region.compilation.is_none() => Some((region, lines)),
        _ => None,
    })
}

fn missing_code(benchmark: &Benchmark, report: &Report, profile: &Profile) -> Option<Advice> {
    let has_code = !profile.compilations.is_empty();
    // Without hsdis, JDK 11 prints nothing at all, and perf blames the map file that would name the code.
    let top = profile.hottest_methods.rows.first();
    let is_unresolved =
        top.is_some_and(|top| top.owner.symbol.library == Library::PerfMap && !top.owner.symbol.is_named);
    let is_empty = |region: &Region| region.body == Body::Nothing && region.total.is_some();
    if report.no_perf_data {
        Some(Advice::NoPerfData(benchmark.profiler.unwrap_or_default()))
    } else if report.skipped_assembly {
        Some(Advice::SkippedAssembly)
    } else if report.no_address_lines || (is_unresolved && !has_code) {
        Some(Advice::NoHsdis)
    } else if profile.regions.is_empty() {
        Some(nothing_printed(benchmark, report, profile))
    } else if !has_code && profile.regions.iter().all(is_empty) {
        Some(Advice::NativeCode)
    } else {
        None
    }
}

fn nothing_printed(benchmark: &Benchmark, report: &Report, profile: &Profile) -> Advice {
    let Some(threshold) = report.threshold else { return Advice::EndsBeforeRegions };
    if let Some(event) = unrecorded_event(benchmark, report) {
        return Advice::NoSamplesOf { event: event.to_owned() };
    }
    let hottest = profile.hottest_regions.rows.iter().find(|row| row.owner.tier().is_generated());
    let has_few_samples = report.events.first().is_some_and(|event| event.samples < Some(TOO_FEW_SAMPLES));
    match hottest {
        None if has_few_samples => Advice::TooShort,
        None => Advice::BelowThreshold { threshold, hottest: None },
        Some(row) => Advice::BelowThreshold { threshold, hottest: profile.scale.main_share_of(&row.counts) },
    }
}

/// The first event, if perf has no sample of it at all. Only a single shot can be too short for that.
fn unrecorded_event<'a>(benchmark: &Benchmark, report: &'a Report) -> Option<&'a str> {
    let event = report.events.first()?;
    let is_perf = benchmark.profiler.unwrap_or_default() == Profiler::Perf;
    let is_unrecorded = is_perf && event.samples == Some(0) && benchmark.mode != Some(Mode::SingleShot);
    if is_unrecorded { event.name.as_deref().filter(|&name| name != "cpu-clock") } else { None }
}

fn hex_dump(profile: &Profile) -> Option<Advice> {
    let mut dumps = profile.regions.iter_enumerated().filter(|(_, region)| region.body == Body::HexDump).peekable();
    dumps.peek()?;
    // A saved log and perf's samples can make up for all that the dump lacks.
    if profile.origin == Origin::Listing || profile.coverage == Coverage::Exact {
        return Some(Advice::Bytes(profile.arch)).filter(|_| profile.stacks.is_none());
    }
    let (mut placed, mut total) = (Share::NONE, Share::NONE);
    for (id, region) in dumps {
        let Some(share) = region.total.as_ref().and_then(|total| profile.scale.main_share_of(total)) else {
            continue;
        };
        total += share;
        for inst in profile.instructions_of(id) {
            placed += profile.listing(inst.compilation).heat.placed(EventId::FIRST, &[inst.inst]).unwrap_or_default();
        }
    }
    let placed = if total > Share::NONE { Some([placed, total]) } else { None };
    Some(Advice::HexDump { arch: profile.arch, placed })
}
