//! NumPy's `.npy` arrays.
