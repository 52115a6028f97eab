//! Recovers a signal of steps from a blurred, noisy recording, by total variation.
//!
//! Run it with `cargo run --release -p parsimon-prox --example deblur`.

use prox::batch::{ProximalGradient, Settings};
use prox::{Stream, TotalVariation};

const HALF_WIDTH: usize = 12;

/// A moving average. It is symmetric, so it is its own transpose.
fn blur(signal: &[f64], blurred: &mut [f64]) {
    for (i, blurred) in blurred.iter_mut().enumerate() {
        let window = &signal[i.saturating_sub(HALF_WIDTH)..signal.len().min(i + HALF_WIDTH + 1)];
        *blurred = window.iter().sum::<f64>() / (2 * HALF_WIDTH + 1) as f64;
    }
}

fn main() -> Result<(), prox::Error> {
    let truth: Vec<f64> = [0.0, 2.0, -1.0, 1.0, 3.0, 0.0].iter().flat_map(|&x| [x; 100]).collect();
    let (mut recording, mut noise) = (truth.clone(), Stream::new(1));
    blur(&truth, &mut recording);
    recording.iter_mut().for_each(|sample| *sample += 0.1 * noise.normal());

    let mut errors = vec![0.0; truth.len()];
    let misfit = |signal: &[f64], gradient: &mut [f64]| {
        blur(signal, &mut errors);
        errors.iter_mut().zip(&recording).for_each(|(error, sample)| *error -= sample);
        blur(&errors, gradient);
        0.5 * errors.iter().map(|error| error * error).sum::<f64>()
    };
    let penalty = TotalVariation::new(0.3)?;
    let solution =
        ProximalGradient::new(misfit, penalty, &recording, Settings::default())?.run()?;

    println!("{:?} after {} steps", solution.status, solution.iterations);
    for (name, signal) in [("recording", &recording), ("recovered", &solution.point)] {
        let error: f64 = signal.iter().zip(&truth).map(|(a, b)| (a - b).abs()).sum();
        println!("{name}: mean error {:.3}", error / truth.len() as f64);
    }
    Ok(())
}
