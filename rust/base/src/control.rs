//! Threads, progress and cancelling, for every kernel.
//!
//! A kernel uses plain rayon iterators and calls [`Control::advance`] every so often.
//! [`supervise`] gives it a pool of its own: rayon's global pool would hang after a `fork()`.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use fearless_simd::Level;

use crate::Error;

const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// What a running kernel shares with its caller.
#[derive(Debug)]
pub struct Control {
    simd: Level,
    cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
}

impl Default for Control {
    fn default() -> Self {
        Self::new(Level::new())
    }
}

impl Control {
    pub fn new(simd: Level) -> Self {
        Self {
            simd,
            cancelled: false.into(),
            done: 0.into(),
            total: 0.into(),
        }
    }

    /// The instruction set that this run may use.
    pub fn simd(&self) -> Level {
        self.simd
    }

    /// Announces `steps` more steps of work.
    pub fn plan(&self, steps: usize) {
        self.total.fetch_add(steps as u64, Relaxed);
    }

    /// Records finished steps, and fails once the run is cancelled.
    pub fn advance(&self, steps: usize) -> Result<(), Error> {
        self.done.fetch_add(steps as u64, Relaxed);
        self.check()
    }

    /// Fails once the run is cancelled. It only reads, so inner loops can afford it.
    pub fn check(&self) -> Result<(), Error> {
        if self.cancelled.load(Relaxed) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// The share of the planned steps that is done.
    pub fn progress(&self) -> f64 {
        let total = self.total.load(Relaxed);
        self.done.load(Relaxed).min(total) as f64 / total.max(1) as f64
    }
}

/// Runs `work` on `threads` threads, while the calling thread calls `watch` now and then.
pub fn supervise<T: Send>(
    threads: usize,
    work: impl FnOnce() -> T + Send,
    mut watch: impl FnMut(),
) -> Result<T, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::Threads {
        threads,
        cause: cause.to_string(),
    })?;
    let (sender, receiver) = mpsc::channel();
    let outcome = pool.in_place_scope(|scope| {
        scope.spawn(move |_| {
            sender
                .send(work())
                .expect("the receiver outlives the scope")
        });
        loop {
            match receiver.recv_timeout(WATCH_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => watch(),
                outcome => break outcome,
            }
        }
    });
    Ok(outcome.expect("the scope rethrows a panic of the work"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_gets_the_threads_it_asked_for() {
        assert_eq!(supervise(3, rayon::current_num_threads, || ()), Ok(3));
    }

    #[test]
    fn the_watcher_sees_progress_and_can_cancel() {
        let control = Control::default();
        let work = || -> Result<(), Error> {
            control.plan(4);
            control.advance(1)?;
            loop {
                control.check()?;
            }
        };
        let watch = || {
            if control.progress() == 0.25 {
                control.cancel();
            }
        };
        assert_eq!(supervise(1, work, watch), Ok(Err(Error::Cancelled)));
    }
}
