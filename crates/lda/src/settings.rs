//! What a user may choose.

use opt_core::Mixing;
use serde::{Deserialize, Serialize};

use crate::error::check_range;
use crate::inference::{Collapsed, Gibbs, Inference, Scvb0, Variational, VertexPicking};
use crate::{Error, Estimator, MAX_TOPICS, Method, Update};

/// The iterations that the paper gives every inference method.
const PAPER_ITERATIONS: usize = 50;
pub(crate) const PRIOR_RANGE: (f64, f64) = (1e-6, 1e4);

/// The settings of a [`Learner`](crate::Learner).
///
/// What is left as `None` is the paper's value for the paper's methods. [`Method::Shortlist`]
/// chooses its own, from the corpus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The number of topics, `K`.
    pub topics: usize,
    /// The learner.
    pub method: Method,
    /// Fixes every random draw.
    pub seed: u64,
    /// Passes over a corpus. The paper makes 1.
    pub passes: Option<usize>,
    /// Documents in a batch. The paper has 5,000.
    pub batch_size: Option<usize>,
    /// `α`, the Dirichlet prior on a document's mixture, for each topic. The paper has `1/K`.
    pub mixture_prior: Option<f64>,
    /// `η`, the Dirichlet prior on a topic, for each term. The paper has `1/K`.
    pub term_prior: Option<f64>,
    /// `T`, the iterations of inference for each document. The paper has 50.
    pub iterations: Option<usize>,
    /// GS-OPT's Bernoulli probability `p`; 0.5 if not given.
    pub probability: Option<f64>,
    /// GS-OPT's mixing weight `ν`; 0.3 if not given.
    pub mixing_weight: Option<f64>,
    /// `κ`, the rate at which the step size falls. The paper has 0.9.
    pub decay: Option<f64>,
    /// `τ`, which slows the first steps. The paper has 1.
    pub delay: Option<f64>,
    /// `D`, the size of the whole corpus, for online updates on a stream that was never counted.
    /// If not given, the documents seen so far stand for it.
    pub stream_documents: Option<u64>,
}

impl Settings {
    /// The default method, with `topics` topics and seed 0.
    pub fn new(topics: usize) -> Self {
        Self {
            topics,
            method: Method::default(),
            seed: 0,
            passes: None,
            batch_size: None,
            mixture_prior: None,
            term_prior: None,
            iterations: None,
            probability: None,
            mixing_weight: None,
            decay: None,
            delay: None,
            stream_documents: None,
        }
    }

    /// Checks every setting, as [`Learner::new`](crate::Learner::new) does.
    ///
    /// # Errors
    /// If one is out of range, or is given to a method that would ignore it.
    pub fn check(&self) -> Result<(), Error> {
        let (update, estimator) = match self.method {
            Method::Shortlist => (None, None),
            Method::Pair(update, estimator) => (Some(update), Some(estimator)),
            Method::Scvb0 => (Some(Update::Online), None),
        };
        let is_gs_opt = matches!(estimator, Some(Estimator::GsOpt | Estimator::UnscaledGsOpt));
        let has_step = matches!(update, Some(Update::Online | Update::MaximumLikelihood));
        let has_term_prior = matches!(update, None | Some(Update::Online));
        let whole = |value: Option<usize>| value.map(|value| value as f64);
        for (name, value, (low, high), applies) in [
            ("the number of topics", Some(self.topics as f64), (1.0, MAX_TOPICS as f64), true),
            ("the number of passes", whole(self.passes), (1.0, 1e6), true),
            ("the batch size", whole(self.batch_size), (1.0, 1e7), true),
            ("the number of iterations", whole(self.iterations), (1.0, 1e5), true),
            ("the mixture prior (alpha)", self.mixture_prior, PRIOR_RANGE, true),
            ("the term prior (eta)", self.term_prior, PRIOR_RANGE, has_term_prior),
            ("the Bernoulli probability (p)", self.probability, (0.0, 1.0), is_gs_opt),
            ("the mixing weight (nu)", self.mixing_weight, (0.0, 1.0), is_gs_opt),
            ("the decay (kappa)", self.decay, (0.0, 1.0), has_step),
            ("the delay (tau)", self.delay, (0.0, 1e9), has_step),
            (
                "the size of the stream",
                self.stream_documents.map(|size| size as f64),
                (1.0, 1e15),
                true,
            ),
        ] {
            let Some(value) = value else { continue };
            if !applies {
                return Err(Error::DoesNotApply { name, method: self.method.to_string() });
            }
            check_range(name, value, low..=high)?;
        }
        self.mixing().map(drop)
    }

    /// Roughly the most memory that learning takes with `terms` terms, batches aside.
    pub fn bytes_needed(&self, terms: usize) -> u64 {
        // The model, a batch's view of it and its statistics; or the model and two exported copies.
        3 * terms as u64
            * (numerics::simd::blocks_for(self.topics) * size_of::<numerics::simd::Block>()) as u64
    }

    /// `α` or `η` as given, or else the method's own.
    pub(crate) fn priors(&self) -> (f64, f64) {
        let per_topic = 1.0 / self.topics as f64;
        let is_default = self.method == Method::Shortlist;
        let term = if is_default { crate::shortlist::schedule::TERM_PRIOR } else { per_topic };
        (self.mixture_prior.unwrap_or(per_topic), self.term_prior.unwrap_or(term))
    }

    fn mixing(&self) -> Result<Mixing, Error> {
        Ok(Mixing::new(self.probability.unwrap_or(0.5), self.mixing_weight.unwrap_or(0.3))?)
    }

    /// The inference of one of the paper's methods. The settings must have been checked.
    pub(crate) fn inference(&self) -> Box<dyn Inference> {
        use opt_core::Schedule;
        let iterations = self.iterations.unwrap_or(PAPER_ITERATIONS);
        let mixing = self.mixing().expect("checked settings");
        let picking = |schedule| Box::new(VertexPicking::new(schedule, iterations));
        let Method::Pair(_, estimator) = self.method else {
            return Box::new(Scvb0 { burn_in: iterations / 2 });
        };
        match estimator {
            Estimator::GsOpt => picking(Schedule::GsOpt(mixing)),
            Estimator::UnscaledGsOpt => picking(Schedule::Unscaled(mixing)),
            Estimator::Ope => picking(Schedule::Ope),
            Estimator::FrankWolfe => picking(Schedule::FrankWolfe),
            Estimator::Vb => Box::new(Variational::new(iterations)),
            Estimator::Cvb => Box::new(Collapsed::second_order(iterations)),
            Estimator::Cvb0 => Box::new(Collapsed::zero_order(iterations)),
            Estimator::Gibbs => Box::new(Gibbs { sweeps: iterations }),
        }
    }
}
