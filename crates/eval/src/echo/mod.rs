//! Measures of echo cancellers, on plain arrays of samples.
//!
//! ```
//! let microphone = [0.5, -0.5, 0.5, -0.5];
//! let output = microphone.map(|sample| sample / 10.0);
//! assert!((eval::echo::erle_db(&microphone, &output) - 20.0).abs() < 1e-9);
//! ```

pub mod synthetic;

use numerics::math::log10;

/// Added to both energies of a ratio, so that silence over silence is 0 dB.
const SILENCE: f64 = 1e-30;

/// The sum of the squares of `samples`.
pub fn energy<T: Copy + Into<f64>>(samples: &[T]) -> f64 {
    // Eight running sums let the loop use vectors.
    let (chunks, rest) = samples.as_chunks::<8>();
    let mut sums = [0.0; 8];
    let mut add = |chunk: &[T]| {
        sums.iter_mut().zip(chunk).for_each(|(sum, &sample)| *sum += sample.into() * sample.into());
    };
    chunks.iter().for_each(|chunk| add(chunk));
    add(rest);
    sums.iter().sum()
}

/// The ratio of two energies, in decibels.
pub fn ratio_db(above: f64, below: f64) -> f64 {
    10.0 * log10((above + SILENCE) / (below + SILENCE))
}

/// Echo return loss enhancement, `10·log₁₀(Σ microphone² / Σ output²)`.
///
/// It measures a canceller only while the far end talks alone. Given the reference and its echo
/// instead, it is the echo return loss of the room or line.
///
/// # Panics
/// If the lengths differ.
pub fn erle_db<T: Copy + Into<f64>>(microphone: &[T], output: &[T]) -> f64 {
    assert_eq!(microphone.len(), output.len(), "the output is as long as the microphone");
    ratio_db(energy(microphone), energy(output))
}

/// The [`erle_db`] of each successive `window` of samples. The last may be shorter.
///
/// # Panics
/// If the lengths differ, or `window` is zero.
pub fn erle_curve_db<T: Copy + Into<f64>>(
    microphone: &[T],
    output: &[T],
    window: usize,
) -> Vec<f64> {
    assert_eq!(microphone.len(), output.len(), "the output is as long as the microphone");
    microphone
        .chunks(window)
        .zip(output.chunks(window))
        .map(|(before, after)| erle_db(before, after))
        .collect()
}

/// Scale-invariant signal-to-distortion ratio (Le Roux et al. 2019): how well `output` keeps the
/// `clean` near-end signal, `10·log₁₀(‖a·clean‖² / ‖output − a·clean‖²)` with the best gain `a`.
///
/// The two must be aligned. Any filtering of the voice, even a harmless high-pass, counts as
/// distortion.
///
/// # Panics
/// If the lengths differ.
pub fn si_sdr_db<T: Copy + Into<f64>>(clean: &[T], output: &[T]) -> f64 {
    assert_eq!(clean.len(), output.len(), "the output is as long as the clean signal");
    let pairs = || clean.iter().zip(output).map(|(&clean, &output)| (clean.into(), output.into()));
    let clean_energy = energy(clean);
    let gain =
        pairs().map(|(clean, output)| clean * output).sum::<f64>() / (clean_energy + SILENCE);
    let distortion =
        pairs().map(|(clean, output)| output - gain * clean).map(|error| error * error);
    ratio_db(gain * gain * clean_energy, distortion.sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn erle_is_taken_window_by_window() {
        let curve = erle_curve_db(&[1.0f32, 1.0, 4.0, 0.0, 0.0], &[1.0, -1.0, 0.0, 0.4, 0.0], 2);
        assert_eq!(curve.iter().map(|db| db.round()).collect::<Vec<_>>(), [0.0, 20.0, 0.0]);
    }

    #[test]
    fn energy_counts_every_sample_of_any_length() {
        for length in 0..20_i16 {
            let samples: Vec<i16> = (1..=length).collect();
            assert_eq!(energy(&samples), f64::from(length * (length + 1) * (2 * length + 1) / 6));
        }
    }

    #[test]
    fn si_sdr_forgives_a_gain_and_counts_what_is_orthogonal() {
        for gain in [0.01, -3.0] {
            let output = [1.1, 0.9, 1.1, 0.9].map(|sample| gain * sample);
            assert!((si_sdr_db(&[1.0; 4], &output) - 20.0).abs() < 1e-9);
        }
    }
}
