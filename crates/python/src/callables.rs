//! Python functions in the roles of objective, oracle and observer.

use std::ops::ControlFlow;

use parsimon::opt_core::{LeastSquares, Objective};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::{Reals, field, shaped};
use crate::error::{Result, check_length};
use crate::watch::Watch;

/// An objective of either language.
pub enum Function {
    Native(LeastSquares),
    /// `x ↦ (value, gradient)`, for an `x` of the given shape.
    Python {
        call: Py<PyAny>,
        shape: Vec<usize>,
        watch: Watch,
    },
}

impl Function {
    pub fn new(object: &Bound<'_, PyAny>, shape: &[usize], watch: &Watch) -> Result<Self> {
        if let Ok(native) = object.cast::<NativeLeastSquares>() {
            let objective = native.get().0.clone();
            check_length("the start", objective.dimension(), shape.iter().product())?;
            return Ok(Self::Native(objective));
        }
        Ok(Self::Python {
            call: object.clone().unbind(),
            shape: shape.into(),
            watch: watch.clone(),
        })
    }
}

impl Objective for Function {
    fn evaluate(&mut self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let (call, shape, watch) = match self {
            Self::Native(objective) => return objective.evaluate(x, gradient),
            Self::Python { call, shape, watch } => (call, shape, watch),
        };
        let value = watch.call(|py| {
            let answer = call.bind(py).call1((shaped(py, x.to_vec(), shape)?,))?;
            let (value, slopes): (f64, Reals) = answer.extract().map_err(|_: PyErr| {
                PyTypeError::new_err("the objective must return the tuple (value, gradient)")
            })?;
            check_length("the gradient", Some(gradient.len()), slopes.len())?;
            gradient.copy_from_slice(&slopes);
            Ok(value)
        });
        value.unwrap_or(f64::NAN)
    }

    fn evaluate_within(
        &mut self,
        x: &[f64],
        support: &[usize],
        gradient: &mut [f64],
    ) -> Option<f64> {
        let Self::Native(objective) = self else { return None };
        objective.evaluate_within(x, support, gradient)
    }
}

/// `½‖Ax − b‖²`, evaluated without Python.
#[pyclass(frozen, name = "LeastSquares", module = "parsimon._native")]
pub struct NativeLeastSquares(LeastSquares);

#[pymethods]
impl NativeLeastSquares {
    /// `matrix` is dense, or in SciPy's CSC form.
    #[new]
    fn new(matrix: &Bound<'_, PyAny>, targets: Reals<'_>) -> Result<Self> {
        let targets = targets.vector("the targets")?;
        let (height, _): (usize, usize) = field(matrix, "shape")?;
        check_length("the targets", Some(height), targets.len())?;
        if !matrix.hasattr("indptr")? {
            return Ok(Self(LeastSquares::dense(&matrix.extract::<Reals>()?, targets)?));
        }
        let (starts, rows): (Reals<usize>, Reals<u32>) =
            (field(matrix, "indptr")?, field(matrix, "indices")?);
        Ok(Self(LeastSquares::sparse(&starts, &rows, &field::<Reals>(matrix, "data")?, targets)?))
    }
}

/// A linear oracle from `direction ↦ vertex`.
pub fn oracle(call: Py<PyAny>, watch: Watch) -> impl FnMut(&[f64], &mut [f64]) + Send {
    move |direction, vertex| {
        let answered = watch.call(|py| {
            let answer =
                call.bind(py).call1((shaped(py, direction.to_vec(), &[vertex.len()])?,))?;
            let answer: Reals = answer.extract()?;
            check_length("the oracle's vertex", Some(vertex.len()), answer.len())?;
            vertex.copy_from_slice(&answer);
            Ok(())
        });
        answered.unwrap_or_else(|| vertex.fill(f64::NAN));
    }
}

/// An iterate: its point, value, gap or residual, and number.
pub type Iterate<'a> = (&'a [f64], f64, f64, usize);

/// Shows an iterate to the user's callback, if there is one. It ends the run by returning true.
pub fn observe<'a>(
    callback: Option<&Py<PyAny>>,
    watch: &Watch,
    iterate: impl FnOnce() -> Iterate<'a>,
) -> ControlFlow<()> {
    let wants_end = callback.and_then(|callback| {
        let (point, value, gap, iterations) = iterate();
        watch.call(|py| {
            let point = shaped(py, point.to_vec(), &[point.len()])?;
            callback.bind(py).call1((point, value, gap, iterations))?.is_truthy()
        })
    });
    if wants_end == Some(true) { ControlFlow::Break(()) } else { watch.poll() }
}
