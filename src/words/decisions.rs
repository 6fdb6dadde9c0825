//! The compiler's decisions in plain words, each with its remedy.

use super::numbers::{counted, grouped, listed};
use crate::model::{Call, Decision, DecisionKind, InlineReason, Receiver, short_method};

/// As in the JSON.
pub fn kind(decision: &Decision) -> &'static str {
    match decision.kind {
        DecisionKind::Inlined(_) => "inlined",
        DecisionKind::NotInlined(_) => "not_inlined",
        DecisionKind::Intrinsic { .. } => "intrinsic",
        DecisionKind::Receivers { .. } => "receivers",
        DecisionKind::Branch { .. } => "branch",
        DecisionKind::EliminatedAllocation { .. } => "eliminated_allocation",
        DecisionKind::EliminatedBoxing { .. } => "eliminated_boxing",
        DecisionKind::EliminatedLock => "eliminated_lock",
        DecisionKind::Deoptimisation { .. } => "deoptimisation",
        DecisionKind::Failure { .. } => "failure",
    }
}

/// HotSpot's own words, where it gave any.
pub fn own_reason(decision: &Decision) -> Option<&str> {
    let reason = match &decision.kind {
        DecisionKind::Inlined(call) | DecisionKind::NotInlined(call) => &call.reason,
        DecisionKind::Deoptimisation { reason, .. } | DecisionKind::Failure { reason } => reason,
        DecisionKind::Intrinsic { id, .. } => id.as_ref()?,
        _ => return None,
    };
    if reason.is_empty() { None } else { Some(reason) }
}

/// A few words, to stand beside an instruction or a row of the tree.
pub fn label(decision: &Decision) -> String {
    match &decision.kind {
        DecisionKind::Inlined(_) => "inlined".to_owned(),
        DecisionKind::NotInlined(Call { bytes: Some(bytes), limit: Some(limit), .. }) => {
            format!("not inlined: {bytes} bytes, over {}", limit.bytes)
        }
        DecisionKind::NotInlined(call) if call.reason.is_empty() => "not inlined".to_owned(),
        DecisionKind::NotInlined(call) => format!("not inlined: {}", call.reason),
        DecisionKind::Intrinsic { .. } => "intrinsic".to_owned(),
        DecisionKind::Receivers { calls, receivers, .. } if others(*calls, receivers) > 0 => {
            format!("more than {}", counted(receivers.len(), "receiver"))
        }
        DecisionKind::Receivers { receivers, .. } => counted(receivers.len(), "receiver"),
        DecisionKind::Branch { taken, not_taken } => {
            format!("bytecode jumps {}", part(*taken, taken.saturating_add(*not_taken)))
        }
        DecisionKind::EliminatedAllocation { class } | DecisionKind::EliminatedBoxing { class } => {
            format!("{} not allocated", simple_class(class))
        }
        DecisionKind::EliminatedLock => "lock removed".to_owned(),
        DecisionKind::Deoptimisation { reason, .. } => format!("deoptimised: {reason}"),
        DecisionKind::Failure { reason } => format!("failed: {reason}"),
    }
}

pub fn sentence(decision: &Decision) -> String {
    let id = decision.compile_id;
    match &decision.kind {
        DecisionKind::Inlined(call) => inlined(call),
        DecisionKind::NotInlined(call) => not_inlined(call),
        DecisionKind::Intrinsic { callee, .. } => {
            format!("{} is an intrinsic: the compiler has its own code for it.", short_method(callee))
        }
        DecisionKind::Receivers { callee, calls, receivers } => {
            format!("The call of {} has met {}.", short_method(callee), receiver_list(*calls, receivers))
        }
        DecisionKind::Branch { taken, not_taken } => {
            let runs = taken.saturating_add(*not_taken);
            format!("The branch in the bytecode was taken in {} of {} profiled runs.", part(*taken, runs), number(runs))
        }
        DecisionKind::EliminatedAllocation { class } => {
            format!("The {} does not escape, so it is not allocated.", simple_class(class))
        }
        DecisionKind::EliminatedBoxing { class } => format!("The boxing of the {} was removed.", simple_class(class)),
        DecisionKind::EliminatedLock => {
            "The lock was removed: no other thread can see its object, or a lock next to it covers it.".to_owned()
        }
        DecisionKind::Deoptimisation { reason, times, .. } => {
            let times = if *times == 1 { "once".to_owned() } else { counted(*times as usize, "time") };
            format!("Compilation #{id} fell back to the interpreter here {times}: {} ({reason}).", surprise(reason))
        }
        DecisionKind::Failure { reason } if reason.starts_with("retry") => {
            format!("Compilation #{id} began again: “{reason}”.")
        }
        DecisionKind::Failure { reason } => format!("Compilation #{id} of this method was given up: “{reason}”."),
    }
}

/// What to try, where there is something.
pub fn remedy(decision: &Decision) -> Option<String> {
    let DecisionKind::NotInlined(call) = &decision.kind else { return None };
    let callee = short_method(&call.callee);
    Some(match call.why {
        _ if call.is_huge() => format!("Split {callee}. -XX:-DontCompileHugeMethods shows what compiling it gains."),
        InlineReason::HotTooBig | InlineReason::ColdTooBig => {
            let test = match (call.limit, call.bytes) {
                (Some(limit), Some(bytes)) => format!(" -XX:{}={bytes} shows what that gains.", limit.option),
                _ => String::new(),
            };
            format!("Move the rare paths of {callee} into a method of their own.{test}")
        }
        InlineReason::AlreadyCompiledBig => {
            format!("Make {callee}, or what it inlines, smaller. A higher -XX:InlineSmallCode shows what that gains.")
        }
        InlineReason::CallerTooBig => "Split the calling method, so that its hot part is compiled by itself.".to_owned(),
        InlineReason::TooDeep => "Shorten the chain of calls. A higher -XX:MaxInlineLevel shows what that gains.".to_owned(),
        InlineReason::Recursive => "Turn the recursion into a loop.".to_owned(),
        InlineReason::Virtual => {
            "Let this call meet at most two classes: give each use its own copy of the calling code, or test for the common \
             class first."
                .to_owned()
        }
        InlineReason::HandleNotConstant => "Keep the handle in a static final field.".to_owned(),
        InlineReason::Forbidden => "Remove the annotation or the CompileCommand, unless it is meant to stay a call.".to_owned(),
        InlineReason::NotLoaded => "Load and initialise its classes before the measurement, such as in @Setup.".to_owned(),
        _ => return None,
    })
}

fn inlined(call: &Call) -> String {
    let callee = short_method(&call.callee);
    let size = call.bytes.map(|bytes| format!(" ({})", counted(bytes as usize, "byte"))).unwrap_or_default();
    let why = match call.why {
        InlineReason::Hot => ", because the call is hot",
        InlineReason::Small => ", because it is small",
        InlineReason::Forced => ", because an annotation or a CompileCommand forces it",
        _ => "",
    };
    format!("{callee}{size} is inlined{why}.")
}

/// Such as "decodeBig has 326 bytes of bytecode, over the limit of 325 for a hot call, so it is not inlined."
pub fn not_inlined(call: &Call) -> String {
    let callee = short_method(&call.callee);
    if let Some(bytes) = call.bytes.filter(|_| call.is_huge()) {
        let [bytes, most] = [bytes, Call::HUGE].map(|bytes| number(bytes.into()));
        return format!("{callee} has {bytes} bytes of bytecode, and HotSpot compiles no method of over {most}.");
    }
    if let (Some(bytes), Some(limit)) = (call.bytes, call.limit) {
        let kind = if call.why == InlineReason::HotTooBig { "a hot call" } else { "a call that is not hot" };
        return format!(
            "{callee} has {} of bytecode, over the limit of {} for {kind}, so it is not inlined.",
            counted(bytes as usize, "byte"),
            limit.bytes
        );
    }
    let why = match call.why {
        InlineReason::HotTooBig => "it has too much bytecode, even for a hot call",
        InlineReason::ColdTooBig => "it has too much bytecode for a call that is not hot",
        InlineReason::TooBigForC1 => "it is over C1's limits, and is left to C2",
        InlineReason::AlreadyCompiledBig => "it was compiled before, and its machine code is too large",
        InlineReason::CallerTooBig => "the compilation has grown too large",
        InlineReason::TooDeep => "too many calls are inlined around it",
        InlineReason::Recursive => "it calls itself",
        InlineReason::Virtual => "the compiler cannot tell which method the call reaches",
        InlineReason::HandleNotConstant => "the handle is not a constant",
        InlineReason::Forbidden => "an annotation or a CompileCommand forbids it",
        InlineReason::Cold => "the call had rarely run when this was compiled",
        InlineReason::Native => "it is native",
        InlineReason::NotLoaded => "a class that it needs was not ready when this was compiled",
        InlineReason::Exception => "it belongs to an exception",
        _ if call.reason.is_empty() => return format!("{callee} is not inlined."),
        _ => return format!("{callee} is not inlined: “{}”.", call.reason),
    };
    format!("{callee} is not inlined, because {why} (“{}”).", call.reason)
}

/// The calls that met none of the listed classes.
fn others(calls: u64, receivers: &[Receiver]) -> u64 {
    receivers.iter().fold(calls, |rest, receiver| rest.saturating_sub(receiver.count))
}

/// `Circle (34%), Square (33%) and other classes (33%) in 10,800 profiled calls`
pub fn receiver_list(calls: u64, receivers: &[Receiver]) -> String {
    let calls = receivers.iter().fold(0u64, |sum, receiver| sum.saturating_add(receiver.count)).max(calls);
    let named =
        receivers.iter().map(|receiver| format!("{} ({})", simple_class(&receiver.class), part(receiver.count, calls)));
    let mut parts: Vec<String> = named.collect();
    if others(calls, receivers) > 0 {
        parts.push(format!("other classes ({})", part(others(calls, receivers), calls)));
    }
    format!("{} in {} profiled calls", listed(&parts), number(calls))
}

fn surprise(reason: &str) -> &'static str {
    match reason {
        "unstable_if" | "unstable_fused_if" | "unreached" => "a branch went a way that it never had",
        "null_check" | "null_assert" | "speculate_null_check" => "it met a null, or a value where it expected one",
        "range_check" => "an index was out of bounds",
        "div0_check" => "it divided by zero",
        "class_check" | "bimorphic" | "speculate_class_check" | "array_check" => "it met a class that it never had",
        "unloaded" | "uninitialized" | "initialized" => "a class was not ready when it was compiled",
        "predicate" | "profile_predicate" | "loop_limit_check" => "a check that was moved out of a loop failed",
        _ => "an assumption of the compiler failed",
    }
}

fn number(count: u64) -> String {
    grouped(count as f64, 0)
}

/// It is 0% or 100% only if that is exact.
fn part(count: u64, whole: u64) -> String {
    let percent = 100.0 * count as f64 / whole.max(1) as f64;
    match percent.round() {
        0.0 if count > 0 => "under 1%".to_owned(),
        100.0 if count < whole => "over 99%".to_owned(),
        rounded => format!("{rounded}%"),
    }
}

/// `Frames$Header` or `int[]`, from `lib.Frames$Header` or `[I`.
pub fn simple_class(class: &str) -> String {
    let element = class.trim_start_matches('[');
    let dimensions = class.len() - element.len();
    let element = match element {
        "" => "object",
        _ if dimensions == 0 => element,
        "Z" => "boolean",
        "B" => "byte",
        "C" => "char",
        "S" => "short",
        "I" => "int",
        "J" => "long",
        "F" => "float",
        "D" => "double",
        _ => element.trim_start_matches('L').trim_end_matches(';'),
    };
    // A hidden class ends in its address.
    let element = element.split("/0x").next().unwrap_or(element);
    format!("{}{}", element.rsplit('.').next().unwrap_or(element), "[]".repeat(dimensions))
}
