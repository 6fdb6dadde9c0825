//! Findings from JMH's tables.

use super::Remark;
use crate::explain::causes::{Verdict, has_serial_collector};
use crate::explain::findings::{Slow, Unlisted, UnlistedRest};
use crate::explain::{Analysis, Shortfall};
use crate::model::{Scale, Share, TableRow, Tier};
use crate::words::causes::kind_name;
use crate::words::numbers::{self, counted, grouped, percent, printed_share};

/// `HashMap::getNode (24.50%)`
fn row_with_share(scale: &Scale, row: &TableRow) -> String {
    let share = scale.main_share_of(&row.counts).unwrap_or_default();
    format!("{} ({})", row.owner.short_name(), printed_share(scale, share))
}

fn samples_in(share: Share, place: &str) -> String {
    format!("{} of the samples are in {place}", numbers::share(share))
}

pub(super) fn slow_tier(tier: Tier, share: Share, why: &Slow) -> Remark {
    let (kind, place) = if tier == Tier::C1 { ("c1_code", "C1 code") } else { ("interpreter", "the interpreter") };
    let detail = match why {
        Slow::Option(option) => &format!("The run has {option}, so this is not the code that runs by default."),
        Slow::NotYetCompiled => {
            "The optimising compiler had not taken over this code, or gave up on it. Warm up for longer, and check \
             -XX:+PrintCompilation."
        }
    };
    Remark::new(kind, samples_in(share, place), detail)
}

pub(super) fn collector(analysis: &Analysis, share: Share) -> Remark {
    let detail = if has_serial_collector(analysis) {
        "Serial GC stops the benchmark while it works, so all of that is in the score."
    } else {
        "Its threads count towards the same total, so the shares and estimated times of the benchmark's code are too low."
    };
    Remark::new("gc_share", format!("At least {}", samples_in(share, "the garbage collector")), detail)
}

pub(super) fn shortfall(shortfall: Shortfall) -> Remark {
    const SO: &str = "So the shares are not shares of the score.";
    const ALLOW: &str = "To sample the kernel, run sudo sysctl kernel.perf_event_paranoid=1.";
    if let Shortfall::Dropped(seen) = shortfall {
        let detail = "JFR drops most samples in the JVM's stubs and native code, such as array copies and exceptions, so the rest \
                      may be elsewhere. On Linux, hotloop record sees all of it with perf.";
        return Remark::new("unsampled_time", format!("JFR saw only about {:.0}% of the time", seen.0), detail);
    }
    let Shortfall::Missing { sampled, seconds, has_kernel } = shortfall else {
        let detail = format!("The event counts user code only, as it does without root. {SO} {ALLOW}");
        return Remark::new("unsampled_time", "The samples leave out the kernel", detail);
    };
    let rest = if has_kernel {
        format!("The threads were waiting for the rest, or for a processor. {SO}")
    } else {
        format!(
            "None is in the kernel, as happens without root. The rest may be in the kernel, or waiting. {SO} {ALLOW}"
        )
    };
    let detail =
        format!("That is at JMH's default of 1,000 a second, over {} s. {rest}", numbers::significant(seconds, 1));
    Remark::new("unsampled_time", format!("The samples cover only about {:.0}% of the time", sampled.0), detail)
}

pub(super) fn kernel(share: Share, page_faults: Share, is_pretouched: bool) -> Remark {
    if page_faults.times(2.0) > share {
        let detail = "The kernel hands out each page of the heap when it is first touched. That is no fault of the code, and it \
                      ends in a longer run, but it is in this score.";
        return Remark::new("kernel_share", samples_in(page_faults, "page faults of a fresh heap"), detail);
    }
    let detail = if is_pretouched {
        "System calls, waits for a lock and a busy machine all show there."
    } else {
        "System calls, page faults on a fresh heap and a busy machine all show there. Touching the heap beforehand \
         rules out the page faults."
    };
    Remark::new("kernel_share", samples_in(share, "the kernel"), detail)
}

pub(super) fn few_samples(samples: u64) -> Remark {
    let each = percent(100.0 / samples as f64);
    Remark::new(
        "few_samples",
        format!("The profile has only {}", counted(samples as usize, "sample")),
        format!("One sample is {each} of it, so the shares are mostly noise. Measure for longer."),
    )
}

pub(super) fn unlisted(scale: &Scale, unlisted: &Unlisted) -> Remark {
    let hottest =
        unlisted.hottest.as_ref().map(|row| format!("The hottest method, {}, has none. ", row_with_share(scale, row)));
    let or_save = "or add saveLog=true and open the saved file beside this log.";
    let rest = match unlisted.rest {
        UnlistedRest::Native => "The rest is in native code.",
        UnlistedRest::Scattered => {
            "The rest is native, too big to print or spread thin. With saveLog=true JMH writes all compiled code to a \
             file; open it beside this log."
        }
        UnlistedRest::Printable(limits) if limits.largest.is_some() => {
            &format!("JMH prints only regions above hotThreshold and below tooBigThreshold. Change both, {or_save}")
        }
        UnlistedRest::Printable(_) => &format!("JMH prints only regions above hotThreshold. Lower it, {or_save}"),
    };
    let title = format!("Only {}% of the samples have a listing", grouped(unlisted.listed.0, 0));
    Remark::new("unlisted_heat", title, hottest.unwrap_or_default() + rest)
}

/// The ledger on one line. `None` where it has nothing to tell.
pub fn ledger(analysis: &Analysis) -> Option<String> {
    const LEAST_LINE: Share = Share(2.0);
    if matches!(analysis.verdict()?, Verdict::TooFewSamples | Verdict::Quoted(_))
        || analysis.profile.origin == crate::model::Origin::Stacks
    {
        return None;
    }
    let lines = analysis.ledger().lines().into_iter().filter(|line| line.share >= LEAST_LINE);
    let lines: Vec<String> = lines.map(|line| format!("{} {:.0}%", kind_name(line.kind), line.share.0)).collect();
    Some(format!("Estimated shares of the {}: {}.", crate::words::causes::denominator(analysis), lines.join(", ")))
}
