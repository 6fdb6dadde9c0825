//! The compiler's decisions in the JSON model.

use super::code::FrameJson;
use crate::explain::decisions;
use crate::link::Profile;
use crate::model::{Decision, DecisionKind};
use crate::words;
use serde::Serialize;

/// Every decision has every key. Those of other kinds are `null`.
#[derive(Default, Serialize)]
pub struct DecisionJson<'a> {
    kind: &'static str,
    compile_id: u32,
    method: &'a str,
    bci: i32,
    line: Option<u32>,
    callee: Option<&'a str>,
    reason: Option<&'a str>,
    inlined_at: Vec<FrameJson<'a>>,
    bytes: Option<u32>,
    limit: Option<LimitJson>,
    count: Option<u64>,
    receivers: Option<Vec<ReceiverJson<'a>>>,
    taken: Option<u64>,
    not_taken: Option<u64>,
    class: Option<&'a str>,
    action: Option<&'a str>,
    message: String,
    remedy: Option<String>,
}

#[derive(Serialize)]
struct LimitJson {
    option: &'static str,
    bytes: u32,
}

#[derive(Serialize)]
struct ReceiverJson<'a> {
    class: &'a str,
    count: u64,
}

pub fn decisions(profile: &Profile) -> Vec<DecisionJson<'_>> {
    decisions::sampled(profile).filter_map(|(_, decision)| DecisionJson::new(decision)).collect()
}

impl<'a> DecisionJson<'a> {
    fn new(decision: &'a Decision) -> Option<Self> {
        let (innermost, callers) = decision.frames.split_first()?;
        let callers = callers.iter().map(|frame| FrameJson { method: &frame.method, bci: frame.bci, line: frame.line });
        Some(Self {
            kind: words::decisions::kind(decision),
            compile_id: decision.compile_id,
            method: &innermost.method,
            bci: innermost.bci,
            line: innermost.line,
            callee: decision.kind.callee(),
            reason: words::decisions::own_reason(decision),
            inlined_at: callers.collect(),
            message: words::decisions::sentence(decision),
            remedy: words::decisions::remedy(decision),
            ..Self::of_kind(&decision.kind)
        })
    }

    /// With only the keys that depend on the kind.
    fn of_kind(kind: &'a DecisionKind) -> Self {
        let none = Self::default();
        match kind {
            DecisionKind::Inlined(call) | DecisionKind::NotInlined(call) => {
                let limit = call.limit.map(|limit| LimitJson { option: limit.option, bytes: limit.bytes });
                Self { bytes: call.bytes, count: call.count, limit, ..none }
            }
            DecisionKind::Receivers { calls, receivers, .. } => {
                let receivers =
                    receivers.iter().map(|receiver| ReceiverJson { class: &receiver.class, count: receiver.count });
                Self { count: Some(*calls), receivers: Some(receivers.collect()), ..none }
            }
            DecisionKind::Branch { taken, not_taken } => {
                Self { taken: Some(*taken), not_taken: Some(*not_taken), ..none }
            }
            DecisionKind::EliminatedAllocation { class } | DecisionKind::EliminatedBoxing { class } => {
                Self { class: Some(class), ..none }
            }
            DecisionKind::Deoptimisation { action, times, .. } => {
                Self { action: Some(action), count: Some(u64::from(*times)), ..none }
            }
            DecisionKind::Intrinsic { .. } | DecisionKind::EliminatedLock | DecisionKind::Failure { .. } => none,
        }
    }
}
