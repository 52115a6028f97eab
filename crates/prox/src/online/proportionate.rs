//! PDA and APFBS as published, on dense samples.

use serde::{Deserialize, Serialize};

use super::cost::projection_share;
use super::{MAX_WINDOW, Method, Settings, WindowSystem};
use crate::{Error, dense, soft_threshold};

/// One output of PDA, flat-threshold PDA or APFBS, with the variable metric `Q = diag(q)`.
///
/// A step (Ushio and Yukawa 2019, with the threshold of their slides) is
///
/// 1. `g = w − P(w)`, where `P` projects in the `Q`-norm onto what the window of samples allows;
/// 2. `s += g` and `wᵢ = soft(−ηsᵢ, ηλqᵢ)`, or for APFBS `wᵢ = soft(wᵢ − ηgᵢ, ηλqᵢ)`;
/// 3. `qᵢ = α + (1 − α)·n·uᵢ / Σu`, where `uᵢ = 1 / (|wᵢ| + ε)`.
///
/// It costs `O(r²n)`. With `λ = 0` it is PAPA, and with `α = 1` as well APA or NLMS. The caller
/// keeps the window, so a delay line needs no copies; [`Learner`](super::Learner) keeps one for you.
///
/// ```
/// use prox::online::{Cost, Method, Proportionate, Settings};
///
/// let settings = Settings { l1: 0.2, ..Settings::new(Method::Pda, Cost::Hyperplane) };
/// let mut pda = Proportionate::new(settings, 3)?;
/// pda.step(|_| &[1.0, 2.0, 0.0], &[3.0]);
/// assert!((pda.weights()[1] - 0.5).abs() < 1e-5 && pda.weights()[2] == 0.0);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proportionate {
    settings: Settings,
    /// `−ηs`, the weights before their threshold.
    dual: Vec<f64>,
    weights: Vec<f64>,
    metric: Vec<f64>,
    inverse_metric: Vec<f64>,
    #[serde(skip)]
    system: WindowSystem,
}

impl Proportionate {
    /// Starts from `len` zero weights. The intercept setting is the caller's to apply.
    ///
    /// # Errors
    /// If the settings fail [`Settings::check`], or name another method.
    pub fn new(settings: Settings, len: usize) -> Result<Self, Error> {
        settings.check()?;
        if !matches!(settings.method, Method::Pda | Method::FlatPda | Method::Apfbs) {
            return Err(Error::Unsupported("only PDA, flat PDA and APFBS have a variable metric"));
        }
        let (zeros, ones) = (vec![0.0; len], vec![1.0; len]);
        Ok(Self {
            settings,
            dual: zeros.clone(),
            weights: zeros,
            metric: ones.clone(),
            inverse_metric: ones,
            system: WindowSystem::default(),
        })
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The weights `w`.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The metric `q` of the next step. It sums to the number of weights.
    pub fn metric(&self) -> &[f64] {
        &self.metric
    }

    /// Learns from a window, newest first: `sample(k)` should give `targets[k]`. Returns the newest
    /// sample's score before the step. A step that would not be finite is left out.
    ///
    /// # Panics
    /// Unless there are from 1 to `window` targets, and each sample has one value per weight.
    pub fn step<'a>(&mut self, sample: impl Fn(usize) -> &'a [f64], targets: &[f64]) -> f64 {
        self.weighted_step(sample, targets, 1.0)
    }

    pub(super) fn weighted_step<'a>(
        &mut self,
        sample: impl Fn(usize) -> &'a [f64],
        targets: &[f64],
        weight: f64,
    ) -> f64 {
        let Settings { cost, step_size, regulariser, window, .. } = self.settings;
        assert!((1..=window).contains(&targets.len()), "from one target to a window of them");
        let multipliers = &mut [0.0; MAX_WINDOW][..targets.len()];
        let mut score = 0.0;
        for (age, &target) in targets.iter().enumerate().rev() {
            score = dense::dot(&self.weights, sample(age));
            multipliers[age] = cost.slope(score, target);
        }
        let (len, inverse) = (self.weights.len(), &self.inverse_metric[..]);
        let gram =
            |i, j| dense::sum(len, ((sample(i), sample(j)), inverse), |((a, b), p)| a * b * p);
        self.system.solve(gram, regulariser, multipliers);
        if !multipliers.iter().all(|multiplier| multiplier.is_finite()) {
            return score;
        }
        let stride = step_size * projection_share(weight, step_size);
        for (age, multiplier) in multipliers.iter().enumerate() {
            let factor = stride * multiplier;
            dense::update(&mut self.dual, (sample(age), inverse), |z, (x, p)| z - factor * x * p);
        }
        self.threshold();
        self.reshape_metric();
        score
    }

    fn threshold(&mut self) {
        let threshold = self.settings.step_size * self.settings.l1;
        let (dual, metric) = (&self.dual[..], &self.metric[..]);
        if self.settings.method == Method::FlatPda {
            dense::update(&mut self.weights, dual, |_, z| soft_threshold(z, threshold));
        } else {
            let shrink = |_, (z, q)| soft_threshold(z, threshold * q);
            dense::update(&mut self.weights, (dual, metric), shrink);
        }
        if self.settings.method == Method::Apfbs {
            self.dual.copy_from_slice(&self.weights);
        }
    }

    fn reshape_metric(&mut self) {
        let Settings { euclidean_share: share, weight_floor, .. } = self.settings;
        if share == 1.0 {
            return;
        }
        let len = self.weights.len();
        dense::update(&mut self.metric, &self.weights[..], |_, w| 1.0 / (w.abs() + weight_floor));
        let scale = (1.0 - share) * len as f64 / dense::sum(len, &self.metric[..], |u| u);
        dense::update(&mut self.metric, scale, |u, scale| share + scale * u);
        dense::update(&mut self.inverse_metric, &self.metric[..], |_, q| 1.0 / q);
    }

    /// Whether a deserialised value has `len` weights throughout, and legal settings.
    pub fn is_sound(&self, len: usize) -> bool {
        let vectors = [&self.dual, &self.weights, &self.metric, &self.inverse_metric];
        self.settings.check().is_ok() && vectors.iter().all(|vector| vector.len() == len)
    }
}
