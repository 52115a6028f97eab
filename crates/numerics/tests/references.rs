//! The functions and draws against `std` and statrs.

use fearless_simd::dispatch;
use numerics::math;
use numerics::random::Stream;
use numerics::simd::{self, Block, levels};
use statrs::distribution::{Beta, ContinuousCDF, Gamma, Normal, Uniform};
use statrs::function::gamma::digamma;

/// Checks a vector function against its reference, and that all levels give the same bits.
macro_rules! check {
    ($function:path, $draw:expr, $reference:expr, $tolerance:expr) => {
        let mut stream = Stream::new(1);
        for _ in 0..2000 {
            let input = Block(std::array::from_fn(|_| $draw(&mut stream) as f32));
            let outputs: Vec<[f32; 16]> = levels()
                .into_iter()
                .map(|level| dispatch!(level, simd => $function(input.load(simd)).into()))
                .collect();
            assert!(outputs.iter().all(|output| *output == outputs[0]));
            for (x, found) in input.0.into_iter().zip(outputs[0]) {
                let expected: f64 = $reference(f64::from(x));
                let error = (f64::from(found) - expected).abs();
                assert!(error <= $tolerance(expected), "at {x}: {found} for {expected}");
            }
        }
    };
}

fn log_uniform(low: f64, high: f64) -> impl Fn(&mut Stream) -> f64 {
    move |stream| stream.between(low.ln(), high.ln()).exp()
}

#[test]
fn vector_exp_matches_std_and_flushes_to_zero() {
    let reference = |x: f64| if x < -87.0 { 0.0 } else { x.exp() };
    check!(simd::exp, |s: &mut Stream| s.between(-100.0, 88.0), reference, |y| 3e-7 * y);
}

#[test]
fn vector_ln_matches_std() {
    check!(simd::ln, log_uniform(1e-37, 1e38), f64::ln, |y: f64| 4e-7 * y.abs());
}

#[test]
fn vector_digamma_matches_statrs() {
    check!(simd::digamma, log_uniform(1e-4, 1e12), digamma, |y: f64| 1e-6 * y.abs().max(1.0));
    let tolerance = |y: f64| 1e-6 * y * y.ln().abs().max(1.0);
    check!(simd::exp_digamma, log_uniform(0.02, 1e12), |x| digamma(x).exp(), tolerance);
}

#[test]
fn scalar_digamma_matches_statrs() {
    let mut stream = Stream::new(2);
    for _ in 0..1000 {
        let x = log_uniform(1e-4, 1e9)(&mut stream);
        assert!((math::digamma(x) - digamma(x)).abs() <= 1e-12 * digamma(x).abs().max(1.0));
    }
}

/// Kolmogorov and Smirnov's test, at the 0.1% level.
fn assert_follows(law: impl ContinuousCDF<f64, f64>, mut draw: impl FnMut() -> f64) {
    let count = 20_000;
    let mut draws: Vec<f64> = (0..count).map(|_| draw()).collect();
    draws.sort_by(f64::total_cmp);
    for (rank, &value) in draws.iter().enumerate() {
        let distance = (law.cdf(value) - rank as f64 / count as f64).abs();
        assert!(distance < 1.95 / (count as f64).sqrt(), "off by {distance} at {value}");
    }
}

#[test]
fn draws_follow_their_laws() {
    let mut stream = Stream::new(3);
    assert_follows(Normal::standard(), || stream.normal());
    for shape in [0.3, 1.0, 100.0] {
        assert_follows(Gamma::new(shape, 1.0).unwrap(), || stream.ln_gamma(shape).exp());
    }
    assert_follows(Beta::new(0.5, 1.5).unwrap(), || {
        let mut point = [0.0; 4];
        stream.dirichlet(0.5, &mut point);
        point[2]
    });
}

#[test]
fn first_draws_of_neighbouring_keys_are_uniform() {
    let mut key = 0;
    assert_follows(Uniform::standard(), || {
        key += 1;
        Stream::keyed(0, &[key / 100, key % 100]).uniform()
    });
}

#[test]
fn a_very_sparse_dirichlet_draw_still_sums_to_one() {
    let mut point = [0.0; 5];
    Stream::new(4).dirichlet(1e-6, &mut point);
    assert!((point.iter().sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn shuffles_and_weighted_draws_are_fair() {
    let mut stream = Stream::new(5);
    let (mut firsts, mut picks) = ([0i32; 3], [0i32; 3]);
    for _ in 0..30_000 {
        let mut items = [0, 1, 2];
        stream.shuffle(&mut items);
        firsts[items[0]] += 1;
        picks[stream.categorical(&[1.0, 1.0, 3.0])] += 1;
    }
    assert!(firsts.iter().all(|count| (count - 10_000).abs() < 300), "{firsts:?}");
    assert!(picks[1] == 0 && (picks[0] - 10_000).abs() < 300, "{picks:?}");
}
