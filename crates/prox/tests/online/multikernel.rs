//! Multikernel regression against the paper's formulas in double precision.

use numerics::random::Stream;
use prox::online::{KernelSettings, Method, Multikernel};

use crate::assert_close;

struct Centre {
    point: f64,
    dual: Vec<f64>,
    coefficients: Vec<f64>,
}

fn norm(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum::<f64>().sqrt()
}

fn plain_step(settings: &KernelSettings, centres: &mut Vec<Centre>, x: f64, y: f64) -> f64 {
    let zeros = vec![0.0; settings.variances.len()];
    centres.push(Centre { point: x, dual: zeros.clone(), coefficients: zeros });
    let kernel =
        |c: f64, v: &f64| (-(x - c).powi(2) / (2.0 * v)).exp() / (std::f64::consts::TAU * v).sqrt();
    let kernels: Vec<Vec<f64>> = centres
        .iter()
        .map(|c| settings.variances.iter().map(|v| kernel(c.point, v)).collect())
        .collect();
    let estimate: f64 =
        centres.iter().zip(&kernels).map(|(c, k)| numerics::dense::dot(&c.coefficients, k)).sum();
    let stride = settings.step_size * (y - estimate) / (norm(&kernels.concat()).powi(2) + 1e-5);
    for (centre, kernels) in centres.iter_mut().zip(&kernels) {
        if settings.method == Method::Apfbs {
            centre.dual.clone_from(&centre.coefficients);
        }
        numerics::dense::add_scaled(&mut centre.dual, stride, kernels);
        let factor = (1.0 - settings.threshold / norm(&centre.dual)).max(0.0);
        centre.coefficients = centre.dual.iter().map(|z| factor * z).collect();
    }
    if centres.len() >= 20 {
        centres.retain(|centre| norm(&centre.coefficients) >= settings.prune_below);
    }
    estimate
}

#[test]
fn estimates_and_dictionaries_match_the_formulas() {
    for (method, threshold) in [(Method::Pda, 2e-4), (Method::Apfbs, 2e-5)] {
        let settings = KernelSettings { threshold, ..KernelSettings::published(method) };
        let (mut model, mut centres) = (Multikernel::new(settings.clone(), 1).unwrap(), Vec::new());
        let mut draws = Stream::new(4);
        for x in (0..300).map(|_| draws.uniform()) {
            let y = (6.0 * x).sin();
            assert_close(
                &[model.learn(&[x], y)],
                &[plain_step(&settings, &mut centres, x, y)],
                1e-4,
                method,
            );
        }
        assert!(centres.len() < 200, "nothing was pruned");
        assert_eq!(model.centres().len(), centres.len());
    }
}

#[test]
fn the_default_learns_a_product_within_its_most_centres() {
    let mut model =
        Multikernel::new(KernelSettings { max_centres: 150, ..KernelSettings::new(2) }, 2).unwrap();
    let (mut draws, mut squares) = (Stream::new(5), 0.0);
    for at in 0..4000 {
        let x = [draws.between(-1.7, 1.7), draws.between(-1.7, 1.7)];
        let error = model.learn(&x, x[0] * x[1]) - x[0] * x[1];
        squares += if at >= 3000 { error * error } else { 0.0 };
    }
    assert!(squares / 1000.0 < 0.01 && model.centres().len() <= 150, "{squares}");
}
