//! The filters of `parsimon.filters`.

use formats::model_file::Kind;
use numpy::PyArray1;
use parsimon::adaptive_filters::{Algorithm, Filter, FilterSettings};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::{Reals, field};
use crate::error::{Result, check_length};
use crate::pickle::{Reduced, reduce};
use crate::watch::Watch;

const STATE: Kind = Kind::new("filter", 1);

/// The multiplications between two looks for Ctrl-C, roughly.
const PIECE_WORK: usize = 1 << 24;

#[pyclass(name = "Filter", module = "parsimon._native")]
pub struct NativeFilter(Filter);

fn algorithm(from: &Bound<'_, PyAny>) -> PyResult<Algorithm> {
    let (number, order) = (|name| field::<f64>(from, name), || field(from, "order"));
    let share = || number("euclidean_share");
    Ok(match from.get_type().name()?.to_str()? {
        "NLMS" => Algorithm::Nlms,
        "APA" => Algorithm::Apa { order: order()? },
        "PNLMS" => Algorithm::Pnlms,
        "IPNLMS" => Algorithm::Ipnlms { proportion: number("proportion")? },
        "IPAPA" => Algorithm::Ipapa { order: order()?, proportion: number("proportion")? },
        "PAPA" => Algorithm::Papa { order: order()?, euclidean_share: share()? },
        "APFBS" => {
            Algorithm::Apfbs { order: order()?, euclidean_share: share()?, l1: number("l1")? }
        }
        "PDA" => Algorithm::Pda { order: order()?, euclidean_share: share()?, l1: number("l1")? },
        "RLS" => Algorithm::Rls { forgetting: number("forgetting")? },
        "FrequencyDomain" => Algorithm::FrequencyDomain { block: field(from, "block")? },
        other => {
            return Err(PyTypeError::new_err(format!("{other} is not one of parsimon.filters")));
        }
    })
}

#[pymethods]
impl NativeFilter {
    #[new]
    fn restore(state: &[u8]) -> Result<Self> {
        Ok(Self(STATE.from_bytes(state)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, || STATE.to_bytes(&self.0))
    }

    #[staticmethod]
    fn create(settings: &Bound<'_, PyAny>) -> Result<Self> {
        let usual = FilterSettings::new(algorithm(settings)?, field(settings, "taps")?);
        let regulariser =
            field::<Option<f64>>(settings, "regularizer")?.unwrap_or(usual.regulariser);
        let step_size = field(settings, "step_size")?;
        Ok(Self(Filter::new(&FilterSettings { step_size, regulariser, ..usual })?))
    }

    fn process<'py>(
        &mut self,
        py: Python<'py>,
        input: Reals<'py, f32>,
        desired: Reals<'py, f32>,
    ) -> Result<Bound<'py, PyArray1<f32>>> {
        let (input, desired) = (input.vector("input")?, desired.vector("desired")?);
        check_length("desired", Some(input.len()), desired.len())?;
        let FilterSettings { algorithm, taps, .. } = *self.0.settings();
        let cost = if matches!(algorithm, Algorithm::Rls { .. }) { taps * taps } else { taps };
        let (piece, watch) = (PIECE_WORK.div_ceil(cost), Watch::new());
        let mut errors = vec![0.0; input.len()];
        watch
            .run(py, || {
                let mut pieces =
                    input.chunks(piece).zip(desired.chunks(piece)).zip(errors.chunks_mut(piece));
                pieces.try_for_each(|((input, desired), errors)| {
                    self.0.process(input, desired, errors);
                    watch.poll()
                })
            })
            .map(drop)?;
        Ok(PyArray1::from_vec(py, errors))
    }

    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_vec(py, self.0.weights())
    }
}
