//! Calls back into Python, and Ctrl-C, for a job that runs without the interpreter's lock.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Taking the lock can cost 5 ms while another Python thread is busy, so signals wait this long.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

/// Keeps the first exception of a job until the job has wound down. Clones share it.
#[derive(Clone)]
pub struct Watch(Arc<Mutex<State>>);

struct State {
    exception: Option<PyErr>,
    checked: Instant,
}

impl Watch {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State { exception: None, checked: Instant::now() })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `call` under the interpreter's lock. `None` means that it, or an earlier one, raised.
    pub fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if self.state().exception.is_some() {
            return None;
        }
        Python::attach(call).map_err(|exception| self.fail(exception)).ok()
    }

    /// Whether the job should go on. Now and then it runs Python's signal handlers.
    pub fn poll(&self) -> ControlFlow<()> {
        if self.state().checked.elapsed() >= SIGNAL_INTERVAL {
            self.check_signals();
        }
        self.flow()
    }

    /// Whether the job should go on, as far as is known. Any thread may ask.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.state().exception.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    pub fn check_signals(&self) {
        self.call(|py| py.check_signals());
        self.state().checked = Instant::now();
    }

    /// Ends the job with `exception`.
    pub fn fail(&self, exception: PyErr) {
        self.state().exception.get_or_insert(exception);
    }

    /// Runs `job` without the interpreter's lock. An exception on the way outranks its result.
    pub fn run<T: Send>(&self, py: Python<'_>, job: impl FnOnce() -> T + Send) -> PyResult<T> {
        let result = py.detach(job);
        self.state().exception.take().map_or(Ok(result), Err)
    }
}
