//! Each oracle against brute force.

use nalgebra::DMatrix;
use opt_core::Stream;
use opt_core::sets::*;

use crate::{dot, normals};

const LEN: usize = 6;

/// A set, some levels of which its vertices are made, and its definition.
type Polytope = (Box<dyn FeasibleSet>, Vec<f64>, fn(&[f64]) -> bool);

fn l1(x: &[f64]) -> f64 {
    x.iter().map(|x| x.abs()).sum()
}

fn polytopes() -> Vec<Polytope> {
    let blocks: [(usize, Box<dyn FeasibleSet>); 2] =
        [(2, Box::new(Simplex::UNIT)), (4, Box::new(Ball::l1(1.0).unwrap()))];
    let signs = || vec![-1.0, 0.0, 1.0];
    vec![
        (Box::new(Simplex::new(2.0).unwrap()), vec![0.0, 1.0, 2.0], |x| l1(x) == 2.0),
        (Box::new(CappedSimplex::new(LEN, 2.5, 1.0).unwrap()), vec![0.0, 0.5, 1.0], |x| {
            l1(x) == 2.5
        }),
        (Box::new(CappedSimplex::new(LEN, 2.0, 1.0).unwrap()), vec![0.0, 1.0], |x| l1(x) == 2.0),
        (Box::new(CappedSimplex::new(LEN, 6.0, 1.0).unwrap()), vec![0.0, 1.0], |x| l1(x) == 6.0),
        (Box::new(Bounds::new(&[-1.0; LEN], &[2.0; LEN]).unwrap()), vec![-2.0, -1.0, 2.0], |x| {
            !x.contains(&-2.0)
        }),
        (Box::new(Ball::l1(1.0).unwrap()), signs(), |x| l1(x) <= 1.0),
        (Box::new(Ball::lp(f64::INFINITY, 1.0).unwrap()), signs(), |_| true),
        (Box::new(KSparse::new(2, 1.0).unwrap()), signs(), |x| l1(x) <= 2.0),
        (Box::new(KSparse::new(9, 1.0).unwrap()), signs(), |_| true),
        (Box::new(Product::new(blocks).unwrap()), signs(), |x| {
            x[0] + x[1] == 1.0 && l1(&x[2..]) <= 1.0
        }),
    ]
}

fn grid(levels: &[f64]) -> Vec<Vec<f64>> {
    let digit =
        |number: usize, place: usize| number / levels.len().pow(place as u32) % levels.len();
    let point = |number| (0..LEN).map(|place| levels[digit(number, place)]).collect();
    (0..levels.len().pow(LEN as u32)).map(point).collect()
}

fn best(set: &mut impl FeasibleSet, direction: &[f64]) -> Vec<f64> {
    let mut vertex = vec![f64::NAN; direction.len()];
    set.minimize_linear(direction, &mut vertex);
    vertex
}

#[test]
fn polytopes_and_their_hulls_match_enumeration() {
    let mut stream = Stream::new(0);
    for (kind, (mut set, levels, is_member)) in polytopes().into_iter().enumerate() {
        let mut members = grid(&levels);
        members.iter().for_each(|x| assert_eq!(set.contains(x), is_member(x), "{kind}: {x:?}"));
        members.retain(|x| is_member(x));
        let mut hull = ConvexHull::new(&members.concat(), members.len()).unwrap();
        for round in 0..60 {
            // Whole numbers make ties and zeros.
            let mut direction = normals(&mut stream, LEN);
            direction.iter_mut().filter(|_| round % 2 == 0).for_each(|d| *d = d.round());
            let least = members.iter().map(|x| dot(x, &direction)).fold(f64::MAX, f64::min);
            for vertex in [best(&mut set, &direction), best(&mut hull, &direction)] {
                assert!(members.contains(&vertex), "{kind}: {vertex:?}");
                assert!((dot(&vertex, &direction) - least).abs() < 1e-12, "{kind}: {direction:?}");
            }
        }
    }
}

#[test]
fn selection_in_long_vectors_matches_a_stable_sort() {
    let mut stream = Stream::new(1);
    for (len, count) in [(33, 1), (100, 7), (1000, 30), (1000, 700)] {
        let direction: Vec<f64> = (0..len).map(|_| stream.below(40) as f64 - 20.0).collect();
        let mut order: Vec<usize> = (0..len).collect();
        order.sort_by(|&a, &b| direction[a].total_cmp(&direction[b]));
        let mut expected = vec![0.0; len];
        order[..count].iter().for_each(|&index| expected[index] = 1.0);
        expected[order[count]] = 0.5;
        let mut capped = CappedSimplex::new(len, count as f64 + 0.5, 1.0).unwrap();
        assert_eq!(best(&mut capped, &direction), expected);
        assert_eq!(best(&mut Simplex::new(1.0).unwrap(), &direction)[order[0]], 1.0);
    }
}

#[test]
fn a_round_ball_attains_the_dual_norm_and_beats_random_points() {
    let norm = |x: &[f64], p: f64| x.iter().map(|x| x.abs().powf(p)).sum::<f64>().powf(1.0 / p);
    let mut stream = Stream::new(2);
    for (p, len) in [(1.01, 3), (1.5, 40), (2.0, 2), (2.0, 70), (3.0, 3), (50.0, 17)] {
        let (mut ball, direction) = (Ball::lp(p, 2.0).unwrap(), normals(&mut stream, len));
        let vertex = best(&mut ball, &direction);
        assert!((norm(&vertex, p) - 2.0).abs() < 1e-12 && ball.contains(&vertex));
        assert!(!ball.contains(&vertex.iter().map(|x| 1.001 * x).collect::<Vec<_>>()));
        assert!((dot(&vertex, &direction) + 2.0 * norm(&direction, p / (p - 1.0))).abs() < 1e-11);
        for other in (0..2000).map(|_| normals(&mut stream, len)) {
            assert!(2.0 * dot(&other, &direction) / norm(&other, p) >= dot(&vertex, &direction));
        }
        for scale in [1e-300, 1e300] {
            let scaled = best(&mut ball, &direction.iter().map(|d| d * scale).collect::<Vec<_>>());
            assert!(scaled.iter().zip(&vertex).all(|(a, b)| (a - b).abs() < 1e-12));
        }
    }
}

#[test]
fn the_nuclear_ball_matches_a_full_decomposition() {
    let mut stream = Stream::new(3);
    for (rows, columns) in [(1, 1), (1, 9), (9, 1), (5, 3), (3, 40), (60, 50), (150, 170)] {
        let random = DMatrix::from_vec(columns, rows, normals(&mut stream, rows * columns));
        let clustered = DMatrix::identity(columns, rows) + &random * 1e-6;
        let ones = DMatrix::repeat(columns, rows, 1e200);
        for matrix in [random, clustered, ones, DMatrix::identity(columns, rows)] {
            let mut ball = NuclearBall::new(rows, columns, 3.0).unwrap();
            let vertex = best(&mut ball, matrix.as_slice());
            let top = matrix.singular_values().max();
            assert!((dot(&vertex, matrix.as_slice()) / top + 3.0).abs() < 1e-9, "{rows}×{columns}");
            assert!(ball.contains(&vertex));
        }
    }
    assert!(!NuclearBall::new(2, 2, 3.0).unwrap().contains(&[2.0, 0.0, 0.0, 2.0]));
}

#[test]
fn every_set_survives_a_zero_or_broken_direction() {
    let mut sets: Vec<_> = polytopes().into_iter().map(|(set, ..)| set).collect();
    sets.push(Box::new(Ball::lp(3.0, 1.0).unwrap()));
    sets.push(Box::new(NuclearBall::new(2, 3, 1.0).unwrap()));
    for mut set in sets {
        for broken in [f64::NAN, f64::INFINITY] {
            best(&mut set, &[broken; LEN]);
        }
        let start = set.some_point(LEN).unwrap();
        assert!(set.contains(&start));
    }
}

#[test]
fn an_oracle_alone_tells_inside_from_outside() {
    let mut stream = Stream::new(4);
    let mut ball = Ball::l1(1.0).unwrap();
    let mut oracle = Oracle(|cost: &[f64], vertex: &mut [f64]| ball.minimize_linear(cost, vertex));
    for point in (0..30).map(|_| normals(&mut stream, LEN)) {
        for size in [0.0, 0.5, 1.0, 1.001, 9.0] {
            let scaled: Vec<f64> = point.iter().map(|x| size * x / l1(&point)).collect();
            assert_eq!(oracle.contains(&scaled), size <= 1.0, "{scaled:?}");
        }
    }
}
