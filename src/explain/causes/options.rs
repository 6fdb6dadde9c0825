//! JVM options that bring a cause about.

use crate::explain::Analysis;
use crate::explain::ledger::CauseKind::{self, *};

/// Each turns off the optimisation that removes these kinds.
const DISABLING: [(&str, &[CauseKind]); 8] = [
    ("-XX:-UseSuperWord", &[NotVectorised]),
    ("-XX:-DoEscapeAnalysis", &[Allocation, Boxing, Locking]),
    ("-XX:-EliminateAllocations", &[Allocation, Boxing]),
    ("-XX:-EliminateAutoBox", &[Boxing]),
    ("-XX:-EliminateLocks", &[Locking]),
    ("-XX:-Inline", &[CallOverhead, Recursion]),
    ("-XX:-RangeCheckElimination", &[RangeChecks]),
    ("-XX:-OmitStackTraceInFastThrow", &[Exceptions]),
];

/// The run's option that keeps the compiler from removing a kind of cause.
pub fn disabling_option(analysis: &Analysis, kind: CauseKind) -> Option<&str> {
    let disables = |option: &&str| match kind {
        NotCompiled => {
            *option == "-Xint" || option.strip_prefix("-XX:TieredStopAtLevel=").is_some_and(|level| level != "4")
        }
        _ => DISABLING.iter().any(|(disabling, kinds)| disabling == option && kinds.contains(&kind)),
    };
    analysis.setup()?.options().find(disables)
}
