//! The native commands.

mod arguments;
mod compare;
mod files;
mod inputs;

use crate::export::{self, Bundle, Json, Prose, printable};
use crate::legacy::model::Diagnostic;
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use inputs::{Inputs, Purpose};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const VIEWER: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.html"));

enum Failure {
    /// An input, and what is wrong with it.
    Input(String, Diagnostic),
    Other(String),
    /// Standard output.
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Runs the `hotloop` command with the process's arguments.
pub fn main() -> ExitCode {
    let message = match run(Arguments::parse()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) => format!("cannot write the output: {error}"),
        Err(Failure::Other(message)) => message.lines().map(printable).collect::<Vec<_>>().join("\n"),
        Err(Failure::Input(name, found)) => explain(&name, &found),
    };
    warn(&message);
    ExitCode::FAILURE
}

fn explain(name: &str, found: &Diagnostic) -> String {
    format!(
        "{}: {}{}",
        printable(name),
        printable(&found.message),
        found.command.as_ref().map(|command| format!("\n  {command}")).unwrap_or_default()
    )
}

fn warn(message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "hotloop: {message}");
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    match arguments.command {
        None => show(arguments),
        Some(Command::Html { logs, output }) => {
            files::refuse_to_overwrite(&output, &logs)?;
            files::write(&output, page(Inputs::read(&logs, Purpose::Page)?).as_bytes())
        }
        Some(Command::Json { log, saved_logs }) => {
            let inputs = Inputs::read(&[vec![log], saved_logs].concat(), Purpose::Text)?;
            let runs = inputs.workspace.runs();
            if runs.len() > 1 {
                warn(&format!(
                    "there are {} logs; only {} is printed",
                    runs.len(),
                    printable(&inputs.workspace.documents[runs[0]].name)
                ));
            }
            let mut out = io::BufWriter::new(io::stdout().lock());
            serde_json::to_writer(&mut out, &Json { workspace: &inputs.workspace, log: runs[0] })
                .map_err(io::Error::from)?;
            Ok(writeln!(out).and_then(|()| out.flush())?)
        }
        Some(Command::Summary { logs, markdown }) => {
            let inputs = Inputs::read(&logs, Purpose::Text)?;
            print(&export::summary(&inputs.workspace, &inputs.bundle.notes, usize::MAX), markdown)
        }
        Some(Command::Compare { a, b, first, second, markdown }) => {
            let inputs = Inputs::read(&Vec::from_iter(std::iter::once(a).chain(b)), Purpose::Text)?;
            print(&compare::report(&inputs, [first, second])?, markdown)
        }
        Some(Command::Completions { shell }) => {
            // clap_complete panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "hotloop", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

fn print(prose: &Prose, markdown: bool) -> Result<(), Failure> {
    let text = if markdown { prose.markdown() } else { prose.terminal() };
    let mut out = anstream::stdout();
    Ok(out.write_all(text.as_bytes()).and_then(|()| out.flush())?)
}

fn page(inputs: Inputs) -> String {
    if inputs.bundle.logs.is_empty() {
        return VIEWER.to_owned();
    }
    let view = inputs.bundle.view.clone().unwrap_or_else(|| inputs.workspace.opening_view());
    export::page(VIEWER, &Bundle { view: Some(view), ..inputs.bundle }, &inputs.workspace)
}

/// The command without a subcommand.
fn show(Arguments { mut logs, output, no_open, demo, .. }: Arguments) -> Result<(), Failure> {
    if logs.is_empty() && !demo && files::stdin_is_piped() {
        logs.push(PathBuf::from("-"));
    }
    output.iter().try_for_each(|output| files::refuse_to_overwrite(output, &logs))?;
    let inputs = if demo { Inputs::demo()? } else { Inputs::read(&logs, Purpose::PageAfterEcho)? };
    let path = match output {
        Some(path) => files::write(&path, page(inputs).as_bytes()).map(|()| path)?,
        None => files::write_temporary(page(inputs).as_bytes())?,
    };
    if path == Path::new("-") {
        return Ok(());
    }
    let path = std::path::absolute(&path).unwrap_or(path);
    writeln!(io::stdout(), "{}", path.display())?;
    if !no_open && files::open_in_browser(&path).is_err() {
        warn("no browser could be started; open that file in one");
    }
    Ok(())
}
