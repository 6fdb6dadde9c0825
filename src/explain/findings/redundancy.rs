//! Findings that add nothing beside the causes. They stay in the JSON, and a reader is spared them.

use super::{Fact, Finding, Slow};
use crate::explain::Analysis;
use crate::explain::idioms::IdiomKind;
use crate::explain::ledger::CauseKind::{self, *};
use crate::model::{InstRef, Owner, Share, Tier};

pub(super) fn is_redundant(analysis: &Analysis, finding: &Finding) -> bool {
    let causes = analysis.causes();
    let is_cause = |kind: CauseKind| causes.iter().any(|cause| cause.kind == kind);
    let is_in_cause = |inst: &InstRef| causes.iter().any(|cause| cause.insts.binary_search(inst).is_ok());
    match &finding.fact {
        Fact::Checks { kind: IdiomKind::RangeCheck, .. } => is_cause(RangeChecks),
        Fact::Checks { .. } => is_cause(TypeChecks) || is_cause(SupertypeScan),
        Fact::CarriedChain { id, .. } => {
            let has_slack = analysis.explained_loop(*id).bound().is_some_and(|bound| !bound.is_latency_bound());
            has_slack || is_cause(DependencyChain) || finding.insts.iter().any(is_in_cause)
        }
        // It only guesses at a cause.
        Fact::Branches { .. } => !causes.is_empty(),
        Fact::Spills { id, .. } if analysis.explained_loop(*id).facts.work.calls > 0 => !causes.is_empty(),
        Fact::Spills { .. } | Fact::ParkedRegister { .. } => is_cause(Spills) || finding.insts.iter().all(is_in_cause),
        Fact::MegamorphicCall { .. } => is_cause(MegamorphicCall),
        Fact::HotSpot(spot) => is_in_cause(&InstRef { inst: spot.skid.inst, ..spot.inst }),
        Fact::HotMethod { id, .. } => {
            let compiled = analysis.compiled(*id);
            let all_in_causes = || compiled.code.ids().all(|inst| is_in_cause(&compiled.reference(inst)));
            compiled.owner().tier() != Tier::Optimised && all_in_causes()
        }
        Fact::Allocation { .. } => is_cause(Allocation) || is_cause(Boxing),
        Fact::NoAllocation => !causes.is_empty(),
        Fact::GcBarriers { .. } => is_cause(GcBarriers),
        Fact::JvmShare { share, .. } => {
            let in_jvm = |owner: &Owner| owner.tier() == Tier::Jvm;
            let entries = analysis.ledger().entries.iter().filter(|entry| entry.owner(analysis).is_some_and(in_jvm));
            let loose = entries.filter(|entry| entry.kind != OtherThreads && !is_cause(entry.kind));
            loose.map(|entry| entry.share).sum::<Share>() < share.times(0.25)
        }
        Fact::SlowTier { why: Slow::NotYetCompiled | Slow::Option(_), .. } => is_cause(NotCompiled),
        _ => false,
    }
}
