//! Generated talkers and echo paths, for tests and benchmarks that must run without recordings.
//!
//! ```
//! use eval::echo::synthetic::{Stream, convolve, room, speech};
//!
//! let mut stream = Stream::new(1);
//! let far = speech(&mut stream, 8000, 1.0);
//! let echo = convolve(&far, &room(&mut stream, 8000, 0.064));
//! assert_eq!(echo.len(), 8000);
//! ```

use std::f64::consts::{PI, TAU};

use numerics::dense::{add_scaled, norm};
use numerics::math::{cos, exp, sin};
pub use numerics::random::Stream;

use super::energy;

/// The root mean square of speech at its nominal level, −26 dB of full scale.
pub const SPEECH_LEVEL: f64 = 0.05;

/// The ranges of the first three formants, and their common bandwidth, in Hz.
const FORMANTS: [(f64, f64); 3] = [(300.0, 800.0), (900.0, 2200.0), (2300.0, 3400.0)];
const BANDWIDTH: f64 = 160.0;

/// A babble of syllables with the pitch, formants and pauses of speech, at [`SPEECH_LEVEL`].
pub fn speech(stream: &mut Stream, rate: u32, seconds: f64) -> Vec<f32> {
    let rate = f64::from(rate);
    let (length, own_pitch) = ((seconds * rate) as usize, stream.between(100.0, 220.0));
    let mut samples = Vec::with_capacity(length);
    while samples.len() < length {
        samples.extend(syllable(stream, rate, own_pitch));
        if stream.bernoulli(0.25) {
            samples.resize(samples.len() + (stream.between(0.05, 0.3) * rate) as usize, 0.0);
        }
    }
    samples.truncate(length);
    let gain = SPEECH_LEVEL * (length as f64).sqrt() / norm(&samples).max(f64::MIN_POSITIVE);
    samples.iter().map(|sample| (gain * sample) as f32).collect()
}

/// Pulses and breath, through a resonator for each formant.
fn syllable(stream: &mut Stream, rate: f64, own_pitch: f64) -> Vec<f64> {
    let length = (stream.between(0.1, 0.3) * rate) as usize;
    let [first, last] = [(); 2].map(|()| own_pitch * stream.between(0.8, 1.25) / rate);
    let is_voiced = stream.bernoulli(0.8);
    let radius = exp(-PI * BANDWIDTH / rate);
    let mut resonators = FORMANTS
        .map(|(low, high)| (TAU * stream.between(low, high) / rate, 0.0, 0.0))
        .map(|(angle, newer, older)| (2.0 * radius * cos(angle), newer, older));
    let mut phase = 0.0;
    let sample = |index| {
        let progress = index as f64 / length as f64;
        phase += first + progress * (last - first);
        let pulse = f64::from(is_voiced && phase >= 1.0);
        phase = phase.fract();
        let source = pulse + 0.03 * stream.normal();
        let mut sum = source;
        for (feedback, newer, older) in &mut resonators {
            (*newer, *older) = (source + *feedback * *newer - radius * radius * *older, *newer);
            sum += *newer;
        }
        sum * sin(PI * progress)
    };
    let samples: Vec<f64> = (0..length).map(sample).collect();
    let loudness = stream.between(0.3, 1.0) * if is_voiced { 1.0 } else { 0.3 };
    let gain = loudness * (length as f64).sqrt() / norm(&samples);
    samples.iter().map(|sample| gain * sample).collect()
}

/// A room's response of `seconds`: the direct sound after 3 ms, then reflections that die away by
/// 60 dB. It returns a quarter of the energy of white noise.
pub fn room(stream: &mut Stream, rate: u32, seconds: f64) -> Vec<f32> {
    let (length, direct) = ((seconds * f64::from(rate)) as usize, 3 * rate as usize / 1000);
    let mut tap = |index: usize| match index.checked_sub(direct) {
        None => 0.0,
        Some(0) => (length as f64 / 14.0).sqrt(),
        Some(late) => stream.normal() * exp(-7.0 * late as f64 / length as f64),
    };
    let taps: Vec<f64> = (0..length).map(&mut tap).collect();
    let gain = 0.5 / energy(&taps).sqrt();
    taps.iter().map(|tap| (gain * tap) as f32).collect()
}

/// White Gaussian noise with this root mean square.
pub fn noise(stream: &mut Stream, length: usize, level: f64) -> Vec<f32> {
    (0..length).map(|_| (level * stream.normal()) as f32).collect()
}

/// The echo of `signal` through `path`, as long as `signal`. It costs their lengths' product.
pub fn convolve(signal: &[f32], path: &[f32]) -> Vec<f32> {
    /// Outputs that stay in the fastest cache while every tap passes over them.
    const STRETCH: usize = 1024;
    let silence = std::iter::repeat_n(0.0, path.len());
    let padded: Vec<f64> = silence.chain(signal.iter().map(|&sample| sample.into())).collect();
    let mut echo = vec![0.0; signal.len()];
    for (index, echo) in echo.chunks_mut(STRETCH).enumerate() {
        for (lag, &tap) in path.iter().enumerate().filter(|&(_, &tap)| tap != 0.0) {
            add_scaled(
                echo,
                tap.into(),
                &padded[index * STRETCH + path.len() - lag..][..echo.len()],
            );
        }
    }
    echo.iter().map(|&sample| sample as f32).collect()
}

/// The sum of two signals, as long as the shorter.
pub fn mix(first: &[f32], second: &[f32]) -> Vec<f32> {
    first.iter().zip(second).map(|(first, second)| first + second).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn convolution_follows_its_definition_across_stretches() {
        let mut stream = Stream::new(0);
        let (signal, path) = (noise(&mut stream, 2500, 1.0), noise(&mut stream, 37, 1.0));
        for (time, echo) in convolve(&signal, &path).into_iter().enumerate() {
            let terms = path.iter().zip(signal[..=time].iter().rev());
            assert!((echo - terms.map(|(tap, sample)| tap * sample).sum::<f32>()).abs() < 1e-4);
        }
    }

    #[test]
    fn speech_has_its_nominal_level() {
        let samples = speech(&mut Stream::new(0), 16_000, 2.0);
        assert!(((energy(&samples) / 32_000.0).sqrt() - SPEECH_LEVEL).abs() < 1e-6);
    }
}
