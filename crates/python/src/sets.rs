//! The sets of `parsimon.optimize`, built from the Python objects that describe them.

use parsimon::opt_core::sets::*;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::{Array, Reals, field, shaped};
use crate::callables::oracle;
use crate::error::{Result, check_length};
use crate::watch::Watch;

pub type Set = Box<dyn FeasibleSet + Send>;

/// The set that `set` describes. Exceptions from a user's oracle go to `watch`.
pub fn build(set: &Bound<'_, PyAny>, watch: &Watch) -> Result<Set> {
    let (number, count) = (|name| field::<f64>(set, name), |name| field::<usize>(set, name));
    let array = |name| field::<Reals>(set, name);
    Ok(match set.get_type().name()?.to_str()? {
        "Simplex" => Box::new(Simplex::new(number("total")?)?),
        "CappedSimplex" => {
            Box::new(CappedSimplex::new(count("dimension")?, number("total")?, number("cap")?)?)
        }
        "Box" => Box::new(Bounds::new(&array("lower")?, &array("upper")?)?),
        "Ball" => Box::new(Ball::lp(number("p")?, number("radius")?)?),
        "KSparse" => Box::new(KSparse::new(count("k")?, number("radius")?)?),
        "ConvexHull" => {
            let points = array("points")?;
            Box::new(ConvexHull::new(&points, points.matrix_shape("points")?[0])?)
        }
        "NuclearBall" => {
            Box::new(NuclearBall::new(count("rows")?, count("columns")?, number("radius")?)?)
        }
        "Product" => {
            let blocks: Vec<(usize, Bound<'_, PyAny>)> = field(set, "blocks")?;
            let blocks = blocks.iter().map(|(len, block)| Ok((*len, build(block, watch)?)));
            Box::new(Product::new(blocks.collect::<Result<Vec<_>>>()?)?)
        }
        "Oracle" => Box::new(Oracle(oracle(set.getattr("function")?.unbind(), watch.clone()))),
        other => {
            let message = format!("expected a set from parsimon.optimize, got {other}");
            return Err(PyTypeError::new_err(message).into());
        }
    })
}

#[pyfunction]
pub fn check_set(set: &Bound<'_, PyAny>) -> Result<()> {
    build(set, &Watch::new()).map(drop)
}

#[pyfunction]
pub fn minimize_linear<'py>(
    set: &Bound<'py, PyAny>,
    direction: Reals<'py>,
) -> Result<Array<'py, f64>> {
    let (py, watch) = (set.py(), Watch::new());
    let (mut set, slopes) = (build(set, &watch)?, &*direction);
    check_length("the direction", set.dimension().or(Some(slopes.len().max(1))), slopes.len())?;
    let mut vertex = vec![0.0; slopes.len()];
    watch.run(py, || set.minimize_linear(slopes, &mut vertex))?;
    Ok(shaped(py, vertex, direction.shape())?)
}
