//! A map on which topics that share words lie near each other.

use eval::topics::TopicMatrix;
use nalgebra::DMatrix;

/// The side of the square map, in pixels.
pub(super) const SIDE: f64 = 560.0;

/// More circles could not be read, so only the largest topics are drawn.
pub(super) const MAX_CIRCLES: usize = 200;

/// Topics are compared on this many of the commonest terms.
const COMPARED_TERMS: usize = 5000;

/// The share of the map that the circles cover.
const COVERED: f64 = 0.3;
const RADII: (f64, f64) = (8.0, 70.0);
const GAP: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub(super) topic: usize,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) radius: f64,
}

/// Places `topics`, given with their shares, by the first two principal components of the square
/// roots of their probabilities. That is classical scaling of the Hellinger distance.
pub(super) fn layout(
    matrix: &TopicMatrix,
    overall: &[f64],
    topics: &[(usize, f64)],
) -> Vec<Circle> {
    let mut terms: Vec<_> = (0..overall.len()).collect();
    terms.sort_by(|&a, &b| overall[b].total_cmp(&overall[a]));
    terms.truncate(COMPARED_TERMS);
    let root =
        |row: usize, column: usize| f64::from(matrix.term(terms[column])[topics[row].0]).sqrt();
    let mut points = DMatrix::from_fn(topics.len(), terms.len(), root);
    points.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
    let eigen = (&points * points.transpose()).symmetric_eigen();
    let mut components: Vec<_> = (0..topics.len()).collect();
    components.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));

    let [xs, ys] = [0, 1].map(|rank| {
        let component = components[rank.min(topics.len() - 1)];
        spread(eigen.eigenvectors.column(component).as_slice())
    });
    let circles = topics.iter().zip(xs.into_iter().zip(ys)).map(|(&(topic, share), (x, y))| {
        let radius =
            (SIDE * (COVERED * share / std::f64::consts::PI).sqrt()).clamp(RADII.0, RADII.1);
        Circle { topic, x, y, radius }
    });
    separate(circles.collect())
}

/// Positions along a side, in whole pixels, so that the last bits of the sums do not show.
fn spread(values: &[f64]) -> Vec<f64> {
    const MARGIN: f64 = 0.08 * SIDE;
    let sign = values[0].signum();
    let (low, high) = values
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(sign * v), high.max(sign * v)));
    let place = |value: &f64| if high > low { (sign * value - low) / (high - low) } else { 0.5 };
    values.iter().map(|value| (MARGIN + (SIDE - 2.0 * MARGIN) * place(value)).round()).collect()
}

/// Nudges circles apart until each can be seen and clicked.
fn separate(mut circles: Vec<Circle>) -> Vec<Circle> {
    const ROUNDS: usize = 300;
    for _ in 0..ROUNDS {
        for second in 0..circles.len() {
            let (earlier, [b, ..]) = circles.split_at_mut(second) else { continue };
            for a in earlier {
                // The small offsets part circles that coincide.
                let (dx, dy) = (b.x - a.x + 0.01, b.y - a.y + 0.001 * second as f64);
                let (squared, wanted) = (dx * dx + dy * dy, a.radius + b.radius + GAP);
                if squared < wanted * wanted {
                    let push = (wanted / squared.sqrt().max(1e-3) - 1.0) / 2.0;
                    (a.x, a.y, b.x, b.y) =
                        (a.x - push * dx, a.y - push * dy, b.x + push * dx, b.y + push * dy);
                }
            }
        }
        for Circle { x, y, radius, .. } in &mut circles {
            let (low, high) = (*radius + GAP, SIDE - *radius - GAP);
            (*x, *y) = (x.clamp(low, high), y.clamp(low, high));
        }
    }
    circles
}
