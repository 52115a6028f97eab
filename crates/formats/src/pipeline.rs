//! Overlapping reading, parsing and learning, without changing the order of anything.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam::channel::{Receiver, bounded};
use rayon::prelude::*;

/// Runs `items` on a thread of its own, at most `depth` items ahead of the caller.
///
/// If the current rayon pool has one thread, or no thread can be started, items are made on
/// demand instead. Use it for I/O and decompression: `items` runs outside the caller's pool.
pub fn read_ahead<I>(items: I, depth: usize) -> Box<dyn Iterator<Item = I::Item> + Send>
where
    I: Iterator<Item: Send> + Send + 'static,
{
    if rayon::current_num_threads() == 1 {
        return Box::new(items);
    }
    let (hand_over, handed) = bounded::<I>(1);
    let (sender, receiver) = bounded(depth);
    let producer = std::thread::Builder::new().name("read-ahead".into()).spawn(move || {
        // A failed send means that the caller has all that it wants.
        let _ = handed.into_iter().flatten().try_for_each(|item| sender.send(item));
    });
    let Ok(producer) = producer else { return Box::new(items) };
    // Only a thread that has panicked could refuse, and joining it reports that.
    let _ = hand_over.send(items);
    Box::new(ReadAhead { receiver, producer: Some(producer) })
}

struct ReadAhead<T> {
    receiver: Receiver<T>,
    producer: Option<JoinHandle<()>>,
}

impl<T> Iterator for ReadAhead<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let item = self.receiver.recv().ok();
        // A panic must not pass for the end of the file.
        if item.is_none()
            && let Err(panic) = self.producer.take()?.join()
        {
            resume_unwind(panic);
        }
        item
    }
}

/// Maps `items` on all threads of the current rayon pool, a few at a time, and keeps their order.
///
/// ```
/// let squares: Vec<_> = formats::map_in_order(1..5, |n| n * n).collect();
/// assert_eq!(squares, [1, 4, 9, 16]);
/// ```
pub fn map_in_order<T: Send, U: Send>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> impl Iterator<Item = U> {
    let mut items = items.fuse();
    let rounds = std::iter::from_fn(move || {
        let round: Vec<U> = match rayon::current_num_threads() {
            1 => items.next().map(&work).into_iter().collect(),
            threads => {
                let taken: Vec<T> = items.by_ref().take(4 * threads).collect();
                taken.into_par_iter().with_max_len(1).map(&work).collect()
            }
        };
        (!round.is_empty()).then_some(round)
    });
    rounds.flatten()
}

/// Like [`map_in_order`], but the other threads go on with later items while the caller uses one.
///
/// ```
/// let squares: Vec<_> = formats::map_ahead(1..5, |n| n * n).collect();
/// assert_eq!(squares, [1, 4, 9, 16]);
/// ```
pub fn map_ahead<T: Send + 'static, U: Send + 'static>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> U + Send + Sync + 'static,
) -> impl Iterator<Item = U> {
    let (mut items, work, mut pending) = (items.fuse(), Arc::new(work), VecDeque::new());
    std::iter::from_fn(move || {
        let threads = rayon::current_num_threads();
        if threads == 1 && pending.is_empty() {
            return items.next().map(&*work);
        }
        for item in items.by_ref().take((4 * threads).saturating_sub(pending.len())) {
            let ((sender, receiver), work) = (bounded(1), work.clone());
            // A failed send means that the caller has all that it wants.
            rayon::spawn_fifo(move || {
                _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(item))))
            });
            pending.push_back(receiver);
        }
        let next = pending.pop_front()?;
        while next.is_empty() && rayon::yield_now() == Some(rayon::Yield::Executed) {}
        let result = next.recv().expect("a task sends its result or its panic");
        Some(result.unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// `items` up to and including the first error.
pub fn until_error<T, E>(
    mut items: impl Iterator<Item = Result<T, E>>,
) -> impl Iterator<Item = Result<T, E>> {
    let mut failed = false;
    std::iter::from_fn(move || {
        if failed { None } else { items.next().inspect(|item| failed = item.is_err()) }
    })
}
