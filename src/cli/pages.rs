//! The commands that write a page of the logs that they are given.

use super::arguments::Arguments;
use super::echo::{Console, Echo};
use super::inputs::{Inputs, Purpose};
use super::output::{Output, Page};
use super::{Failure, Interrupts, browser, is_stdio, print, stream, tell};
use crate::export::{self, Bundle, DEMO, Masked, Received, Scope, Share, printable};
use crate::input::{PAGE_LIMIT, is_gzip};
use crate::model::Diagnostic;
use crate::words::masking;
use crate::words::numbers::counted;
use same_file::Handle;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

const VIEWER: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.html"));

/// The command without a subcommand.
pub fn show(arguments: Arguments, interrupts: &Interrupts) -> Result<(), Failure> {
    let logs = if arguments.demo { Vec::new() } else { or_stdin(arguments.logs) };
    let output = Output::checked(arguments.output, &logs)?;
    let keeps_private = arguments.keep_private || matches!(output, Output::Temporary);
    let written = if arguments.demo {
        let mut inputs = Inputs::new(Purpose::Page);
        let added = Bundle::from_json(DEMO.as_bytes()).and_then(|demo| inputs.add_bundle(demo));
        added.map_err(|why| Failure::input("the demo", &why))?;
        write(&page(inputs, keeps_private)?.0, &output, interrupts)
    } else {
        let echo = Echo::new(output.console());
        let written = read_piped(&logs, Some(&echo), interrupts)
            .and_then(|piped| write_logs(&logs, piped, keeps_private, &arguments.own, &output, interrupts));
        interrupts.release();
        echo.finish();
        written
    };
    match written? {
        Some(path) => announce(&path, !arguments.no_open, interrupts),
        None => Ok(()),
    }
}

pub fn html(
    given: Vec<PathBuf>,
    output: PathBuf,
    keeps_private: bool,
    own: &[String],
    interrupts: &Interrupts,
) -> Result<(), Failure> {
    let is_unasked = given.is_empty();
    let logs = or_stdin(given);
    let output = Output::checked(Some(output), &logs)?;
    let piped = read_piped(&logs, None, interrupts)?;
    // Scripts that want the static site often have a pipe for standard input, with nothing in it.
    if is_unasked && piped.as_ref().is_some_and(Vec::is_empty) && !interrupts.has_come() {
        tell("nothing came on standard input, so the page has no log");
        write(&empty_page(), &output, interrupts)?;
    } else {
        write_logs(&logs, piped, keeps_private, own, &output, interrupts)?;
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
    keeps_private: bool,
    own: &[String],
    output: &Output,
    interrupts: &Interrupts,
) -> Result<Option<PathBuf>, Failure> {
    if logs.is_empty() {
        return write(&empty_page(), output, interrupts);
    }
    let is_piped = piped.is_some();
    let inputs = Inputs::read_with_piped(logs, piped, Purpose::Page)?.with_own_code(own);
    let unreadable = inputs.unreadable;
    let (page, _) = page(inputs, keeps_private)?;
    let path = if is_piped { output.write_or_rescue(&page)? } else { write(&page, output, interrupts)? };
    if unreadable > 0 && !matches!(output, Output::Temporary) {
        return Err(Failure::new(format!("the page lacks {} that could not be read.", counted(unreadable, "file"))));
    }
    Ok(path)
}

/// An interrupt waits for the write, and so leaves no temporary file.
fn write(page: &Page, output: &Output, interrupts: &Interrupts) -> Result<Option<PathBuf>, Failure> {
    if !matches!(output, Output::Stdout) {
        interrupts.hold();
    }
    let written = output.write(page);
    interrupts.release();
    written
}

fn empty_page() -> Page {
    Page { html: export::empty_page(VIEWER), keys: Vec::new() }
}

/// With the names of the source files in it.
pub fn page(inputs: Inputs, keeps_private: bool) -> Result<(Page, Vec<String>), Failure> {
    let runs = || inputs.documents.iter().filter(|document| !document.is_side_file());
    if runs().map(|run| run.text().as_str().len()).sum::<usize>() > PAGE_LIMIT {
        return Err(Failure::input("the logs together", &Diagnostic::TooLarge { limit: PAGE_LIMIT }));
    }
    let keys = runs().map(|run| run.key().to_owned()).collect();
    let side_files = inputs.documents.iter().filter(|document| document.is_side_file()).count();
    let given = inputs.documents.len();
    let bundle = pack(inputs, keeps_private);
    if bundle.logs.len() < given {
        let left_out = given - bundle.logs.len();
        tell(format!("left out {left_out} of {}, for no profile uses them", counted(side_files, "side file")));
    }
    let html = export::page(VIEWER, &bundle, &open(&bundle)?);
    Ok((Page { html, keys }, bundle.sources.into_iter().map(|source| source.name).collect()))
}

/// What a report is written from.
pub fn for_report(inputs: Inputs, is_masked: bool) -> Result<Received, Failure> {
    if is_masked {
        return open(&pack(inputs, false));
    }
    let workspace = inputs.workspace();
    Ok(Received { notes: inputs.notebook(&workspace).notes(&workspace), view: Default::default(), workspace })
}

fn pack(inputs: Inputs, keeps_private: bool) -> Bundle {
    let workspace = &inputs.workspace();
    let notebook = &inputs.notebook(workspace);
    let view = &inputs.view.unwrap_or_else(|| workspace.opening_view());
    let share = Share { workspace, view, notebook, scope: Scope::Everything, keeps_private, with_sources: true };
    let (bundle, masked) = share.pack(&share.parts(), inputs.originals);
    tell_of(&masked);
    bundle
}

fn open(bundle: &Bundle) -> Result<Received, Failure> {
    bundle.open().map_err(|why| Failure::input("the masked copy", &why))
}

fn tell_of(masked: &Masked) {
    if !masked.is_empty() {
        let kinds: Vec<_> = masked.keys().map(|(kind, _)| *kind).collect();
        tell(format!("masked {}. --keep-private turns that off", masking::tally(&kinds)));
    }
}
