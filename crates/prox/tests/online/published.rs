//! PDA's worked example, its reductions to older methods, and its regret bounds.

use numerics::dense::{add_scaled, dot};
use proptest::prelude::*;
use prox::online::{Cost, Learner, Method, Proportionate, Sample, Settings};
use prox::{AffineSet, Metric, Operator};

use crate::{Problem, assert_close, seeded, wide};

fn pda(cost: Cost, step_size: f64, l1: f64) -> Settings {
    Settings { step_size, l1, regulariser: 0.0, ..Settings::new(Method::Pda, cost) }
}

fn learnt(settings: Settings, problem: &Problem) -> Vec<f64> {
    let mut learner = Learner::new(settings, problem.rows[0].len(), 1).unwrap();
    for (row, targets) in problem.rows.iter().zip(&problem.targets) {
        learner.learn_dense(row, targets);
    }
    learner.weights(0)
}

#[test]
fn three_steps_match_the_worked_example() {
    let settings =
        Settings { euclidean_share: 0.5, weight_floor: 0.1, ..pda(Cost::Hyperplane, 0.5, 0.2) };
    let mut pda = Proportionate::new(settings, 3).unwrap();
    let steps = [
        ([1.0, 2.0, 0.0], 3.0, [0.2, 0.5, 0.0], [0.83333333, 0.66666667, 1.5]),
        (
            [0.0, 1.0, -1.0],
            1.0,
            [0.21666667, 0.70641026, 0.0],
            [0.82899401, 0.62919161, 1.54181438],
        ),
        (
            [2.0, 0.0, 1.0],
            -1.0,
            [0.0, 0.71015776, -0.00766031],
            [1.23089436, 0.5902163, 1.17888934],
        ),
    ];
    for (row, target, weights, metric) in steps {
        pda.step(|_| &row, &[target]);
        assert_close(pda.weights(), &weights, 1e-8, "weights");
        assert_close(pda.metric(), &metric, 1e-8, "metric");
    }
}

/// The sum of PDA's costs, each taken before its step, and the same sum for `rival`.
fn total_costs(settings: Settings, problem: &Problem, rival: &[f64]) -> (f64, f64) {
    let mut learner = Learner::new(settings, rival.len(), 1).unwrap();
    let (mut own, mut rivals) = (0.0, 0.0);
    for (row, targets) in problem.rows.iter().zip(&problem.targets) {
        let (score, row) = (learner.learn_dense(row, targets)[0], wide(row));
        if dot(&row, &row) > 0.0 {
            own += settings.cost.value(score, targets[0]) / dot(&row, &row);
            rivals += settings.cost.value(dot(rival, &row), targets[0]) / dot(&row, &row);
        }
    }
    (own, rivals)
}

fn regulariser(settings: Settings, point: &[f64]) -> f64 {
    settings.l1 * point.iter().map(|u| u.abs()).sum::<f64>()
        + dot(point, point) / (2.0 * settings.step_size)
}

fn any_projection() -> impl Strategy<Value = Cost> {
    prop_oneof![Just(Cost::Hyperplane), Just(Cost::HalfSpace)]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn without_a_penalty_pda_is_nlms_apa_or_papa(
        seed: u64, window in 1..4_usize, step in 0.1..1.9, share in prop_oneof![Just(1.0), 0.1..1.0],
    ) {
        let mut problem = Problem::new(seed, Cost::Hyperplane, 12, 24, 1);
        // Keeps every window's equations independent.
        problem.rows.iter_mut().enumerate().for_each(|(at, row)| row[at] = 5.0);
        let mut weights = vec![0.0_f64; 24];
        for last in 0..problem.rows.len() {
            let span = (last + 1).saturating_sub(window)..=last;
            let (rows, targets) = (problem.rows[span.clone()].concat(), problem.targets[span].concat());
            let sizes: Vec<_> = weights.iter().map(|w| 1.0 / (w.abs() + 1e-5)).collect();
            let mean = sizes.iter().sum::<f64>() / 24.0;
            let metric: Vec<_> = sizes.iter().map(|u| share + (1.0 - share) * u / mean).collect();
            let mut projected = weights.clone();
            AffineSet::new(&wide(&rows), &targets)?.prox(&mut projected, Metric::diagonal(&metric)?);
            add_scaled(&mut projected, -1.0, &weights);
            add_scaled(&mut weights, step, &projected);
        }
        for method in [Method::Pda, Method::FlatPda, Method::Apfbs] {
            let base = pda(Cost::Hyperplane, step, 0.0);
            let settings = Settings { method, window, euclidean_share: share, ..base };
            assert_close(&learnt(settings, &problem), &weights, 1e-6, method);
        }
    }

    #[test]
    fn a_full_step_onto_the_half_space_is_passive_aggressive(seed: u64) {
        let problem = Problem::new(seed, Cost::HalfSpace, 40, 8, 1);
        let settings = pda(Cost::HalfSpace, 1.0, 0.0);
        let plain = Settings { method: Method::PassiveAggressive, step_size: 1e30, ..settings };
        assert_close(&learnt(settings, &problem), &learnt(plain, &problem), 1e-12, "weights");
    }

    #[test]
    fn regret_is_bounded_against_any_rival(
        seed: u64, cost in any_projection(), step in 0.02..0.98, l1 in 0.0..2.0,
    ) {
        let (problem, settings) = (Problem::new(seed, cost, 60, 6, 1), pda(cost, step, l1));
        let rival = learnt(pda(cost, 0.3, 0.0), &problem);
        let (own, rivals) = total_costs(settings, &problem, &rival);
        prop_assert!(own <= (rivals + regulariser(settings, &rival)) / (1.0 - step));
    }

    #[test]
    fn total_cost_is_bounded_when_a_rival_is_never_wrong(
        seed: u64, step in 0.02..1.98, l1 in 0.0..2.0, rival in prop::collection::vec(-3.0..3.0, 6),
    ) {
        let mut problem = Problem::new(seed, Cost::Hyperplane, 200, 6, 1);
        problem.targets = problem.rows.iter().map(|row| vec![dot(&wide(row), &rival)]).collect();
        let settings = pda(Cost::Hyperplane, step, l1);
        let bound = regulariser(settings, &rival) / (2.0 - step);
        prop_assert!(total_costs(settings, &problem, &rival).0 <= bound * (1.0 + 1e-9));
    }

    #[test]
    fn sparse_forms_equal_the_dense_recursion(
        seed: u64, cost in any_projection(), l1 in 0.0..0.5, window in 1..4_usize,
    ) {
        let window = if cost == Cost::Hyperplane { window } else { 1 };
        let problem = Problem::new(seed, cost, 50, 12, 2);
        let forms = [(Method::Pda, 1.0), (Method::Apfbs, 1.0), (Method::FlatPda, 0.4), (Method::Pda, 0.4)];
        for (method, euclidean_share) in forms {
            let base = Settings { l1, intercept: 0.5, weight_floor: 0.01, ..Settings::new(method, cost) };
            let settings = Settings { euclidean_share, window, ..base };
            let (mut sparse, mut dense) = (Learner::new(settings, 12, 2)?, Proportionate::new(settings, 13)?);
            let full: Vec<_> = problem.rows.iter().map(|row| [wide(row), vec![0.5]].concat()).collect();
            for (at, row) in problem.sparse().iter().enumerate() {
                let targets: Vec<_> = (0..=at).rev().take(window).map(|at| problem.targets[at][1]).collect();
                let score = dense.step(|age| &full[at - age], &targets);
                assert_close(&sparse.learn(Sample::new(row, &problem.targets[at]))[1..], &[score], 1e-7, method);
            }
            assert_close(&sparse.weights(1), &dense.weights()[..12], 1e-7, method);
            assert_close(&[sparse.intercept(1)], &[0.5 * dense.weights()[12]], 1e-7, method);
        }
    }
}

#[test]
fn a_heavy_sample_equals_its_repeats() {
    let problem = Problem::new(3, Cost::Hyperplane, 1, 8, 1);
    let (rows, settings) = (problem.sparse(), pda(Cost::Hyperplane, 0.3, 0.0));
    let sample = Sample::new(rows.row(0), &problem.targets[0]);
    let [mut heavy, mut repeated] = [0; 2].map(|_| Learner::new(settings, 8, 1).unwrap());
    heavy.learn(Sample { weight: 7.0, ..sample });
    (0..7).for_each(|_| _ = repeated.learn(sample));
    assert_close(&heavy.weights(0), &repeated.weights(0), 1e-12, "weights");
}

#[test]
fn a_setting_acts_or_is_refused() {
    let sgd = Settings::new(Method::Sgd, Cost::Logistic);
    let base = pda(Cost::HalfSpace, 0.5, 0.0);
    for refused in [
        Settings { l1: 0.1, ..sgd },
        Settings { l2: 0.1, ..sgd },
        Settings { euclidean_share: 0.5, ..sgd },
        Settings { method: Method::Pda, ..sgd },
        Settings { window: 2, ..base },
        Settings { step_size: 2.0, ..base },
        Settings { euclidean_share: 0.0, ..base },
        Settings { l1: f64::NAN, ..base },
    ] {
        assert!(Learner::new(refused, 1, 1).is_err(), "{refused:?}");
    }
}
