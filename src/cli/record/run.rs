//! Runs JMH.

use super::command::Recording;
use super::forks::Forks;
use crate::cli::echo::Echo;
use crate::cli::failure::{Failure, tell};
use crate::cli::interrupts::Interrupts;
use crate::cli::stream;
use crate::input::PAGE_LIMIT;
use std::fs::File;
use std::io::{self, PipeReader, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

/// How long JMH may take to end once it has been told to.
const PATIENCE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(20);

pub struct Run {
    /// Standard output and standard error, as they came.
    pub output: Vec<u8>,
    pub status: ExitStatus,
}

/// `log_file` gets the output too.
pub fn run(
    recording: &Recording,
    mut log_file: Option<File>,
    forks: &mut Forks,
    echo: &Echo,
    interrupts: &Interrupts,
) -> Result<Run, Failure> {
    let program = &recording.words[0];
    let cannot_run = |error| Failure::new(format!("cannot run {program}: {error}"));
    let (mut jmh, pipe) = start(&recording.words).map_err(cannot_run)?;
    let output = stream::read(pipe, PAGE_LIMIT, interrupts, |output, piece| {
        forks.follow(output);
        echo.send(piece);
        if let Some(Err(error)) = log_file.as_mut().map(|file| file.write_all(piece)) {
            tell(format!("cannot write the file of JMH's -o: {error}"));
            log_file = None;
        }
    });
    let status = if output.is_err() || interrupts.has_come() { stop(&mut jmh) } else { jmh.wait() };
    Ok(Run { output: output.map_err(|why| Failure::input(program, &why))?, status: status.map_err(cannot_run)? })
}

/// It stays in this process's group, so that Ctrl-C, Ctrl-Z and sudo's prompt work as they do without hotloop.
fn start(words: &[String]) -> io::Result<(Child, PipeReader)> {
    let (reader, writer) = io::pipe()?;
    let child = Command::new(&words[0]).args(&words[1..]).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    Ok((child, reader))
}

/// A signal that went to this process alone has not reached JMH.
fn stop(jmh: &mut Child) -> io::Result<ExitStatus> {
    #[cfg(unix)]
    let _ = rustix::process::kill_process(rustix::process::Pid::from_child(jmh), rustix::process::Signal::TERM);
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(status) = jmh.try_wait()? {
            return Ok(status);
        }
        std::thread::sleep(POLL);
    }
    jmh.kill()?;
    jmh.wait()
}
