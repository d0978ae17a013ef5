//! Doing the same for thousands of files on several threads.

use muster_syntax::Limit;
use std::thread;

/// Starting a thread costs about as much as reading a few archetypes.
const LEAST_PER_CORE: usize = 200;

/// The result of `work` for each item, in their order, from as many threads as there are cores.
pub fn on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let threads = match items.len() / LEAST_PER_CORE {
        0 | 1 => 1,
        most => thread::available_parallelism().map_or(1, usize::from).min(most),
    };
    on_threads(items, threads, work)
}

pub(crate) fn on_threads<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let run = |share: &[T]| share.iter().map(&work).collect::<Vec<R>>();
    let mut shares = items.chunks(items.len().div_ceil(threads).max(1));
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        let start = |share| {
            (
                share,
                thread::Builder::new()
                    .stack_size(stack_size())
                    .spawn_scoped(scope, move || run(share)),
            )
        };
        let started: Vec<_> = shares.map(start).collect();
        let mut results = run(own);
        for (share, worker) in started {
            results.extend(match worker {
                Ok(worker) => {
                    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                }
                // Some platforms have no threads.
                Err(_) => run(share),
            });
        }
        results
    })
}

/// The stack that a thread needs to read files, which grows with the limits that recursion depends on.
pub fn stack_size() -> usize {
    (Limit::Nesting.get() + Limit::Inheritance.get() / 16)
        .saturating_mul(64 << 10)
        .clamp(8 << 20, 1 << 30)
}
