//! `hotloop compare`

use super::arguments::Compare;
use super::echo::Console;
use super::inputs::{Inputs, Purpose};
use super::{Failure, pages, print};
use crate::explain::compare::{Doubt, Gate, Ratio, Side, has_failed};
use crate::explain::counters::bytes_per_operation;
use crate::export::{self, ComparisonJson, Received, Regressions};
use crate::model::class_and_method;
use crate::session::{Place, Workspace};

/// A message lists no more titles.
const MOST_TITLES: usize = 30;

pub fn compare(arguments: &Compare, own: &[String]) -> Result<(), Failure> {
    let mut inputs = Inputs::read(&arguments.logs, Purpose::Text)?.with_own_code(own);
    inputs.drop_baselines();
    let Received { workspace, notes, .. } = pages::for_report(inputs, arguments.markdown && !arguments.keep_private)?;
    let runs = workspace.runs();
    if runs.len() > 2 {
        let names = runs.iter().take(MOST_TITLES).map(|&log| workspace.name(log).to_owned());
        return Err(Failure::with_lines(format!("compare takes one log or two, and got {}:", runs.len()), names));
    }
    let logs = [runs[0], *runs.get(1).unwrap_or(&runs[0])];
    let pairs = pairs(&workspace, logs, arguments)?;
    if pairs.is_empty() {
        return Err(nothing_to_compare(&workspace, logs));
    }
    let gate = Gate { time: arguments.fail_above, allocation: arguments.fail_above_alloc };
    if gate.is_set() {
        check_gate(&workspace, &pairs, gate, arguments.first.is_some())?;
    }
    let is_across = logs[0] != logs[1] && arguments.first.is_none();
    let unpaired = if is_across { workspace.unpaired(logs[0], logs[1]) } else { Vec::new() };
    let regressions = Regressions::new(&workspace, &pairs, unpaired.clone(), gate);
    let printed = if arguments.json {
        print::json(&ComparisonJson::new(&workspace, &pairs, &unpaired, gate))
    } else if gate.is_set() || (is_across && pairs.len() > 1) {
        print::prose(&regressions.prose(&notes, arguments.markdown), arguments.markdown, Console::Stdout)
    } else {
        print::prose(&export::comparison(&workspace, &pairs, &unpaired, &notes), arguments.markdown, Console::Stdout)
    };
    // A reader that closes the pipe must not let a regression pass.
    if gate.is_set() && regressions.count() > 0 { Err(Failure::Regressed(regressions.count())) } else { printed }
}

/// A gate that has nothing to judge must not pass.
fn check_gate(workspace: &Workspace, pairs: &[[Place; 2]], gate: Gate, is_chosen: bool) -> Result<(), Failure> {
    let sides = || pairs.iter().map(|pair| pair.map(|place| workspace.bare_side(place)));
    let method = |side: Side| side.benchmark.name.as_deref().map(|name| class_and_method(name).to_owned());
    let judged = || sides().filter(|[_, new]| !has_failed(new.benchmark));
    let why = if !is_chosen && pairs[0][0].log == pairs[0][1].log {
        "a gate needs two runs: the old one, and then the new one."
    } else if !is_chosen && sides().all(|[old, new]| method(old) != method(new)) {
        "the runs have no benchmark in common."
    } else if judged().next().is_none() {
        return Ok(());
    } else if gate.time.is_some() && judged().all(|sides| Ratio::new(sides).doubt == Some(Doubt::NoInterval)) {
        "no benchmark has scores of several iterations in both runs, so nothing could be established."
    } else if gate.allocation.is_some()
        && judged().all(|sides| sides.iter().any(|side| bytes_per_operation(side.benchmark).is_none()))
    {
        "--fail-above-alloc needs -prof gc in both runs."
    } else {
        return Ok(());
    };
    Err(Failure::new(why))
}

fn pairs(workspace: &Workspace, logs: [usize; 2], arguments: &Compare) -> Result<Vec<[Place; 2]>, Failure> {
    let is_one_log = logs[0] == logs[1];
    let Some(first) = &arguments.first else {
        return Ok(if is_one_log { workspace.pairs_within(logs[0]) } else { workspace.pairs_across(logs[0], logs[1]) });
    };
    let place = pick(workspace, logs[0], first)?;
    let other = match &arguments.second {
        None if is_one_log => workspace.counterparts(place).first().copied(),
        second => Some(pick(workspace, logs[1], second.as_ref().unwrap_or(first))?),
    };
    Ok(Vec::from_iter(other.map(|other| [place, other])))
}

fn nothing_to_compare(workspace: &Workspace, logs: [usize; 2]) -> Failure {
    let mut places = choices(workspace, logs[0]);
    let why = if logs[0] == logs[1] {
        "no two benchmarks of one class, forks or compilations are in this log. Give a second log, or"
    } else {
        places.extend(choices(workspace, logs[1]));
        "the logs have no benchmark with the same name, parameters and mode. You can"
    };
    Failure::with_lines(format!("{why} pick two with --first and --second:"), titles(workspace, &places))
}

fn choices(workspace: &Workspace, log: usize) -> Vec<Place> {
    let benchmarks = 0..workspace.benchmarks(log).len().max(1);
    benchmarks.flat_map(|benchmark| workspace.variants(Place::new(log, benchmark))).collect()
}

pub fn titles(workspace: &Workspace, places: &[Place]) -> Vec<String> {
    let mut titles: Vec<String> = places.iter().take(MOST_TITLES).map(|&place| workspace.title(place)).collect();
    if places.len() > MOST_TITLES {
        titles.push(format!("and {} more", places.len() - MOST_TITLES));
    }
    titles
}

/// A text that fits several forks of one benchmark takes the first fork.
fn pick(workspace: &Workspace, log: usize, text: &str) -> Result<Place, Failure> {
    let all = choices(workspace, log);
    let fitting: Vec<Place> = all.iter().copied().filter(|&place| workspace.title(place).contains(text)).collect();
    if let Some(&exact) = fitting.iter().find(|&&place| workspace.title(place) == text) {
        return Ok(exact);
    }
    let [first, others @ ..] = &fitting[..] else {
        let message = format!("nothing in {} is called “{text}”. It has:", workspace.name(log));
        return Err(Failure::with_lines(message, titles(workspace, &all)));
    };
    if others.iter().all(|other| other.benchmark == first.benchmark && other.listing.is_none()) {
        return Ok(*first);
    }
    Err(Failure::with_lines(format!("“{text}” fits more than one:"), titles(workspace, &fitting)))
}
