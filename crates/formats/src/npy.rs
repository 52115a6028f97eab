//! NumPy's `.npy` arrays.

use crate::{Output, Result};

/// Writes a matrix of `rows` × `columns` values, given row by row, as `float32` in C order.
///
/// # Errors
/// If writing fails.
///
/// # Panics
/// If there are more or fewer values.
pub fn write_matrix(
    output: &mut Output,
    (rows, columns): (usize, usize),
    values: impl IntoIterator<Item = f32>,
) -> Result<()> {
    // Padded so that the data starts at a multiple of 64 bytes, as the format asks.
    const HEADER_BYTES: usize = 118;
    let header =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns})}}");
    output.put(b"\x93NUMPY\x01\x00")?;
    output.put((HEADER_BYTES as u16).to_le_bytes())?;
    output.put(format!("{header:0$}\n", HEADER_BYTES - 1))?;
    let mut written = 0;
    for value in values {
        output.put(value.to_le_bytes())?;
        written += 1;
    }
    assert_eq!(written, rows * columns, "one value for each cell");
    Ok(())
}
