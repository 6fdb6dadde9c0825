//! The ledger and the causes in the JSON model.

use super::{Address, rounded};
use crate::explain::Analysis;
use crate::explain::ledger::{CauseKind, Certainty};
use crate::words;
use serde::Serialize;

#[derive(Serialize)]
pub struct LineJson {
    kind: CauseKind,
    share: f64,
}

/// The running total is rounded, and not each share, so that the shares still add up to 100.
pub fn ledger(analysis: &Analysis) -> Vec<LineJson> {
    let mut total = 0.0;
    let mut lines = Vec::new();
    for line in analysis.ledger().lines() {
        let before = rounded(total);
        total += line.share.0;
        lines.push(LineJson { kind: line.kind, share: rounded(rounded(total) - before) });
    }
    lines
}

#[derive(Serialize)]
pub struct CauseJson {
    kind: CauseKind,
    share: f64,
    certainty: Certainty,
    message: String,
    remedy: Option<String>,
    command: Option<String>,
    addresses: Vec<Address>,
    source: Option<SourceJson>,
}

#[derive(Serialize)]
struct SourceJson {
    method: String,
    line: Option<u32>,
}

pub fn causes(analysis: &Analysis) -> Vec<CauseJson> {
    let causes = analysis.causes().iter().map(|cause| {
        let worded = words::causes::worded(analysis, cause);
        CauseJson {
            kind: cause.kind,
            share: rounded(cause.share.0),
            certainty: cause.certainty,
            message: worded.message(),
            remedy: worded.remedy,
            command: worded.command,
            addresses: cause.insts.iter().map(|&inst| Address(analysis.address(inst))).collect(),
            source: cause.source.as_ref().map(|source| SourceJson { method: source.method.clone(), line: source.line }),
        }
    });
    causes.collect()
}
