//! Batch proximal gradient: its rates and its answers.

use std::ops::ControlFlow;

use numerics::random::Stream;
use prox::batch::{Acceleration, ProximalGradient, Settings, Solution, Status, StepSize};
use prox::{Bounds, Error, L1};

use crate::{Case, assert_close, catalogue, dot, normals};

/// `scale/2 · Σ cᵢ(xᵢ − 1)²`, with curvatures that fall from 1 over `decades`.
fn valley(decades: f64, scale: f64) -> impl Fn(&[f64], &mut [f64]) -> f64 + Copy {
    move |x, gradient| {
        for (i, (g, x)) in gradient.iter_mut().zip(x).enumerate() {
            *g = scale * 10f64.powf(-decades * i as f64 / 49.0) * (x - 1.0);
        }
        0.5 * x.iter().zip(&*gradient).map(|(x, g)| (x - 1.0) * g).sum::<f64>()
    }
}

fn solve(smooth: impl Fn(&[f64], &mut [f64]) -> f64, settings: Settings<'_>) -> Solution {
    let solver = ProximalGradient::new(smooth, Bounds::non_negative(), &[0.0; 50], settings);
    solver.unwrap().run().unwrap()
}

#[test]
fn plain_and_accelerated_steps_keep_their_known_rates() {
    // Here L = 1 and ‖x₀ − x*‖² = 50. Backtracking may halve the ideal step.
    for (step_size, distance) in [(StepSize::Fixed(1.0), 50.0), (StepSize::Backtracking, 100.0)] {
        for acceleration in [Acceleration::Plain, Acceleration::Momentum] {
            let settings = Settings { acceleration, step_size, ..Settings::default() };
            let (smooth, orthant) = (valley(8.0, 1.0), Bounds::non_negative());
            let mut solver = ProximalGradient::new(smooth, orthant, &[0.0; 50], settings).unwrap();
            for k in (1..=1000).map(f64::from) {
                solver.step().unwrap();
                let rate = if acceleration == Acceleration::Plain {
                    0.5 / k
                } else {
                    2.0 / (k + 1.0).powi(2)
                };
                assert!(solver.value() <= distance * rate, "{settings:?} at step {k}");
            }
        }
    }
}

#[test]
fn restarts_need_about_the_root_of_the_condition_number() {
    let steps = |acceleration| {
        solve(
            valley(4.0, 1.0),
            Settings { acceleration, max_iterations: 20_000, ..Settings::default() },
        )
        .iterations
    };
    let restarted = steps(Acceleration::Restarted);
    assert!(restarted < 2000, "{restarted}");
    assert!(2 * restarted < steps(Acceleration::Momentum));
    assert!(10 * restarted < steps(Acceleration::Plain));
}

#[test]
fn the_answer_does_not_depend_on_the_units_or_level_of_the_objective() {
    for (scale, level) in [(1e-30, 0.0), (1e30, 0.0), (1.0, 1e9)] {
        let solution = solve(|x, g| valley(2.0, scale)(x, g) + level, Settings::default());
        assert_eq!(solution.status, Status::Converged);
        assert_close(&solution.point, &[1.0; 50], 1e-6, "point");
    }
}

#[test]
fn the_hessians_diagonal_as_metric_undoes_bad_scaling() {
    let mut diagonal = [0.0; 50];
    valley(8.0, 1.0)(&[2.0; 50], &mut diagonal);
    let solution =
        solve(valley(8.0, 1.0), Settings { metric: Some(&diagonal), ..Settings::default() });
    assert!(solution.iterations < 40, "{}", solution.iterations);
    assert_close(&solution.point, &[1.0; 50], 1e-7, "point");
}

#[test]
fn minimising_a_weighted_distance_reproduces_every_convex_operator() {
    for mut case in Case::all().step_by(7) {
        for (name, mut operator) in catalogue::convex(&mut case.stream, case.x.len()) {
            let (expected, steps) = (case.apply(&mut operator), case.steps());
            let distance = |z: &[f64], gradient: &mut [f64]| {
                (0..z.len()).for_each(|i| gradient[i] = (z[i] - case.x[i]) / steps[i]);
                0.5 * (0..z.len()).map(|i| gradient[i] * (z[i] - case.x[i])).sum::<f64>()
            };
            let settings = Settings { tolerance: 1e-12, ..Settings::default() };
            let solver =
                ProximalGradient::new(distance, operator, &vec![0.0; steps.len()], settings);
            assert_close(&solver.unwrap().run().unwrap().point, &expected, 1e-6, name);
        }
    }
}

#[test]
fn nonconvex_penalties_descend_to_the_true_support() {
    let mut stream = Stream::new(3);
    let rows: Vec<_> = (0..80).map(|_| normals(&mut stream, 40, 80f64.sqrt().recip())).collect();
    let truth: Vec<f64> = (0..40).map(|i| if i % 10 == 0 { 6.0 } else { 0.0 }).collect();
    let loss = |x: &[f64], gradient: &mut [f64]| {
        gradient.fill(0.0);
        rows.iter().fold(0.0, |sum, row| {
            let error = dot(row, x) - dot(row, &truth);
            gradient.iter_mut().zip(row).for_each(|(g, a)| *g += error * a);
            sum + 0.5 * error * error
        })
    };
    for (name, operator) in catalogue::nonconvex() {
        let mut last = f64::INFINITY;
        let solver =
            ProximalGradient::new(loss, operator, &[0.0; 40], Settings::default()).unwrap();
        let solution = solver.run_observed(|solver| {
            assert!(solver.value() <= last + 1e-12, "{name} went uphill");
            last = solver.value();
            ControlFlow::Continue(())
        });
        assert_close(&solution.unwrap().point, &truth, 1e-6, name);
    }
}

#[test]
fn backtracking_stays_inside_the_domain_of_a_logarithm() {
    let barrier = |x: &[f64], gradient: &mut [f64]| {
        gradient[0] = -1.0 / x[0];
        -x[0].ln()
    };
    let solver =
        ProximalGradient::new(barrier, L1::new(100.0).unwrap(), &[5.0], Settings::default());
    assert_close(&solver.unwrap().run().unwrap().point, &[0.01], 1e-9, "point");
}

#[test]
fn a_run_says_why_it_ended() {
    let new = |settings| {
        ProximalGradient::new(valley(2.0, 1.0), L1::new(0.0).unwrap(), &[0.0; 50], settings)
            .unwrap()
    };
    let limited = new(Settings { max_iterations: 3, ..Settings::default() }).run().unwrap();
    assert_eq!((limited.status, limited.iterations), (Status::IterationLimit, 3));
    let stopped = new(Settings::default()).run_observed(|_| ControlFlow::Break(())).unwrap();
    assert_eq!((stopped.status, stopped.iterations), (Status::Interrupted, 1));
    let diverged = new(Settings { step_size: StepSize::Fixed(1e3), ..Settings::default() }).run();
    assert!(matches!(diverged, Err(Error::NotFinite { .. })));

    let mut gradient = [0.0; 50];
    valley(2.0, 1.0)(&limited.point, &mut gradient);
    assert_close(&[limited.residual], &[dot(&gradient, &gradient).sqrt()], 1e-12, "residual");
}
