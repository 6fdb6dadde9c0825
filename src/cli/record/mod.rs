//! `hotloop record`: runs JMH with the profilers that hotloop needs, and writes one page of all that it saved.
//!
//! Whatever can be wrong with the arguments or the machine is found before the run starts.

mod command;
mod forks;
mod run;
mod sampler;
mod sources;

use super::arguments::Record;
use super::echo::{Console, Echo};
use super::inputs::{Inputs, Purpose};
use super::output::Output;
use super::{Failure, Interrupts, pages, print, side_files, tell};
use crate::export;
use crate::formats::Source;
use crate::model::Log;
use crate::session::{self, Document, Place, View, Workspace};
use command::UserCommand;
use forks::Forks;
use std::fs::File;
use std::path::{Path, PathBuf};

pub fn record(arguments: Record, interrupts: &Interrupts) -> Result<(), Failure> {
    let user_command = UserCommand::parse(&arguments.command)?;
    let page_path = arguments.output.unwrap_or_else(free_page_name);
    let baseline = Vec::from_iter(arguments.baseline);
    let output = Output::checked(Some(page_path.clone()), &baseline)?;
    let mut inputs = if baseline.is_empty() { Inputs::new(Purpose::Page) } else { read_baseline(&baseline)? };
    // They are read now, for the user may edit them during the run.
    let sources = sources::read(&arguments.source)?;

    interrupts.hold();
    let scratch = tempfile::Builder::new().prefix("hotloop-").tempdir();
    let scratch = scratch.map_err(|error| Failure::new(format!("cannot make a temporary folder: {error}")))?;
    let sampler = sampler::find(&user_command, scratch.path());
    if interrupts.has_come() {
        return Ok(());
    }
    let sampler = sampler?;
    let log_file = user_command.log_file.as_deref().map(create).transpose()?;
    let recording = user_command.recording(&sampler, scratch.path())?;
    tell(format!("running {}", command::shown(&recording.words)));

    let mut forks = Forks::new(recording.side_file_places.clone(), scratch.path());
    let echo = Echo::new(output.console());
    let run = run::run(&recording, log_file, &mut forks, &echo, interrupts);
    let finished = run.and_then(|run| {
        let log = inputs.documents.len();
        add_run(&mut inputs, &log_name(&page_path), run.output, &forks, &recording.words[0])?;
        session::add_sources(&mut inputs.sources, sources, &inputs.documents[log..]);
        let workspace = inputs.workspace();
        let pairs = pairs_with_baseline(&workspace, log);
        inputs.view = Some(workspace.most_changed(&pairs).map_or_else(|| workspace.first_view(log), View::comparing));
        let page = pages::page(inputs)?;
        let path = output.write_or_rescue(&page.html)?;
        Ok(Finished { workspace, log, pairs, sources: Vec::from_iter(page.sources), path, status: run.status })
    });
    drop(scratch);
    interrupts.release();
    echo.finish();
    finished?.report(output.console(), !arguments.no_open, interrupts)
}

/// A run whose page is written.
struct Finished {
    workspace: Workspace,
    log: usize,
    /// Each benchmark of the baseline with the same one of this run.
    pairs: Vec<[Place; 2]>,
    sources: Vec<String>,
    path: Option<PathBuf>,
    status: std::process::ExitStatus,
}

impl Finished {
    fn report(self, console: Console, may_open: bool, interrupts: &Interrupts) -> Result<(), Failure> {
        let mut verdicts = export::verdicts(&self.workspace, self.log);
        if !self.pairs.is_empty() {
            verdicts.append(export::changes(&self.workspace, &self.pairs));
        }
        print::text(&format!("\n{}\n", verdicts.terminal()), console)?;
        if self.log > 0 && self.pairs.is_empty() {
            tell("the baseline has no benchmark with the same name, parameters and mode. Pick two under Compare");
        }
        if self.sources.is_empty() {
            tell("the page holds no source. To take it along, name its folder with --source");
        } else {
            tell(format!("the page holds the source of {}. Share can leave it out", self.sources.join(", ")));
        }
        if let Some(path) = &self.path {
            pages::announce(path, may_open, interrupts)?;
        }
        if interrupts.has_come() {
            Err(Failure::new("the run was interrupted. The page has what had finished."))
        } else if !self.status.success() {
            Err(Failure::new(format!("the run failed ({}). The page has what had finished.", self.status)))
        } else {
            Ok(())
        }
    }
}

/// An earlier run's page is never replaced unasked, and can be the next baseline.
fn free_page_name() -> PathBuf {
    let names = (1..).map(|number| PathBuf::from(format!("hotloop-{number}.html")));
    names.into_iter().find(|path| !path.exists()).unwrap_or_default()
}

/// `after.log` in `after.html`.
fn log_name(page: &Path) -> String {
    match page.file_stem() {
        Some(stem) if stem != "-" => format!("{}.log", stem.to_string_lossy()),
        _ => "recorded.log".to_owned(),
    }
}

fn create(path: &Path) -> Result<File, Failure> {
    File::create(path).map_err(|error| Failure::new(format!("cannot write {}: {error}", path.display())))
}

/// Of a page that has a baseline of its own, only the later run is kept, so that pages do not grow along a chain.
fn read_baseline(paths: &[PathBuf]) -> Result<Inputs, Failure> {
    let all = Inputs::read(paths, Purpose::Page)?;
    let Some(latest) = all.documents.iter().rposition(|document| !document.is_side_file()) else {
        return Err(Failure::new(format!("{} is a side file. A baseline is a page or a log.", paths[0].display())));
    };
    let mut baseline = Inputs::new(Purpose::Page);
    let renumber = |place: Place| if place.log == latest { Some(Place { log: 0, ..place }) } else { None };
    baseline.notes = all.notes.iter().filter_map(|note| note.moved(&renumber)).collect();
    baseline.documents.push(all.documents[latest].clone());
    baseline.originals.push(all.originals.into_iter().nth(latest).flatten());
    for side_file in all.documents.into_iter().filter(|document| document.is_side_file()) {
        baseline.documents.push(side_file);
        baseline.originals.push(None);
    }
    Ok(baseline)
}

fn add_run(inputs: &mut Inputs, name: &str, output: Vec<u8>, forks: &Forks, program: &str) -> Result<(), Failure> {
    let log = inputs.documents.len();
    inputs.add_bytes(name, output).map_err(|why| Failure::input(&format!("the output of {program}"), &why))?;
    let joined = side_files::of(&inputs.documents, log, |named| forks.copies_of(side_files::file_name(named)));
    if let Some(run) = inputs.documents.get(log).and_then(|document| document.log()) {
        tell_of_unfit_saved_logs(run, &joined);
    }
    for document in joined {
        inputs.add_document(document, None);
    }
    Ok(())
}

/// They are deleted with the temporary folder, so the page cannot get them later.
fn tell_of_unfit_saved_logs(run: &Log, joined: &[Document]) {
    let reports = run.benchmarks.iter().flat_map(|benchmark| &benchmark.reports);
    let saved = reports.filter(|report| report.saved_log.is_some()).count();
    let unfit = saved - joined.iter().filter(|document| matches!(document.source, Source::SavedLog(_))).count();
    if unfit > 0 {
        tell(format!(
            "in {unfit} of {saved} forks the saved log does not fit the report. The page lacks their compiler's \
             decisions, and the code that JMH did not print"
        ));
    }
}

/// The baseline is the first log.
fn pairs_with_baseline(workspace: &Workspace, log: usize) -> Vec<[Place; 2]> {
    if log == 0 { Vec::new() } else { workspace.pairs_across(0, log) }
}
