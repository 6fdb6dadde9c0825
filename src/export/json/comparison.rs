//! Comparisons in the JSON model.

use super::{SCHEMA, rounded};
use crate::explain::ledger::{CauseKind, Certainty};
use crate::export::{compared, parallel};
use crate::session::{Place, Workspace};
use serde::Serialize;

#[derive(Serialize)]
pub struct ComparisonJson {
    schema: u32,
    pairs: Vec<PairJson>,
}

#[derive(Serialize)]
struct PairJson {
    a: String,
    b: String,
    ratio: Option<f64>,
    slower: Option<&'static str>,
    established: bool,
    unexplained: Option<f64>,
    causes: Vec<CauseJson>,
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
}

impl ComparisonJson {
    pub fn new(workspace: &Workspace, pairs: &[[Place; 2]]) -> Self {
        Self { schema: SCHEMA, pairs: parallel::map(pairs, |&pair| PairJson::new(workspace, pair)) }
    }
}

impl PairJson {
    fn new(workspace: &Workspace, places: [Place; 2]) -> Self {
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
        });
        Self {
            a: workspace.title(places[0]),
            b: workspace.title(places[1]),
            ratio: ratio.factor(),
            slower: ratio.slower().map(|side| ["a", "b"][side]),
            established: ratio.is_established(),
            unexplained: text.facts.unexplained().map(rounded),
            causes: causes.collect(),
        }
    }
}
