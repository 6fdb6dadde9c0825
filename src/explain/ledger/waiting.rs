//! Time in which the benchmark's threads were blocked.
//!
//! perf samples only what runs, so a wait shows as samples that are missing. A busy machine, a lower frequency and the kernel
//! under an ordinary user take samples away too. So some of those that are left must be on the way into a wait.

use super::{CauseKind, Entry, Evidence, Holder};
use crate::explain::{Analysis, Shortfall};
use crate::model::{Frame, IndexVec, Owner, Share, StackId, Stacks};
use rustc_hash::FxHashMap;

const MOSTLY_WAITING: Share = Share(50.0);
/// With so few samples, also in the kernel, and next to none in Java code, nothing else is left.
const NEARLY_IDLE: Share = Share(15.0);
const LEAST_BLOCKING: f64 = 0.1;

#[rustfmt::skip]
const BLOCKING: [&str; 16] = [
    Frame::WAITING, "Thread::sleep", "LockSupport::park", "Unsafe::park", "Object::wait", "SocketImpl::read", "Selector",
    "JVM_Sleep", "Unsafe_Park", "Parker", "PlatformEvent", "pthread_cond_", "futex", "nanosleep", "finish_task_switch", "hrtimer",
];

/// These wake another thread, through the same functions of the system.
const WAKING: [&str; 7] = ["unpark", "Unpark", "::notify", "::interrupt", "_signal", "_broadcast", "futex_wake"];

fn blocks(name: &str) -> bool {
    !wakes(name) && BLOCKING.iter().any(|part| name.contains(part))
}

fn wakes(name: &str) -> bool {
    WAKING.iter().any(|part| name.contains(part))
}

/// The stacks that go through a sleep, a lock or a read, with their weights.
pub fn blocked(stacks: &Stacks) -> impl Iterator<Item = (StackId, f64)> {
    let telling =
        |frame: &Frame| if blocks(&frame.method) { Some(true) } else { wakes(&frame.method).then_some(false) };
    let blocking: IndexVec<_, Option<bool>> = stacks.frames.iter().map(telling).collect();
    // The outermost frame that tells decides.
    let is_blocked = stacks.scan(None, |&above: &Option<bool>, stack| above.or(blocking[stacks.nodes[stack].1]));
    let samples = stacks.samples.iter().filter(move |sample| is_blocked[sample.stack] == Some(true));
    samples.map(|sample| (sample.stack, sample.weight))
}

/// Makes room in a ledger for the time that has no samples. Its shares are then shares of the time.
pub(super) fn add(analysis: &Analysis, entries: &mut Vec<Entry>) {
    let Some(Shortfall::Missing { sampled, has_kernel, .. }) = analysis.shortfall else { return };
    let share_of = |wanted: &dyn Fn(&Entry) -> bool| {
        entries.iter().filter(|entry| wanted(entry)).map(|entry| entry.share.0).sum::<f64>() / 100.0
    };
    let blocking = match &analysis.profile.stacks {
        Some(stacks) => blocked(stacks).map(|(_, weight)| weight).sum::<f64>() / stacks.total(),
        None => share_of(&|entry| entry.owner(analysis).is_some_and(|owner| blocks(&owner.name))),
    };
    let in_java =
        share_of(&|entry| entry.owner(analysis).is_some_and(|owner| owner.tier() == crate::model::Tier::Optimised));
    let is_idle = has_kernel && sampled < NEARLY_IDLE && in_java < LEAST_BLOCKING;
    // Threads that contend for a monitor are blocked too, and the monitor is the better answer.
    if sampled >= MOSTLY_WAITING
        || (blocking < LEAST_BLOCKING && !is_idle)
        || share_of(&|entry| entry.kind == CauseKind::Locking) >= LEAST_BLOCKING
    {
        return;
    }
    // The other threads run on while the benchmark's wait.
    let counts = analysis.profile.unwound_stacks().and_then(|own| own.count);
    let running =
        sampled.times(match counts.zip(analysis.profile.scale.main_event().and_then(|event| event.samples)) {
            Some((own, all)) => (own as f64 / all as f64).min(1.0),
            None => 1.0 - share_of(&|entry| entry.kind == CauseKind::OtherThreads),
        });
    for entry in entries.iter_mut() {
        entry.share = entry.share.times(running.0 / Share::ALL.0);
    }
    entries.push(Entry {
        kind: CauseKind::Waiting,
        share: Share::ALL - running,
        holder: Holder::Rest,
        evidence: Evidence::None,
    });
}

/// The ledger of a profile that has only stacks. Without code, they tell no more than waits and exceptions.
pub(super) fn of_stacks(stacks: &Stacks) -> Vec<Entry> {
    let throws = stacks.through(|frame| frame.method.starts_with("java.lang.Throwable::"));
    let mut weights: FxHashMap<(CauseKind, &str), f64> = FxHashMap::default();
    for sample in &stacks.samples {
        let top = &stacks.top(sample.stack).method;
        let kind = match top == Frame::WAITING {
            true => CauseKind::Waiting,
            false if throws[sample.stack] => CauseKind::Exceptions,
            false => CauseKind::Unknown,
        };
        *weights.entry((kind, top)).or_default() += sample.weight;
    }
    let total = stacks.total();
    let entry = |((kind, name), weight): ((CauseKind, &str), f64)| {
        let holder = Holder::Row(Owner::new("", name));
        Entry { kind, share: Share::ALL.times(weight / total), holder, evidence: Evidence::Name }
    };
    weights.into_iter().map(entry).collect()
}

#[cfg(test)]
mod tests {
    use crate::explain::ledger::CauseKind;
    use crate::explain::testing::first_cause;

    #[test]
    fn to_wake_a_thread_is_no_wait() {
        let file = "a.B.run:3;java.lang.Thread.interrupt;pthread_cond_signal;do_futex 5\n\
                    a.B.run:4;jdk.internal.misc.Unsafe.unpark;Parker::unpark;do_futex 7\n\
                    a.B.run:5;jdk.internal.misc.Unsafe.park;pthread_mutex_unlock;futex_wake 2";
        let stacks = crate::formats::stacks::collapsed::read(file).unwrap();
        assert_eq!(Vec::from_iter(super::blocked(&stacks).map(|(_, weight)| weight)), [2.0]);
    }

    #[test]
    fn a_wait_names_its_call_and_only_a_sleep_has_a_remedy() {
        let cause = |call: &str| first_cause(&format!("a.B.run:3;{call};[waiting] 900\na.B.run:4 100"), "").unwrap();
        let (sleep, get) = (cause("java.lang.Thread.sleep"), cause("java.util.concurrent.FutureTask.get"));
        assert_eq!(
            (sleep.kind, sleep.callee.as_deref(), sleep.has_remedy),
            (CauseKind::Waiting, Some("java.lang.Thread::sleep"), true)
        );
        assert_eq!((get.kind, get.source.unwrap().line, get.has_remedy), (CauseKind::Waiting, Some(3), false));
    }
}
