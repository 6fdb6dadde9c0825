//! Findings from JMH's tables.

use super::Remark;
use crate::explain::Analysis;
use crate::explain::causes::Verdict;
use crate::explain::findings::{Slow, Unlisted, UnlistedRest};
use crate::model::{EventId, Scale, Share, TableRow, Tier};
use crate::words::causes::kind_name;
use crate::words::numbers::{self, counted, grouped, percent, printed_share};

/// `HashMap::getNode (24.50%)`
fn row_with_share(scale: &Scale, row: &TableRow) -> String {
    let share = scale.share_of(EventId::FIRST, &row.counts).unwrap_or_default();
    format!("{} ({})", row.owner.short_name(), printed_share(scale, share))
}

fn samples_in(share: Share, place: &str) -> String {
    format!("{} of the samples are in {place}", numbers::share(share))
}

pub(super) fn jvm(scale: &Scale, share: Share, hottest: &TableRow) -> Remark {
    let hottest = row_with_share(scale, hottest);
    let detail = format!("The hottest function there is {hottest}. JMH has no listing for native code.");
    Remark::new("jvm_share", samples_in(share, "the JVM itself"), detail)
}

pub(super) fn slow_tier(tier: Tier, share: Share, why: &Slow) -> Remark {
    let (kind, place) = if tier == Tier::C1 { ("c1_code", "C1 code") } else { ("interpreter", "the interpreter") };
    let detail = match why {
        Slow::Option(option) => &format!("The run has {option}, so this is not the code that runs by default."),
        Slow::FinalC1 => {
            "It is level 1, where HotSpot leaves trivial methods and those that C2 cannot compile. More warm-up does \
             not change that."
        }
        Slow::NotYetCompiled => {
            "The optimising compiler had not taken over this code, or gave up on it. Warm up for longer, and check \
             -XX:+PrintCompilation."
        }
    };
    Remark::new(kind, samples_in(share, place), detail)
}

pub(super) fn collector(share: Share) -> Remark {
    Remark::new(
        "gc_share",
        format!("At least {}", samples_in(share, "the garbage collector")),
        "Its threads count towards the same total, so the shares and estimated times of the benchmark's code are too low.",
    )
}

pub(super) fn kernel(share: Share, is_pretouched: bool) -> Remark {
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
    if matches!(analysis.verdict()?, Verdict::TooFewSamples) {
        return None;
    }
    let lines = analysis.ledger().lines().into_iter().filter(|line| line.share >= LEAST_LINE);
    let lines: Vec<String> = lines.map(|line| format!("{} {:.0}%", kind_name(line.kind), line.share.0)).collect();
    Some(format!("Estimated shares of the samples: {}.", lines.join(", ")))
}
