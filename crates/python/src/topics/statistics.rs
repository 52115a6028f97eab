//! What travels between machines while they train one model.

use formats::model_file::Kind;
use parsimon::lda::Statistics;
use pyo3::prelude::*;

use crate::error::Result;
use crate::pickle::{Reduced, reduce};

const STATISTICS: Kind = Kind::new("statistics", 1);
pub const CENSUS: Kind = Kind::new("census", 1);

/// What a batch of documents says about a model's topics. Those of several batches add up.
#[pyclass(frozen, name = "Statistics", module = "parsimon._native")]
pub struct NativeStatistics(pub Statistics);

#[pymethods]
impl NativeStatistics {
    #[new]
    fn restore(py: Python<'_>, state: &[u8]) -> Result<Self> {
        Ok(Self(py.detach(|| STATISTICS.from_bytes(state))?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, || STATISTICS.to_bytes(&self.0))
    }

    fn __add__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        Ok(Self(py.detach(|| self.0.merged(&other.0))?))
    }
}
