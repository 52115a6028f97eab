//! The operators, their calculus and batch proximal gradient, against slow references.

mod catalogue;
mod conditions;
mod references;
mod refusals;
mod solver;

use numerics::random::Stream;

fn normals(stream: &mut Stream, len: usize, scale: f64) -> Vec<f64> {
    (0..len).map(|_| scale * stream.normal()).collect()
}

/// Positive numbers spread evenly over `decades` on each side of 1.
fn uneven(stream: &mut Stream, len: usize, decades: f64) -> Vec<f64> {
    (0..len).map(|_| 10f64.powf(stream.between(-decades, decades))).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64, label: &str) {
    assert_eq!(found.len(), expected.len());
    for (i, (a, b)) in found.iter().zip(expected).enumerate() {
        assert!((a - b).abs() <= tolerance * (1.0 + b.abs()), "{label}[{i}]: {a} is not {b}");
    }
}

/// One random problem: a point and a metric, at lengths on both sides of each vector width.
struct Case {
    stream: Stream,
    x: Vec<f64>,
    step: f64,
    weights: Option<Vec<f64>>,
}

impl Case {
    fn all() -> impl Iterator<Item = Self> {
        (0..96).map(|seed| {
            let mut stream = Stream::new(seed);
            let len = [1, 2, 3, 7, 16, 31, 33, 70][seed as usize / 12];
            let x = normals(&mut stream, len, [0.1, 1.0, 3.0, 20.0][seed as usize % 4]);
            let weights = (seed % 3 > 0).then(|| uneven(&mut stream, len, (seed % 3) as f64));
            Self { step: uneven(&mut stream, 1, 1.0)[0], stream, x, weights }
        })
    }

    fn metric(&self) -> prox::Metric<'_> {
        let weighted = self.weights.as_deref().map(|q| prox::Metric::diagonal(q).unwrap());
        weighted.unwrap_or(prox::Metric::EUCLIDEAN).with_step(self.step).unwrap()
    }

    fn steps(&self) -> Vec<f64> {
        let metric = self.metric();
        (0..self.x.len()).map(|i| metric.step_at(i)).collect()
    }

    fn apply(&self, operator: &mut dyn prox::Operator) -> Vec<f64> {
        let mut z = self.x.clone();
        operator.prox(&mut z, self.metric());
        z
    }

    fn draw(&mut self, decades: f64) -> Vec<f64> {
        uneven(&mut self.stream, self.x.len(), decades)
    }
}
