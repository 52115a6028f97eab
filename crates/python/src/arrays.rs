//! Dense arrays, in and out.

use std::ops::Deref;

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error::{Result, invalid};

/// An array handed to Python.
pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// Anything that NumPy reads as real numbers, in C order. It is copied only if it is not already
/// an array of `T` in that order.
pub struct Reals<'py, T: Element = f64>(PyReadonlyArrayDyn<'py, T>);

impl<'py, T: Element> FromPyObject<'_, 'py> for Reals<'py, T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(array) = object.cast::<PyArrayDyn<T>>()
            && array.is_c_contiguous()
            && array.is_aligned()
        {
            return Ok(Self(array.try_readonly()?));
        }
        let numpy = object.py().import("numpy")?;
        let array = numpy.call_method1("asarray", (object,))?.cast_into::<PyUntypedArray>()?;
        // NumPy would drop imaginary parts, parse strings and read None as NaN.
        if !b"biufO".contains(&array.dtype().kind()) || object.is_none() {
            let found = if object.is_none() { "None".into() } else { array.dtype().to_string() };
            return Err(PyTypeError::new_err(format!("expected real numbers, got {found}")));
        }
        let array = numpy.call_method1("require", (array, T::get_dtype(object.py()), "CA"))?;
        Ok(Self(array.cast_into::<PyArrayDyn<T>>()?.try_readonly()?))
    }
}

impl<T: Element> Deref for Reals<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_slice().expect("the array is contiguous and aligned")
    }
}

impl<'py, T: Element> Reals<'py, T> {
    pub fn into_any(self) -> Bound<'py, PyAny> {
        self.0.as_any().clone()
    }

    pub fn shape(&self) -> &[usize] {
        self.0.shape()
    }

    /// The rows and columns of what messages call `name`.
    pub fn matrix_shape(&self, name: &str) -> Result<[usize; 2]> {
        let shape = self.shape();
        shape.try_into().map_err(|_| invalid(format!("{name} must be 2-D, got shape {shape:?}")))
    }

    /// The numbers of what messages call `name`, which must be one-dimensional.
    pub fn vector(&self, name: &str) -> Result<&[T]> {
        match self.shape() {
            [_] => Ok(self),
            shape => Err(invalid(format!("{name} must be 1-D, got shape {shape:?}"))),
        }
    }
}

/// Hands `values` to NumPy without a copy.
pub fn shaped<'py, T: Element>(
    py: Python<'py>,
    values: Vec<T>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    let flat = PyArray1::from_vec(py, values);
    if shape == flat.shape() { Ok(flat.to_dyn().clone()) } else { flat.reshape(shape) }
}

/// The attribute `name` of a Python object that describes a set, an operator or some settings.
pub fn field<'py, T: FromPyObjectOwned<'py>>(
    object: &Bound<'py, PyAny>,
    name: &str,
) -> PyResult<T> {
    let value = object.getattr(name)?;
    value.extract().map_err(|error: T::Error| {
        let reason = error.into().value(object.py()).to_string();
        invalid(format!("{name}={value:?} is not valid: {reason}")).into()
    })
}
