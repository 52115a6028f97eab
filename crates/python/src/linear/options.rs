//! The parameters of the linear estimators, to and from the crate's options.

use std::str::FromStr;

use parsimon::linear::{Options, Scaling};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::field;
use crate::error::{Result, invalid};

fn named<T: FromStr<Err: std::fmt::Display>>(
    from: &Bound<'_, PyAny>,
    name: &str,
) -> Result<Option<T>> {
    field::<Option<String>>(from, name)?.map(|text| text.parse().map_err(invalid)).transpose()
}

pub fn read(from: &Bound<'_, PyAny>) -> Result<Options> {
    Ok(Options {
        method: named(from, "method")?,
        cost: named(from, "cost")?,
        step_size: field(from, "step_size")?,
        l1: field(from, "l1")?,
        l2: field(from, "l2")?,
        euclidean_share: field(from, "euclidean_share")?,
        window: field(from, "window")?,
        intercept: field(from, "intercept")?,
        half_life: field(from, "half_life")?,
        scaling: if field(from, "scale")? { Scaling::Automatic } else { Scaling::Off },
    })
}

pub fn write<'py>(py: Python<'py>, options: &Options) -> PyResult<Bound<'py, PyDict>> {
    let all = PyDict::new(py);
    all.set_item("method", options.method.map(|method| method.to_string()))?;
    all.set_item("cost", options.cost.map(|cost| cost.to_string()))?;
    all.set_item("step_size", options.step_size)?;
    all.set_item("l1", options.l1)?;
    all.set_item("l2", options.l2)?;
    all.set_item("euclidean_share", options.euclidean_share)?;
    all.set_item("window", options.window)?;
    all.set_item("intercept", options.intercept)?;
    all.set_item("half_life", options.half_life)?;
    all.set_item("scale", options.scaling == Scaling::Automatic)?;
    Ok(all)
}
