//! Every method against its textbook form, in which every weight moves at every sample.

use bincode::config::standard;
use prox::online::{Cost, Learner, Method, Sample, Settings, SparseRow};
use prox::soft_threshold as soft;

use crate::{Problem, assert_close, wide};

#[derive(Clone, Copy, Default)]
struct Weight {
    value: f64,
    sum: f64,
    squares: f64,
    first: f64,
    second: f64,
}

impl Weight {
    fn step(&mut self, settings: Settings, g: f64, t: f64) {
        let Settings { method, step_size: eta, l1, l2, regulariser, .. } = settings;
        let (w, old_root) = (self.value, self.squares.sqrt());
        self.sum += g;
        self.squares += g * g;
        let (s, root) = (self.sum, self.squares.sqrt());
        let h = regulariser + root;
        self.value = match method {
            Method::Pda | Method::FlatPda => soft(-eta * s, eta * l1),
            Method::AveragedPda => {
                self.first += t * s;
                soft(-eta * s, eta * l1)
            }
            Method::Apfbs | Method::ConstantSgd => soft(w - eta * g, eta * l1),
            Method::Rda | Method::DualAveraging => eta / t.sqrt() * soft(-s, l1 * t),
            Method::ConstantRda => eta * soft(-s, l1 * t),
            Method::Fobos | Method::Sgd => soft(w - eta / t.sqrt() * g, eta / t.sqrt() * l1),
            Method::AdaGradFbs | Method::AdaGrad => soft(w - eta * g / h, eta * l1 / h),
            Method::AdaGradRda => eta / h * soft(-s, l1 * t),
            Method::Adam => {
                self.first = 0.9 * self.first + 0.1 * g;
                self.second = 0.999 * self.second + 0.001 * g * g;
                let size = (self.second / (1.0 - 0.999_f64.powf(t))).sqrt() + 1e-8;
                w - eta * self.first / (1.0 - 0.9_f64.powf(t)) / size
            }
            Method::AdaDelta => {
                self.first = 0.95 * self.first + 0.05 * g * g;
                let change = -g * ((self.second + 1e-6) / (self.first + 1e-6)).sqrt();
                self.second = 0.95 * self.second + 0.05 * change * change;
                w + eta * change
            }
            Method::Ftrl => {
                self.first += g - w * (root - old_root) / eta;
                soft(-self.first, l1) / ((1.0 + root) / eta + l2)
            }
            Method::PassiveAggressive | Method::PassiveAggressive2 => w - g,
        };
    }
}

/// The weights of one output, the intercept's last.
fn textbook(settings: Settings, problem: &Problem, output: usize) -> Vec<f64> {
    let Settings { method, cost, step_size, l1, regulariser, .. } = settings;
    let mut weights = vec![Weight::default(); problem.rows[0].len() + 1];
    let mut t = 0.0;
    for (row, targets) in problem.rows.iter().zip(&problem.targets) {
        let (x, y) = ([wide(row), vec![1.0]].concat(), targets[output]);
        let score: f64 = weights.iter().zip(&x).map(|(w, x)| w.value * x).sum();
        let norm = numerics::dense::dot(&x, &x);
        let slope = match cost {
            Cost::Squared | Cost::Hyperplane => score - y,
            Cost::Logistic => -y / (1.0 + (y * score).exp()),
            Cost::Hinge => -y * f64::from(y * score < 1.0),
            Cost::HalfSpace => -y * (1.0 - y * score).max(0.0),
        };
        let factor = match method {
            Method::PassiveAggressive => {
                (slope / (norm + regulariser)).clamp(-step_size, step_size)
            }
            Method::PassiveAggressive2 => slope / (norm + 0.5 / step_size),
            _ if cost.is_projection() => slope / (norm + regulariser),
            _ => slope,
        };
        t += 1.0;
        weights.iter_mut().zip(x).for_each(|(w, x)| w.step(settings, factor * x, t));
    }
    let averaged = |w: &Weight| step_size * soft(-w.first / (t * (t + 1.0) / 2.0), l1);
    weights
        .iter()
        .map(|w| if method == Method::AveragedPda { averaged(w) } else { w.value })
        .collect()
}

fn every_setting() -> impl Iterator<Item = Settings> {
    let costs = [Cost::Squared, Cost::Logistic, Cost::Hinge, Cost::Hyperplane, Cost::HalfSpace];
    let all = Method::ALL.into_iter().flat_map(move |method| {
        let (l1, l2) = (0.01 * f64::from(method.has_l1()), f64::from(method == Method::Ftrl));
        let base = |cost| Settings::new(method, cost);
        costs.map(|cost| Settings { step_size: 0.05, l1, l2, intercept: 1.0, ..base(cost) })
    });
    all.filter(|settings| settings.check().is_ok())
}

#[test]
fn each_lazy_form_equals_its_textbook_form() {
    for (seed, settings) in (0..).zip(every_setting()) {
        for outputs in [1, 10] {
            let mut problem = Problem::new(seed, settings.cost, 400, 7, outputs);
            // A feature that is away for longer than Adam's momentum lasts.
            problem.rows[20..380].iter_mut().for_each(|row| row[2] = 0.0);
            let [mut sparse, mut dense] =
                [0; 2].map(|_| Learner::new(settings, 7, outputs).unwrap());
            for (at, row) in problem.sparse().iter().enumerate() {
                let targets = &problem.targets[at];
                let scores = sparse.learn(Sample::new(row, targets));
                assert_eq!(scores, dense.learn_dense(&problem.rows[at], targets));
            }
            for output in [0, outputs - 1] {
                let found = [sparse.weights(output), vec![sparse.intercept(output)]].concat();
                assert_close(&found, &textbook(settings, &problem, output), 1e-7, settings);
            }
        }
    }
}

#[test]
fn saving_and_weightless_samples_change_nothing() {
    let pda = Settings::new(Method::Pda, Cost::Hyperplane);
    let others = [
        Settings { window: 3, ..pda },
        Settings { window: 2, euclidean_share: 0.5, ..pda },
        Settings { method: Method::FlatPda, euclidean_share: 0.5, ..pda },
    ];
    for settings in every_setting().chain(others) {
        let problem = Problem::new(1, settings.cost, 30, 7, 3);
        let [mut plain, mut broken] = [0; 2].map(|_| Learner::new(settings, 7, 3).unwrap());
        for (row, targets) in problem.sparse().iter().zip(&problem.targets) {
            plain.learn(Sample::new(row, targets));
            broken.learn(Sample { row, targets: &[1.0; 3], weight: 0.0 });
            broken.learn(Sample::new(row, targets));
            let bytes = bincode::serde::encode_to_vec(&broken, standard()).unwrap();
            broken = bincode::serde::decode_from_slice(&bytes, standard()).unwrap().0;
        }
        assert_eq!(plain.weights(2), broken.weights(2), "{settings:?}");
    }
}

#[test]
fn empty_tiny_and_huge_rows_leave_finite_weights() {
    for settings in every_setting() {
        let mut learner = Learner::new(Settings { intercept: 0.0, ..settings }, 2, 1).unwrap();
        for value in [1e-19, 1e-44, 3e38, -3e38].repeat(20) {
            learner.learn(Sample::new(SparseRow::default(), &[1.0]));
            learner.learn_dense(&[value, 0.0], &[1.0]);
        }
        assert!(learner.weights(0)[0].is_finite() && learner.weights(0)[1] == 0.0, "{settings:?}");
    }
}
