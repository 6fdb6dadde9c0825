//! Runs JMH.

use crate::cli::failure::Failure;
use crate::cli::interrupts::Interrupts;
use crate::cli::stream;
use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, Signal, System, UpdateKind};

/// How long JMH may take to end once it has been told to.
const PATIENCE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(50);
/// All that the run starts inherits this variable, also what outlives its parent.
const MARK: &str = "HOTLOOP_RUN";

/// `on_piece` gets standard output and standard error, as they come.
pub fn run(
    words: &[String],
    environment: &[(&str, OsString)],
    interrupts: &Interrupts,
    mut on_piece: impl FnMut(&[u8]),
) -> Result<ExitStatus, Failure> {
    let program = &words[0];
    let cannot_run = |error| Failure::new(format!("cannot run {program}: {error}"));
    let (mut jmh, pipe) = start(words, environment).map_err(cannot_run)?;
    let followed = stream::follow(pipe, interrupts, |piece| {
        on_piece(piece);
        Ok(())
    });
    if followed.is_err() || interrupts.has_come() {
        stop(&mut jmh);
    }
    let status = jmh.wait().map_err(cannot_run)?;
    followed.map(|()| status).map_err(|why| Failure::input(program, &why))
}

/// It stays in this process's group, so that Ctrl-C, Ctrl-Z and sudo's prompt work as they do without hotloop.
fn start(words: &[String], environment: &[(&str, OsString)]) -> io::Result<(Child, PipeReader)> {
    let (reader, writer) = io::pipe()?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).envs(environment.iter().cloned()).env(MARK, std::process::id().to_string());
    let child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    Ok((child, reader))
}

/// A signal that went to this process alone has reached neither JMH, nor its fork, nor perf.
fn stop(jmh: &mut Child) {
    let mark = OsString::from(format!("{MARK}={}", std::process::id()));
    let signal_all = |signal: Option<Signal>| {
        let Ok(mut system) = System::new() else { return 0 };
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let living = system.processes().values().filter(|process| process.status() != sysinfo::ProcessStatus::Zombie);
        let own = living.filter(|process| process.pid().as_u32() == jmh.id() || process.environ().contains(&mark));
        // Windows has no gentler signal than its kill.
        own.inspect(|process| _ = signal.map(|signal| process.kill_with(signal).unwrap_or_else(|| process.kill())))
            .count()
    };
    signal_all(Some(Signal::Term));
    let deadline = Instant::now() + PATIENCE;
    while signal_all(None) > 0 && Instant::now() < deadline {
        std::thread::sleep(POLL);
    }
    signal_all(Some(Signal::Kill));
    // It has ended already, unless this system does not list its processes.
    let _ = jmh.kill();
}
