//! Each operator beside a slow method that shares nothing with it.

use nalgebra::{DMatrix, DVector};
use numerics::random::Stream;
use prox::*;

use crate::{Case, assert_close, dot, normals, uneven};

/// The point in `low..high` at which a falling function crosses zero.
fn bisect(mut low: f64, mut high: f64, falling: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..120 {
        let middle = 0.5 * (low + high);
        *(if falling(middle) > 0.0 { &mut low } else { &mut high }) = middle;
    }
    high
}

/// The integral of `slope` from 0 to `|x|`, exact if it is linear between the `bends`.
fn integrate(x: f64, bends: [f64; 2], slope: impl Fn(f64) -> f64) -> f64 {
    let edges = [0.0, bends[0], bends[1], f64::INFINITY].map(|edge| edge.min(x.abs()));
    edges.windows(2).map(|pair| (pair[1] - pair[0]) * slope(0.5 * (pair[0] + pair[1]))).sum()
}

#[test]
fn separable_penalties_have_their_textbook_values_and_beat_a_grid_search() {
    type Penalty = fn(f64, f64) -> f64;
    for mut case in Case::all() {
        let strengths = case.draw(0.7);
        let each = strengths.as_slice();
        let all: [(Box<dyn Operator>, Penalty); 7] = [
            (Box::new(L1::new(each).unwrap()), |x, s| s * x.abs()),
            (Box::new(SquaredL2::new(each).unwrap()), |x, s| s * x * x / 2.0),
            (Box::new(ElasticNet::new(0.3, each).unwrap()), |x, s| 0.3 * x.abs() + s * x * x / 2.0),
            (Box::new(L0::new(each).unwrap()), |x, s| s * f64::from(x != 0.0)),
            (Box::new(Huber::new(each, 0.8).unwrap()), |x, s| {
                integrate(x, [0.8; 2], |u| s * u.min(0.8))
            }),
            (Box::new(Mcp::new(each, 2.5).unwrap()), |x, s| {
                integrate(x, [2.5 * s; 2], |u| (s - u / 2.5).max(0.0))
            }),
            (Box::new(Scad::new(each, 3.7).unwrap()), |x, s| {
                integrate(x, [s, 3.7 * s], |u| ((3.7 * s - u) / 2.7).clamp(0.0, s))
            }),
        ];
        for (kind, (mut operator, penalty)) in all.into_iter().enumerate() {
            let value: f64 = case.x.iter().zip(each).map(|(&x, &s)| penalty(x, s)).sum();
            assert_close(&[operator.value(&case.x)], &[value], 1e-12, "value");
            let z = case.apply(&mut operator);
            for (i, step) in case.steps().into_iter().enumerate() {
                let x = case.x[i];
                let cost = |z: f64| penalty(z, each[i]) + (z - x) * (z - x) / (2.0 * step);
                let grid = (0..=500).map(|k| x * f64::from(k) / 500.0);
                let best =
                    grid.chain([z[i] - 1e-5, z[i] + 1e-5]).map(cost).fold(f64::MAX, f64::min);
                assert!(cost(z[i]) <= best * (1.0 + 1e-13), "penalty {kind} at {x}, step {step}");
            }
        }
    }
}

#[test]
fn projections_match_bisection_on_their_multiplier() {
    for mut case in Case::all() {
        let (radius, normal) = (case.draw(1.0)[0], normals(&mut case.stream, case.x.len(), 1.0));
        let steps = case.steps();
        let check = |mut set: Box<dyn Operator>,
                     least,
                     at: &dyn Fn(usize, f64) -> f64,
                     size: &dyn Fn(&[f64]) -> f64| {
            let point = |m: f64| (0..steps.len()).map(|i| at(i, m * steps[i])).collect::<Vec<_>>();
            let expected = point(bisect(least, 1e9, |m| size(&point(m)) - radius));
            assert_close(&case.apply(&mut set), &expected, 1e-9, "projection");
        };
        let x = &case.x;
        let l1 = |z: &[f64]| z.iter().map(|z| z.abs()).sum();
        check(Box::new(Simplex::new(radius).unwrap()), -1e9, &|i, m| (x[i] - m).max(0.0), &l1);
        let soft = |i: usize, m: f64| (x[i].abs() - m).max(0.0) * x[i].signum();
        check(Box::new(L1Ball::new(radius).unwrap()), 0.0, &soft, &l1);
        check(Box::new(L2Ball::new(radius).unwrap()), 0.0, &|i, m| x[i] / (1.0 + m), &|z| {
            dot(z, z).sqrt()
        });
        let (slide, height) =
            (|i: usize, m: f64| x[i] - m * normal[i], |z: &[f64]| dot(z, &normal));
        check(Box::new(Hyperslab::hyperplane(&normal, radius).unwrap()), -1e9, &slide, &height);
        check(Box::new(Hyperslab::half_space(&normal, radius).unwrap()), 0.0, &slide, &height);
        let clamped: Vec<f64> = x.iter().map(|x| x.clamp(-0.5, radius)).collect();
        assert_eq!(case.apply(&mut Bounds::new(-0.5, radius).unwrap()), clamped);
    }
}

#[test]
fn long_projections_match_bisection_however_many_coordinates_survive() {
    let mut stream = Stream::new(2);
    let (x, weights) = (normals(&mut stream, 3001, 1.0), uneven(&mut stream, 3001, 1.0));
    for metric in [Metric::EUCLIDEAN, Metric::diagonal(&weights).unwrap()] {
        for total in [0.5, 50.0, 2000.0] {
            let lowered = |size: fn(f64) -> f64| -> Vec<f64> {
                let at = |i: usize, m: f64| (size(x[i]) - m * metric.step_at(i)).max(0.0);
                let m = bisect(-1e3, 1e3, |m| (0..x.len()).map(|i| at(i, m)).sum::<f64>() - total);
                (0..x.len()).map(|i| at(i, m)).collect()
            };
            let (mut on_simplex, mut in_ball) = (x.clone(), x.clone());
            Simplex::new(total).unwrap().prox(&mut on_simplex, metric);
            L1Ball::new(total).unwrap().prox(&mut in_ball, metric);
            in_ball.iter_mut().zip(&x).for_each(|(z, x)| *z *= x.signum());
            assert_close(&on_simplex, &lowered(|x| x), 1e-9, "simplex");
            assert_close(&in_ball, &lowered(f64::abs), 1e-9, "l1 ball");
        }
    }
}

#[test]
fn group_penalties_match_bisection_on_each_norm() {
    for mut case in Case::all() {
        let labels: Vec<usize> = case.x.iter().map(|_| case.stream.below(3)).collect();
        let (groups, steps) = (Groups::from_labels(&labels), case.steps());
        let reference = |l1: f64| -> Vec<f64> {
            let entry = |i: usize, norm: f64| {
                (case.x[i].abs() - l1 * steps[i]).max(0.0) * case.x[i].signum()
                    / (norm + 1.5 * steps[i])
            };
            let norms = [0, 1, 2].map(|label| {
                let members = || (0..labels.len()).filter(|&i| labels[i] == label);
                bisect(0.0, 1e4, |norm| {
                    members().map(|i| entry(i, norm).powi(2)).sum::<f64>() - 1.0
                })
            });
            labels.iter().enumerate().map(|(i, &g)| norms[g] * entry(i, norms[g])).collect()
        };
        let found = case.apply(&mut GroupL2::new(1.5, groups.clone()).unwrap());
        assert_close(&found, &reference(0.0), 1e-9, "group l2");
        let found = case.apply(&mut SparseGroupLasso::new(0.4, 1.5, groups).unwrap());
        assert_close(&found, &reference(0.4), 1e-9, "sparse group lasso");
    }
}

#[test]
fn total_variation_matches_coordinate_ascent_on_its_dual() {
    for mut case in Case::all().filter(|case| case.x.len() <= 7) {
        let mut strengths = case.draw(1.0).split_off(1);
        strengths.iter_mut().skip(3).step_by(3).for_each(|strength| *strength = 0.0);
        let (steps, mut z, mut flows) = (case.steps(), case.x.clone(), vec![0.0; strengths.len()]);
        for i in (0..strengths.len()).cycle().take(1_000_000) {
            let wanted: f64 = flows[i] + (z[i + 1] - z[i]) / (steps[i] + steps[i + 1]);
            let change = wanted.clamp(-strengths[i], strengths[i]) - flows[i];
            flows[i] += change;
            z[i] += steps[i] * change;
            z[i + 1] -= steps[i + 1] * change;
        }
        assert_close(
            &case.apply(&mut TotalVariation::new(strengths).unwrap()),
            &z,
            1e-8,
            "variation",
        );
    }
}

#[test]
fn an_affine_projection_matches_the_normal_equations_despite_a_repeated_row() {
    for mut case in Case::all().filter(|case| case.x.len() >= 3) {
        let len = case.x.len();
        let (mut rows, mut offsets) = (normals(&mut case.stream, 2 * len, 1.0), vec![1.0, -2.0]);
        let (a, x) = (DMatrix::from_row_slice(2, len, &rows), DVector::from_vec(case.x.clone()));
        let moves = DMatrix::from_diagonal(&DVector::from_vec(case.steps())) * a.transpose();
        let multipliers = (&a * &moves).lu().solve(&(&a * &x - DVector::from_vec(offsets.clone())));
        let expected = x - moves * multipliers.unwrap();
        rows.extend_from_within(..len);
        offsets.push(1.0);
        let found = case.apply(&mut AffineSet::new(&rows, &offsets).unwrap());
        assert_close(&found, expected.as_slice(), 1e-8, "affine set");
    }
}

#[test]
fn the_calculus_rebuilds_known_operators() {
    for case in Case::all() {
        let same = |a: &mut dyn Operator, b: &mut dyn Operator, label| {
            let z = case.apply(a);
            assert_close(&z, &case.apply(b), 1e-10, label);
            assert_close(&[a.value(&z)], &[b.value(&z)], 1e-10, label);
        };
        let (l1, interval) =
            (|s: f64| L1::new(s).unwrap(), |a: f64, b: f64| Bounds::new(a, b).unwrap());
        same(&mut Conjugate::new(l1(0.5)).unwrap(), &mut interval(-0.5, 0.5), "dual of l1");
        let mut norm = GroupL2::new(2.0, Groups::whole()).unwrap();
        same(&mut Conjugate::new(L2Ball::new(2.0).unwrap()).unwrap(), &mut norm, "dual of a ball");
        same(&mut Scaled::with_argument(l1(1.0), 2.0, -3.0).unwrap(), &mut l1(6.0), "scaled");
        same(
            &mut Translated::new(interval(-1.0, 1.0), 2.0).unwrap(),
            &mut interval(1.0, 3.0),
            "moved",
        );
        let strengths: Vec<f64> = (0..case.x.len()).map(|i| i as f64 / 10.0).collect();
        let mut blocks = SeparableSum::new(strengths.iter().map(|&s| (1, l1(s)))).unwrap();
        same(&mut blocks, &mut L1::new(strengths).unwrap(), "separable sum");
    }
}
