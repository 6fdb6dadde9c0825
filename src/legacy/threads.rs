//! Work on several cores. The command repairs blocks of text and analyses profiles this way.

use rustc_hash::FxHashMap;
use std::sync::{Mutex, mpsc};

/// Fewer items than this are not worth a thread.
pub const FEW: usize = 8;
const MOST_THREADS: usize = 8;
/// How many results may wait for their consumer.
const QUEUE: usize = 16;

/// Hands `consume` the results in order. With `has_help`, other threads work a little ahead, and the calling thread
/// works when it would have to wait. Where threads cannot be started, as in the page, it does all of the work.
pub fn stream<T, R: Send, Out>(
    items: impl Iterator<Item = T> + Send,
    has_help: bool,
    work: impl Fn(T) -> R + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = R>) -> Out,
) -> Out {
    if cfg!(target_arch = "wasm32") || !has_help {
        return consume(&mut items.map(work));
    }
    let items = Mutex::new(items.enumerate().fuse());
    let work_on_one = || {
        let (at, item) = items.lock().ok()?.next()?;
        Some((at, work(item)))
    };
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(QUEUE);
        let helpers = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS) - 1;
        for sender in std::iter::repeat_n(sender, helpers) {
            let help = move || std::iter::from_fn(work_on_one).all(|done| sender.send(done).is_ok());
            let _ = std::thread::Builder::new().spawn_scoped(scope, help);
        }
        let mut early = FxHashMap::default();
        // If a helper panics the results end early, and the scope then panics too.
        consume(&mut (0usize..).map_while(|wanted| {
            while !early.contains_key(&wanted) {
                let own = || (early.len() < QUEUE).then(work_on_one)?;
                let (at, result) = receiver.try_recv().ok().or_else(own).or_else(|| receiver.recv().ok())?;
                early.insert(at, result);
            }
            early.remove(&wanted)
        }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_keeps_the_order() {
        assert!(stream(0..20_000, true, |item| 2 * item, |results| results.eq((0..40_000).step_by(2))));
    }

    #[test]
    fn helpers_stop_with_the_consumer() {
        let mut items = 0..20_000;
        stream(&mut items, true, |item| item, |_| ());
        assert!(items.start <= QUEUE + MOST_THREADS, "{items:?} are left");
    }

    #[test]
    fn a_panic_on_any_thread_is_passed_on() {
        for bad in [0, 1, 50, 99] {
            let run = || stream(0..100, true, |item| assert_ne!(item, bad), |results| results.count());
            assert!(std::panic::catch_unwind(run).is_err());
        }
    }
}
