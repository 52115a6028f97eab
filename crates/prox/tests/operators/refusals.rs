//! Bad settings and points.

use prox::batch::{ProximalGradient, Settings, StepSize};
use prox::*;

fn message<T>(result: Result<T, Error>) -> String {
    result.err().expect("a refusal").to_string()
}

#[test]
fn bad_settings_name_the_legal_range() {
    let l1 = || L1::new([1.0, 1.0]).unwrap();
    let solver = |settings| ProximalGradient::new(|_, _| 0.0, l1(), &[0.0; 2], settings);
    let default = Settings::default();
    for (found, expected) in [
        (message(L1::new([1.0, -1.0])), "the l1 strength must be in [0, ∞), got -1"),
        (message(L0::new(f64::NAN)), "must be in [0, ∞), got NaN"),
        (message(Mcp::new(1.0, 0.0)), "must be in (0, ∞), got 0"),
        (message(Scad::new(1.0, 2.0)), "must be in (2, ∞), got 2"),
        (message(Huber::new(1.0, f64::INFINITY)), "must be in (0, ∞), got inf"),
        (message(TotalVariation::new(-2.0)), "must be in [0, ∞), got -2"),
        (message(ElasticNet::new([1.0], [1.0, 2.0])), "must have length 1, got 2"),
        (message(GroupL2::new([1.0], Groups::equal(2, 2).unwrap())), "must have length 2, got 1"),
        (message(Groups::from_sizes(&[2, 0])), "must be at least 1, got 0"),
        (message(Bounds::new([0.0, 2.0], 1.0)), "got lower 2 and upper 1"),
        (message(Simplex::new(0.0)), "the total must be in (0, ∞)"),
        (message(L1Ball::new(-1.0)), "the radius must be in (0, ∞)"),
        (message(L2Ball::new(f64::NAN)), "the radius must be in (0, ∞)"),
        (message(Hyperslab::hyperplane(&[0.0], 1.0)), "length must be in (0, ∞)"),
        (message(AffineSet::new(&[1.0, 2.0], &[1.0, 3.0])), "equation 1"),
        (message(Metric::diagonal(&[1.0, 0.0])), "a metric weight must be in (0, ∞)"),
        (message(Conjugate::new(L0::new(1.0).unwrap())), "only a convex function"),
        (message(Scaled::with_argument(l1(), 1.0, 0.0)), "finite and not 0"),
        (message(Translated::new(l1(), [0.0])), "the centre must have length 2, got 1"),
        (message(SeparableSum::new([(3, l1())])), "must have length 2, got 3"),
        (message(solver(Settings { tolerance: -1.0, ..default })), "must be in [0, ∞)"),
        (message(solver(Settings { step_size: StepSize::Fixed(0.0), ..default })), "in (0, ∞)"),
        (message(solver(Settings { metric: Some(&[1.0]), ..default })), "must have length 2"),
    ] {
        assert!(found.contains(expected), "{found:?} lacks {expected:?}");
    }
}

#[test]
fn sets_are_infinite_outside() {
    let sets: [Box<dyn Operator>; 6] = [
        Box::new(Bounds::non_negative()),
        Box::new(Simplex::new(1.0).unwrap()),
        Box::new(L1Ball::new(1.0).unwrap()),
        Box::new(L2Ball::new(1.0).unwrap()),
        Box::new(Hyperslab::half_space(&[1.0, 0.0], 1.0).unwrap()),
        Box::new(AffineSet::new(&[1.0, 0.0], &[1.0]).unwrap()),
    ];
    for set in sets {
        assert_eq!((set.value(&[1.0, 0.0]), set.value(&[1.001, -0.001])), (0.0, f64::INFINITY));
    }
}

#[test]
#[should_panic(expected = "one weight per coordinate")]
fn a_metric_of_the_wrong_length_panics() {
    L1::new(1.0).unwrap().prox(&mut [0.0; 3], Metric::diagonal(&[1.0; 2]).unwrap());
}
