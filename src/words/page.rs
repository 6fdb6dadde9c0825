//! What the page says about its files, notes and history.

use super::causes::kind_name;
use super::numbers::{self, counted, event_name, listed, short_address};
use crate::explain::Timing;
use crate::explain::causes::Cause;
use crate::explain::ledger::{CauseKind, Certainty};
use crate::link::Profile;
use crate::model::{Benchmark, Coverage, Event, EventId, Owner, Scale, Share, short_method};
use std::ops::RangeInclusive;

pub const SAVED_LOG: &str = "Saved log";
pub const SAMPLES: &str = "Samples";
pub const SAMPLES_ALONE: &str = "These are the samples that savePerf=true writes. They name no code of their own, but give \
    exact heat to the console log of the same run when both are open.";

pub const THIS_ADDRESS: &str = "This address";
pub const ADDRESS_WITHOUT_LOG: &str = "It names a view, but carries no log. Open the log that it was made for, and the \
    view appears. To send a view with its log, use Share.";
pub const NOTES_STAY: &str = "Its notes stay in this browser, and come back with the log.";

/// So many names are listed in a message. More are counted.
const MOST_NAMED: usize = 3;

/// `fork` counts from 0.
pub fn with_fork(title: &str, fork: usize) -> String {
    format!("{title}, fork {}", fork + 1)
}

pub fn against(first: &str, second: &str) -> String {
    format!("{first} against {second}")
}

pub fn in_two_logs(title: &str, first: &str, second: &str) -> String {
    format!("{title}, in {first} (A) and {second} (B)")
}

pub fn address_range(range: RangeInclusive<u64>) -> String {
    let (first, last) = range.into_inner();
    if first == last { short_address(first) } else { format!("{} to {}", short_address(first), short_address(last)) }
}

pub fn outside_the_listing(address: u64) -> String {
    format!("{address:#x} is outside the listing.")
}

pub fn sources_added(names: &[String], is_without_log: bool) -> String {
    let files = if names.len() <= MOST_NAMED { listed(names) } else { counted(names.len(), "source file") };
    if is_without_log {
        format!("Added {files}. Open a log to see the heat of each line.")
    } else {
        format!("Added {files}.")
    }
}

/// Edits of one note that did not know of each other.
pub fn conflicting_texts(texts: &[&str]) -> String {
    let marked = |(index, text)| format!("[Conflicting edit {} of {}]\n{text}", index + 1, texts.len());
    texts.iter().enumerate().map(marked).collect::<Vec<_>>().join("\n\n")
}

pub fn note_attached(subject: &str) -> String {
    format!("The note is now on {subject}.")
}

/// For a log that holds several runs of a benchmark. `run` counts from 0.
pub fn with_run(name: &str, run: usize) -> String {
    format!("{name}, run {}", run + 1)
}

pub const PASTED_TEXT: &str = "pasted text";
pub const THIS_PAGE: &str = "This page";
pub const LINK: &str = "Link";
pub const LOCAL_LINK: &str = "Link, which starts with this file's path,";
pub const RELOADING: &str = "Reloading";
pub const FILE_HAS_CHANGED: &str = "it has changed or gone since it was chosen";
pub const COPYING_REFUSED: &str = "The browser did not allow copying.";
pub const CLOSE_UNSAVED: &str = "This log's notes are not saved. Close it all the same?";
pub const NOTES_AT_RISK: &str = "This browser does not store notes. Save the page with Share to keep them.";
pub const NOTE_IS_SWAPPED: &str = "This note was written with the sides the other way round: its A is B here.";

pub fn files(names: &[String]) -> String {
    if names.len() <= MOST_NAMED {
        listed(names)
    } else {
        format!("{} and {}", names[0], counted(names.len() - 1, "more file"))
    }
}

pub fn not_kept(names: &[String]) -> String {
    format!("This browser refused to keep {}, so a reload will not bring that back.", files(names))
}

pub fn not_restored(names: &[String]) -> String {
    format!("This browser has not kept {}. Open that again; its notes come back with it.", files(names))
}

pub fn copied(what: &str, keeps_private: bool) -> String {
    format!("{what} copied{}.", if keeps_private { ", with nothing masked" } else { "" })
}

/// The JDKs of one log.
pub fn jdks(names: &[&str]) -> Option<String> {
    match names {
        [] => None,
        [_] | [_, _] => Some(names.join(" and ")),
        _ => Some(counted(names.len(), "JDK")),
    }
}

/// JMH's score is of all forks, so under the name of one it says so, after that fork's own mean.
pub fn score_of_fork(benchmark: &Benchmark, fork: usize) -> Option<String> {
    let score = numbers::score(benchmark.score.as_ref()?);
    if benchmark.reports.len() <= 1 {
        return Some(score);
    }
    Some(match benchmark.fork_score(fork) {
        Some(own) => format!("{} in this fork · {score} over all forks", numbers::score(&own)),
        None => format!("{score} over all forks"),
    })
}

/// What a profile's heat and code come from.
pub fn samples(profile: &Profile, event: EventId) -> Vec<String> {
    let mut facts = Vec::new();
    match profile.scale.events.get(event) {
        Some(Event { samples: Some(samples), .. }) => {
            facts.push(counted(*samples as usize, &format!("{} sample", event_name(&profile.scale, event))));
        }
        None if !profile.compilations.is_empty() => facts.push("no samples".to_owned()),
        _ => {}
    }
    if profile.coverage == Coverage::Exact {
        facts.push("exact heat".to_owned());
    }
    if profile.is_filled_in {
        facts.push("filled in from the saved log".to_owned());
    }
    facts
}

/// Asks for the files that a report names, given by their paths: the samples, and the saved log.
pub fn lacking_side_files([samples, saved_log]: [Option<&str>; 2]) -> Option<String> {
    let name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned();
    let mut wanted = Vec::new();
    wanted.extend(samples.map(|path| format!("{} for exact heat", name(path))));
    wanted.extend(saved_log.map(|path| format!("{} for the JIT's decisions", name(path))));
    if wanted.is_empty() { None } else { Some(format!("Drop {}.", listed(&wanted))) }
}

#[derive(Clone, Copy)]
pub enum NoLink {
    FarTooLarge,
    TooLong { length: usize, limit: usize },
}

pub fn no_link(why: NoLink) -> String {
    match why {
        NoLink::FarTooLarge => "It is far too large for a link. Save the page instead.".to_owned(),
        NoLink::TooLong { length, limit } => format!(
            "The link would have {}, and chat tools and trackers cut links above about {}. Save the page instead.",
            counted(length, "character"),
            numbers::grouped(limit as f64, 0)
        ),
    }
}

pub fn link_carries(shown: &str, link: &str, lacks_side_files: bool) -> String {
    let without = if lacks_side_files { ", with its verdict but without the side files" } else { "" };
    if link.starts_with("file:") {
        format!(
            "A link carries only {shown}{without}. It starts with this file's path, so others need hotloop on a web \
             server, or can paste the link into their own viewer."
        )
    } else {
        format!(
            "A link carries only {shown}{without}, in its {}. Nothing is uploaded.",
            counted(link.len(), "character")
        )
    }
}

pub fn all_logs(count: usize) -> String {
    if count == 1 { "the whole log".to_owned() } else { format!("all {}", counted(count, "open log")) }
}

pub fn side_files_carried(carried: usize, open: usize) -> String {
    match (carried, open - carried) {
        (0, _) => "No open side file belongs to it, so none goes along.".to_owned(),
        (_, 0) => format!("It holds what it uses of {}.", counted(carried, "side file")),
        (_, others) => {
            format!("It holds what it uses of {}, and nothing of {others} more.", counted(carried, "side file"))
        }
    }
}

pub const NOTE_HAS_LOST_PLACE: &str = "What this note was written on is not there in the log as it is read now.";
pub const NOTES_ELSEWHERE: &str = "Each comes back with its log. If that log is open all the same, this hotloop reads it \
    differently from the one that took the note.";

pub fn notes_elsewhere(count: usize) -> String {
    format!("{} on other logs in this browser", counted(count, "note"))
}

/// The first release did not store what a note was `about`.
pub fn detached_subject(about: &str, rows: Option<RangeInclusive<u64>>) -> String {
    match rows {
        _ if !about.is_empty() => about.to_owned(),
        Some(rows) => format!("An earlier note, on {}", address_range(rows)),
        None => "An earlier note".to_owned(),
    }
}

pub const UNCERTAIN_ROW: &str = "The text lost its columns: these numbers may belong to other events or rows";

/// Follows a share.
pub fn are_listed(scale: &Scale, event: EventId) -> String {
    format!(
        " of the {} samples are in code that has a listing.",
        scale.events[event].name.as_deref().unwrap_or("run's")
    )
}

/// For a row of JMH's tables.
pub fn owner_name(owner: &Owner) -> String {
    if owner.name.is_empty() && owner.source.is_empty() {
        "(no name in the text)".to_owned()
    } else if owner.name == owner.source {
        owner.name.clone()
    } else {
        owner.short_name()
    }
}

/// `other 166 warm regions`
pub fn rest_name(owner: &Owner) -> &str {
    owner.name.trim_matches(['<', '.', '>'])
}

pub fn only_in(log: &str, titles: &[String]) -> String {
    const MOST: usize = 12;
    let named = titles[..titles.len().min(MOST)].join("; ");
    let more = if titles.len() > MOST { format!(" and {} more", titles.len() - MOST) } else { String::new() };
    format!("Only in {log}: {named}{more}")
}

pub const IN_FIRST_FORK: &str = " in fork 1";

/// `dependency chain, 83%`
pub fn cause_in_brief(cause: Option<&Cause>) -> String {
    let Some(cause) = cause else { return "no cause found".to_owned() };
    let name = cause_name(cause.kind, cause.callee.as_deref(), cause.certainty);
    let is_of_whole_run = matches!(cause.kind, CauseKind::Unsteady | CauseKind::OptimisedAway);
    if is_of_whole_run { name } else { format!("{name}, {:.0}%", cause.share.0) }
}

pub fn cause_name(kind: CauseKind, callee: Option<&str>, certainty: Certainty) -> String {
    match callee {
        Some(callee) if kind == CauseKind::CostlyCall => short_method(callee).to_owned(),
        _ if certainty == Certainty::Likely => format!("likely {}", kind_name(kind)),
        _ => kind_name(kind).to_owned(),
    }
}

/// What the chart of a gap divides.
pub fn extra_time(slower: &str, extra: Option<Timing>) -> String {
    match extra {
        Some(extra) => format!("an estimate of the {} that {slower} takes longer", numbers::time(extra, Share::ALL)),
        None => format!("an estimate of what {slower} takes longer for"),
    }
}
