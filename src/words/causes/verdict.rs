//! The sentence that a profile opens with.

use super::{Worded, kind_name, place, rough, worded};
use crate::explain::causes::{Verdict, source_of};
use crate::explain::ledger::{CauseKind, Entry, Evidence};
use crate::explain::rerun::Change;
use crate::explain::{Analysis, Role};
use crate::model::{EventId, Share};
use crate::words::rerun::suggest;

pub const SENDERS: &str = "That is the sender's verdict. This copy has only a part of the profile.";
const NO_CAUSE: &str = "No cause found.";

/// `None` for a listing without heat.
pub fn verdict(analysis: &Analysis) -> Option<Worded> {
    let mut verdict = by_samples(analysis)?;
    let bytes = analysis.benchmark().and_then(crate::explain::counters::large_allocation);
    if let Some(bytes) = bytes
        .filter(|_| !verdict.detail.contains("An operation allocates") && analysis.profile.quoted.verdict.is_none())
    {
        verdict.detail += &format!(" An operation allocates {} bytes.", crate::words::numbers::grouped(bytes, 0));
    }
    for (cause, test) in analysis.refuted_causes().iter().filter_map(|cause| Some((cause, cause.test.as_ref()?))) {
        verdict.detail += &format!(
            " The samples suggest {}, which was tested. {}",
            kind_name(cause.kind),
            super::experiments::sentence(test)
        );
    }
    Some(verdict)
}

fn by_samples(analysis: &Analysis) -> Option<Worded> {
    let ledger = analysis.ledger();
    let plain = |detail: String| Worded {
        kind: None,
        headline: NO_CAUSE.to_owned(),
        detail,
        certainty: None,
        remedy: None,
        command: None,
        source: None,
        insts: Vec::new(),
    };
    let rerun = |change: &Change, text: &mut String| {
        let run = analysis.run.as_ref().filter(|run| run.benchmark.name.is_some())?;
        Some(suggest(&run.benchmark, run.fork, change, text))
    };
    Some(match analysis.verdict()? {
        Verdict::Cause(cause) => worded(analysis, cause),
        Verdict::Work(largest) => {
            let source = source_of(analysis, std::iter::once(largest));
            let detail = format!(
                "About {} of the samples are ordinary work, most of all in {}{}.{}",
                rough(ledger.share_of(CauseKind::Work)),
                piece_of_work(analysis, largest, source.is_some()),
                place(source.as_ref()),
                largest_overhead(analysis).unwrap_or_default()
            );
            Worded { source, insts: largest.insts(), ..plain(detail) }
        }
        Verdict::Harness => {
            let [harness, work] = [CauseKind::Harness, CauseKind::Work].map(|kind| rough(ledger.share_of(kind)));
            plain(format!("About {harness} of the samples are JMH's own, and {work} the benchmark's ordinary work."))
        }
        Verdict::Unlisted | Verdict::PartialHeat
            if analysis.profile.stacks.is_some()
                && let Some(call) = analysis.calls().all.first() =>
        {
            let takes = super::takes(Some(&call.source), call.callee.as_deref(), call.share);
            let detail = match analysis.calls().without_line() {
                rest if rest > call.share => format!("{takes}. About {} have no line of yours.", rough(rest)),
                _ => format!("{takes}, and no other call or line takes more."),
            };
            Worded { source: Some(call.source.clone()), ..plain(detail) }
        }
        Verdict::OtherThreads => {
            let mut remedy = "Warm up for longer.".to_owned();
            let command = rerun(&Change::LongerWarmup, &mut remedy);
            let share = rough(ledger.share_of(CauseKind::OtherThreads) - ledger.page_faults());
            let detail =
                format!("About {share} of the samples are in the compilers, and in the printing of their code.");
            Worded { remedy: Some(remedy), command, ..plain(detail) }
        }
        Verdict::Unlisted => plain(unlisted(analysis, ledger.share_of(CauseKind::Unknown))),
        Verdict::PartialHeat => {
            let mut remedy = "hotloop record gets every sample without hsdis. So does savePerf=true, with its file opened beside this log.".to_owned();
            let command = rerun(&Change::SavePerf, &mut remedy);
            let detail = "Without hsdis, JMH prints too few of the samples to tell where in the code the time goes.";
            Worded { remedy: Some(remedy), command, ..plain(detail.to_owned()) }
        }
        Verdict::NotTime => {
            let event = analysis.profile.scale.events[EventId::FIRST].name.as_deref().unwrap_or_default();
            plain(format!("The samples count {event}, and not time."))
        }
        Verdict::Quoted(text) => {
            let (headline, detail) = text.split_at(text.find(". ").map_or(text.len(), |stop| stop + 1));
            Worded {
                headline: headline.to_owned(),
                certainty: Some(SENDERS.to_owned()),
                ..plain(detail.trim().to_owned())
            }
        }
        Verdict::TooFewSamples => plain("There are too few samples to tell.".to_owned()),
    })
}

fn piece_of_work(analysis: &Analysis, entry: &Entry, has_source: bool) -> String {
    let is_loop = match (&entry.evidence, entry.compilation()) {
        (Evidence::Code(Some(id)), Some(compilation)) => {
            analysis.compiled(compilation).explained_loop(*id).facts.role != Role::Measurement
        }
        _ => false,
    };
    let owner = entry.owner(analysis).filter(|owner| !has_source && !owner.name.is_empty());
    match (is_loop, owner) {
        (true, Some(owner)) => format!("a loop of {}", owner.short_name()),
        (false, Some(owner)) => owner.short_name(),
        (true, None) => "one loop".to_owned(),
        (false, None) => "one method".to_owned(),
    }
}

/// A sentence on the line of the ledger that came nearest to being a cause.
fn largest_overhead(analysis: &Analysis) -> Option<String> {
    let line =
        analysis.ledger().lines().into_iter().find(|line| line.kind.is_cause() && line.share >= Share::SUBSTANTIAL)?;
    analysis.refuted_causes().is_empty().then_some(())?;
    // A larger one lies in a library's code, or is the first touch of the data.
    let is_small = line.share < analysis.ledger().benchmark_share().times(0.3);
    let why = if is_small { ", too few to call that the cause" } else { "" };
    Some(format!(" Another {} are in {}{why}.", rough(line.share), kind_name(line.kind)))
}

fn unlisted(analysis: &Analysis, unknown: Share) -> String {
    let named =
        analysis.ledger().entries_of(CauseKind::Unknown).find_map(|entry| Some((entry.owner(analysis)?, entry.share)));
    let largest = named.map(|(owner, part)| format!(", most of all in {} ({})", owner.short_name(), rough(part)));
    let named = analysis.listed_share.map(|listed| Share::ALL - listed - unknown).filter(|&rest| rest >= Share(1.0));
    let named =
        named.map(|rest| format!(" Another {} have none either, but a name that tells what they are.", rough(rest)));
    format!(
        "About {} of the samples are in code without a listing{}.{}",
        rough(unknown),
        largest.unwrap_or_default(),
        named.unwrap_or_default()
    )
}
