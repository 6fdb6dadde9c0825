//! Scores, verdicts, hot loops and findings.

use super::{Prose, parallel};
use crate::explain::causes::Cause;
use crate::explain::{Analysis, ExplainedLoop, Role};
use crate::model::{Benchmark, Counts, Coverage, EventId, Scale, Share, ascending};
use crate::session::{Examined, Note, Place, Workspace};
use crate::words::findings::Remark;
use crate::words::numbers::{self, counted, short_address};
use crate::words::{self, reading};

const MOST_LOOPS: usize = 4;
const MOST_METHODS: usize = 12;

/// A loop other than the first needs this share to be in the table.
const LEAST_LOOP: Share = Share(2.0);

/// Describes the first `most` benchmarks of each log whose title holds `filter`.
pub fn summary(workspace: &Workspace, notes: &[Note], most: usize, filter: Option<&str>) -> Prose {
    let mut prose = Prose::default();
    for log in workspace.runs() {
        let is_wanted = |&place: &Place| match filter {
            Some(part) => workspace.title(place).contains(part),
            None => workspace.benchmark(place).is_none_or(|own| !own.has_excerpt),
        };
        let places: Vec<Place> = workspace.all_places(log).filter(is_wanted).collect();
        let benchmarks: Vec<&[Place]> = places.chunk_by(|one, next| one.benchmark == next.benchmark).collect();
        if benchmarks.is_empty() {
            continue;
        }
        let (shown, further) = benchmarks.split_at(most.min(benchmarks.len()));
        describe(&mut prose, workspace, log, &shown.concat(), details);
        if !further.is_empty() {
            prose.paragraph(format!("The log has {}.", counted(further.len(), "further benchmark")));
        }
    }
    if !notes.is_empty() {
        prose.heading(1, "Notes");
    }
    for note in notes {
        prose.note(workspace.note_title(note), &note.text);
    }
    prose
}

/// The short form: scores, and each profile's verdict and warnings.
pub fn verdicts(workspace: &Workspace, log: usize) -> Prose {
    let mut prose = Prose::default();
    describe(&mut prose, workspace, log, &workspace.all_places(log).collect::<Vec<_>>(), verdict_and_warnings);
    prose
}

fn describe(prose: &mut Prose, workspace: &Workspace, log: usize, places: &[Place], tell: fn(&Examined) -> Prose) {
    let name = workspace.name(log);
    let jdk = workspace.benchmarks(log).first().and_then(|benchmark| benchmark.setup.jdk());
    prose.heading(1, jdk.map_or_else(|| name.to_owned(), |jdk| format!("{name} · {jdk}")));
    for diagnostic in workspace.documents[log].log().iter().flat_map(|log| &log.diagnostics) {
        let message = reading::message(diagnostic);
        prose.item(message.message, message.command.as_ref());
    }
    let benchmarks = places.chunk_by(|one, next| one.benchmark == next.benchmark);
    let scores = benchmarks.filter_map(|forks| score_row(workspace.benchmark(forks[0])?));
    prose.table(&["Benchmark", "Mode", "Score", "Error", "Units"], &[2, 3], scores);
    for (&place, told) in places.iter().zip(parallel::map(places, |&place| tell(&workspace.examine(place)))) {
        prose.heading(2, workspace.title(place));
        prose.append(told);
    }
    for disagreement in
        places.chunk_by(|one, next| one.benchmark == next.benchmark).filter_map(|own| forks(workspace, own))
    {
        prose.append(disagreement);
    }
}

fn score_row(benchmark: &Benchmark) -> Option<Vec<String>> {
    let score = benchmark.score.as_ref()?;
    Some(vec![
        benchmark.title(),
        benchmark.mode.map_or("", |mode| mode.label()).to_owned(),
        numbers::score_value(score),
        score.error.map(|error| format!("± {}", numbers::grouped(error, 3))).unwrap_or_default(),
        score.unit.clone(),
    ])
}

fn details(examined: &Examined) -> Prose {
    let mut prose = Prose::default();
    if let Some(analysis) = &examined.analysis {
        verdict(&mut prose, analysis);
        extent(&mut prose, analysis);
        ledger(&mut prose, analysis);
        calls(&mut prose, analysis);
        methods(&mut prose, analysis);
        loops(&mut prose, analysis);
        further_causes(&mut prose, analysis, |_| true);
    }
    remarks(&mut prose, examined, examined.findings().iter());
    prose
}

fn verdict_and_warnings(examined: &Examined) -> Prose {
    let mut prose = Prose::default();
    if let Some(analysis) = &examined.analysis {
        verdict(&mut prose, analysis);
        further_causes(&mut prose, analysis, |cause| cause.outcome().is_some());
    }
    remarks(&mut prose, examined, examined.findings().iter());
    prose
}

fn remarks<'a>(prose: &mut Prose, examined: &Examined, remarks: impl Iterator<Item = &'a Remark>) {
    for advice in examined.own_advice() {
        prose.item(advice.message, advice.command.as_ref());
    }
    for remark in remarks {
        prose.item(format!("Warning: {}", remark.message()), remark.command.as_ref());
    }
}

fn verdict(prose: &mut Prose, analysis: &Analysis) {
    let Some(verdict) = words::causes::verdict(analysis) else { return };
    prose.statement(&verdict.headline, verdict.rest());
    if let Some(command) = &verdict.command {
        prose.item(words::findings::TO_TELL_MORE, Some(command));
    }
}

fn further_causes(prose: &mut Prose, analysis: &Analysis, is_wanted: fn(&&Cause) -> bool) {
    for cause in analysis.causes().iter().skip(1).filter(is_wanted) {
        let worded = words::causes::worded(analysis, cause);
        prose.item(format!("Also: {} {}", worded.headline, worded.rest()), worded.command.as_ref());
    }
}

fn ledger(prose: &mut Prose, analysis: &Analysis) {
    if let Some(sentence) = words::findings::ledger(analysis) {
        prose.paragraph(sentence);
    }
}

/// The score, the samples, and how many of them are listed.
fn extent(prose: &mut Prose, analysis: &Analysis) {
    let profile = &analysis.profile;
    let mut facts = Vec::new();
    if let Some(run) = &analysis.run {
        let score = run.benchmark.fork_score(run.fork).or_else(|| run.benchmark.score.clone());
        facts.extend(score.as_ref().map(numbers::score));
    }
    if let Some(samples) = profile.scale.events.first().and_then(|event| event.samples) {
        let event = numbers::event_name(&profile.scale, EventId::FIRST);
        facts.push(counted(samples as usize, &format!("{event} sample")));
    }
    if let Some(listed) = profile.listed_share(EventId::FIRST).filter(|&listed| listed > Share::NONE) {
        facts.push(format!("{} of the samples are in the listing", numbers::share(listed)));
    }
    if !facts.is_empty() {
        prose.paragraph(facts.join(" · "));
    }
}

fn first_count(scale: &Scale, counts: &Counts) -> String {
    counts.first().copied().flatten().map(|count| numbers::printed(scale, count)).unwrap_or_default()
}

fn heat_heading(coverage: Coverage) -> &'static str {
    match coverage {
        Coverage::None => "",
        Coverage::Partial => "Placed",
        Coverage::Printed | Coverage::Exact => "Samples",
    }
}

/// Where the time leaves the user's code, if it does.
fn calls(prose: &mut Prose, analysis: &Analysis) {
    let shown = || analysis.calls().all.iter().take(MOST_LOOPS).filter(|call| call.share >= LEAST_LOOP);
    let rows = shown().map(|call| {
        let line = call.source.line.map(|line| format!(":{line}")).unwrap_or_default();
        let callee = call.callee.as_deref().map_or("", crate::model::short_method);
        vec![
            format!("{}{line}", crate::model::short_method(&call.source.method)),
            callee.to_owned(),
            words::causes::rough(call.share),
        ]
    });
    if shown().any(|call| call.callee.is_some()) {
        prose.table(&["Your line", "Calls", "Samples"], &[2], rows);
    }
}

/// The slowest fork of a benchmark against its fastest, where they disagree.
fn forks(workspace: &Workspace, places: &[Place]) -> Option<Prose> {
    let benchmark = workspace.benchmark(*places.first()?)?;
    words::findings::of_run(benchmark).iter().find(|remark| remark.kind == "fork_variance")?;
    let mut places: Vec<(f64, Place)> =
        places.iter().filter_map(|&place| Some((benchmark.fork_score(place.report)?.value, place))).collect();
    places.sort_by_cached_key(|place| ascending(place.0));
    let [(_, low), .., (_, high)] = places[..] else { return None };
    Some(super::changes(workspace, &[[low.min(high), low.max(high)]]))
}

/// A saved log or a plain listing has no table of methods of its own.
fn methods(prose: &mut Prose, analysis: &Analysis) {
    let profile = &analysis.profile;
    if profile.compilations.len() < 2 || !profile.hottest_methods.rows.is_empty() {
        return;
    }
    let rows = profile.compilations.iter_enumerated().take(MOST_METHODS).map(|(id, compilation)| {
        vec![
            compilation.owner.short_name(),
            compilation.owner.compilation(),
            profile.listing(id).code.instructions.len().to_string(),
            first_count(&profile.scale, &compilation.weights),
        ]
    });
    prose.table(&["Method", "Compiler", "Instructions", heat_heading(profile.coverage)], &[2, 3], rows);
    if profile.compilations.len() > MOST_METHODS {
        prose.paragraph(format!("There are {} in all.", counted(profile.compilations.len(), "listing")));
    }
}

fn loops(prose: &mut Prose, analysis: &Analysis) {
    let is_shown = |(rank, explained): &(usize, ExplainedLoop)| {
        let compiled = explained.compiled;
        let own: Vec<_> = compiled.own_insts(explained.id).collect();
        *rank == 0 || compiled.heat.placed(EventId::FIRST, &own).is_none_or(|share| share >= LEAST_LOOP)
    };
    let shown = analysis.ranked_loops().enumerate().take(MOST_LOOPS).filter(is_shown);
    let headings = ["Loop", "Addresses", heat_heading(analysis.profile.coverage), "Facts"];
    prose.table(&headings, &[2], shown.map(|(_, explained)| loop_row(explained)));
}

fn loop_row(explained: ExplainedLoop) -> Vec<String> {
    let ExplainedLoop { compiled, shape, facts, .. } = explained;
    let mut name = words::loops::name(&explained).to_owned();
    if shape.is_open() && facts.role != Role::Plain {
        name += ", partly listed";
    }
    let ends = shape.insts.first().into_iter().chain(shape.insts.last());
    let ends: Vec<String> = ends.map(|&inst| short_address(compiled.code.address(inst))).collect();
    let phrases: Vec<String> = words::loops::phrases(&explained).into_iter().map(|phrase| phrase.text).collect();
    let heat = match explained.share() {
        Some(share) if compiled.heat.coverage() == Coverage::Exact => format!("{:.2}%", share.0),
        _ => first_count(compiled.heat.scale(), &compiled.heat.printed_sum(&shape.insts)),
    };
    vec![name, ends.join(" to "), heat, phrases.join(", ")]
}
