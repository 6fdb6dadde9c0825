//! Comparisons, fit for a pull request.

use super::Prose;
use crate::legacy::analysis::compare::{Comparison, Fact, PartKind};
use crate::legacy::model::format::{self, listed};
use crate::workspace::{Note, Place, Workspace};

/// `unpaired` names what only one log has.
pub fn comparison(workspace: &Workspace, pairs: &[[Place; 2]], unpaired: &[Place], notes: &[Note]) -> Prose {
    let compare = |pair: &[Place; 2]| {
        let opened = pair.map(|place| workspace.open(place));
        Comparison::new([0, 1].map(|side| workspace.side(pair[side], &opened[side])))
    };
    let comparisons: Vec<Comparison> = pairs.iter().map(compare).collect();
    let title = |pair: &[Place; 2]| workspace.pair_title(*pair);
    let logs = pairs
        .first()
        .map(|pair| pair.map(|place| place.log))
        .filter(|[a, b]| a != b)
        .map(|logs| logs.map(|log| workspace.documents[log].name.as_str()));
    let [first, second] = logs.filter(|[a, b]| a != b).unwrap_or(["A", "B"]);

    let mut prose = Prose::default();
    prose.heading(1, logs.map_or_else(|| "Comparison".to_owned(), |[a, b]| format!("{a} against {b}")));
    let scoreboard =
        pairs.iter().zip(&comparisons).filter(|(_, found)| found.verdict.scores.iter().any(Option::is_some)).map(
            |(pair, found)| {
                let [a, b] = found
                    .verdict
                    .scores
                    .each_ref()
                    .map(|score| score.as_ref().map_or("no score".to_owned(), format::score));
                vec![title(pair), a, b, found.verdict.brief(&found.names)]
            },
        );
    prose.table(&["Benchmark", first, second, "Result"], &[1, 2], scoreboard);
    for place in unpaired {
        prose.item(format!("Only in {}: {}", workspace.documents[place.log].name, workspace.title(*place)), None);
    }
    let everywhere = |fact: &&Fact| logs.is_some() && comparisons.iter().all(|found| found.settings.contains(fact));
    let shared: Vec<Fact> =
        comparisons.iter().take(1).flat_map(|found| &found.settings).filter(everywhere).cloned().collect();
    facts(&mut prose, "Setting", [first, second], &shared);
    for (pair, found) in pairs.iter().zip(&comparisons) {
        prose.heading(2, title(pair));
        details(&mut prose, found, &shared);
        let subject = Note { place: pair[0], versus: Some(pair[1]), rows: None, text: String::new() };
        notes
            .iter()
            .filter(|note| note.has_subject_of(&subject))
            .for_each(|note| prose.item(format!("Note: {}", note.text), None));
    }
    prose
}

/// C++ templates have names of several hundred characters.
fn clipped(name: &str) -> String {
    if name.chars().count() > 60 { name.chars().take(59).chain(['…']).collect() } else { name.to_owned() }
}

fn facts(prose: &mut Prose, heading: &str, names: [&str; 2], facts: &[Fact]) {
    let rows = facts.iter().map(|fact| vec![fact.label.to_owned(), fact.values[0].clone(), fact.values[1].clone()]);
    prose.table(&[heading, names[0], names[1]], &[], rows);
}

/// The `shared` settings have been shown already.
fn details(prose: &mut Prose, found: &Comparison, shared: &[Fact]) {
    let names = found.names.each_ref().map(String::as_str);
    prose.paragraph(format!("{} {}", found.headline(), found.summary.join(" ")));
    facts(
        prose,
        "Setting",
        names,
        &found.settings.iter().filter(|fact| !shared.contains(fact)).cloned().collect::<Vec<_>>(),
    );
    if let Some(breakdown) =
        found.breakdown.as_ref().filter(|breakdown| breakdown.parts.iter().any(|part| part.change() != 0.0))
    {
        let rows = breakdown.parts.iter().map(|part| {
            let [a, b] =
                [0, 1].map(|side| part.shares[side].map_or("–".to_owned(), |_| breakdown.print(part.values[side])));
            vec![
                clipped(&part.name),
                if part.kind == PartKind::Method { "method" } else { "part" }.to_owned(),
                a,
                b,
                breakdown.print_change(part),
            ]
        });
        prose.table(&["Where the time went", "", names[0], names[1], "Change"], &[2, 3, 4], rows);
        prose.paragraph(format!("{} Parts lie within the methods.", breakdown.caption()));
    }
    if found.loop_facts.iter().any(Fact::differs) {
        facts(prose, "Main loop", names, &found.loop_facts);
    }
    for (side, name) in names.iter().enumerate() {
        let inlined: Vec<String> = found
            .one_sided
            .iter()
            .filter(|one| one.side == side && one.is_inlined_method)
            .map(|one| one.name.clone())
            .take(8)
            .collect();
        if !inlined.is_empty() {
            prose.item(format!("Inlined only in the listed code of {name}: {}.", listed(&inlined)), None);
        }
    }
}
