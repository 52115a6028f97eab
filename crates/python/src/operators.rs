//! The operators of `parsimon.prox`, built from the Python objects that describe them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::PyArray1;
use numpy::prelude::*;
use parsimon::prox::*;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::{Array, Reals, field};
use crate::error::{Result, check_length};

pub type AnyOperator = Box<dyn Operator + Send>;

/// The operator that `from` describes.
pub fn build(from: &Bound<'_, PyAny>) -> Result<AnyOperator> {
    let (number, array) = (|name| field::<f64>(from, name), |name| field::<Reals>(from, name));
    let each = |name| {
        array(name).map(|values| match values.shape() {
            [] => PerCoordinate::All(values[0]),
            _ => PerCoordinate::Each(values.to_vec()),
        })
    };
    let groups = || {
        let labels = field::<Option<Reals<usize>>>(from, "_group_numbers");
        labels.map(|labels| labels.map_or_else(Groups::whole, |ids| Groups::from_labels(&ids)))
    };
    let inner = || build(&from.getattr("operator")?);
    Ok(match from.get_type().name()?.to_str()? {
        "L1" => Box::new(L1::new(each("strength")?)?),
        "SquaredL2" => Box::new(SquaredL2::new(each("strength")?)?),
        "ElasticNet" => Box::new(ElasticNet::new(each("l1")?, each("l2")?)?),
        "Huber" => Box::new(Huber::new(each("strength")?, number("width")?)?),
        "GroupL2" => Box::new(GroupL2::new(each("strength")?, groups()?)?),
        "SparseGroupLasso" => Box::new(SparseGroupLasso::new(each("l1")?, each("l2")?, groups()?)?),
        "TotalVariation" => Box::new(TotalVariation::new(each("strength")?)?),
        "L0" => Box::new(L0::new(each("strength")?)?),
        "MCP" => Box::new(Mcp::new(each("strength")?, number("gamma")?)?),
        "SCAD" => Box::new(Scad::new(each("strength")?, number("a")?)?),
        "Box" => Box::new(Bounds::new(each("lower")?, each("upper")?)?),
        "Simplex" => Box::new(Simplex::new(number("total")?)?),
        "L1Ball" => Box::new(L1Ball::new(number("radius")?)?),
        "L2Ball" => Box::new(L2Ball::new(number("radius")?)?),
        "Hyperslab" => {
            Box::new(Hyperslab::new(&array("normal")?, number("lower")?, number("upper")?)?)
        }
        "AffineSet" => {
            let (matrix, offsets) = (array("matrix")?, array("offsets")?);
            check_length("offsets", Some(matrix.matrix_shape("matrix")?[0]), offsets.len())?;
            Box::new(AffineSet::new(&matrix, &offsets)?)
        }
        "Translated" => Box::new(Translated::new(inner()?, each("center")?)?),
        "Scaled" => Box::new(Scaled::with_argument(
            inner()?,
            number("factor")?,
            number("argument_factor")?,
        )?),
        "Conjugate" => Box::new(Conjugate::new(inner()?)?),
        "SeparableSum" => {
            let blocks: Vec<(usize, Bound<'_, PyAny>)> = field(from, "blocks")?;
            let blocks = blocks.iter().map(|(len, block)| Ok((*len, build(block)?)));
            Box::new(SeparableSum::new(blocks.collect::<Result<Vec<_>>>()?)?)
        }
        other => {
            let message = format!("expected an operator from parsimon.prox, got {other}");
            return Err(PyTypeError::new_err(message).into());
        }
    })
}

/// An operator with its scratch space, which threads take in turn.
#[pyclass(frozen, name = "Operator", module = "parsimon._native")]
pub struct NativeOperator(Mutex<AnyOperator>);

impl NativeOperator {
    fn for_length(&self, len: usize) -> Result<MutexGuard<'_, AnyOperator>> {
        let operator = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        check_length("x", operator.dimension(), len).map(|()| operator)
    }
}

#[pymethods]
impl NativeOperator {
    #[new]
    fn new(description: &Bound<'_, PyAny>) -> Result<Self> {
        build(description).map(Mutex::new).map(Self)
    }

    fn value(&self, py: Python<'_>, x: Reals<'_>) -> Result<f64> {
        let x = &*x;
        py.detach(|| Ok(self.for_length(x.len())?.value(x)))
    }

    fn prox<'py>(
        &self,
        py: Python<'py>,
        x: Reals<'py>,
        step: f64,
        metric: Option<Reals<'py>>,
    ) -> Result<Array<'py, f64>> {
        let (point, weights) = (&*x, metric.as_deref());
        check_length("the metric", Some(point.len()), weights.unwrap_or(point).len())?;
        // NumPy's own large arrays get huge pages, which are many times quicker to fill.
        let moved = PyArray1::from_slice(py, point).reshape(x.shape())?;
        let mut borrowed = moved.readwrite();
        let values = borrowed.as_slice_mut().expect("a new array is contiguous");
        py.detach(|| -> Result<()> {
            let metric =
                weights.map_or(Ok(Metric::EUCLIDEAN), Metric::diagonal)?.with_step(step)?;
            self.for_length(values.len())?.prox(values, metric);
            Ok(())
        })?;
        Ok(moved)
    }
}
