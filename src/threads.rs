//! Work on several cores. The command cleans text while it indexes, and analyses several profiles at once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};

/// Fewer items than this are not worth a thread.
const FEW: usize = 8;
/// How many items may wait in a pipe.
const QUEUE: usize = 16;

/// Keeps the order. Where threads cannot be started, as in the page, the calling thread does all of the work.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if cfg!(target_arch = "wasm32") || items.len() < FEW {
        return items.iter().map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take = || {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claimed.map_while(|at| Some((at, work(items.get(at)?)))).collect::<Vec<_>>()
    };
    let mut done = std::thread::scope(|scope| {
        let others = 1..std::thread::available_parallelism().map_or(1, usize::from).min(8);
        let helpers: Vec<_> =
            others.filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, take).ok()).collect();
        let mut done = take();
        done.extend(helpers.into_iter().flat_map(joined));
        done
    });
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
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
        joined(consumer).and(produced)
    })
}

fn joined<R>(thread: std::thread::ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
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
