//! Each inference as a plain loop in double precision.

use lda::inference::{Document, Inference, Scratch};
use opt_core::{Problem, Schedule, Solver, Weights};
use statrs::function::gamma::digamma;

pub type Terms = Vec<(f64, Vec<f64>)>;

/// Runs a plain function as an inference.
pub struct Plain<F>(pub F);

impl<F: Fn(&Terms, &[f64], lda::Stream) -> Vec<f64> + Sync> Inference for Plain<F> {
    fn infer(&self, document: &Document<'_>, _: &mut Scratch, mixture: &mut [f32]) {
        let wide =
            |values: &[f32]| values.iter().map(|&value| f64::from(value)).collect::<Vec<_>>();
        let terms =
            document.terms().map(|(count, weights)| (f64::from(count), wide(weights))).collect();
        let found = normalized(self.0(&terms, &wide(document.prior()), document.stream()));
        mixture.iter_mut().zip(found).for_each(|(share, found)| *share = found as f32);
    }
}

pub fn normalized(mut values: Vec<f64>) -> Vec<f64> {
    let total: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
    values
}

pub fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

/// `prior + Σ dⱼφⱼ`.
fn posterior(terms: &Terms, prior: &[f64], shares: &[Vec<f64>]) -> Vec<f64> {
    (0..prior.len())
        .map(|k| prior[k] + terms.iter().zip(shares).map(|((d, _), phi)| d * phi[k]).sum::<f64>())
        .collect()
}

fn shares_by(terms: &Terms, factors: &[f64]) -> Vec<Vec<f64>> {
    terms.iter().map(|(_, row)| normalized(product(row, factors))).collect()
}

fn uniform_draws(count: usize, stream: &mut lda::Stream) -> Vec<f64> {
    let words: Vec<u64> = (0..count.div_ceil(2)).map(|_| stream.bits()).collect();
    let halves = words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
    halves.take(count).map(|half| (f64::from(half >> 9) + 0.5) / f64::from(1 << 23)).collect()
}

struct Map<'a> {
    terms: &'a Terms,
    prior: Vec<f64>,
    theta: Vec<f64>,
}

impl Problem for Map<'_> {
    type Vertex = usize;

    fn best_vertex(&mut self, weights: Weights) -> usize {
        let x: Vec<f64> =
            self.terms.iter().map(|(_, row)| product(row, &self.theta).iter().sum()).collect();
        let score = |k: usize| {
            let slope: f64 = self.terms.iter().zip(&x).map(|((d, row), x)| d * row[k] / x).sum();
            weights.first * slope
                + weights.second * (self.prior[k] - 1.0) / self.theta[k].max(1e-300)
        };
        (0..self.theta.len())
            .rev()
            .map(|k| (score(k), k))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
            .1
    }

    fn move_towards(&mut self, vertex: usize, step: f64) {
        self.theta.iter_mut().for_each(|share| *share *= 1.0 - step);
        self.theta[vertex] += step;
    }
}

pub fn picking(
    schedule: Schedule,
    iterations: usize,
    terms: &Terms,
    prior: &[f64],
    mut stream: lda::Stream,
) -> Vec<f64> {
    let topics = prior.len();
    let (problem, steps) = if schedule == Schedule::FrankWolfe {
        let fit = |k: usize| terms.iter().map(|(d, row)| d * row[k].ln()).sum::<f64>();
        let best = (0..topics).max_by(|&a, &b| fit(a).total_cmp(&fit(b))).unwrap();
        let theta = (0..topics).map(|k| f64::from(k == best)).collect();
        (Map { terms, prior: vec![1.0; topics], theta }, iterations)
    } else {
        let theta =
            normalized(uniform_draws(topics, &mut stream).iter().map(|draw| 1.0 + draw).collect());
        (Map { terms, prior: prior.to_vec(), theta }, iterations - 1)
    };
    let mut solver = Solver::new(problem, schedule, stream);
    (0..steps).for_each(|_| solver.step());
    solver.problem().theta.clone()
}

pub fn variational(
    rounds: usize,
    terms: &Terms,
    prior: &[f64],
    mut stream: lda::Stream,
) -> Vec<f64> {
    let start = prior.iter().map(|_| stream.gamma(100.0) / 100.0).collect();
    (0..rounds).fold(start, |gamma: Vec<f64>, _| {
        let factors: Vec<f64> = gamma.iter().map(|&gamma| digamma(gamma).exp()).collect();
        posterior(terms, prior, &shares_by(terms, &factors))
    })
}

pub fn smoothed_em(rounds: usize, terms: &Terms, prior: &[f64]) -> Vec<f64> {
    (0..rounds)
        .fold(vec![1.0; prior.len()], |theta, _| posterior(terms, prior, &shares_by(terms, &theta)))
}

pub fn collapsed(sweeps: usize, variance_weight: f64, terms: &Terms, prior: &[f64]) -> Vec<f64> {
    let mut shares = shares_by(terms, prior);
    for j in (0..sweeps).flat_map(|_| 0..terms.len()) {
        let smoothed = posterior(terms, prior, &shares);
        let weight = |k: usize| {
            let spread = |phi: &Vec<f64>| phi[k] * (1.0 - phi[k]);
            let variance =
                terms.iter().zip(&shares).map(|((d, _), phi)| d * spread(phi)).sum::<f64>()
                    - spread(&shares[j]);
            let others = smoothed[k] - shares[j][k];
            others * terms[j].1[k] * (-variance_weight * variance / (2.0 * others * others)).exp()
        };
        shares[j] = normalized((0..prior.len()).map(weight).collect());
    }
    posterior(terms, prior, &shares)
}

pub fn scvb0(burn_in: usize, terms: &Terms, prior: &[f64], mut stream: lda::Stream) -> Vec<f64> {
    let length: f64 = terms.iter().map(|(d, _)| d).sum();
    let mut counts: Vec<f64> = normalized(uniform_draws(prior.len(), &mut stream))
        .iter()
        .map(|share| share * length)
        .collect();
    let smoothed = |counts: &[f64]| {
        counts.iter().zip(prior).map(|(count, prior)| count + prior).collect::<Vec<_>>()
    };
    let mut token = 1.0_f64;
    for (d, row) in (0..=burn_in).flat_map(|_| terms) {
        let (phi, kept) = (
            normalized(product(row, &smoothed(&counts))),
            (1.0 - (10.0 + token).powf(-0.9)).powf(*d),
        );
        counts
            .iter_mut()
            .zip(phi)
            .for_each(|(count, phi)| *count = kept * *count + (1.0 - kept) * length * phi);
        token += d;
    }
    smoothed(&counts)
}

/// `prior + E[counts]` under the exact posterior, by listing every assignment of the tokens.
pub fn exact(terms: &Terms, prior: &[f64]) -> Vec<f64> {
    let tokens: Vec<&Vec<f64>> = terms.iter().flat_map(|(d, row)| vec![row; *d as usize]).collect();
    let mut mean = vec![0.0; prior.len()];
    for mut assignment in 0..prior.len().pow(tokens.len() as u32) {
        let (mut smoothed, mut weight) = (prior.to_vec(), 1.0);
        for row in &tokens {
            let topic = assignment % prior.len();
            weight *= smoothed[topic] * row[topic];
            smoothed[topic] += 1.0;
            assignment /= prior.len();
        }
        mean.iter_mut().zip(smoothed).for_each(|(mean, count)| *mean += weight * count);
    }
    mean
}

/// The fixed point of the default inference when every topic is listed.
pub fn term_left_out(terms: &Terms, prior: &[f64]) -> Vec<f64> {
    let mut shares = shares_by(terms, prior);
    for j in (0..100).flat_map(|_| 0..terms.len()) {
        let all = posterior(terms, prior, &shares);
        let others: Vec<f64> =
            all.iter().zip(&shares[j]).map(|(all, own)| all - terms[j].0 * own).collect();
        shares[j] = normalized(product(&others, &terms[j].1));
    }
    posterior(terms, prior, &shares)
}
