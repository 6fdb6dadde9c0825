//! HotSpot's reasons for inlining a call or not, from JDK 8 to 26, and the limits behind them.

use crate::formats::parse;
use crate::model::{InlineReason, Limit};
use nom::bytes::complete::tag;
use nom::character::complete::{char, u32};
use nom::sequence::preceded;

/// With the defaults that they have had on x86-64, AArch64 and RISC-V since JDK 8.
const HOT_LIMIT: Limit = Limit { option: "FreqInlineSize", bytes: 325 };
const COLD_LIMIT: Limit = Limit { option: "MaxInlineSize", bytes: 35 };

/// The first row that has a part of the reason counts.
const REASONS: [(&[&str], InlineReason); 18] = [
    (&["inline (hot)"], InlineReason::Hot),
    (&["force inline", "forced"], InlineReason::Forced),
    (&["Throwable constructors", "exception method"], InlineReason::Exception),
    (&["don't inline", "disallowed by", "excluded by", "disallowed"], InlineReason::Forbidden),
    (&["hot method too big"], InlineReason::HotTooBig),
    (&["already compiled into"], InlineReason::AlreadyCompiledBig),
    (&["too big"], InlineReason::ColdTooBig),
    (&["callee is too large", "too much stack", "prohibited by policy"], InlineReason::TooBigForC1),
    (&["NodeCount", "DesiredMethodLimit", "out of nodes"], InlineReason::CallerTooBig),
    (&["recursive", "recursively"], InlineReason::Recursive),
    (&["too deep", "MaxForceInlineLevel"], InlineReason::TooDeep),
    (&["virtual call", "no static binding"], InlineReason::Virtual),
    (&["not constant"], InlineReason::HandleNotConstant),
    (&["never executed", "executed <", "call site frequency", "not reached", "too cold"], InlineReason::Cold),
    (&["native method", "native call"], InlineReason::Native),
    (&["not linked", "not initialized", "unloaded signature", "not loaded"], InlineReason::NotLoaded),
    (&["failed", "not inlin", "cannot"], InlineReason::Other),
    (&["accessor", "inline"], InlineReason::Small),
];

pub fn classify(reason: &str) -> InlineReason {
    let row = REASONS.iter().find(|(parts, _)| parts.iter().any(|part| reason.contains(part)));
    row.map_or(InlineReason::Other, |(_, why)| *why)
}

/// The limits of one JVM.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    hot: Limit,
    cold: Limit,
}

impl Default for Limits {
    fn default() -> Self {
        Self { hot: HOT_LIMIT, cold: COLD_LIMIT }
    }
}

impl Limits {
    /// Takes a line of the JVM's arguments. Of two values, the later one counts.
    pub fn take_in(&mut self, arguments: &str) {
        for argument in arguments.split(' ') {
            for limit in [&mut self.hot, &mut self.cold] {
                if let Some(bytes) = parse(preceded((tag("-XX:"), tag(limit.option), char('=')), u32), argument) {
                    limit.bytes = bytes;
                }
            }
        }
    }

    /// The arguments that give these limits.
    pub fn arguments(&self) -> String {
        [self.hot, self.cold].map(|limit| format!("-XX:{}={}", limit.option, limit.bytes)).join(" ")
    }

    /// `None` also if the callee is not over the limit, which was then set in some other way.
    pub fn exceeded(&self, why: InlineReason, bytes: u32) -> Option<Limit> {
        let limit = match why {
            InlineReason::HotTooBig => self.hot,
            InlineReason::ColdTooBig => self.cold,
            _ => return None,
        };
        if bytes > limit.bytes { Some(limit) } else { None }
    }
}
