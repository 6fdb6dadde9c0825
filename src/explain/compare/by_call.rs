//! Which call gained the time. An edit moves lines and renames methods, so calls are matched by what they call.

use super::budget::Budget;
use super::gap::GapCause;
use crate::explain::causes::{Cause, Sign};
use crate::model::Share;
use rustc_hash::FxHashMap;

/// A call is the cause if it accounts for this part of the gap, and takes that many times as long as on the faster side.
const MOST_OF_GAP: f64 = 0.5;
const GROWTH: f64 = 2.0;

/// Puts a mistake first, and a call that the ledger says nothing of. The ledger's causes then lie inside it, and are dropped.
/// The slower side comes first.
pub(super) fn add(budgets: [Budget; 2], causes: &mut Vec<GapCause>) -> Option<()> {
    let [slow, fast] = budgets;
    let (analysis, other) = (slow.analysis?, fast.analysis?);
    let gap = slow.whole - fast.whole;
    let [slow_times, fast_times] = budgets.map(times_by_callee);
    let time_in = |times: &Times, callee: &Option<String>| times.get(&callee.as_deref()).copied().unwrap_or(0.0);
    let is_shared = |own: &Cause| other.causes().first().is_some_and(|first| first.mistake() == own.mistake());
    let (cause, extra) = if let Some(own) =
        analysis.causes().first().filter(|own| own.mistake().is_some() && !is_shared(own))
    {
        let share = if let Sign::Mistake { share, .. } = own.sign { share } else { own.share };
        let whole_call =
            own.callee.as_ref().map_or(0.0, |_| time_in(&slow_times, &own.callee) - time_in(&fast_times, &own.callee));
        (own.clone(), whole_call.max(slow.whole * share.0 / Share::ALL.0))
    } else {
        // What the faster side's stacks leave out may be in any call.
        let unseen = fast.whole * other.calls().without_line().0 / Share::ALL.0;
        let call = analysis.calls().all.iter().find(|call| {
            let (own, others) =
                (time_in(&slow_times, &call.callee), time_in(&fast_times, &call.callee) + unseen.max(0.0));
            call.callee.is_some() && own >= GROWTH * others && own - others >= MOST_OF_GAP * gap
        })?;
        if causes.iter().map(|cause| cause.share_of_gap).sum::<f64>() >= 100.0 * MOST_OF_GAP {
            return None;
        }
        let cause = Cause { has_remedy: false, ..Cause::at(call, Sign::Call) };
        (cause, time_in(&slow_times, &call.callee) - time_in(&fast_times, &call.callee))
    };
    if extra >= MOST_OF_GAP * gap {
        *causes = vec![GapCause {
            cause,
            share_of_gap: (100.0 * extra / gap).min(100.0),
            work: None,
            consequences: Vec::new(),
        }];
    }
    Some(())
}

type Times<'a> = FxHashMap<Option<&'a str>, f64>;

fn times_by_callee<'a>(budget: Budget<'a>) -> Times<'a> {
    let mut times = Times::default();
    for call in budget.analysis.into_iter().flat_map(|analysis| &analysis.calls().all) {
        *times.entry(call.callee.as_deref()).or_default() += budget.whole * call.share.0 / Share::ALL.0;
    }
    times
}
