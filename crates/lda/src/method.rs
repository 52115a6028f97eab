//! The learners, by name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A way to learn topics.
///
/// ```
/// use lda::{Estimator, Method, Update};
/// assert_eq!("Online-GSOPT".parse(), Ok(Method::Pair(Update::Online, Estimator::GsOpt)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// Parsimon's own learner, which gives the best topics soonest: collapsed inference on a
    /// short list of topics for each document, and a learning rate for each term.
    #[default]
    Shortlist,
    /// An update of the topics over an inference for each document, such as `online-gsopt`.
    Pair(Update, Estimator),
    /// Stochastic collapsed variational Bayes (Foulds and others, 2013).
    Scvb0,
}

/// How a batch changes the topics. `ρ` is `(t + delay)^−decay` at the `t`-th batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Update {
    /// `β ← (1 − ρ)β + ρβ̂`, with `β̂ₖⱼ ∝ Σ dⱼθₖ` over the batch's documents.
    MaximumLikelihood,
    /// `λ ← (1 − ρ)λ + ρ(η + (D/S) Σ dⱼφⱼₖ)`, for `S` documents out of `D`.
    Online,
    /// `λ ← λ + Σ dⱼφⱼₖ`.
    Streaming,
}

/// The inference for one document; see [`inference`](crate::inference).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Estimator {
    /// GS-OPT as printed.
    GsOpt,
    /// GS-OPT in its authors' unscaled form.
    UnscaledGsOpt,
    /// OPE.
    Ope,
    /// Frank-Wolfe on the likelihood alone.
    FrankWolfe,
    /// Variational Bayes.
    Vb,
    /// Collapsed variational Bayes, to second order.
    Cvb,
    /// Collapsed variational Bayes, to order zero.
    Cvb0,
    /// Collapsed Gibbs sampling.
    Gibbs,
}

const UPDATES: [(Update, &str); 3] = [
    (Update::Online, "online"),
    (Update::MaximumLikelihood, "ml"),
    (Update::Streaming, "streaming"),
];

const ESTIMATORS: [(Estimator, &str); 8] = [
    (Estimator::GsOpt, "gsopt"),
    (Estimator::UnscaledGsOpt, "gsopt-unscaled"),
    (Estimator::Ope, "ope"),
    (Estimator::FrankWolfe, "fw"),
    (Estimator::Vb, "vb"),
    (Estimator::Cvb, "cvb"),
    (Estimator::Cvb0, "cvb0"),
    (Estimator::Gibbs, "cgs"),
];

impl Method {
    fn named() -> impl Iterator<Item = (Self, String)> {
        let pairs = UPDATES.into_iter().flat_map(|(update, prefix)| {
            ESTIMATORS.map(|(estimator, name)| {
                (Self::Pair(update, estimator), format!("{prefix}-{name}"))
            })
        });
        [(Self::Shortlist, "shortlist".to_owned())]
            .into_iter()
            .chain(pairs)
            .chain([(Self::Scvb0, "scvb0".to_owned())])
    }

    /// Every method, the default first.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::named().map(|(method, _)| method)
    }

    /// The name of every method, in the order of [`all`](Self::all).
    pub fn names() -> Vec<String> {
        Self::named().map(|(_, name)| name).collect()
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Self::named()
            .filter(|(method, _)| method == self)
            .try_for_each(|(_, name)| formatter.pad(&name))
    }
}

impl FromStr for Method {
    type Err = Error;

    /// Letter case and punctuation are ignored.
    fn from_str(text: &str) -> Result<Self, Error> {
        let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        let found = Self::named().find(|(_, name)| letters(name) == letters(text));
        found.map(|(method, _)| method).ok_or_else(|| Error::UnknownMethod(text.to_owned()))
    }
}
