//! An old run against a new one, fit for a pull request: the worst first, and the rest folded.

use super::comparison::{compared, pair_details, settings_table};
use super::{Prose, parallel};
use crate::explain::compare::{Gate, Ratio, Regression, Setting, differing_settings, has_failed};
use crate::explain::counters::bytes_per_operation;
use crate::model::short_method;
use crate::session::{Note, Place, Workspace};
use crate::words::causes::place;
use crate::words::compare::change;
use crate::words::numbers::{self, counted, grouped, listed};

/// GitHub refuses a comment of over 65,536 characters.
const LONGEST_COMMENT: usize = 60_000;
/// The first table has every pair of a suite that is no larger, and else only so many of those that changed.
const MOST_ROWS: usize = 30;
const MOST_EXPLAINED: usize = 15;

struct Row {
    pair: [Place; 2],
    ratio: Ratio,
    regression: Option<Regression>,
}

pub struct Regressions<'a> {
    workspace: &'a Workspace,
    logs: [usize; 2],
    gate: Gate,
    /// The worst first.
    rows: Vec<Row>,
    unpaired: Vec<Place>,
}

impl<'a> Regressions<'a> {
    pub fn new(workspace: &'a Workspace, pairs: &[[Place; 2]], unpaired: Vec<Place>, gate: Gate) -> Self {
        let row = |&pair: &[Place; 2]| {
            let sides = pair.map(|place| workspace.bare_side(place));
            Row { pair, ratio: Ratio::new(sides), regression: gate.judge(sides) }
        };
        let mut rows: Vec<Row> = pairs.iter().map(row).collect();
        let speedup = |row: &Row| row.ratio.speedup.unwrap_or(1.0);
        rows.sort_by(|one, other| other.regression.cmp(&one.regression).then(speedup(one).total_cmp(&speedup(other))));
        let logs = pairs.first().map_or([0; 2], |pair| pair.map(|place| place.log));
        Self { workspace, logs, gate, rows, unpaired }
    }

    fn has_failed(&self, place: Place) -> bool {
        place.log == self.logs[1] && self.workspace.benchmark(place).is_some_and(has_failed)
    }

    /// How many benchmarks do not pass.
    pub fn count(&self) -> usize {
        self.rows.iter().filter(|row| row.regression.is_some()).count()
            + self.unpaired.iter().filter(|&&own| self.has_failed(own)).count()
    }

    /// `is_comment` keeps it within GitHub's limit.
    pub fn prose(&self, notes: &[Note], is_comment: bool) -> Prose {
        let [old, new] = self.logs.map(|log| self.workspace.name(log));
        let mut prose = Prose::default();
        prose.heading(1, format!("{old} against {new}"));
        if self.gate.is_set() {
            let verdict = if self.count() == 0 { "Passed." } else { "Failed." };
            prose.statement(
                verdict,
                format!(
                    "{} of {} regressed beyond the limit.",
                    self.count(),
                    counted(self.rows.len(), "compared benchmark")
                ),
            );
        }
        let is_news =
            |row: &&Row| self.rows.len() <= MOST_ROWS || row.regression.is_some() || row.ratio.is_established();
        let (mut first, mut rest): (Vec<&Row>, Vec<&Row>) = self.rows.iter().partition(is_news);
        rest.splice(..0, first.split_off(first.len().min(MOST_ROWS)));
        self.table(&mut prose, &first);
        let regressed: Vec<&Row> =
            self.rows.iter().filter(|row| row.regression.is_some()).take(MOST_EXPLAINED).collect();
        for sentence in parallel::map(&regressed, |row| self.explanation(row)) {
            prose.item(sentence, None);
        }
        self.caveats(&mut prose);

        let mut room = if is_comment { LONGEST_COMMENT.saturating_sub(prose.markdown().len()) } else { usize::MAX };
        let tables = rest.chunks(MOST_ROWS).map(|rows| {
            let mut table = Prose::default();
            self.table(&mut table, rows);
            table
        });
        let pairs: Vec<[Place; 2]> = self.rows.iter().map(|row| row.pair).collect();
        let (settings, shared) = settings_table(self.workspace, &pairs, [old, new]);
        let details = pairs.iter().map(|&pair| pair_details(self.workspace, pair, &shared, notes));
        let mut folded = Prose::default();
        for piece in [settings].into_iter().chain(tables).chain(details) {
            let Some(left) = room.checked_sub(piece.markdown().len() + 1) else {
                folded.paragraph("The rest does not fit into a comment. The page has all of it.");
                break;
            };
            room = left;
            folded.append(piece);
        }
        prose.fold("Details", folded);
        prose
    }

    fn table(&self, prose: &mut Prose, rows: &[&Row]) {
        let cells = |row: &&Row| {
            let [old, new] =
                row.ratio.scores.each_ref().map(|score| score.as_ref().map_or("no score".to_owned(), numbers::score));
            // Only a profile can show that, and only a gain would be good news by mistake.
            let is_void = row.ratio.slower().is_some()
                && row.ratio.is_established()
                && row.regression.is_none()
                && compared(self.workspace, row.pair).facts.gap.is_some_and(|gap| gap.void.is_some());
            let result = match row.regression {
                Some(Regression::Failed) => "failed".to_owned(),
                Some(Regression::Allocates) => format!("allocates more; {}", change(&row.ratio)),
                _ if is_void => "not comparable".to_owned(),
                _ => change(&row.ratio),
            };
            vec![self.workspace.score_pair_title(row.pair), old, new, result]
        };
        let [old, new] = self.logs.map(|log| self.workspace.name(log));
        let has_score = |row: &&&Row| row.ratio.scores.iter().any(Option::is_some);
        prose.table(&["Benchmark", old, new, "Change"], &[1, 2], rows.iter().filter(has_score).map(cells));
    }

    fn explanation(&self, row: &Row) -> String {
        let title = self.workspace.score_pair_title(row.pair);
        let sides = row.pair.map(|place| self.workspace.bare_side(place).benchmark);
        if row.regression == Some(Regression::Failed) {
            return format!("{title} failed: {}", sides[1].failure.as_deref().unwrap_or("it has no result."));
        }
        if let (Some(Regression::Allocates), [Some(old), Some(new)]) = (row.regression, sides.map(bytes_per_operation))
        {
            return format!(
                "{title} allocates {} bytes per operation, up from {}.",
                grouped(new.value, 0),
                grouped(old.value, 0)
            );
        }
        let opening = format!("{title} is {}", change(&row.ratio));
        match compared(self.workspace, row.pair).causes.first() {
            Some(cause) => {
                let call =
                    cause.callee.as_deref().map(|callee| format!(", in {}", short_method(callee))).unwrap_or_default();
                format!(
                    "{opening}{call}{}. {} {}",
                    place(cause.source.as_ref()),
                    cause.headline,
                    cause.remedy.as_deref().unwrap_or("")
                )
            }
            None if self.workspace.open(row.pair[1]).analysis.is_none() => {
                format!("{opening}. To get its line, run it with hotloop record.")
            }
            None => format!("{opening}. No cause found."),
        }
    }

    fn caveats(&self, prose: &mut Prose) {
        let named = |setting: Setting| match setting {
            Setting::Jvm([Some(_), Some(_)]) => Some("JDK"),
            Setting::Options(_) => Some("options"),
            Setting::Threads(_) => Some("threads"),
            _ => None,
        };
        let settings =
            self.rows.iter().flat_map(|row| differing_settings(row.pair.map(|place| self.workspace.bare_side(place))));
        let names: std::collections::BTreeSet<String> = settings.filter_map(named).map(str::to_owned).collect();
        if !names.is_empty() {
            prose.item(
                format!(
                    "Warning: the runs differ in {}, so a change may not be the code's.",
                    listed(&Vec::from_iter(names))
                ),
                None,
            );
        }
        for log in self.logs {
            let title = |&own: &Place| {
                self.workspace.benchmark_title(own) + if self.has_failed(own) { " (failed)" } else { "" }
            };
            let mut titles: Vec<String> = self.unpaired.iter().filter(|place| place.log == log).map(title).collect();
            if titles.len() > MOST_ROWS {
                titles.splice(MOST_ROWS.., [format!("{} more", titles.len() - MOST_ROWS)]);
            }
            if !titles.is_empty() {
                prose.item(format!("Only in {}: {}", self.workspace.name(log), listed(&titles)), None);
            }
        }
    }
}
