//! The filters against their definitions, and the suite that they all must pass.

use adaptive_filters::{Algorithm, Filter, FilterSettings};
use bincode::config::standard;
use eval::echo::erle_db;
use eval::echo::synthetic::{convolve, mix, noise, room, speech};
use eval::prediction::{system_mismatch_db, zero_share};
use nalgebra::{DMatrix, DVector};
use numerics::random::Stream;

use crate::streaming::odd_signal;

pub const ALL: [Algorithm; 10] = [
    Algorithm::Nlms,
    Algorithm::Apa { order: 4 },
    Algorithm::Pnlms,
    Algorithm::Ipnlms { proportion: 0.5 },
    Algorithm::Ipapa { order: 3, proportion: 0.5 },
    Algorithm::Papa { order: 2, euclidean_share: 0.5 },
    Algorithm::Apfbs { order: 2, euclidean_share: 0.5, l1: 1e-7 },
    Algorithm::Pda { order: 2, euclidean_share: 0.5, l1: 1e-3 },
    Algorithm::Rls { forgetting: 0.999 },
    Algorithm::FrequencyDomain { block: 16 },
];
const TAPS: usize = 64;

struct System {
    path: Vec<f64>,
    input: Vec<f32>,
    desired: Vec<f32>,
}

/// Speech through a short path, with noise 50 dB below it.
fn system(seconds: f64) -> System {
    let mut stream = Stream::new(3);
    let (input, path) = (speech(&mut stream, 8000, seconds), room(&mut stream, 8000, 0.008));
    let desired = mix(&convolve(&input, &path), &noise(&mut stream, input.len(), 8e-5));
    System { path: path.into_iter().map(f64::from).collect(), input, desired }
}

fn filter(algorithm: Algorithm, taps: usize) -> Filter {
    Filter::new(&FilterSettings::new(algorithm, taps)).unwrap()
}

fn errors(filter: &mut Filter, input: &[f32], desired: &[f32]) -> Vec<f32> {
    let mut errors = vec![0.0; input.len()];
    filter.process(input, desired, &mut errors);
    errors
}

fn past(signal: &[f32], now: usize, age: usize) -> f64 {
    now.checked_sub(age).map_or(0.0, |then| signal[then].into())
}

/// Compares a filter with `w += μGU(UᵀGU + δI)⁻¹(d − Uᵀw)`, computed as it is written.
fn assert_projects(
    algorithm: Algorithm,
    taps: usize,
    order: usize,
    gains: fn(&DVector<f64>) -> DVector<f64>,
) {
    let System { input, desired, .. } = system(0.15);
    let (mut filter, mut weights) = (filter(algorithm, taps), DVector::zeros(taps));
    let FilterSettings { step_size, regulariser, .. } = *filter.settings();
    // PDA's metric magnifies rounding in weights near zero, so two forms of it soon part.
    let has_metric = matches!(algorithm, Algorithm::Papa { .. } | Algorithm::Apfbs { .. });
    for now in 0..if has_metric { 150 } else { input.len() } {
        let inputs = DMatrix::from_fn(taps, order, |tap, age| past(&input, now, tap + age));
        let errors =
            DVector::from_fn(order, |age, _| past(&desired, now, age)) - inputs.tr_mul(&weights);
        let directions = DMatrix::from_diagonal(&gains(&weights)) * &inputs;
        let gram = inputs.tr_mul(&directions) + DMatrix::identity(order, order) * regulariser;
        weights += directions * gram.lu().solve(&errors).unwrap() * step_size;
        let error = f64::from(filter.step(input[now], desired[now]));
        assert!((error - errors[0]).abs() < 1e-5, "{algorithm:?}, {taps} taps, sample {now}");
    }
    assert!(system_mismatch_db(&filter.weights(), weights.as_slice()) < -90.0, "{algorithm:?}");
}

#[test]
fn nlms_and_apa_equal_their_direct_forms_at_awkward_lengths() {
    let even = |weights: &DVector<f64>| weights.map(|_| 1.0);
    for taps in [1, 2, 15, 16, 17, 33, 64, 100] {
        assert_projects(Algorithm::Nlms, taps, 1, even);
        for order in [1, 2, 5] {
            assert_projects(Algorithm::Apa { order }, taps, order, even);
        }
    }
}

#[test]
fn the_proportionate_filters_equal_their_direct_forms() {
    assert_projects(Algorithm::Pnlms, 50, 1, |w| {
        let sizes = w.map(|weight| weight.abs().max(0.1 * w.amax().max(0.01)));
        &sizes / sizes.mean()
    });
    let mixed =
        |w: &DVector<f64>| w.map(|weight| 0.5 + 50.0 * weight.abs() / (2.0 * w.lp_norm(1) + 2e-12));
    assert_projects(Algorithm::Ipnlms { proportion: 0.5 }, 50, 1, mixed);
    assert_projects(Algorithm::Ipapa { order: 3, proportion: 0.5 }, 50, 3, mixed);
    let published = |w: &DVector<f64>| {
        let sizes = w.map(|weight| 1.0 / (weight.abs() + 1e-5));
        sizes.map(|size| 1.0 / (0.3 + 0.7 * size / sizes.mean()))
    };
    let (order, euclidean_share) = (2, 0.3);
    assert_projects(Algorithm::Papa { order, euclidean_share }, 8, 2, published);
    assert_projects(Algorithm::Apfbs { order, euclidean_share, l1: 0.0 }, 8, 2, published);
}

#[test]
fn rls_solves_the_weighted_least_squares_problem() {
    let (System { input, desired, .. }, forgetting, taps) = (system(0.1), 0.995, 12);
    let mut filter = filter(Algorithm::Rls { forgetting }, taps);
    let mut correlation = DMatrix::identity(taps, taps) * filter.settings().regulariser;
    let mut cross = DVector::zeros(taps);
    for now in input.iter().position(|&sample| sample != 0.0).unwrap()..input.len() {
        let vector = DVector::from_fn(taps, |tap, _| past(&input, now, tap));
        correlation = correlation * forgetting + &vector * vector.transpose();
        cross = cross * forgetting + vector * f64::from(desired[now]);
        filter.step(input[now], desired[now]);
    }
    let solution = correlation.lu().solve(&cross).unwrap();
    assert!(system_mismatch_db(&filter.weights(), solution.as_slice()) < -120.0);
}

#[test]
fn each_error_is_that_of_the_weights_before_the_step() {
    let System { input, desired, .. } = system(0.1);
    let odd_blocks = [1, 7, 63].map(|block| (Algorithm::FrequencyDomain { block }, 63));
    for (algorithm, taps) in ALL.map(|algorithm| (algorithm, TAPS)).into_iter().chain(odd_blocks) {
        let mut filter = filter(algorithm, taps);
        for now in 0..input.len() {
            let terms = filter.weights().into_iter().enumerate();
            let predicted: f64 = terms.map(|(tap, weight)| weight * past(&input, now, tap)).sum();
            let error = filter.step(input[now], desired[now]);
            assert!((desired[now] - predicted as f32 - error).abs() < 1e-5, "{algorithm:?}");
        }
    }
}

#[test]
fn every_filter_finds_the_path_and_keeps_it_through_silence_and_dither() {
    let System { path, input, desired } = system(4.0);
    let [dither, hiss] = [1, 2].map(|seed| noise(&mut Stream::new(seed), 30_000, 3e-5));
    for algorithm in ALL {
        let mut filter = filter(algorithm, TAPS);
        errors(&mut filter, &input, &desired);
        assert!(system_mismatch_db(&filter.weights(), &path) < -25.0, "{algorithm:?}");
        let taps: Vec<f32> = path.iter().map(|&tap| tap as f32).collect();
        let quiet = [&input[..], &[0.0; 10_000], &dither].concat();
        let heard = mix(&convolve(&quiet, &taps)[input.len()..], &hiss.repeat(2));
        errors(&mut filter, &quiet[input.len()..], &heard);
        assert!(system_mismatch_db(&filter.weights(), &path) < -20.0, "{algorithm:?} in dither");
    }
}

#[test]
fn frozen_steps_predict_without_learning() {
    let System { input, desired, .. } = system(1.0);
    for algorithm in ALL {
        let mut filter = filter(algorithm, TAPS);
        errors(&mut filter, &input[..6400], &desired[..6400]);
        let before = filter.weights();
        let left: Vec<_> = (6400..8000)
            .map(|now| filter.step_frozen(input[now], desired[now] + 1.0) - 1.0)
            .collect();
        assert!(system_mismatch_db(&filter.weights(), &before) < -100.0, "{algorithm:?}");
        assert!(erle_db(&desired[6400..], &left) > 10.0, "{algorithm:?}");
    }
}

#[test]
fn pda_finds_exact_zeros_where_papa_finds_none() {
    let System { input, desired, .. } = system(4.0);
    let zeros = |l1| {
        let mut filter = filter(Algorithm::Pda { order: 2, euclidean_share: 0.5, l1 }, 4 * TAPS);
        errors(&mut filter, &input, &desired);
        zero_share(&filter.weights()[TAPS..])
    };
    assert!(zeros(0.0) == 0.0 && zeros(0.02) > 0.9);
}

#[test]
fn blocks_single_samples_and_a_saved_state_give_the_same_bits() {
    let System { input, desired, .. } = system(0.2);
    for algorithm in ALL {
        let whole = errors(&mut filter(algorithm, TAPS), &input, &desired);
        let mut first = filter(algorithm, TAPS);
        let mut parts = errors(&mut first, &input[..333], &desired[..333]);
        let bytes = bincode::serde::encode_to_vec(&first, standard()).unwrap();
        let (mut second, _): (Filter, _) =
            bincode::serde::decode_from_slice(&bytes, standard()).unwrap();
        parts.extend((333..input.len()).map(|now| second.step(input[now], desired[now])));
        assert!(parts == whole, "{algorithm:?}");
    }
}

#[test]
fn odd_input_leaves_the_state_finite_and_able_to_learn() {
    let System { input, desired, .. } = system(6.0);
    for algorithm in ALL {
        for (scale, step_size) in [(1.0, 0.5), (1e30, 1.99)] {
            let settings = FilterSettings { step_size, ..FilterSettings::new(algorithm, TAPS) };
            let (mut filter, mut stream) = (Filter::new(&settings).unwrap(), Stream::new(5));
            for _ in 0..60 {
                let [input, desired] = [(); 2].map(|()| {
                    odd_signal(&mut stream, 300).iter().map(|x| scale * x).collect::<Vec<_>>()
                });
                assert!(errors(&mut filter, &input, &desired).iter().all(|x| x.is_finite()));
                assert!(filter.weights().iter().all(|w| w.is_finite()), "{algorithm:?}");
            }
            let left = errors(&mut filter, &input, &desired);
            assert!(
                scale > 1.0 || erle_db(&desired[40_000..], &left[40_000..]) > 30.0,
                "{algorithm:?}"
            );
        }
    }
}

#[test]
fn settings_out_of_range_are_refused_by_name() {
    let with = |algorithm| FilterSettings::new(algorithm, 5000);
    for (settings, name) in [
        (FilterSettings::new(Algorithm::Nlms, 0), "taps"),
        (FilterSettings::new(Algorithm::Nlms, 1 << 40), "taps"),
        (FilterSettings { step_size: 2.0, ..with(Algorithm::Nlms) }, "step size"),
        (FilterSettings { regulariser: f64::NAN, ..with(Algorithm::Nlms) }, "regulariser"),
        (with(Algorithm::Apa { order: 0 }), "order"),
        (with(Algorithm::Ipnlms { proportion: 1.0 }), "proportion"),
        (with(Algorithm::Papa { order: 1, euclidean_share: 0.0 }), "share"),
        (with(Algorithm::Pda { order: 1, euclidean_share: 1.0, l1: -1.0 }), "l1"),
        (with(Algorithm::Rls { forgetting: 1.0 }), "RLS"),
        (with(Algorithm::FrequencyDomain { block: 0 }), "block"),
    ] {
        let message = Filter::new(&settings).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}
