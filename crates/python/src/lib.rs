//! `parsimon._native`: the crates, as the Python package's private module.
//!
//! Names, defaults and documentation live in `python/parsimon`. This side checks whatever would
//! make a crate panic, and runs every job without the interpreter's lock.

mod arrays;
mod callables;
mod canceller;
mod error;
mod filter;
mod linear;
mod matrix;
mod metrics;
mod multikernel;
mod operators;
mod pickle;
mod sets;
mod solvers;
mod threads;
mod topics;
mod watch;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        callables::NativeLeastSquares,
        canceller::NativeCanceller,
        filter::NativeFilter,
        linear::LinearModel,
        metrics::{
            diversity, erle, erle_curve, log_predictive, npmi, si_sdr, sparsity, split_tokens,
            system_mismatch,
        },
        multikernel::KernelModel,
        operators::NativeOperator,
        sets::{check_set, minimize_linear},
        solvers::{frank_wolfe, gs_opt, proximal_gradient},
        topics::{NativeStatistics, TopicModel},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| parsimon_cli::run(arguments));
        // Rust flushes at exit only in a program of its own. A closed pipe is no failure.
        let _ = io::stdout().flush();
        status
    }
}
