//! Work on several cores. The command cleans text while it indexes, and analyses several profiles at once.

use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};

/// Fewer items than this are not worth a thread.
const FEW: usize = 8;
/// How many items may wait for their consumer.
const QUEUE: usize = 16;

/// Keeps the order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    stream(items, work, |results| results.collect())
}

/// Hands `consume` the results in order, while other threads work a little ahead. The calling thread works too
/// when it would have to wait. Where threads cannot be started, as in the page, it does all of the work.
pub fn stream<T: Sync, R: Send, Out>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = R>) -> Out,
) -> Out {
    if cfg!(target_arch = "wasm32") || items.len() < FEW {
        return consume(&mut items.iter().map(work));
    }
    let unclaimed = AtomicUsize::new(0);
    let work_on_one = || {
        let at = unclaimed.fetch_add(1, Ordering::Relaxed);
        Some((at, work(items.get(at)?)))
    };
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(QUEUE);
        let helpers = std::thread::available_parallelism().map_or(1, usize::from).min(8) - 1;
        for sender in std::iter::repeat_n(sender, helpers) {
            let help = move || std::iter::from_fn(work_on_one).all(|done| sender.send(done).is_ok());
            let _ = std::thread::Builder::new().spawn_scoped(scope, help);
        }
        let mut early = FxHashMap::default();
        // The results end early only if a helper has panicked, and the scope then panics too.
        consume(&mut (0..items.len()).map_while(|wanted| {
            while !early.contains_key(&wanted) {
                let own = || (early.len() < QUEUE).then(work_on_one)?;
                let (at, result) = receiver.try_recv().ok().or_else(own).or_else(|| receiver.recv().ok())?;
                early.insert(at, result);
            }
            early.remove(&wanted)
        }))
    })
}

/// Runs `consume` on another thread while `produce` feeds it, or on this one where none can be started.
pub fn pipe<T: Send, R, E: Send>(
    produce: impl FnOnce(&mut dyn FnMut(T) -> Result<(), E>) -> Result<R, E>,
    mut consume: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<R, E> {
    if cfg!(target_arch = "wasm32") {
        return produce(&mut consume);
    }
    let consume = Mutex::new(consume);
    let consume = |item| consume.lock().expect("a panic ends the pipe")(item);
    let (sender, receiver) = mpsc::sync_channel(QUEUE);
    std::thread::scope(|scope| {
        let consumer = std::thread::Builder::new().spawn_scoped(scope, || receiver.into_iter().try_for_each(consume));
        let Ok(consumer) = consumer else { return produce(&mut { consume }) };
        // Sending fails once the consumer has failed, and its error comes below.
        let produced = produce(&mut move |item| sender.send(item).or(Ok(())));
        consumer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(produced)
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn a_stream_keeps_the_order_and_stops_with_its_consumer() {
        let items: Vec<usize> = (0..100_000).collect();
        assert_eq!(super::map(&items, |&item| item), items);
        let worked = AtomicUsize::new(0);
        super::stream(&items, |_| worked.fetch_add(1, Ordering::Relaxed), |_| ());
        assert!(worked.into_inner() <= super::QUEUE + 8);
    }

    #[test]
    fn a_panic_on_any_thread_ends_the_stream_with_a_panic() {
        let items: Vec<usize> = (0..100).collect();
        for bad in [0, 1, 50, 99] {
            assert!(std::panic::catch_unwind(|| super::map(&items, |&item| assert_ne!(item, bad))).is_err());
        }
    }

    #[test]
    fn a_pipe_keeps_the_order_and_passes_on_the_error_of_either_end() {
        let run = |refused: usize, end: Result<(), usize>| {
            let mut seen = Vec::new();
            let consume = |item| {
                if item == refused {
                    Err(item)
                } else {
                    seen.push(item);
                    Ok(())
                }
            };
            (super::pipe(|sink| (0..100).try_for_each(sink).and(end), consume), seen)
        };
        assert_eq!(run(100, Ok(())), (Ok(()), (0..100).collect()));
        assert_eq!(run(100, Err(7)).0, Err(7));
        assert_eq!(run(3, Ok(())), (Err(3), vec![0, 1, 2]));
    }
}
