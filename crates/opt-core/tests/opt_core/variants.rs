//! The known rates of the Frank-Wolfe variants, and what their iterates keep.

use std::ops::ControlFlow;

use opt_core::sets::*;
use opt_core::*;

use crate::{dot, normals};

pub const VARIANTS: [Variant; 4] =
    [Variant::Plain, Variant::AwayStep, Variant::BlendedPairwise, Variant::Corrective];
const SEARCHES: [StepRule; 2] = [StepRule::Short { lipschitz: 1.0 }, StepRule::Adaptive];

fn distance_to(target: &[f64]) -> impl FnMut(&[f64], &mut [f64]) -> f64 + Clone {
    move |x, gradient| {
        (0..x.len()).for_each(|i| gradient[i] = x[i] - target[i]);
        0.5 * dot(gradient, gradient)
    }
}

/// A target whose nearest probability vector is 0.1 on ten of 40 coordinates, and that distance.
fn off_a_face() -> (Vec<f64>, f64) {
    ((0..40).map(|i| if i % 4 == 1 { 0.1 } else { -0.05 }).collect(), 0.5 * 30.0 * 0.05 * 0.05)
}

fn on_simplex(target: &[f64], method: Method) -> FrankWolfe<impl Objective, Simplex> {
    let mut simplex = Simplex::UNIT;
    let start = simplex.some_point(target.len()).unwrap();
    FrankWolfe::new(distance_to(target), simplex, &start, method).unwrap()
}

fn each(check: impl Fn(Progress<'_>)) -> impl FnMut(Progress<'_>) -> ControlFlow<()> {
    move |progress| {
        check(progress);
        ControlFlow::Continue(())
    }
}

#[test]
fn plain_steps_keep_the_rate_of_one_over_t_and_the_gap_bounds_the_error() {
    let (target, least) = off_a_face();
    for step_rule in [StepRule::OpenLoop, SEARCHES[0], SEARCHES[1]] {
        // The bound is 2LD²/(t + 2), with L = 1 and D² = 2.
        let check = each(|Progress { value, gap, iterations, .. }| {
            assert!(
                value - least <= 4.0 / (iterations + 2) as f64,
                "{step_rule:?} at {iterations}"
            );
            assert!(value - least <= gap + 1e-15);
        });
        let mut solver = on_simplex(&target, Method { variant: Variant::Plain, step_rule });
        assert_eq!(solver.run_observed(Stop::after(3000), check).iterations, 3000);
    }
}

#[test]
fn the_other_variants_converge_linearly_and_leave_exact_zeros() {
    let (target, least) = off_a_face();
    for &variant in &VARIANTS[1..] {
        for step_rule in SEARCHES {
            let mut solver = on_simplex(&target, Method { variant, step_rule });
            for (digits, steps) in [(1e-4, 60), (1e-8, 120), (1e-12, 180)] {
                let outcome = solver.run(Stop::new(digits, steps).unwrap());
                assert_eq!(outcome.reason, StopReason::GapReached, "{variant:?} {step_rule:?}");
                assert!((outcome.value - least).abs() <= digits);
                assert_eq!(outcome.point.iter().filter(|&&x| x != 0.0).count(), 10);
            }
        }
    }
}

#[test]
fn plain_steps_converge_linearly_on_a_round_set() {
    let target = normals(&mut Stream::new(0), 30);
    let method = Method { variant: Variant::Plain, ..Method::default() };
    let solver =
        FrankWolfe::new(distance_to(&target), Ball::lp(1.5, 1.0).unwrap(), &[0.0; 30], method);
    assert_eq!(solver.unwrap().run(Stop::new(1e-12, 100).unwrap()).reason, StopReason::GapReached);
}

fn awkward_sets() -> Vec<Box<dyn FeasibleSet>> {
    let lower: Vec<f64> = (0..12).map(|i| 0.1 * f64::from(i) - 0.3).collect();
    let upper: Vec<f64> = lower.iter().map(|low| low + 0.7).collect();
    vec![
        Box::new(Simplex::new(0.3).unwrap()),
        Box::new(CappedSimplex::new(12, 1.0, 0.1).unwrap()),
        Box::new(Bounds::new(&lower, &upper).unwrap()),
        Box::new(KSparse::new(5, 0.3).unwrap()),
        Box::new(Ball::l1(1.7).unwrap()),
        Box::new(Ball::l2(1.7).unwrap()),
        Box::new(NuclearBall::new(3, 4, 1.7).unwrap()),
        Box::new(Product::new([(4, Simplex::UNIT); 3]).unwrap()),
    ]
}

#[test]
fn the_objective_is_only_ever_asked_about_points_of_the_set() {
    for seed in 0..3 {
        let target = normals(&mut Stream::new(seed), 12);
        for kind in 0..awkward_sets().len() {
            let set = || awkward_sets().swap_remove(kind);
            let strict = || {
                let (mut judge, mut distance) = (set(), distance_to(&target));
                move |x: &[f64], gradient: &mut [f64]| {
                    assert!(judge.contains(x), "set {kind}: {x:?}");
                    assert!(kind != 1 || (x.iter().sum::<f64>() - 1.0).abs() < 1e-14);
                    distance(x, gradient)
                }
            };
            let start = set().some_point(12).unwrap();
            let problem = Sum::new(strict(), strict(), set(), &start).unwrap();
            Solver::new(problem, Schedule::Ope, Stream::new(seed)).run(Stop::after(500));
            let [.., last] = VARIANTS.map(|variant| {
                let method = Method { variant, ..Method::default() };
                FrankWolfe::new(strict(), set(), &start, method).unwrap().run(Stop::after(150))
            });
            assert!(last.gap < 1e-9, "set {kind}: {last:?}");
        }
    }
}

#[test]
fn adaptive_steps_cope_with_any_units_and_with_logarithms() {
    // The likelihood of a multinomial is infinite at the vertices and greatest at the shares.
    let shares = [0.5, 0.3, 0.15, 0.05];
    for variant in VARIANTS {
        for scale in [1e-20, 1.0, 1e20] {
            let loss = |x: &[f64], gradient: &mut [f64]| {
                (0..4).for_each(|i| gradient[i] = -scale * shares[i] / x[i]);
                -scale * (0..4).map(|i| shares[i] * x[i].ln()).sum::<f64>()
            };
            let method = Method { variant, ..Method::default() };
            let mut solver = FrankWolfe::new(loss, Simplex::UNIT, &[0.25; 4], method).unwrap();
            let outcome = solver.run(Stop::new(1e-11 * scale, 5000).unwrap());
            assert_eq!(outcome.reason, StopReason::GapReached, "{variant:?} at {scale}");
            assert!(outcome.point.iter().zip(shares).all(|(x, share)| (x - share).abs() < 1e-9));
        }
    }
}

#[test]
fn dense_sparse_and_closure_least_squares_agree() {
    let mut stream = Stream::new(5);
    let (mut matrix, targets) = (normals(&mut stream, 40 * 25), normals(&mut stream, 40));
    matrix.iter_mut().filter(|a| a.abs() < 1.0).for_each(|a| *a = 0.0);
    let (mut starts, mut rows, mut values) = (vec![0], Vec::new(), Vec::new());
    for column in 0..25 {
        for row in (0..40).filter(|row| matrix[row * 25 + column] != 0.0) {
            rows.push(row as u32);
            values.push(matrix[row * 25 + column]);
        }
        starts.push(rows.len());
    }
    let closure = |x: &[f64], gradient: &mut [f64]| {
        gradient.fill(0.0);
        matrix.chunks(25).zip(&targets).fold(0.0, |sum, (row, target)| {
            let error = dot(row, x) - target;
            gradient.iter_mut().zip(row).for_each(|(g, a)| *g += error * a);
            sum + 0.5 * error * error
        })
    };
    fn solve(objective: impl Objective) -> Vec<f64> {
        let solver =
            FrankWolfe::new(objective, Ball::l1(1.0).unwrap(), &[0.0; 25], Method::default());
        let outcome = solver.unwrap().run(Stop::new(1e-11, 200).unwrap());
        assert_eq!(outcome.reason, StopReason::GapReached);
        outcome.point
    }
    let expected = solve(closure);
    let sparse = LeastSquares::sparse(&starts, &rows, &values, &targets);
    for objective in [LeastSquares::dense(&matrix, &targets), sparse] {
        assert!(solve(objective.unwrap()).iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-9));
    }
}

#[test]
fn resuming_equals_never_stopping_and_a_warm_start_saves_steps() {
    let (target, _) = off_a_face();
    let stop = Stop::new(1e-6, 500).unwrap();
    for variant in VARIANTS {
        let method = Method { variant, ..Method::default() };
        let (cold, mut solver) =
            (on_simplex(&target, method).run(stop), on_simplex(&target, method));
        let paused = solver.run_observed(stop, |progress| match progress.iterations {
            3 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        assert_eq!((paused.reason, paused.iterations), (StopReason::Interrupted, 3));
        assert_eq!(solver.run(stop), cold);

        let mut warm =
            FrankWolfe::new(distance_to(&target), Simplex::UNIT, &cold.point, method).unwrap();
        assert_eq!(warm.run(Stop::new(cold.gap, 500).unwrap()).iterations, 0);
    }
}

#[test]
fn a_mixture_too_large_to_keep_is_merged_and_the_descent_goes_on() {
    let len = 300_000;
    let target: Vec<f64> = normals(&mut Stream::new(6), len).iter().map(|x| 0.3 * x).collect();
    let method = Method { variant: Variant::AwayStep, ..Method::default() };
    let cube = Ball::lp(f64::INFINITY, 1.0).unwrap();
    let mut solver = FrankWolfe::new(distance_to(&target), cube, &vec![0.0; len], method).unwrap();
    for _ in 0..24 {
        let before = solver.progress().value;
        assert!(solver.step() && solver.progress().value < before);
    }
}
