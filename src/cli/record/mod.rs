//! `hotloop record`: runs JMH with the profilers that hotloop needs, and writes one page of all that it saved.
//!
//! Whatever can be wrong with the arguments or the machine is found before the run starts.

mod again;
mod command;
mod forks;
mod keeping;
mod raw;
mod run;
mod sampler;
mod sources;
mod unwinding;

pub use unwinding::stand_in_for_perf;

use super::arguments::Record;
use super::echo::{Console, Echo};
use super::inputs::{Inputs, Purpose};
use super::output::{self, Output};
use super::{Failure, Interrupts, pages, print, tell};
use crate::export;
use crate::input::PAGE_LIMIT;
use crate::model::Diagnostic;
use crate::session::{self, Place, SourceFile, View, Workspace};
use crate::words::numbers::counted;
use again::Again;
use command::{Recording, UserCommand};
use forks::Forks;
use keeping::Kept;
use raw::RawFiles;
use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

const DEFAULT_PAGE: &str = "hotloop.html";

pub fn record(arguments: &Record, own: &[String], interrupts: &Interrupts) -> Result<(), Failure> {
    let user_command = UserCommand::parse(&arguments.command)?;
    let baseline = Vec::from_iter(arguments.baseline.clone());
    // The default name is chosen at the end, for another run may take it meanwhile.
    let output = Output::checked(Some(arguments.output.clone().unwrap_or_else(unused_name)), &baseline)?;
    let inputs = if baseline.is_empty() { Inputs::new(Purpose::Page) } else { read_baseline(&baseline)? };
    // They are read now, for the user may edit them during the run.
    let sources = sources::read(&arguments.source)?;

    interrupts.hold();
    let raw = RawFiles::new()?;
    let sampler = sampler::find(&user_command, &raw.scratch());
    if interrupts.has_come() {
        return Ok(());
    }
    let sampler = sampler?;
    let mut copies = vec![raw.create_log()?];
    copies.extend(user_command.log_file.as_deref().map(|path| create_log_file(path, &baseline)).transpose()?);
    let (own_words, launcher) = (user_command.words.clone(), user_command.launcher);
    let again = Again { command: own_words.split_at(launcher), raw: &raw, interrupts };
    let recording = user_command.recording(&sampler, &raw.scratch())?;
    tell(format!("running {}", command::shown(&recording.words)));

    let environment = raw.prepare(&sampler)?;

    let echo = Echo::new(output.console());
    let recorded = Recorded::of(&recording, &environment, copies, &raw, &echo, interrupts);
    let has_output =
        recorded.as_ref().is_ok_and(|recorded| recorded.output.as_ref().is_none_or(|text| !text.is_empty()));
    let finished = recorded.and_then(|recorded| recorded.write(arguments, own, inputs, sources, &again));
    interrupts.release();
    echo.finish();
    match finished {
        Err(_) if has_output => raw.keep(),
        _ => drop(raw),
    }
    finished?.report(output.console(), !arguments.no_open, interrupts)
}

/// A run that has ended.
struct Recorded {
    program: String,
    /// `None` when it is too large for a page.
    output: Option<Vec<u8>>,
    kept: Kept,
    /// What went wrong on the way.
    trouble: Option<String>,
}

impl Recorded {
    /// `copies` get the output too: first the raw log, and then the file of JMH's `-o`.
    fn of(
        recording: &Recording,
        environment: &[(&str, OsString)],
        mut copies: Vec<File>,
        raw: &RawFiles,
        echo: &Echo,
        interrupts: &Interrupts,
    ) -> Result<Self, Failure> {
        let mut output = Some(Vec::new());
        let mut trouble = None;
        let copy = |piece: &[u8]| {
            output.take_if(|text| text.len() + piece.len() > PAGE_LIMIT);
            output.iter_mut().for_each(|text| text.extend_from_slice(piece));
            for (index, copy) in copies.iter_mut().enumerate() {
                // On a full disk the page can still get the log from memory.
                if let Err(error) = copy.write_all(piece)
                    && index > 0
                {
                    trouble = Some(format!("the file of JMH's -o could not be written: {error}"));
                }
            }
            echo.send(piece);
        };
        let (status, kept) = run_and_keep(recording, environment, raw, interrupts, copy)?;
        if interrupts.has_come() {
            trouble = Some("the run was interrupted".to_owned());
        } else if !status.success() {
            trouble = Some(format!("the run failed ({status})"));
        }
        Ok(Self { program: recording.words[0].clone(), output, kept, trouble })
    }

    fn write(
        self,
        arguments: &Record,
        own: &[String],
        mut inputs: Inputs,
        sources: Vec<SourceFile>,
        again: &Again,
    ) -> Result<Finished, Failure> {
        let interrupts = again.interrupts;
        let unreadable = |why: &Diagnostic| Failure::input(&format!("the output of {}", self.program), why);
        let output = self.output.ok_or_else(|| unreadable(&Diagnostic::TooLarge { limit: PAGE_LIMIT }))?;
        let mut run = session::Document::read("", &output, PAGE_LIMIT).map_err(|why| unreadable(&why))?;
        let failed = run.benchmarks().iter().filter(|own| own.failure.is_some() || own.score.is_none()).count();
        let trouble = self.trouble.or((failed > 0).then(|| format!("{} gave no result", counted(failed, "benchmark"))));
        let (path, is_reserved) = match &arguments.output {
            None => (output::reserve_numbered(Path::new(DEFAULT_PAGE))?, true),
            Some(path) if trouble.is_some() && path.is_file() => {
                tell(format!("{} stays as it is, since this run is not whole", path.display()));
                (output::reserve_numbered(path)?, true)
            }
            Some(path) => (path.clone(), false),
        };
        run.name = log_name(&path);

        let log = inputs.documents.len();
        inputs.add_document(run, Some(output));
        tell_of_unfit_saved_logs(&self.kept);
        for side_file in self.kept.side_files {
            inputs.add_document(side_file, None);
        }
        session::add_sources(&mut inputs.sources, sources, &inputs.documents[log..]);
        let mut inputs = inputs.with_own_code(own);
        for stacks in again.with_jfr(&inputs.workspace(), log, &self.kept.without_stacks) {
            inputs.replace_stacks(stacks);
        }
        let recorded = inputs.workspace();
        let pairs = if log == 0 { Vec::new() } else { recorded.pairs_across(0, log) };
        let siblings = if arguments.prove { recorded.pairs_within(log) } else { Vec::new() };
        if arguments.prove && !interrupts.has_come() {
            for experiment in again.prove(&recorded, log, &[&pairs[..], &siblings].concat()) {
                inputs.add_document(experiment, None);
            }
        }
        let trouble = trouble.or(interrupts.has_come().then(|| "the run was interrupted".to_owned()));
        let workspace = inputs.workspace();
        inputs.view =
            Some(workspace.most_changed(&pairs).map_or_else(|| workspace.first_mistake(log), View::comparing));
        let target = if super::is_stdio(&path) { Output::Stdout } else { Output::File(path.clone()) };
        interrupts.hold();
        let written = pages::page(inputs, arguments.keep_private)
            .and_then(|(page, sources)| Ok((target.write_or_rescue(&page)?, sources)));
        if written.is_err() && is_reserved {
            // It is empty, and the error says all.
            let _ = std::fs::remove_file(&path);
        }
        let (path, sources) = written?;
        Ok(Finished { workspace, log, pairs, siblings, sources, path, trouble })
    }
}

/// `on_piece` gets the output of a fork after its files have been taken.
fn run_and_keep(
    recording: &Recording,
    environment: &[(&str, OsString)],
    raw: &RawFiles,
    interrupts: &Interrupts,
    mut on_piece: impl FnMut(&[u8]),
) -> Result<(ExitStatus, Kept), Failure> {
    let (finished, benchmarks) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        let keeper = scope.spawn(|| keeping::keep(benchmarks, raw));
        let mut forks = Forks::new(recording.side_file_places.clone(), raw, finished);
        let status = run::run(&recording.words, environment, interrupts, |piece| {
            forks.follow(piece);
            on_piece(piece);
        });
        forks.finish();
        let kept = keeper.join().map_err(|_| Failure::new("the side files could not be read."))?;
        Ok((status?, kept))
    })
}

/// A run whose page is written.
struct Finished {
    workspace: Workspace,
    log: usize,
    /// Each benchmark of the baseline with the same one of this run.
    pairs: Vec<[Place; 2]>,
    /// Those within this run that an experiment may have been run for.
    siblings: Vec<[Place; 2]>,
    sources: Vec<String>,
    path: Option<PathBuf>,
    trouble: Option<String>,
}

impl Finished {
    fn report(self, console: Console, may_open: bool, interrupts: &Interrupts) -> Result<(), Failure> {
        let mut verdicts = export::verdicts(&self.workspace, self.log);
        let is_tested = |&pair: &[Place; 2]| {
            let gap = export::compared(&self.workspace, pair).facts.gap;
            gap.iter().flat_map(|gap| &gap.causes).any(|own| own.work.is_some() && own.cause.outcome().is_some())
        };
        let pairs: Vec<_> = self.pairs.iter().copied().chain(self.siblings.into_iter().filter(is_tested)).collect();
        verdicts.append(export::changes(&self.workspace, &pairs));
        let printed = print::text(&format!("\n{}\n", verdicts.terminal()), console);
        if self.log > 0 && self.pairs.is_empty() {
            tell("the baseline has no benchmark with the same name, parameters and mode. Pick two under Compare");
        }
        if self.sources.is_empty() {
            tell("the page holds no source. To take it along, name its folder with --source");
        } else {
            tell(format!("the page holds the source of {}. Share can leave it out", self.sources.join(", ")));
        }
        let announced = self.path.map_or(Ok(()), |path| pages::announce(&path, may_open, interrupts));
        match self.trouble {
            Some(trouble) => Err(Failure::new(format!("{trouble}. The page has what had finished."))),
            None => printed.and(announced),
        }
    }
}

/// A file in the folder of the default page, to see whether that can be written.
fn unused_name() -> PathBuf {
    PathBuf::from(format!("hotloop-{}.tmp", std::process::id()))
}

/// `after.log` in `after.html`.
fn log_name(page: &Path) -> String {
    match page.file_stem() {
        Some(stem) if stem != "-" => format!("{}.log", stem.to_string_lossy()),
        _ => "recorded.log".to_owned(),
    }
}

fn create_log_file(path: &Path, baseline: &[PathBuf]) -> Result<File, Failure> {
    if output::is_among(path, baseline) {
        return Err(Failure::new(format!("JMH's -o would overwrite the baseline, {}.", path.display())));
    }
    File::create(path).map_err(|error| output::cannot_write(path, &error))
}

/// Of several runs only the latest is kept, so that pages do not grow along a chain.
fn read_baseline(paths: &[PathBuf]) -> Result<Inputs, Failure> {
    let mut baseline = Inputs::read(paths, Purpose::Page)?;
    let Some(latest) = baseline.documents.iter().rposition(|document| !document.is_side_file()) else {
        return Err(Failure::new(format!("{} is a side file. A baseline is a page or a log.", paths[0].display())));
    };
    let side_files = (0..baseline.documents.len()).filter(|&file| baseline.documents[file].is_side_file());
    baseline.keep_only(&std::iter::once(latest).chain(side_files).collect::<Vec<_>>());
    Ok(baseline)
}

/// They are deleted with the temporary folder, so the page cannot get them later.
fn tell_of_unfit_saved_logs(Kept { saved_logs, unfit, .. }: &Kept) {
    if !unfit.is_empty() {
        tell(format!(
            "in {} of {saved_logs} forks the saved log does not fit the report: {}. The page lacks their compiler's \
             decisions, and the code that JMH did not print",
            unfit.len(),
            unfit.join(", ")
        ));
    }
}
