//! Finds a profiler and an event that work on this machine, before the run starts.

use super::command::UserCommand;
use super::unwinding::RECORD_OPTIONS;
use crate::cli::Failure;
use crate::model::{Event, Profiler};
use std::io;
use std::path::Path;
use std::process::{Command, Output, Stdio};

/// Best first. Virtual machines have no `cycles`, and hybrid CPUs report them under names that JMH does not count.
const EVENTS: [&str; 2] = ["cycles", "cpu-clock"];
/// Some tens of milliseconds of work, to be sampled.
const BUSY_LOOP: &str = "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done";
/// perf explains a refusal at length, and begins with the cause.
const MOST_QUOTED_LINES: usize = 3;

pub struct Sampler {
    /// `None` for JFR, which needs nothing but the JDK.
    pub profiler: Option<Profiler>,
    /// Whether perf can copy the stacks.
    pub unwinds: bool,
    /// `None` leaves the choice to the user or to JMH.
    pub event: Option<&'static str>,
}

/// `scratch` is a folder for perf's trial runs.
pub fn find(command: &UserCommand, scratch: &Path) -> Result<Sampler, Failure> {
    const JFR: Sampler = Sampler { profiler: None, event: None, unwinds: false };
    let jfr = |why: Failure| {
        why.tell();
        crate::cli::tell(
            "recording with JFR, which shows your lines and calls, but no assembly and little of the time in the JVM",
        );
        Ok(JFR)
    };
    let event = match (command.profiler, command.events()) {
        (None, _) if command.has_jfr_profiler => return Ok(JFR),
        (None, _) if cfg!(windows) => {
            return jfr(Failure::new("for the assembly, add -prof xperfasm, and run as an administrator."));
        }
        (None, _) if cfg!(target_os = "macos") => {
            return jfr(Failure::new(
                "for the assembly, add -prof dtraceasm and run as root, or -prof xctraceasm if your JMH has it.",
            ));
        }
        (None, _) => match first_sampled_event(scratch) {
            Ok(event) => Some(event),
            Err(why) => return jfr(why),
        },
        (Some(Profiler::Perf), None) => Some(first_sampled_event(scratch)?),
        (Some(Profiler::Perf), Some(events)) => check_events(events, scratch).map(|()| None)?,
        (profiler, _) => return Ok(Sampler { profiler, event: None, unwinds: false }),
    };
    let trial = record_trial(event.or(command.events()).unwrap_or_default(), &RECORD_OPTIONS, scratch);
    let unwinds = trial.is_ok_and(|trial| trial.status.success());
    if !unwinds {
        crate::cli::tell("this perf cannot copy call stacks, so the page will have only the inlined frames");
    }
    Ok(Sampler { profiler: Some(Profiler::Perf), event, unwinds })
}

/// What became of a trial run.
enum Trial {
    /// The events of its samples, each once. perf silently takes another event for one that the machine lacks.
    Sampled(Vec<String>),
    /// What perf said.
    Refused(String),
}

fn first_sampled_event(scratch: &Path) -> Result<&'static str, Failure> {
    let mut refusal = None;
    for event in EVENTS {
        match try_events(event, scratch)? {
            Trial::Sampled(sampled) if sampled.iter().any(|spelling| is_usable(spelling, event)) => return Ok(event),
            Trial::Sampled(_) => refusal = None,
            Trial::Refused(said) => refusal = Some(said),
        }
    }
    Err(match refusal {
        Some(said) => refused(&said),
        None => Failure::new("perf runs, but samples neither cycles nor cpu-clock on this machine."),
    })
}

/// Without root, perf leaves out the kernel. The number of a clock's samples still tells how much time that is.
fn is_usable(spelling: &str, wanted: &str) -> bool {
    let event = Event::named(spelling);
    event.name.as_deref() == Some(wanted) && (event.is_clock() || !event.leaves_out_kernel())
}

/// A rare event may have no sample in so short a trial, so only samples of another event count against it.
fn check_events(events: &str, scratch: &Path) -> Result<(), Failure> {
    let is_asked_for =
        |name: &String| events.split(',').any(|event| without_modifiers(event) == without_modifiers(name));
    let advice = "Leave out events=, and hotloop picks an event that works.";
    match try_events(events, scratch)? {
        Trial::Sampled(sampled) => match sampled.iter().find(|name| !is_asked_for(name)) {
            Some(other) => Err(Failure::new(format!(
                "for {events}, perf samples {} here, which JMH would not count. {advice}",
                without_modifiers(other)
            ))),
            None => Ok(()),
        },
        Trial::Refused(said) => {
            first_sampled_event(scratch)?;
            Err(Failure::with_lines(format!("perf cannot sample {events} here. {advice}"), quoted(&said)))
        }
    }
}

/// The one that JMH runs.
pub fn perf() -> std::ffi::OsString {
    std::env::var_os("JMH_PERF").filter(|path| !path.is_empty()).unwrap_or("perf".into())
}

/// Runs perf as JMH's `LinuxPerfAsmProfiler` does.
fn record_trial(events: &str, options: &[&str], scratch: &Path) -> Result<Output, Failure> {
    let mut record = Command::new(perf());
    record.arg("record").args(options).args(["--no-buildid", "--freq", "1000", "--event", events, "--output"]);
    run_perf(record.arg(scratch.join("trial.data")).args(["--", "sh", "-c", BUSY_LOOP]))
}

fn try_events(events: &str, scratch: &Path) -> Result<Trial, Failure> {
    let data = scratch.join("trial.data");
    let recorded = record_trial(events, &[], scratch)?;
    if !recorded.status.success() {
        return Ok(Trial::Refused(String::from_utf8_lossy(&recorded.stderr).into_owned()));
    }
    let script = run_perf(Command::new(perf()).args(["script", "--fields", "event", "--input"]).arg(&data))?;
    let samples = String::from_utf8_lossy(&script.stdout);
    let mut names: Vec<String> = samples.split_whitespace().map(|name| name.trim_end_matches(':').to_owned()).collect();
    names.sort_unstable();
    names.dedup();
    Ok(Trial::Sampled(names))
}

/// `cycles` for `cycles:u`.
fn without_modifiers(event: &str) -> &str {
    event.split(':').next().unwrap_or(event)
}

fn run_perf(perf: &mut Command) -> Result<Output, Failure> {
    perf.stdin(Stdio::null()).output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound if self::perf() != "perf" => {
            Failure::new(format!("JMH_PERF names {}, which does not exist.", self::perf().display()))
        }
        io::ErrorKind::NotFound => not_installed("perf is not installed, and JMH samples with it."),
        _ => Failure::new(format!("cannot run perf: {error}")),
    })
}

fn not_installed(message: &str) -> Failure {
    let commands = [
        "sudo apt install linux-perf                 # Debian",
        "sudo apt install linux-tools-$(uname -r)    # Ubuntu",
        "sudo dnf install perf                       # Fedora, RHEL",
    ];
    Failure::with_lines(format!("{message} Install it:"), commands.map(str::to_owned))
}

fn refused(said: &str) -> Failure {
    // Ubuntu's perf is a script that looks for the running kernel's own.
    if said.contains("not found for kernel") {
        return not_installed("perf is not installed for the running kernel.");
    }
    let fixes = [
        "To allow it, run: sudo sysctl kernel.perf_event_paranoid=1",
        "A container also needs the right to use perf: docker run --cap-add PERFMON",
    ];
    let is_forbidden = ["perf_event_paranoid", "ermission", "not permitted"].iter().any(|sign| said.contains(sign));
    if is_forbidden {
        Failure::with_lines("perf may not sample on this machine.", quoted(said).chain(fixes.map(str::to_owned)))
    } else {
        Failure::with_lines("perf cannot sample on this machine.", quoted(said))
    }
}

fn quoted(said: &str) -> impl Iterator<Item = String> {
    let lines = said.lines().map(str::trim).filter(|line| !matches!(*line, "" | "Error:"));
    lines.take(MOST_QUOTED_LINES).map(|line| format!("perf: {line}"))
}
