//! Bad settings, starts and objectives.

use opt_core::sets::*;
use opt_core::*;

fn message<T>(result: Result<T, Error>) -> String {
    result.err().expect("a refusal").to_string()
}

#[test]
fn bad_settings_name_the_legal_range() {
    let objective = || LeastSquares::dense(&[1.0, 2.0], &[1.0]).unwrap();
    let solver = |start: &[f64], step_rule| {
        FrankWolfe::new(
            objective(),
            Simplex::UNIT,
            start,
            Method { step_rule, ..Method::default() },
        )
    };
    for (found, expected) in [
        (message(Simplex::new(0.0)), "the total must be in (0, ∞), got 0"),
        (message(CappedSimplex::new(3, 1.0, 0.3)), "at least the total over the dimension"),
        (message(Bounds::new(&[1.0], &[0.0])), "at least its lower bound, got 0"),
        (message(Bounds::new(&[0.0], &[f64::INFINITY])), "must be finite, got inf"),
        (message(Ball::lp(0.5, 1.0)), "the exponent must be in [1, ∞], got 0.5"),
        (message(Ball::l2(f64::NAN)), "the radius must be in (0, ∞), got NaN"),
        (message(KSparse::new(0, 1.0)), "must be at least 1, got 0"),
        (message(ConvexHull::new(&[1.0; 5], 2)), "must have length 6, got 5"),
        (message(NuclearBall::new(0, 2, 1.0)), "rows must be at least 1"),
        (message(Product::new([(3, NuclearBall::new(2, 2, 1.0).unwrap())])), "length 4, got 3"),
        (message(Simplex::new(1.0).unwrap().some_point(0)), "must be at least 1"),
        (message(Stop::new(-1.0, 5)), "the gap must be in [0, ∞], got -1"),
        (message(LeastSquares::dense(&[f64::NAN], &[1.0])), "must be finite"),
        (
            message(LeastSquares::sparse(&[0, 1], &[4], &[1.0], &[1.0])),
            "below the number of targets",
        ),
        (message(LeastSquares::sparse(&[0, 2, 1], &[0], &[1.0], &[1.0])), "at least its start"),
        (message(solver(&[1.0], StepRule::Adaptive)), "the start must have length 2, got 1"),
        (message(solver(&[0.5, 0.6], StepRule::Adaptive)), "must lie in the set"),
        (message(solver(&[1.0, -1e-17], StepRule::Adaptive)), "must lie in the set"),
        (message(solver(&[1.0, 0.0], StepRule::OpenLoop)), "only plain Frank-Wolfe"),
        (message(solver(&[1.0, 0.0], StepRule::Short { lipschitz: 0.0 })), "in (0, ∞)"),
        (message(Sum::new(objective(), objective(), Simplex::UNIT, &[0.0; 2])), "lie in the set"),
    ] {
        assert!(found.contains(expected), "{found:?} lacks {expected:?}");
    }
}

#[test]
fn an_objective_that_breaks_ends_the_run_at_the_last_good_point() {
    for variant in crate::variants::VARIANTS {
        let run = |value_at: fn(&[f64]) -> f64| {
            let objective = move |x: &[f64], gradient: &mut [f64]| {
                gradient.copy_from_slice(&[1.0, 0.0]);
                value_at(x)
            };
            let method = Method { variant, ..Method::default() };
            let solver = FrankWolfe::new(objective, Simplex::UNIT, &[1.0, 0.0], method);
            let outcome = solver.unwrap().run(Stop::after(50));
            (outcome.reason, outcome.point)
        };
        assert_eq!(run(|_| f64::NAN), (StopReason::NotFinite, vec![1.0, 0.0]));
        assert_eq!(
            run(|x| if x[1] > 0.0 { f64::NAN } else { 1.0 }),
            (StopReason::Stalled, vec![1.0, 0.0])
        );
    }
}
