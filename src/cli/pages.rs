//! The commands that write a page of the logs that they are given.

use super::arguments::Arguments;
use super::echo::{Console, Echo};
use super::inputs::{Inputs, Purpose};
use super::output::Output;
use super::{Failure, Interrupts, browser, is_stdio, print, stream, tell};
use crate::export::{self, DEMO, Scope, Share, printable};
use crate::input::{PAGE_LIMIT, is_gzip};
use crate::model::Diagnostic;
use same_file::Handle;
use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

const VIEWER: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.html"));

/// The command without a subcommand.
pub fn show(arguments: Arguments, interrupts: &Interrupts) -> Result<(), Failure> {
    let logs = if arguments.demo { Vec::new() } else { or_stdin(arguments.logs) };
    let output = Output::checked(arguments.output, &logs)?;
    let written = if arguments.demo {
        let mut inputs = Inputs::new(Purpose::Page);
        for (name, bytes) in DEMO {
            inputs.add_bytes(name, bytes.to_vec()).map_err(|why| Failure::input(name, &why))?;
        }
        inputs.view = Some(export::demo_view());
        write(&page(inputs)?.html, &output, interrupts)
    } else {
        let echo = Echo::new(output.console());
        let written =
            read_piped(&logs, Some(&echo), interrupts).and_then(|piped| write_logs(&logs, piped, &output, interrupts));
        interrupts.release();
        echo.finish();
        written
    };
    match written? {
        Some(path) => announce(&path, !arguments.no_open, interrupts),
        None => Ok(()),
    }
}

pub fn html(given: Vec<PathBuf>, output: PathBuf, interrupts: &Interrupts) -> Result<(), Failure> {
    let is_unasked = given.is_empty();
    let logs = or_stdin(given);
    let output = Output::checked(Some(output), &logs)?;
    let piped = read_piped(&logs, None, interrupts)?;
    // Scripts that want the static site often have a pipe for standard input, with nothing in it.
    if is_unasked && piped.as_ref().is_some_and(Vec::is_empty) && !interrupts.has_come() {
        tell("nothing came on standard input, so the page has no log");
        write(VIEWER, &output, interrupts)?;
    } else {
        write_logs(&logs, piped, &output, interrupts)?;
    }
    Ok(())
}

/// Prints a page's path, and opens it.
pub fn announce(path: &Path, may_open: bool, interrupts: &Interrupts) -> Result<(), Failure> {
    if may_open && !interrupts.is_user_gone() {
        browser::open(path);
    }
    print::text(&format!("{}\n", printable(&path.display().to_string())), Console::Stdout)
}

/// With no log, piped input is one.
fn or_stdin(logs: Vec<PathBuf>) -> Vec<PathBuf> {
    // Scripts and schedulers connect standard input to the null device, which is no input.
    let is_null = matches!((Handle::stdin(), Handle::from_path("/dev/null")), (Ok(stdin), Ok(null)) if stdin == null);
    if logs.is_empty() && !io::stdin().is_terminal() && !is_null { vec![PathBuf::from("-")] } else { logs }
}

/// Standard input, if it is among the logs. An interrupt ends it, and is held until the page is written.
fn read_piped(logs: &[PathBuf], echo: Option<&Echo>, interrupts: &Interrupts) -> Result<Option<Vec<u8>>, Failure> {
    if !logs.iter().any(|path| is_stdio(path)) {
        return Ok(None);
    }
    // A mistake in the other files must not come out only after the run.
    Inputs::check(logs, Purpose::Page)?;
    interrupts.hold();
    let piped = stream::read(io::stdin(), PAGE_LIMIT, interrupts, |so_far, piece| {
        let is_text = !is_gzip(so_far) && !so_far.starts_with(b"PK\x03\x04") && !so_far.starts_with(b"<!doctype html>");
        if let Some(echo) = echo
            && is_text
        {
            echo.send(piece);
        }
    });
    piped.map(Some).map_err(|why| Failure::input("standard input", &why))
}

fn write_logs(
    logs: &[PathBuf],
    piped: Option<Vec<u8>>,
    output: &Output,
    interrupts: &Interrupts,
) -> Result<Option<PathBuf>, Failure> {
    if logs.is_empty() {
        return write(VIEWER, output, interrupts);
    }
    let is_piped = piped.is_some();
    let html = page(Inputs::read_with_piped(logs, piped, Purpose::Page)?)?.html;
    if is_piped { output.write_or_rescue(&html) } else { write(&html, output, interrupts) }
}

/// An interrupt waits for the write, and so leaves no temporary file.
fn write(html: &str, output: &Output, interrupts: &Interrupts) -> Result<Option<PathBuf>, Failure> {
    if !matches!(output, Output::Stdout) {
        interrupts.hold();
    }
    let written = output.write(html);
    interrupts.release();
    written
}

pub struct Page {
    pub html: String,
    /// The names of the source files in it.
    pub sources: BTreeSet<String>,
}

pub fn page(inputs: Inputs) -> Result<Page, Failure> {
    let workspace = inputs.workspace();
    let size: usize = workspace.runs().into_iter().map(|log| workspace.documents[log].text().as_str().len()).sum();
    if size > PAGE_LIMIT {
        return Err(Failure::input("the logs together", &Diagnostic::TooLarge { limit: PAGE_LIMIT }));
    }
    let notebook = inputs.notebook(&workspace);
    let view = inputs.view.unwrap_or_else(|| workspace.opening_view());
    let share = Share {
        workspace: &workspace,
        view: &view,
        notebook: &notebook,
        scope: Scope::Everything,
        strip_paths: false,
        with_sources: true,
    };
    let logs: Vec<usize> = (0..workspace.documents.len()).collect();
    let parts: Vec<_> = export::parallel::map(&logs, |&log| share.part(log)).into_iter().flatten().collect();
    let bundle = share.pack(&parts, inputs.originals);
    Ok(Page {
        html: export::page(VIEWER, &bundle, &workspace, &notebook.notes(&workspace)),
        sources: bundle.sources.into_iter().map(|source| source.name).collect(),
    })
}
