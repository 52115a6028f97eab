//! The model behind `parsimon.MultikernelRegressor`.

use formats::model_file::Kind;
use numerics::math::mean_and_deviation;
use numerics::random::Stream;
use numpy::PyArray1;
use parsimon::prox::online::{KernelSettings, Multikernel};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::arrays::{Reals, field};
use crate::error::{Result, check_length, invalid};
use crate::pickle::{Reduced, reduce};
use crate::watch::Watch;

const STATE: Kind = Kind::new("multikernel", 1);

/// The origin and the unit of a column.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Scale(f64, f64);

impl Scale {
    const NONE: Self = Self(0.0, 1.0);

    fn of(values: &[f64]) -> Self {
        let (mean, deviation) = mean_and_deviation(values);
        // A spread down at rounding is that of a constant column.
        Self(mean, if deviation > 1e-12 * mean.abs() { deviation } else { 1.0 })
    }

    fn apply(self, value: f64) -> f64 {
        (value - self.0) / self.1
    }
}

/// The regressor, which works on standardised inputs and targets.
#[pyclass(module = "parsimon._native")]
#[derive(Serialize, Deserialize)]
pub struct KernelModel {
    regressor: Multikernel,
    inputs: Vec<Scale>,
    target: Scale,
}

impl KernelModel {
    fn standardise(&self, rows: &[f64], row: usize, into: &mut Vec<f64>) {
        into.clear();
        into.extend(
            self.inputs
                .iter()
                .zip(&rows[row * self.inputs.len()..])
                .map(|(scale, &x)| scale.apply(x)),
        );
    }

    fn height(&self, rows: &Reals<'_>) -> Result<usize> {
        let [height, width] = rows.matrix_shape("X")?;
        check_length("a row", Some(self.inputs.len()), width).map(|()| height)
    }
}

#[pymethods]
impl KernelModel {
    #[new]
    fn restore(state: &[u8]) -> Result<Self> {
        Ok(STATE.from_bytes(state)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, || STATE.to_bytes(self))
    }

    /// An untrained model, with the scales of these samples.
    #[staticmethod]
    fn create(estimator: &Bound<'_, PyAny>, rows: Reals<'_>, targets: Reals<'_>) -> Result<Self> {
        let [_, width] = rows.matrix_shape("X")?;
        let usual = KernelSettings::new(width);
        let variances = field::<Option<Reals>>(estimator, "variances")?;
        let settings = KernelSettings {
            method: field::<String>(estimator, "method")?.parse().map_err(invalid)?,
            step_size: field(estimator, "step_size")?,
            threshold: field::<Option<f64>>(estimator, "threshold")?.unwrap_or(usual.threshold),
            max_centres: field(estimator, "max_centers")?,
            variances: variances.map_or(usual.variances, |given| given.to_vec()),
            ..usual
        };
        let is_scaled: bool = field(estimator, "scale")?;
        let scale = |values: Vec<f64>| if is_scaled { Scale::of(&values) } else { Scale::NONE };
        let column = |at| scale(rows.iter().skip(at).step_by(width).copied().collect());
        let regressor = Multikernel::new(settings, width)?;
        Ok(Self {
            regressor,
            inputs: (0..width).map(column).collect(),
            target: scale(targets.to_vec()),
        })
    }

    fn learn(
        &mut self,
        py: Python<'_>,
        rows: Reals<'_>,
        targets: Reals<'_>,
        passes: u64,
        shuffle: Option<u64>,
    ) -> Result<()> {
        check_length("y", Some(self.height(&rows)?), targets.len())?;
        let (rows, targets, watch) = (&*rows, &*targets, Watch::new());
        let (mut order, mut input): (Vec<usize>, _) = ((0..targets.len()).collect(), Vec::new());
        let mut stream = shuffle.map(Stream::new);
        let mut pass = |_| {
            stream.iter_mut().for_each(|stream| stream.shuffle(&mut order));
            order.iter().try_for_each(|&row| {
                self.standardise(rows, row, &mut input);
                self.regressor.learn(&input, self.target.apply(targets[row]));
                watch.poll()
            })
        };
        Ok(watch.run(py, || (0..passes).try_for_each(&mut pass)).map(drop)?)
    }

    fn predict<'py>(&self, py: Python<'py>, rows: Reals<'py>) -> Result<Bound<'py, PyArray1<f64>>> {
        let (height, rows, watch, mut input) =
            (self.height(&rows)?, &*rows, Watch::new(), Vec::new());
        let estimate = |row| {
            self.standardise(rows, row, &mut input);
            self.target.0 + self.target.1 * self.regressor.predict(&input)
        };
        let all = watch.run(py, || {
            (0..height).take_while(|_| watch.poll().is_continue()).map(estimate).collect()
        })?;
        Ok(PyArray1::from_vec(py, all))
    }

    fn centers(&self) -> Vec<Vec<f64>> {
        let restore = |centre: &[f64]| {
            centre.iter().zip(&self.inputs).map(|(x, scale)| scale.0 + scale.1 * x).collect()
        };
        self.regressor.centres().map(restore).collect()
    }
}
