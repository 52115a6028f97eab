//! Several filters learn the same sparse echo path from speech.
//!
//! The crate `eval` only makes the test signals and scores the filters.

use adaptive_filters::{Algorithm, Error, Filter, FilterSettings};
use eval::echo::synthetic::{Stream, convolve, mix, noise, room, speech};
use eval::prediction::{system_mismatch_db, zero_share};

const TAPS: usize = 512;

fn main() -> Result<(), Error> {
    let mut stream = Stream::new(0);
    let input = speech(&mut stream, 8000, 4.0);
    let mut path = [vec![0.0; 200], room(&mut stream, 8000, 0.008)].concat();
    path.resize(TAPS, 0.0);
    let desired = mix(&convolve(&input, &path), &noise(&mut stream, input.len(), 1e-3));
    let truth: Vec<f64> = path.into_iter().map(f64::from).collect();

    let mut errors = vec![0.0; input.len()];
    for algorithm in [
        Algorithm::Nlms,
        Algorithm::Apa { order: 2 },
        Algorithm::Ipnlms { proportion: 0.5 },
        Algorithm::FrequencyDomain { block: 64 },
        Algorithm::Pda { order: 2, euclidean_share: 0.5, l1: 0.01 },
    ] {
        let mut filter = Filter::new(&FilterSettings::new(algorithm, TAPS))?;
        filter.process(&input, &desired, &mut errors);
        let weights = filter.weights();
        let (mismatch, zeros) =
            (system_mismatch_db(&weights, &truth), 100.0 * zero_share(&weights));
        println!("mismatch {mismatch:5.1} dB, {zeros:2.0}% zeros: {algorithm:?}");
    }
    Ok(())
}
