//! Scores, hot loops and findings.

use super::Prose;
use crate::legacy::analysis::Study;
use crate::legacy::model::Benchmark;
use crate::legacy::model::format::{self, counted, percent, short_address};
use crate::workspace::{Note, Opened, Place, Workspace};

const MOST_LOOPS: usize = 4;
const MOST_METHODS: usize = 12;

/// Details are given for the first `most` benchmarks of each log.
pub fn summary(workspace: &Workspace, notes: &[Note], most: usize) -> Prose {
    let mut prose = Prose::default();
    for log in workspace.runs() {
        let document = &workspace.documents[log];
        let benchmarks = &document.log.benchmarks;
        prose.heading(
            1,
            [Some(document.name.as_str()), benchmarks[0].setup.jdk()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" · "),
        );
        document.log.diagnostics.iter().for_each(|found| prose.item(&found.message, found.command.as_ref()));
        let scores = benchmarks.iter().take(most).filter_map(|benchmark| {
            let score = benchmark.score.as_ref()?;
            let error = score.error.map(|error| format!("± {}", format::grouped(error, 3))).unwrap_or_default();
            Some(vec![
                benchmark.title(),
                benchmark.mode.map_or("", |mode| mode.label()).to_owned(),
                format::score_value(score),
                error,
                score.unit.clone(),
            ])
        });
        prose.table(&["Benchmark", "Mode", "Score", "Error", "Units"], &[2, 3], scores);
        let describe = |place: Place, opened| (place, details(&benchmarks[place.benchmark], &opened));
        workspace.open_all(log, most, describe, |described| {
            for (place, details) in described {
                prose.heading(2, workspace.title(place));
                prose.append(details);
            }
        });
        if benchmarks.len() > most {
            prose.paragraph(format!("The log has {}.", counted(benchmarks.len() - most, "further benchmark")));
        }
    }
    if !notes.is_empty() {
        prose.heading(1, "Notes");
        notes.iter().for_each(|note| prose.item(format!("{}: {}", note.subject(workspace), note.text), None));
    }
    prose
}

fn details(benchmark: &Benchmark, opened: &Opened) -> Prose {
    let mut prose = Prose::default();
    if let Some(study) = &opened.study {
        let profile = &study.profile;
        let score = benchmark.score.as_ref().map(format::score);
        let samples = profile
            .events
            .first()
            .and_then(|event| event.samples)
            .map(|samples| counted(samples as usize, &format!("{} sample", profile.event_name(0))));
        let listed = profile
            .whole
            .first()
            .copied()
            .flatten()
            .map(|_| format!("{} of the samples are in the listing", percent(profile.listed_percent(0))));
        let facts: Vec<String> = [score, samples, listed].into_iter().flatten().collect();
        if !facts.is_empty() {
            prose.paragraph(facts.join(" · "));
        }
        methods(&mut prose, study);
        loops(&mut prose, study);
    }
    opened.advice.iter().for_each(|found| prose.item(&found.message, found.command.as_ref()));
    for finding in opened.findings() {
        prose.item(
            format!("{}{}", if finding.is_warning { "Warning: " } else { "" }, finding.message()),
            finding.command.as_ref(),
        );
    }
    prose
}

/// A saved log or a plain listing has no table of methods of its own.
fn methods(prose: &mut Prose, study: &Study) {
    let profile = &study.profile;
    if profile.listings.len() < 2 || !profile.hottest_methods.rows.is_empty() {
        return;
    }
    let rows = profile.listings.iter().enumerate().take(MOST_METHODS).map(|(at, listing)| {
        let share = profile.sum(&listing.rows).first().copied().flatten().map(|count| profile.print(count));
        vec![
            profile.owner(at).short_name(),
            profile.owner(at).compilation(),
            listing.rows.len().to_string(),
            share.unwrap_or_default(),
        ]
    });
    prose.table(
        &["Method", "Compiler", "Instructions", if profile.events.is_empty() { "" } else { "Samples" }],
        &[2, 3],
        rows,
    );
    if profile.listings.len() > MOST_METHODS {
        prose.paragraph(format!("There are {} in all.", counted(profile.listings.len(), "listing")));
    }
}

fn loops(prose: &mut Prose, study: &Study) {
    let profile = &study.profile;
    let ranked = study.ranked_loops();
    let hot =
        ranked.iter().map(|&index| &study.loops[index]).enumerate().filter(|(rank, found)| {
            *rank == 0 || profile.events.is_empty() || profile.percent(found.own_heat, 0) >= 2.0
        });
    let rows = hot.take(MOST_LOOPS).map(|(_, found)| {
        let ends =
            [found.rows[0], found.rows[found.rows.len() - 1]].map(|row| short_address(profile.code[row].address));
        let share =
            profile.sum(&found.rows).first().copied().flatten().map(|count| profile.print(count)).unwrap_or_default();
        let phrases: Vec<String> = found.phrases(study).into_iter().map(|phrase| phrase.0).collect();
        let name = if found.starts_at.is_some() && found.facts.role != crate::legacy::analysis::Role::Plain {
            format!("{}, partly listed", found.name())
        } else {
            found.name().to_owned()
        };
        vec![name, ends.join(" to "), share, phrases.join(", ")]
    });
    let heat = if profile.events.is_empty() {
        ""
    } else if profile.heat_is_partial() {
        "Placed"
    } else {
        "Samples"
    };
    prose.table(&["Loop", "Addresses", heat, "Facts"], &[2], rows);
}
