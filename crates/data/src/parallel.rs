//! Doing the same for thousands of files on several threads.

use muster_syntax::Limit;
use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

/// Starting a thread costs about as much as reading a few archetypes.
const LEAST_PER_CORE: usize = 200;

const SHARES_PER_THREAD: usize = 32;

/// The result of `work` for each item, in their order, from as many threads as there are cores.
pub fn on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let threads = match items.len() / LEAST_PER_CORE {
        0 | 1 => 1,
        most => thread::available_parallelism().map_or(1, usize::from).min(most),
    };
    on_threads(items, threads, work)
}

/// The same, from this many threads.
pub fn on_threads<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    // Items differ in size, so each thread takes the next share when it is done with its last.
    let (shares, next) = (
        Vec::from_iter(items.chunks(items.len().div_ceil(threads * SHARES_PER_THREAD).max(1))),
        AtomicUsize::new(0),
    );
    let run = || {
        let own = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .map_while(|index| Some((index, shares.get(index)?)));
        Vec::from_iter(own.map(|(index, share)| (index, Vec::from_iter(share.iter().map(&work)))))
    };
    thread::scope(|scope| {
        // On a platform that has no threads, this one does it all.
        let start =
            |_| thread::Builder::new().stack_size(stack_size()).spawn_scoped(scope, run).ok();
        let workers = Vec::from_iter((1..threads.min(shares.len())).filter_map(start));
        let mut done = run();
        for worker in workers {
            done.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done.sort_unstable_by_key(|(index, _)| *index);
        done.into_iter().flat_map(|(_, results)| results).collect()
    })
}

/// The stack that a thread needs to read files, which grows with the limits that recursion depends on.
pub fn stack_size() -> usize {
    (Limit::Nesting.get() + Limit::Inheritance.get() / 16)
        .saturating_mul(64 << 10)
        .clamp(8 << 20, 1 << 30)
}
