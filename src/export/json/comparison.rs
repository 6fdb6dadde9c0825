//! Comparisons in the JSON model.

use super::causes::{ExperimentJson, experiment};
use super::{SCHEMA, rounded};
use crate::explain::ScoreUnit;
use crate::explain::compare::{Gate, Ratio};
use crate::explain::counters::bytes_per_operation;
use crate::explain::ledger::{CauseKind, Certainty};
use crate::export::{compared, parallel};
use crate::model::Score;
use crate::session::{Place, Workspace};
use serde::Serialize;

#[derive(Serialize)]
pub struct ComparisonJson {
    schema: u32,
    pairs: Vec<PairJson>,
    /// The titles of the benchmarks that only one run has.
    only_a: Vec<String>,
    only_b: Vec<String>,
}

#[derive(Serialize)]
struct PairJson {
    a: String,
    b: String,
    ratio: Option<f64>,
    slower: Option<&'static str>,
    established: bool,
    unexplained: Option<f64>,
    scores: ScoresJson,
    bytes_per_op: Option<BytesJson>,
    regressed: bool,
    causes: Vec<CauseJson>,
}

/// Both are in the unit of `a`, if it has a score.
#[derive(Serialize)]
struct ScoresJson {
    a: Option<f64>,
    b: Option<f64>,
    unit: Option<String>,
}

#[derive(Serialize)]
struct BytesJson {
    a: f64,
    b: f64,
}

impl ScoresJson {
    fn new(ratio: &Ratio) -> Self {
        let [a, b] = &ratio.scores;
        let converted = |a: &Score, b: &Score| match ratio.speedup {
            _ if a.unit == b.unit => Some(b.value),
            speedup if ScoreUnit::of(a)?.is_rate => Some(a.value * speedup?),
            speedup => Some(a.value / speedup?),
        };
        Self {
            a: a.as_ref().map(|a| a.value),
            b: b.as_ref().and_then(|b| converted(a.as_ref().unwrap_or(b), b)),
            unit: a.as_ref().or(b.as_ref()).map(|score| score.unit.clone()),
        }
    }
}

#[derive(Serialize)]
struct CauseJson {
    kind: CauseKind,
    share_of_gap: f64,
    certainty: Certainty,
    message: String,
    remedy: Option<String>,
    source: Option<crate::explain::causes::SourceLine>,
    callee: Option<String>,
    mistake: Option<&'static str>,
    experiment: Option<ExperimentJson>,
}

impl ComparisonJson {
    pub fn new(workspace: &Workspace, pairs: &[[Place; 2]], unpaired: &[Place], gate: Gate) -> Self {
        let [only_a, only_b] = [0, 1].map(|side| {
            let own = unpaired.iter().filter(|place| pairs.first().is_some_and(|pair| pair[side].log == place.log));
            own.map(|&place| workspace.benchmark_title(place)).collect()
        });
        Self {
            schema: SCHEMA,
            pairs: parallel::map(pairs, |&pair| PairJson::new(workspace, pair, gate)),
            only_a,
            only_b,
        }
    }
}

impl PairJson {
    fn new(workspace: &Workspace, places: [Place; 2], gate: Gate) -> Self {
        let sides = places.map(|place| workspace.bare_side(place));
        let [a, b] = sides.map(|side| bytes_per_operation(side.benchmark));
        let text = compared(workspace, places);
        let ratio = &text.facts.ratio;
        let causes = text.causes.into_iter().map(|cause| CauseJson {
            kind: cause.kind,
            share_of_gap: rounded(cause.share_of_gap),
            certainty: cause.certainty,
            message: cause.message,
            remedy: cause.remedy,
            source: cause.source,
            callee: cause.callee,
            mistake: cause.mistake,
            experiment: experiment(cause.test.as_ref()),
        });
        Self {
            a: workspace.title(places[0]),
            b: workspace.title(places[1]),
            ratio: ratio.factor(),
            slower: ratio.slower().map(|side| ["a", "b"][side]),
            established: ratio.is_established(),
            unexplained: text.facts.unexplained().map(rounded),
            scores: ScoresJson::new(ratio),
            bytes_per_op: a.zip(b).map(|(a, b)| BytesJson { a: a.value, b: b.value }),
            regressed: gate.judge(sides).is_some(),
            causes: causes.collect(),
        }
    }
}
