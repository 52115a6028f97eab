//! Jobs on a pool of threads, while the calling thread serves Python.

use std::sync::{Arc, Mutex, PoisonError};

use crossbeam::channel::{RecvTimeoutError, bounded};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::watch::{SIGNAL_INTERVAL, Watch};

/// A pool of `threads` threads, or one for each core if that is 0.
///
/// A forked child has none of its parent's threads and would wait for them for ever. So pools are
/// kept by process, and rayon's global one is never used.
fn pool(threads: usize) -> PyResult<Arc<ThreadPool>> {
    type Key = (u32, usize);
    static POOLS: Mutex<Vec<(Key, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (std::process::id(), threads);
    if let Some((_, pool)) = pools.iter().find(|(own, _)| *own == key) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = Arc::new(pool.map_err(|failure| PyOSError::new_err(failure.to_string()))?);
    pools.push((key, pool.clone()));
    Ok(pool)
}

/// Runs `job` on a pool. Meanwhile the calling thread runs `feed`, and then looks out for Ctrl-C.
pub fn run_fed<T: Send>(
    py: Python<'_>,
    threads: usize,
    watch: &Watch,
    feed: impl FnOnce() + Send,
    job: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    let (pool, (done, result)) = (pool(threads)?, bounded(1));
    let result = watch.run(py, || {
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(done.send(job())));
            feed();
            loop {
                match result.recv_timeout(SIGNAL_INTERVAL) {
                    Err(RecvTimeoutError::Timeout) => watch.check_signals(),
                    finished => return finished,
                }
            }
        })
    })?;
    Ok(result.expect("the scope passes on the panic of a job that sent nothing"))
}

/// Runs a short `job` on a pool.
pub fn run<T: Send>(py: Python<'_>, threads: usize, job: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = pool(threads)?;
    Ok(py.detach(|| pool.install(job)))
}
