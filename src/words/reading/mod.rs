//! What is wrong with an input, what was repaired, and the names of what it holds.

mod names;
mod refusals;

use super::numbers::{counted, grouped, percent};
use crate::model::{Diagnostic, Mismatch, PrintedCount, Repair, SideFileKind};
use serde::Serialize;

pub const RECORD_COMMAND: &str = "java -jar benchmarks.jar -f 1 -prof perfasm > perfasm.log";

/// What happened and, where there is one, the command that gets further. docs/formats.md lists the kinds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Message {
    pub kind: &'static str,
    pub message: String,
    pub command: Option<String>,
    /// One-based, in the cleaned text.
    pub line: Option<usize>,
}

impl Message {
    pub fn new(kind: &'static str, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), command: None, line: None }
    }

    pub fn run(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl From<Diagnostic> for Message {
    fn from(diagnostic: Diagnostic) -> Self {
        message(&diagnostic)
    }
}

pub fn message(diagnostic: &Diagnostic) -> Message {
    match diagnostic {
        Diagnostic::Empty => refusals::empty(),
        Diagnostic::Binary(kind) => refusals::binary(*kind),
        Diagnostic::NoJmhOutput => refusals::no_jmh_output(),
        Diagnostic::BadStacks(why) => {
            Message::new("bad_stacks", format!("This file of call stacks cannot be used: {why}."))
        }
        Diagnostic::BadResults(why) => {
            Message::new("result_file", format!("This result file of JMH is damaged: {why}."))
        }
        Diagnostic::LogWithoutCode => refusals::log_without_code(),
        Diagnostic::CrashLog => refusals::crash_log(),
        Diagnostic::TaskSkipped { task } => refusals::task_skipped(task),
        Diagnostic::Locked { reason } => refusals::locked(reason),
        Diagnostic::UnsupportedEvent { event } => refusals::unsupported_event(event),
        Diagnostic::ProfilerFailed { reason, cause } => refusals::profiler_failed(reason, *cause),
        Diagnostic::TooLarge { limit } => refusals::too_large(*limit),
        Diagnostic::OutOfMemory => Message::new(
            "out_of_memory",
            "There is not enough memory for this log. Close other logs, or split this one.",
        ),
        Diagnostic::Unreadable(cause) => Message::new("unreadable", format!("It cannot be read: {cause}.")),
        Diagnostic::CutGzipWithoutOutput => {
            Message::new("cut_off", "The gzip file is cut off or damaged before any JMH output. Copy it again.")
        }
        Diagnostic::DamagedShare { is_link } => refusals::damaged_share(*is_link),
        Diagnostic::EmptyViewer => Message::new("damaged_share", "This is the hotloop viewer with no log inside."),
        Diagnostic::NewerFormat { is_link, format, known } => refusals::newer_format(*is_link, *format, *known),
        Diagnostic::CutGzip => {
            Message::new("cut_off", "The gzip file is cut off or damaged. What came before the damage is shown.")
        }
        Diagnostic::UndecodableName { name, line } => {
            let text = format!(
                "“{name}” has bytes that are not UTF-8, which are shown as \u{fffd}. The numbers are not affected. For the \
                 whole name, let JMH write UTF-8."
            );
            let command = "java -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -jar benchmarks.jar -f 1 -prof perfasm";
            Message::new("undecodable_name", text).run(command).on_line(*line)
        }
        Diagnostic::UncertainColumns { lines, line } => {
            let text = format!(
                "The text has lost its columns. On {} the totals do not settle which event a lone number belongs to; these \
                 are marked.",
                counted(*lines, "line")
            );
            Message::new("uncertain_columns", text).on_line(*line)
        }
        Diagnostic::StrayCounts { lines, line } => {
            let text = format!("A count without an address is left out on {}.", counted(*lines, "line"));
            Message::new("stray_count", text).on_line(*line)
        }
        Diagnostic::RegionCutOff { rank, line } => {
            Message::new("cut_off", format!("Region {rank} is cut off: its total is missing.")).on_line(*line)
        }
        Diagnostic::MissingLines { rank, listed, total, line } => {
            let text = format!(
                "The lines of Region {rank} hold {} of its {}. The other samples fell on no printed line.",
                percent(listed.0),
                percent(total.0)
            );
            Message::new("missing_lines", text).on_line(*line)
        }
        Diagnostic::TruncatedLines { instructions, width, line } => {
            let loss = match instructions {
                0 => "The instructions are whole, but comments and source lines may be missing.".to_owned(),
                _ => format!(
                    "The operands of {} may be incomplete, so their code is shown with its heat, but is not analysed.",
                    counted(*instructions, "instruction")
                ),
            };
            let text = format!("The lines are cut off at column {width}. {loss} Open the original text.");
            Message::new("truncated_lines", text).on_line(*line)
        }
        Diagnostic::UndecodedWords { words, line } => {
            let text = format!(
                "hotloop could not decode at least {} of the hex dump, shown as .inst. What these read and write is unknown. With \
                 hsdis the JVM prints them as text.",
                counted(*words, "instruction")
            );
            Message::new("undecoded", text).on_line(*line)
        }
        Diagnostic::Quoted(warning) => Message::new("excerpt_warning", warning),
        Diagnostic::Mismatch { file, kind, why } => mismatch(file, *kind, why),
    }
}

fn mismatch(file: &str, kind: SideFileKind, why: &Mismatch) -> Message {
    let why = match why {
        Mismatch::NoInstruction { address } => format!("it has no instruction at {address:#x}"),
        Mismatch::Count { address, here, there } => {
            format!("the instruction at {address:#x} has {} there and {} here", count(there), count(here))
        }
        Mismatch::NothingToMatch => return unproven(file, kind, "the report names nothing to match it by"),
        Mismatch::NoSampleWindow => return unproven(file, kind, "the report does not say which samples JMH counted"),
        Mismatch::NoCompilation { owner } => format!("it does not have this compilation of {}", owner.short_name()),
        Mismatch::MethodShare { owner, here, there } => {
            format!("{} has {} there and {} here", owner.short_name(), percent(there.0), percent(here.0))
        }
        Mismatch::TooFewSamples { event, here, there } => {
            format!(
                "it has {} of {event} after the warm-up, and JMH counted {}",
                counted(*there as usize, "sample"),
                grouped(*here as f64, 0)
            )
        }
    };
    let text = format!("{file} is not merged into this profile, because it is from another run: {why}.");
    Message::new(mismatch_kind(kind), text)
}

fn unproven(file: &str, kind: SideFileKind, why: &str) -> Message {
    Message::new(mismatch_kind(kind), format!("{file} is not merged into this profile, because {why}."))
}

fn mismatch_kind(kind: SideFileKind) -> &'static str {
    match kind {
        SideFileKind::SavedLog => "saved_log_mismatch",
        SideFileKind::Samples => "samples_mismatch",
    }
}

fn count(count: &PrintedCount) -> String {
    format!("{:.*}{}", count.decimals, count.value, if count.is_percent { "%" } else { "" })
}

pub fn repair(repair: Repair) -> &'static str {
    match repair {
        Repair::CutGzip => "a damaged gzip stream was read as far as it goes",
        Repair::Utf16 => "UTF-16 was decoded",
        Repair::UndecodableBytes => "bytes that are not UTF-8 were replaced",
        Repair::Controls => "carriage returns and terminal codes were removed",
        Repair::HtmlEscapes => "HTML escapes were decoded",
        Repair::Typography => "typographic spaces or punctuation were replaced",
        Repair::DirectionMarks => "marks that change the direction of text were spelled out",
        Repair::LostLineBreaks => "lost line breaks were restored",
        Repair::Prefixes => "line prefixes were removed",
        Repair::DockerLines => "Docker's JSON lines were unwrapped",
        Repair::Addresses => "shortened or missing addresses were filled in, and are not the real ones",
        Repair::WrappedLines => "wrapped lines were joined",
    }
}
