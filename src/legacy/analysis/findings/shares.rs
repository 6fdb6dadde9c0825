//! Findings from JMH's tables: where the samples went that the listing does not show.

use super::Finding;
use super::hot_method::misplaced_shares;
use crate::legacy::analysis::Study;
use crate::legacy::analysis::advice::{rerun, room_for, threshold_below, too_big};
use crate::legacy::model::format::{counted, grouped, percent};
use crate::legacy::model::{Benchmark, CountMode, Origin, Owner, Profile, TableRow, Tier};

/// JMH warns below the same number.
const FEW_SAMPLES: u64 = 1000;

/// Below this many samples the tables say nothing at all.
const NOISE: u64 = 200;

/// Parts of the names of the collectors' functions in libjvm.
const COLLECTOR: [&str; 19] = [
    "G1",
    "PSPromotion",
    "PSScavenge",
    "PSParallel",
    "ParCompact",
    "ParallelTask",
    "TaskTerminator",
    "SpinPause",
    "ZMark",
    "ZBarrier",
    "ZRelocate",
    "Shenandoah",
    "DefNew",
    "oop_iterate",
    "OopOopIterate",
    "TaskQueue",
    "CardTable",
    "HeapRegion",
    "StealTask",
];

pub fn find(study: &Study, benchmark: &Benchmark) -> Vec<Finding> {
    let profile = &study.profile;
    let mut findings = Vec::from_iter(unlisted(profile, benchmark));
    if let Some(samples) =
        profile.events.first().and_then(|event| event.samples).filter(|&samples| samples < FEW_SAMPLES)
    {
        let title = format!("The profile has only {}", counted(samples as usize, "sample"));
        let detail = format!(
            "One sample is {} of it, so the shares are mostly noise. Measure for longer.",
            percent(100.0 / samples.max(1) as f64)
        );
        findings.push(Finding::warning("few_samples", 120.0, title, detail).run(rerun(
            benchmark,
            "-f 1 -i 10 -r 5s",
            "",
        )));
        if samples < NOISE {
            return findings;
        }
    }
    let misplaced = misplaced_shares(profile);
    let [sources, methods] = [&profile.distribution, &profile.hottest_methods].map(|table| {
        let mut sums = [0.0; Tier::Other as usize + 1];
        table.rows.iter().for_each(|row| sums[row.owner.tier() as usize] += profile.percent_of(&row.counts, 0));
        misplaced.iter().for_each(|&(tier, share)| sums[tier as usize] -= share);
        sums
    });
    // Up to JMH 1.12 the distribution does not name compilers.
    let in_tier = |tier: Tier| f64::max(sources[tier as usize], methods[tier as usize]);
    let final_c1: f64 = profile
        .distribution
        .rows
        .iter()
        .filter(|row| row.owner.source.ends_with("level 1"))
        .map(|row| profile.percent_of(&row.counts, 0))
        .sum();
    let has_option = |start: &str| benchmark.setup.options().find(|option| option.starts_with(start));
    for (tier, kind, name, option) in [
        (Tier::Interpreter, "interpreter", "the interpreter", "-Xint"),
        (Tier::C1, "c1_code", "C1 code", "-XX:TieredStopAtLevel="),
    ] {
        let share = in_tier(tier);
        if share < 5.0 {
            continue;
        }
        let title = format!("{} of the samples are in {name}", percent(share));
        findings.push(match has_option(option) {
            Some(option) => Finding::warning(kind, share, title, format!("The run has {option}, so this is not the code that runs by default.")),
            None if tier == Tier::C1 && final_c1 * 2.0 > share => Finding::new(kind, share * 0.5, title, "It is level 1, where HotSpot leaves trivial methods and those that C2 cannot compile. More warm-up does not change that."),
            None => Finding::warning(kind, share + 10.0, title, "The optimising compiler had not taken over this code, or gave up on it. Warm up for longer, and check -XX:+PrintCompilation.")
                .run(rerun(benchmark, "-f 1 -wi 10 -w 5s", "")),
        });
    }
    let collects =
        |row: &&TableRow| row.owner.tier() == Tier::Jvm && COLLECTOR.iter().any(|part| row.owner.name.contains(part));
    let collector: f64 = profile
        .hottest_methods
        .rows
        .iter()
        .filter(|_| in_tier(Tier::Jvm) >= 5.0)
        .filter(collects)
        .map(|row| profile.percent_of(&row.counts, 0))
        .sum();
    if collector >= 5.0 {
        let title = format!("At least {} of the samples are in the garbage collector", percent(collector));
        let detail = "Its threads count towards the same total, so the shares and estimated times of the benchmark's code are too low.";
        findings.push(Finding::warning("gc_share", collector + 10.0, title, detail).run(rerun(
            benchmark,
            "-f 1 -jvmArgsAppend '-Xms4g -Xmx4g' -prof gc",
            "",
        )));
    } else if let Some(top) =
        profile.hottest_methods.rows.iter().find(|row| in_tier(Tier::Jvm) >= 15.0 && row.owner.tier() == Tier::Jvm)
    {
        let title = format!("{} of the samples are in the JVM itself", percent(in_tier(Tier::Jvm)));
        let detail = format!(
            "The hottest function there is {} ({}). JMH has no listing for native code.",
            top.owner.short_name(),
            printed(profile, top)
        );
        findings.push(Finding::new("jvm_share", in_tier(Tier::Jvm) * 1.2, title, detail));
    }
    if in_tier(Tier::Kernel) >= 10.0 {
        let title = format!("{} of the samples are in the kernel", percent(in_tier(Tier::Kernel)));
        let detail = "System calls, page faults on a fresh heap and a busy machine all show there. Touching the heap beforehand rules out the page faults.";
        findings.push(Finding::warning("kernel_share", in_tier(Tier::Kernel), title, detail).run(rerun(
            benchmark,
            "-f 1 -jvmArgsAppend '-Xms4g -Xmx4g -XX:+AlwaysPreTouch'",
            "",
        )));
    }
    findings
}

fn printed(profile: &Profile, row: &TableRow) -> String {
    let share = profile.percent_of(&row.counts, 0);
    if profile.mode == CountMode::Percent { profile.print(share) } else { percent(share) }
}

fn unlisted(profile: &Profile, benchmark: &Benchmark) -> Option<Finding> {
    let listed = profile.listed_percent(0);
    let is_listed =
        |owner: &Owner| profile.regions.iter().any(|region| region.owner.name == owner.name && !region.rows.is_empty());
    let top = profile
        .hottest_methods
        .rows
        .first()
        .filter(|_| profile.origin == Origin::Report && !profile.code.is_empty())?;
    if listed >= 80.0 && is_listed(&top.owner) {
        return None;
    }
    let mut detail = if is_listed(&top.owner) {
        String::new()
    } else {
        format!("The hottest method, {} ({}), has none. ", top.owner.short_name(), printed(profile, top))
    };
    let printable =
        profile.hottest_regions.rows.iter().skip(profile.regions.len()).filter(|row| row.owner.tier().is_generated());
    let cooler: Vec<f64> =
        printable.map(|row| profile.percent_of(&row.counts, 0)).filter(|&share| share >= 1.0).collect();
    let title = format!("Only {}% of the samples have a listing", grouped(listed, 0));
    let finding = |detail: String| Finding::warning("unlisted_heat", 100.0 - listed, title, detail);
    let Some(&smallest) = cooler.get(..cooler.len().min(6)).and_then(<[f64]>::last).filter(|_| !profile.filled_in)
    else {
        detail += if profile.filled_in {
            "The rest is in native code."
        } else {
            "The rest is native, too big to print or spread thin. With saveLog=true JMH writes all compiled code to a file; open it beside this log."
        };
        return Some(if profile.filled_in {
            finding(detail)
        } else {
            finding(detail).run(rerun(benchmark, "-f 1", "saveLog=true"))
        });
    };
    let mut options = format!("hotThreshold={};saveLog=true", threshold_below(smallest));
    if let Some(lines) = too_big(profile).map(|(_, lines)| lines).max() {
        detail += "JMH prints only regions above hotThreshold and below tooBigThreshold. Change both";
        options = format!("{};{options}", room_for(lines));
    } else {
        detail += "JMH prints only regions above hotThreshold. Lower it";
    }
    detail += ", or add saveLog=true and open the saved file beside this log.";
    Some(finding(detail).run(rerun(benchmark, "-f 1", &options)))
}
