//! Criterion benchmarks: echo. One iteration is a second of audio.

use adaptive_filters::{Algorithm, Canceller, Filter, FilterSettings, Mode, Settings};
use criterion::{Criterion, criterion_group, criterion_main};
use eval::echo::synthetic::{convolve, mix, noise, room, speech};
use numerics::random::Stream;

/// Four seconds of a far end and its echo.
fn call(rate: u32) -> (Vec<f32>, Vec<f32>) {
    let mut stream = Stream::new(0);
    let far = speech(&mut stream, rate, 4.0);
    let echo = convolve(&far, &room(&mut stream, rate, 0.06));
    (far, mix(&echo, &noise(&mut stream, echo.len(), 2.5e-4)))
}

fn canceller(criterion: &mut Criterion) {
    for rate in [8000, 16_000, 48_000] {
        let ((far, microphone), second) = (call(rate), rate as usize);
        for (name, mode) in [("linear", Mode::Linear), ("default", Mode::default())] {
            let mut canceller = Canceller::new(&Settings { mode, ..Settings::new(rate) }).unwrap();
            let mut seconds = far.chunks(second).zip(microphone.chunks(second)).cycle();
            let mut output = vec![0.0; second];
            criterion.bench_function(&format!("canceller/{name}/{rate} Hz"), |bencher| {
                bencher.iter(|| {
                    seconds.next().map(|(far, heard)| canceller.process(far, heard, &mut output))
                });
            });
        }
    }
}

fn filters(criterion: &mut Criterion) {
    let (input, desired) = call(16_000);
    for (name, algorithm) in [
        ("NLMS", Algorithm::Nlms),
        ("APA 4", Algorithm::Apa { order: 4 }),
        ("IPNLMS", Algorithm::Ipnlms { proportion: 0.5 }),
        ("PDA 2", Algorithm::Pda { order: 2, euclidean_share: 0.5, l1: 0.01 }),
        ("frequency domain", Algorithm::FrequencyDomain { block: 128 }),
    ] {
        for taps in [256, 4096] {
            let mut filter = Filter::new(&FilterSettings::new(algorithm, taps)).unwrap();
            let mut errors = vec![0.0; 16_000];
            criterion.bench_function(&format!("filter/{name}/{taps} taps"), |bencher| {
                bencher.iter(|| filter.process(&input[..16_000], &desired[..16_000], &mut errors));
            });
        }
    }
}

criterion_group!(benches, canceller, filters);
criterion_main!(benches);
