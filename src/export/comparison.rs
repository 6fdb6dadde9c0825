//! Comparisons, fit for a pull request.

use super::{Prose, Regressions};
use crate::explain::compare::{Gate, PartKind, differing_settings};
use crate::session::{Note, Place, Workspace};
use crate::words::compare::{BreakdownText, ComparisonText, Row, brief, setting};
use crate::words::numbers::{self, counted, listed};

/// C++ templates have names of several hundred characters.
const LONGEST_NAME: usize = 60;

const MOST_INLINED: usize = 8;

pub fn compared(workspace: &Workspace, pair: [Place; 2]) -> ComparisonText {
    let examined = pair.map(|place| workspace.open(place));
    ComparisonText::new([0, 1].map(|side| workspace.side(pair[side], &examined[side])))
}

/// Pairs of two runs are an old run against a new one. `unpaired` has what only one of them has.
pub fn comparison(workspace: &Workspace, pairs: &[[Place; 2]], unpaired: &[Place], notes: &[Note]) -> Prose {
    let logs = log_names(workspace, pairs);
    if logs.is_some() && pairs.len() + unpaired.len() > 1 {
        return Regressions::new(workspace, pairs, unpaired.to_vec(), Gate::default()).prose(notes, true);
    }
    let [first, second] = logs.unwrap_or(["A", "B"]);
    let mut prose = Prose::default();
    prose.heading(1, if logs.is_some() { format!("{first} against {second}") } else { "Comparison".to_owned() });
    let scores = pairs.iter().filter_map(|&pair| score_row(workspace.pair_title(pair), &compared(workspace, pair)));
    prose.table(&["Benchmark", first, second, "Result"], &[1, 2], scores);
    for &pair in pairs {
        prose.append(pair_details(workspace, pair, &[], notes));
    }
    prose
}

/// The `shared` settings have been shown already.
pub(super) fn pair_details(workspace: &Workspace, pair: [Place; 2], shared: &[Row], notes: &[Note]) -> Prose {
    let text = compared(workspace, pair);
    let mut prose = Prose::default();
    prose.heading(2, workspace.pair_title(pair));
    verdict(&mut prose, &text);
    details(&mut prose, &text, shared);
    let is_about_pair =
        |note: &&Note| note.versus.is_some_and(|versus| [note.place, versus] == pair || [versus, note.place] == pair);
    for note in notes.iter().filter(is_about_pair) {
        prose.note("Note", &note.text);
    }
    prose
}

/// The short form: each pair's verdict, without tables.
pub fn changes(workspace: &Workspace, pairs: &[[Place; 2]]) -> Prose {
    let mut prose = Prose::default();
    for &pair in pairs {
        prose.heading(2, workspace.pair_title(pair));
        verdict(&mut prose, &compared(workspace, pair));
    }
    prose
}

/// `None` when the pairs lie within one log.
fn log_names<'a>(workspace: &'a Workspace, pairs: &[[Place; 2]]) -> Option<[&'a str; 2]> {
    let [first, second] = *pairs.first()?;
    if first.log == second.log { None } else { Some([workspace.name(first.log), workspace.name(second.log)]) }
}

fn score_row(title: String, text: &ComparisonText) -> Option<Vec<String>> {
    let ratio = &text.facts.ratio;
    if ratio.scores.iter().all(Option::is_none) {
        return None;
    }
    let [first, second] =
        ratio.scores.each_ref().map(|score| score.as_ref().map_or("no score".to_owned(), numbers::score));
    let is_void = text.facts.gap.as_ref().is_some_and(|gap| gap.void.is_some());
    Some(vec![title, first, second, if is_void { "not comparable".to_owned() } else { brief(ratio, &text.names) }])
}

/// Those that differ in the same way in every pair.
pub(super) fn settings_table(workspace: &Workspace, pairs: &[[Place; 2]], names: [&str; 2]) -> (Prose, Vec<Row>) {
    let rows = |pair: &[Place; 2]| {
        differing_settings(pair.map(|place| workspace.bare_side(place))).iter().map(setting).collect::<Vec<_>>()
    };
    let common = |shared: Vec<Row>, own: Vec<Row>| shared.into_iter().filter(|row| own.contains(row)).collect();
    let shared = pairs.iter().map(rows).reduce(common).unwrap_or_default();
    let mut prose = Prose::default();
    table(&mut prose, "Setting", names, shared.iter());
    (prose, shared)
}

fn table<'a>(prose: &mut Prose, heading: &str, names: [&str; 2], rows: impl Iterator<Item = &'a Row>) {
    let cells = rows.map(|row| vec![row.label.to_owned(), row.values[0].clone(), row.values[1].clone()]);
    prose.table(&[heading, names[0], names[1]], &[], cells);
}

fn verdict(prose: &mut Prose, text: &ComparisonText) {
    prose.statement(&text.headline, text.summary.join(" "));
    for cause in &text.causes {
        let remedy = cause.remedy.as_ref().map(|remedy| format!(" {remedy}"));
        prose.item(format!("{}{}", cause.message, remedy.unwrap_or_default()), cause.command.as_ref());
    }
}

fn details(prose: &mut Prose, text: &ComparisonText, shared: &[Row]) {
    let names = text.names.each_ref().map(String::as_str);
    table(prose, "Setting", names, text.settings.iter().filter(|row| !shared.contains(row)));
    if let Some(breakdown) = &text.breakdown {
        time_table(prose, breakdown, names);
    }
    if text.loop_facts.iter().any(Row::differs) {
        table(prose, "Main loop", names, text.loop_facts.iter());
    }
    for (side, name) in names.iter().enumerate() {
        let inlined = text.one_sided.iter().filter(|own| own.side == side && own.is_inlined_method);
        let mut methods: Vec<String> = inlined.map(|own| own.name.clone()).collect();
        if methods.len() > MOST_INLINED + 1 {
            methods.splice(MOST_INLINED.., [counted(methods.len() - MOST_INLINED, "other")]);
        }
        if !methods.is_empty() {
            prose.item(format!("Inlined only in the listed code of {name}: {}.", listed(&methods)), None);
        }
    }
}

fn time_table(prose: &mut Prose, breakdown: &BreakdownText, names: [&str; 2]) {
    if breakdown.parts.iter().all(|part| part.values[0] == part.values[1]) {
        return;
    }
    let rows = breakdown.parts.iter().map(|part| {
        let [first, second] = part.printed.clone().map(|value| value.unwrap_or_else(|| "–".to_owned()));
        let kind = if part.kind == PartKind::Method { "method" } else { "part" };
        vec![clipped(&part.name), kind.to_owned(), first, second, part.change.clone()]
    });
    prose.table(&["Where the time went", "", names[0], names[1], "Change"], &[2, 3, 4], rows);
    prose.paragraph(format!("{} Parts lie within the methods.", breakdown.caption));
}

fn clipped(name: &str) -> String {
    if name.chars().count() <= LONGEST_NAME {
        return name.to_owned();
    }
    name.chars().take(LONGEST_NAME - 1).chain(['…']).collect()
}
