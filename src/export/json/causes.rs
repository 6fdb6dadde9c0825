//! The ledger and the causes in the JSON model.

use super::{Address, rounded};
use crate::explain::Analysis;
use crate::explain::causes::{Outcome, SourceLine, Test};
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
    source: Option<SourceLine>,
    callee: Option<String>,
    mistake: Option<&'static str>,
    experiment: Option<ExperimentJson>,
}

#[derive(Serialize)]
pub struct ExperimentJson {
    options: Vec<String>,
    ratio: f64,
    outcome: Outcome,
}

pub fn experiment(test: Option<&Test>) -> Option<ExperimentJson> {
    let Test::Done { change, times: [control, changed], outcome } = test? else { return None };
    Some(ExperimentJson { options: change.options(), ratio: control.nanos / changed.nanos, outcome: *outcome })
}

pub fn causes(analysis: &Analysis) -> Vec<CauseJson> {
    let causes = analysis.causes().iter().chain(analysis.refuted_causes()).map(|cause| {
        let worded = words::causes::worded(analysis, cause);
        CauseJson {
            kind: cause.kind,
            share: rounded(cause.share.0),
            certainty: cause.certainty,
            message: worded.message(),
            remedy: worded.remedy,
            command: worded.command,
            addresses: cause.insts.iter().map(|&inst| Address(analysis.address(inst))).collect(),
            callee: cause.callee.clone(),
            mistake: cause.mistake(),
            experiment: experiment(cause.test.as_ref()),
            source: cause.source.clone(),
        }
    });
    causes.collect()
}

#[derive(Serialize)]
pub struct StacksJson {
    source: crate::model::StackSource,
    coverage: Option<f64>,
}

pub fn stacks(analysis: &Analysis) -> Option<StacksJson> {
    let stacks = analysis.stacks();
    let has_stacks = analysis.profile.stacks.is_some() || !analysis.calls().all.is_empty();
    has_stacks.then(|| StacksJson { source: stacks.source, coverage: stacks.coverage.map(rounded) })
}

#[derive(Serialize)]
pub struct CallJson<'a> {
    method: &'a str,
    line: Option<u32>,
    callee: Option<&'a str>,
    share: f64,
}

pub fn calls(analysis: &Analysis) -> Vec<CallJson<'_>> {
    let calls = analysis.calls().all.iter().map(|call| CallJson {
        method: &call.source.method,
        line: call.source.line,
        callee: call.callee.as_deref(),
        share: rounded(call.share.0),
    });
    calls.collect()
}
