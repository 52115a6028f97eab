//! Arrays that a peer script passes as raw little-endian `f64` files, and timing calls on them.

use std::fs;
use std::path::Path;

use anyhow::Result;
use cpu_time::ProcessTime;

/// The numbers in the file `name`.
pub fn read(folder: &Path, name: &str) -> Result<Vec<f64>> {
    Ok(fs::read(folder.join(name))?.as_chunks().0.iter().map(|&x| f64::from_le_bytes(x)).collect())
}

/// Writes the file `result`.
pub fn write(folder: &Path, result: &[f64]) -> Result<()> {
    let bytes: Vec<u8> = result.iter().flat_map(|x| x.to_le_bytes()).collect();
    Ok(fs::write(folder.join("result"), bytes)?)
}

/// The least time a call over three rounds, each long enough for the clock. A slow call runs once.
pub fn seconds_per_call(mut call: impl FnMut()) -> f64 {
    let mut time = |calls: u32| {
        let start = ProcessTime::now();
        (0..calls).for_each(|_| call());
        start.elapsed().as_secs_f64()
    };
    let once = time(1);
    if once > 1.0 {
        return once;
    }
    let calls = (0..30).map(|power| 1 << power).find(|&calls| time(calls) > 0.02).unwrap_or(1);
    (0..3).map(|_| time(calls) / f64::from(calls)).fold(f64::INFINITY, f64::min)
}
