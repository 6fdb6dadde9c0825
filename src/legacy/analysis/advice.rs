//! Why a benchmark has no code to show, or less than it could, and what to run next.

use crate::legacy::model::{Benchmark, Body, Diagnostic, Origin, Profile, Profiler, Region, Report, format};

/// The command that records this benchmark again, with further JMH arguments and options for its profiler.
pub(super) fn rerun(benchmark: &Benchmark, arguments: &str, options: &str) -> String {
    let name = benchmark.profiler.unwrap_or_default().name();
    let profiler = if options.is_empty() { name.to_owned() } else { format!("'{name}:{options}'") };
    rerun_under(benchmark, arguments, &profiler)
}

pub(super) fn rerun_under(benchmark: &Benchmark, arguments: &str, profiler: &str) -> String {
    // The name goes into a shell, and comes from a log.
    let name = Some(benchmark.short_name())
        .filter(|name| benchmark.name.is_some() && name.chars().all(|c| c.is_alphanumeric() || "._".contains(c)));
    let words = ["java -jar benchmarks.jar", name.unwrap_or(""), arguments, "-prof", profiler];
    words.iter().filter(|word| !word.is_empty()).copied().collect::<Vec<_>>().join(" ")
}

/// A value for `hotThreshold` that is just below a region of this many percent.
pub(super) fn threshold_below(percent: f64) -> f64 {
    [0.05, 0.02, 0.01, 0.005].into_iter().find(|threshold| threshold * 100.0 < percent).unwrap_or(0.001)
}

/// The regions that JMH left out for their size, each with its number of lines.
pub(super) fn too_big(profile: &Profile) -> impl Iterator<Item = (&Region, u32)> {
    profile.regions.iter().filter(|region| region.rows.is_empty()).filter_map(|region| match region.body {
        Body::TooBig { lines } => Some((region, lines)),
        _ => None,
    })
}

/// The option that lets JMH print a region of this many lines.
pub(super) fn room_for(lines: u32) -> String {
    format!("tooBigThreshold={}", (u64::from(lines) / 1000 + 2) * 1000)
}

/// For a benchmark, or for one of its reports.
pub fn advice(benchmark: &Benchmark, report: Option<(&Report, &Profile)>) -> Vec<Diagnostic> {
    let again = |options: &str| rerun(benchmark, "-f 1", options);
    let Some((report, profile)) = report else {
        let advice = match &benchmark.failure {
            Some(failure) => Diagnostic::new("failed", format!("The benchmark failed: {failure}")).run(rerun(
                benchmark,
                "-f 1 -foe true",
                "",
            )),
            None if benchmark.name.is_some() && benchmark.score.is_none() && benchmark.reports.is_empty() => {
                Diagnostic::new(
                    "cut_off",
                    "The log ends before this benchmark's result. The run was stopped, or only a part was copied.",
                )
                .run(again(""))
            }
            None if benchmark.reports.is_empty() && benchmark.profiler.is_some() => Diagnostic::new(
                "cut_off",
                "The profiler ran, but its report is not in this text. It comes after the result.",
            )
            .run(again("")),
            None if benchmark.reports.is_empty() => {
                Diagnostic::new("no_perfasm", "This run has scores but no assembly, because it ran without perfasm.")
                    .run(again(""))
            }
            None => return Vec::new(),
        };
        return vec![advice];
    };
    let mut found = profile.diagnostics.clone();
    let has_code = !profile.code.is_empty();
    let unresolved = profile
        .hottest_methods
        .rows
        .first()
        .is_some_and(|top| top.owner.source.ends_with(".map") && top.owner.name == "[unknown]");
    let is_perf = benchmark.profiler.unwrap_or_default() == Profiler::Perf;
    if report.no_perf_data && !is_perf {
        let message =
            "The profiler recorded no samples. Check that it has the rights it needs, and measure for longer.";
        found.push(Diagnostic::new("no_perf_data", message).run(rerun(benchmark, "-f 1 -r 10s", "")));
    } else if report.no_perf_data {
        let message = "perf recorded no samples. Check that “perf stat echo 1” works. Without hardware counters, sample the CPU clock.";
        found.push(Diagnostic::new("no_perf_data", message).run(again("events=cpu-clock")));
    } else if report.skipped_assembly {
        found.push(
            Diagnostic::new("skip_asm", "The run had skipAsm=true, so JMH could neither print nor name Java code.")
                .run(again("")),
        );
    } else if report.no_address_lines || (unresolved && !has_code) {
        let message = "The JVM printed no assembly, because it has no hsdis plug-in. Install hsdis, or run on JDK 17 or later: \
                       that prints the bytes, which hotloop decodes.";
        found.push(Diagnostic::new("no_hsdis", message).run(rerun(
            benchmark,
            "-f 1 -jvm /path/to/jdk-17/bin/java",
            "",
        )));
    } else if profile.regions.is_empty() {
        found.push(nothing_printed(benchmark, report, profile));
    } else if !has_code && profile.regions.iter().all(|region| region.body == Body::Nothing && region.total.is_some()) {
        let message = "JMH has no assembly for the hottest code: it is native, or was not printed by the JVM. A lower threshold lists cooler Java code.";
        found.push(Diagnostic::new("native_code", message).run(again("hotThreshold=0.01")));
    }
    let library_path = if is_perf { "LD_LIBRARY_PATH=/path/to/hsdis " } else { "" };
    found.extend(hex_dump(profile, || format!("{library_path}{}", again(""))));
    found.extend(too_big(profile).map(|(region, lines)| {
        let message = format!(
            "Region {} has {}, more than JMH was allowed to print.",
            region.rank.unwrap_or(0),
            format::counted(lines as usize, "line")
        );
        Diagnostic::new("too_big", message).run(again(&room_for(lines)))
    }));
    if report.reused_addresses {
        let message = "The JVM reused code addresses during the run, so samples may be on the wrong method.";
        found.push(Diagnostic::new("reused_addresses", message).run(rerun(
            benchmark,
            "-f 1 -jvmArgsAppend -XX:-UseCodeCacheFlushing",
            "",
        )));
    }
    found
}

fn nothing_printed(benchmark: &Benchmark, report: &Report, profile: &Profile) -> Diagnostic {
    let hottest = profile
        .hottest_regions
        .rows
        .iter()
        .find(|row| row.owner.tier().is_generated())
        .map(|row| profile.percent_of(&row.counts, 0));
    match (report.threshold, hottest) {
        (None, _) => {
            Diagnostic::new("cut_off", "The report's regions are not in this text.").run(rerun(benchmark, "-f 1", ""))
        }
        (Some(_), None) if profile.events.first().is_some_and(|event| event.samples < Some(100)) => {
            Diagnostic::new("below_threshold", "The measurement was too short to collect samples in any compiled code.")
                .run(rerun(benchmark, "-f 1 -bm avgt -r 10s", ""))
        }
        (Some(threshold), hottest) => {
            let message = format!("No region reached the threshold of {threshold}%, so JMH printed no assembly.");
            Diagnostic::new("below_threshold", message).run(rerun(
                benchmark,
                "-f 1",
                &format!("hotThreshold={}", threshold_below(hottest.unwrap_or(0.0))),
            ))
        }
    }
}

fn hex_dump(profile: &Profile, command: impl FnOnce() -> String) -> Option<Diagnostic> {
    let dumps = || profile.regions.iter().filter(|region| region.body == Body::HexDump);
    dumps().next()?;
    let mut message = match profile.arch {
        crate::legacy::model::Arch::Unknown => {
            "The JVM has no hsdis plug-in and printed bytes, which are neither x86-64 nor AArch64.".to_owned()
        }
        arch => format!("The JVM has no hsdis plug-in and printed bytes, which hotloop decoded as {}.", arch.name()),
    };
    if profile.origin == Origin::Listing {
        return Some(Diagnostic::new("hex_dump", message));
    }
    message += " JMH prints only the samples on the first byte of each line of bytes";
    let totals = || {
        dumps().filter_map(|region| Some((profile.share(&region.rows), profile.percent_of(region.total.as_ref()?, 0))))
    };
    let (placed, total) = totals().fold((0.0, 0.0), |sum, next| (sum.0 + next.0, sum.1 + next.1));
    if total > 0.0 {
        message += &format!(": {} of this code's {} could be placed", format::percent(placed), format::percent(total));
    }
    message += ". A blank cell here does not mean cold. For all of the heat, put hsdis on the JVM's library path.";
    Some(Diagnostic::new("hex_dump", message).run(command()))
}
