//! Pickling, by way of the model file's bytes.

use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::PyType;

/// What `__reduce__` returns: a class, and the bytes that its constructor takes.
pub type Reduced<'py> = (Bound<'py, PyType>, (Vec<u8>,));

pub fn reduce<T: PyTypeInfo>(
    py: Python<'_>,
    bytes: impl FnOnce() -> Vec<u8> + Send,
) -> Reduced<'_> {
    (T::type_object(py), (py.detach(bytes),))
}
