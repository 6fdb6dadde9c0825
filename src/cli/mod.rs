//! The native commands.

mod arguments;
mod browser;
mod compare;
mod echo;
mod failure;
mod folders;
mod inputs;
mod interrupts;
mod output;
mod pages;
mod print;
mod record;
mod side_files;
mod stream;

use crate::export::{self, Json, Received};
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use echo::Console;
use failure::{Failure, tell};
use inputs::{Inputs, Purpose};
use interrupts::Interrupts;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Runs the `hotloop` command with the process's arguments.
pub fn main() -> ExitCode {
    if let Some(status) = record::stand_in_for_perf() {
        return status;
    }
    let arguments = Arguments::parse();
    let interrupts = Interrupts::default();
    let status = match interrupts.listen().and_then(|()| run(arguments, &interrupts)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            let status = if matches!(failure, Failure::Regressed(_)) { ExitCode::from(3) } else { ExitCode::FAILURE };
            failure.tell();
            status
        }
    };
    interrupts.status().map_or(status, ExitCode::from)
}

fn run(arguments: Arguments, interrupts: &Interrupts) -> Result<(), Failure> {
    let own = &arguments.own.clone();
    match arguments.command {
        None => pages::show(arguments, interrupts),
        Some(Command::Record(arguments)) => record::record(&arguments, own, interrupts),
        Some(Command::Html { logs, output, keep_private }) => pages::html(logs, output, keep_private, own, interrupts),
        Some(Command::Json { log, side_files }) => json(&[vec![log], side_files].concat(), own),
        Some(Command::Summary { logs, benchmark, markdown, keep_private }) => {
            summary(&logs, benchmark.as_deref(), markdown, keep_private, own)
        }
        Some(Command::Compare(arguments)) => compare::compare(&arguments, own),
        Some(Command::Completions { shell }) => {
            // clap_complete panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "hotloop", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

/// Whether a path stands for standard input or output.
fn is_stdio(path: &Path) -> bool {
    path == Path::new("-")
}

/// A device or a named pipe. Opening it just to look at it could block, or use up its contents.
fn is_special(path: &Path) -> bool {
    path.exists() && !path.is_file() && !path.is_dir()
}

fn json(paths: &[PathBuf], own: &[String]) -> Result<(), Failure> {
    let workspace = Inputs::read(paths, Purpose::Json)?.with_own_code(own).workspace();
    let runs = workspace.runs();
    if runs.len() > 1 {
        tell(format!("there are {} logs; only {} is printed", runs.len(), workspace.name(runs[0])));
    }
    print::json(&Json { workspace: &workspace, log: runs[0] })
}

fn summary(
    paths: &[PathBuf],
    filter: Option<&str>,
    markdown: bool,
    keeps_private: bool,
    own: &[String],
) -> Result<(), Failure> {
    let Received { workspace, notes, .. } =
        pages::for_report(Inputs::read(paths, Purpose::Text)?.with_own_code(own), markdown && !keeps_private)?;
    if let Some(text) = filter {
        let places: Vec<_> = workspace.runs().into_iter().flat_map(|log| workspace.all_places(log)).collect();
        if !places.iter().any(|&place| workspace.title(place).contains(text)) {
            let message = format!("no benchmark is called “{text}”. There are:");
            return Err(Failure::with_lines(message, compare::titles(&workspace, &places)));
        }
    }
    print::prose(&export::summary(&workspace, &notes, usize::MAX, filter), markdown, Console::Stdout)
}
