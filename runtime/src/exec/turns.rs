//! Sharing out numbered pieces of work among threads, with the same fault however many there are.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use super::stages::Results;
use crate::check::fault::intercept;
use crate::check::printf::Printer;

/// Runs a function on up to so many threads, this one among them, and waits for them all.
pub(crate) type Spawner = fn(u64, &(dyn Fn() + Sync));

/// A [`Spawner`] of new threads. If the system refuses one, the others do its share.
pub(crate) fn on_new_threads(threads: u64, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        (1..threads).map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).for_each(drop);
        work();
    });
}

struct Queue {
    batch: u64,
    next: AtomicU64,
    /// Turns from here on are dropped: there are no more, or an earlier one has faulted.
    end: AtomicU64,
}

/// One thread's access to the queue.
pub(crate) struct Turns<'a> {
    queue: &'a Queue,
    current: Cell<u64>,
}

impl Turns<'_> {
    /// Takes turns, in order, until there are none left.
    #[inline(always)]
    pub(crate) fn each(&self, mut take: impl FnMut(u64)) {
        let Queue { batch, next, end } = self.queue;
        loop {
            let first = next.fetch_add(*batch, Relaxed);
            for turn in first..first + batch {
                if turn >= end.load(Relaxed) {
                    return;
                }
                self.current.set(turn);
                take(turn);
            }
        }
    }
}

/// Calls `work` once on each thread, to take `count` turns between them. The fault of the earliest
/// turn goes on from here.
pub(crate) fn share_out(count: u64, threads: usize, spawn: Spawner, work: &(dyn Fn(&Turns) + Sync)) {
    let threads = (threads as u64).min(count);
    let batch = if threads > 1 { (count / threads / 16).clamp(1, 256) } else { count };
    let queue = Queue { batch, next: AtomicU64::new(0), end: AtomicU64::new(count) };
    let turns = || Turns { queue: &queue, current: Cell::new(0) };
    match threads {
        0 => return,
        1 => return work(&turns()),
        _ => {}
    }
    let (printer, stops) = (Printer::current(), Results::new(Vec::new()));
    spawn(threads, &|| {
        let (_printer, turns) = (printer.enter(), turns());
        if let Err(stop) = intercept(|| work(&turns)) {
            queue.end.fetch_min(turns.current.get(), Relaxed);
            stops.change(|stops| stops.push((turns.current.get(), stop)));
        }
    });
    if let Some((_, stop)) = stops.finish().into_iter().min_by_key(|(turn, _)| *turn) {
        stop.resume();
    }
}
