//! Distributing numbered jobs among threads. If several jobs fault, the lowest one's fault is reported, as
//! it would be on one thread.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::{panic, thread};

use super::results::Results;
use crate::check::fault::{Failure, intercept};
use crate::check::printf::Printer;

/// Runs a function on up to the given number of threads, this one among them, and waits for them all.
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
    /// Jobs from this number on don't run. It starts at `count`, and a fault lowers it to the job that faulted.
    end: AtomicU64,
    count: u64,
}

/// One thread's access to the queue.
pub(crate) struct Jobs {
    queue: Arc<Queue>,
    current: Cell<u64>,
    /// How many cancellation points the current job has passed since a later one faulted.
    extra_iterations: Cell<u32>,
}

/// How many more loop iterations a job gets once a later job has faulted. It should finish, since a fault
/// of its own would be the one to report. But it may be spinning on a value that the other will never
/// write.
const MAX_EXTRA_ITERATIONS: u32 = 1 << 22;

/// How many threads of the process have faulted in runs that haven't ended yet.
static FAULTED: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// Set during a run on several threads.
    static JOBS: RefCell<Option<Rc<Jobs>>> = const { RefCell::new(None) };
}

/// The panic payload that ends a cancelled job.
struct Cancelled;

/// Ends the current job if a fault elsewhere has cancelled it. Generated code calls it in each iteration of
/// a loop that may be waiting for another workgroup.
#[inline(always)]
pub fn cancellation_point() {
    if crate::direct::load(&FAULTED) != 0 {
        cancel_if_needed();
    }
}

#[cold]
#[inline(never)]
fn cancel_if_needed() {
    if JOBS.with_borrow(|jobs| jobs.as_ref().is_some_and(|jobs| jobs.should_cancel())) {
        panic::resume_unwind(Box::new(Cancelled));
    }
}

impl Jobs {
    fn should_cancel(&self) -> bool {
        let end = self.queue.end.load(Relaxed);
        self.extra_iterations.set(self.extra_iterations.get() + u32::from(end < self.queue.count));
        self.current.get() >= end || self.extra_iterations.get() > MAX_EXTRA_ITERATIONS
    }

    /// Runs jobs from the queue, in increasing order, until there are none left.
    #[inline(always)]
    pub(crate) fn for_each(&self, mut run: impl FnMut(u64)) {
        let Queue { batch, next, end, .. } = &*self.queue;
        loop {
            let first = next.fetch_add(*batch, Relaxed);
            for job in first..first + batch {
                if job >= end.load(Relaxed) {
                    return;
                }
                self.current.set(job);
                self.extra_iterations.set(0);
                run(job);
            }
        }
    }
}

/// Calls `work` once on each thread, and together they run `count` jobs. The fault or panic of the lowest
/// job is propagated to the caller.
pub(crate) fn distribute(count: u64, threads: usize, spawn: Spawner, work: &(dyn Fn(&Jobs) + Sync)) {
    let threads = (threads as u64).min(count);
    let batch = if threads > 1 { (count / threads / 16).clamp(1, 256) } else { count };
    let queue = Arc::new(Queue { batch, next: AtomicU64::new(0), end: AtomicU64::new(count), count });
    let jobs = || Jobs { queue: queue.clone(), current: Cell::new(0), extra_iterations: Cell::new(0) };
    match threads {
        0 => return,
        1 => return work(&jobs()),
        _ => {}
    }
    let (printer, failures) = (Printer::current(), Results::new(Vec::new()));
    spawn(threads, &|| {
        let (_printer, jobs) = (printer.enter(), Rc::new(jobs()));
        let outer = JOBS.replace(Some(jobs.clone()));
        let outcome = intercept(|| work(&jobs));
        JOBS.set(outer);
        let Err(failure) = outcome else { return };
        // A cancelled job also stops the later ones, since they may be waiting for it.
        queue.end.fetch_min(jobs.current.get(), Relaxed);
        if !matches!(&failure, Failure::Panic(payload) if payload.is::<Cancelled>()) {
            FAULTED.fetch_add(1, Relaxed);
            failures.change(|failures| failures.push((jobs.current.get(), failure)));
        }
    });
    let failures = failures.finish();
    FAULTED.fetch_sub(failures.len() as u32, Relaxed);
    if let Some((_, failure)) = failures.into_iter().min_by_key(|(job, _)| *job) {
        failure.resume();
    }
}
