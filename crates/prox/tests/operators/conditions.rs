//! What must hold of every operator.

use numerics::random::Stream;
use prox::{L1Ball, Metric, Operator, Simplex, TotalVariation};

use crate::{Case, assert_close, catalogue, dot, normals, uneven};

/// The slope `Q(x − z)/t` that pulls the result `z` back to `x`.
fn pull(case: &Case, z: &[f64]) -> Vec<f64> {
    case.x.iter().zip(z).zip(case.steps()).map(|((x, z), step)| (x - z) / step).collect()
}

#[test]
fn the_pull_is_a_subgradient_by_fenchels_equality() {
    for mut case in Case::all() {
        for (name, mut operator) in catalogue::convex(&mut case.stream, case.x.len()) {
            let z = case.apply(&mut operator);
            let y = pull(&case, &z);
            let (value, conjugate) = (operator.value(&z), operator.conjugate_value(&y).unwrap());
            let size = 1.0 + (dot(&y, &y) * dot(&z, &z)).sqrt();
            let gap = value + conjugate - dot(&y, &z);
            assert!(gap.abs() <= 1e-9 * size, "{name}: {value} + {conjugate} is off by {gap}");
        }
    }
}

#[test]
fn the_tangent_at_the_result_lies_under_the_function() {
    for mut case in Case::all() {
        for (name, mut operator) in catalogue::with_conjugates(&mut case.stream, case.x.len()) {
            let z = case.apply(&mut operator);
            let y = pull(&case, &z);
            for distance in [1e-2, 1.0, 30.0] {
                let mut other = normals(&mut case.stream, z.len(), distance);
                other.iter_mut().zip(&z).for_each(|(other, z)| *other += z);
                operator.prox(&mut other, Metric::EUCLIDEAN.with_step(distance).unwrap());
                let tangent = operator.value(&z) + dot(&y, &other) - dot(&y, &z);
                let value = operator.value(&other);
                assert!(value.is_finite(), "{name} left its own domain");
                assert!(
                    value >= tangent - 1e-8 * (1.0 + tangent.abs()),
                    "{name}: {value} < {tangent}"
                );
            }
        }
    }
}

#[test]
fn an_even_metric_is_a_shorter_step_and_scratch_leaves_no_trace() {
    for mut case in Case::all() {
        let mut all = catalogue::with_conjugates(&mut case.stream, case.x.len());
        all.extend(catalogue::nonconvex());
        for (name, mut operator) in all {
            let first = case.apply(&mut operator);
            let (mut even, mut short) = (case.x.clone(), case.x.clone());
            operator.prox(&mut even, Metric::diagonal(&vec![4.0; case.x.len()]).unwrap());
            operator.prox(&mut short, Metric::EUCLIDEAN.with_step(0.25).unwrap());
            assert_close(&even, &short, 1e-10, name);
            assert_eq!(case.apply(&mut operator), first, "{name}");
        }
    }
}

#[test]
fn a_nan_is_never_hidden_and_an_infinity_never_hangs() {
    for mut case in Case::all().step_by(5) {
        let mut all = catalogue::with_conjugates(&mut case.stream, case.x.len());
        all.extend(catalogue::nonconvex());
        let place = case.stream.below(case.x.len());
        for (name, mut operator) in all {
            for extreme in [f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::NAN] {
                case.x[place] = extreme;
                let z = case.apply(&mut operator);
                assert!(!extreme.is_nan() || z.iter().any(|z| z.is_nan()), "{name}");
            }
        }
    }
}

#[test]
fn an_empty_vector_is_harmless() {
    let mut all = catalogue::with_conjugates(&mut Stream::new(0), 1);
    all.extend(catalogue::nonconvex());
    for (name, mut operator) in all.into_iter().filter(|(_, op)| op.dimension().is_none()) {
        operator.prox(&mut [], Metric::EUCLIDEAN);
        assert!(!operator.value(&[]).is_nan(), "{name}");
    }
}

#[test]
fn far_points_and_wild_metrics_still_land_on_the_simplex() {
    let mut stream = Stream::new(1);
    for (offset, spread) in [(1e17, 0.0), (-1e17, 1e3), (1e9, 1.0), (0.0, 1e200), (0.0, 1e-9)] {
        let x: Vec<f64> = normals(&mut stream, 1000, spread).iter().map(|x| x + offset).collect();
        let weights = uneven(&mut stream, 1000, 8.0);
        for metric in [Metric::EUCLIDEAN, Metric::diagonal(&weights).unwrap()] {
            let (mut on_simplex, mut in_ball) = (x.clone(), x.clone());
            Simplex::new(1.0).unwrap().prox(&mut on_simplex, metric);
            L1Ball::new(1.0).unwrap().prox(&mut in_ball, metric);
            assert!(on_simplex.iter().all(|&z| z >= 0.0));
            assert!((on_simplex.iter().sum::<f64>() - 1.0).abs() < 1e-13);
            assert!(in_ball.iter().map(|z| z.abs()).sum::<f64>() < 1.0 + 1e-13);
        }
    }
}

#[test]
fn total_variation_runs_from_no_change_to_the_weighted_mean() {
    for case in Case::all() {
        let weights: Vec<f64> = case.steps().iter().map(|step| 1.0 / step).collect();
        let mean = dot(&weights, &case.x) / weights.iter().sum::<f64>();
        let flat = case.apply(&mut TotalVariation::new(1e30).unwrap());
        assert_close(&flat, &vec![mean; flat.len()], 1e-9, "flat");
        assert_close(&case.apply(&mut TotalVariation::new(0.0).unwrap()), &case.x, 1e-15, "free");
    }
}
