//! The published online methods, by name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How gradients `g` become weights `w`. Below, `s = Σg`, `H = δ + √Σg²`, `t` counts samples, and
/// `soft` is [`soft_threshold`](crate::soft_threshold).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// Projection-based dual averaging (Ushio and Yukawa 2019): `w = soft(−ηs, ηλq)`.
    Pda,
    /// PDA with the metric in the gradient only: `w = soft(−ηs, ηλ)`. Not in the paper.
    FlatPda,
    /// PDA that predicts from the mean of `s`, with sample `t` weighted by `t`. Not in the paper.
    AveragedPda,
    /// Adaptive proximal forward-backward splitting (Murakami et al. 2010):
    /// `w ← soft(w − ηg, ηλq)`.
    Apfbs,
    /// Regularised dual averaging (Xiao 2010): `w = η·soft(−s, λt) / √t`.
    Rda,
    /// RDA with a constant step: `w = η·soft(−s, λt)`.
    ConstantRda,
    /// Dual averaging (Nesterov 2009): `w = −ηs / √t`.
    DualAveraging,
    /// Forward-backward splitting (Duchi and Singer 2009): `w ← soft(w − ηg/√t, ηλ/√t)`.
    Fobos,
    /// AdaGrad's forward-backward form (Duchi et al. 2011): `w ← soft(w − ηg/H, ηλ/H)`.
    AdaGradFbs,
    /// AdaGrad's dual-averaging form: `w = η·soft(−s, λt) / H`.
    AdaGradRda,
    /// Stochastic gradient descent: `w ← w − ηg/√t`.
    Sgd,
    /// Stochastic gradient descent with a constant step: `w ← w − ηg`.
    ConstantSgd,
    /// AdaGrad: `w ← w − ηg/H`.
    AdaGrad,
    /// Adam (Kingma and Ba 2015), with decays 0.9 and 0.999 and `ε = 10⁻⁸`.
    Adam,
    /// AdaDelta (Zeiler 2012), with decay 0.95 and `ε = 10⁻⁶`. Its move is multiplied by `η`,
    /// which is 1 in the paper.
    AdaDelta,
    /// FTRL-Proximal (McMahan et al. 2013), with `β = 1`.
    Ftrl,
    /// Passive-Aggressive, PA-I (Crammer et al. 2006): the projection, with its multiplier
    /// capped at `C`. A huge `C` gives the plain form.
    PassiveAggressive,
    /// PA-II: the projection, with `1/2C` added to the squared norm.
    PassiveAggressive2,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 18] = [
        Self::Pda,
        Self::FlatPda,
        Self::AveragedPda,
        Self::Apfbs,
        Self::Rda,
        Self::ConstantRda,
        Self::DualAveraging,
        Self::Fobos,
        Self::AdaGradFbs,
        Self::AdaGradRda,
        Self::Sgd,
        Self::ConstantSgd,
        Self::AdaGrad,
        Self::Adam,
        Self::AdaDelta,
        Self::Ftrl,
        Self::PassiveAggressive,
        Self::PassiveAggressive2,
    ];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pda => "pda",
            Self::FlatPda => "flat-pda",
            Self::AveragedPda => "averaged-pda",
            Self::Apfbs => "apfbs",
            Self::Rda => "rda",
            Self::ConstantRda => "constant-rda",
            Self::DualAveraging => "dual-averaging",
            Self::Fobos => "fobos",
            Self::AdaGradFbs => "adagrad-fbs",
            Self::AdaGradRda => "adagrad-rda",
            Self::Sgd => "sgd",
            Self::ConstantSgd => "constant-sgd",
            Self::AdaGrad => "adagrad",
            Self::Adam => "adam",
            Self::AdaDelta => "adadelta",
            Self::Ftrl => "ftrl",
            Self::PassiveAggressive => "passive-aggressive",
            Self::PassiveAggressive2 => "passive-aggressive-2",
        }
    }

    /// Whether the method is defined by a projection cost. The others take any cost.
    pub fn projects(self) -> bool {
        self.has_window() || matches!(self, Self::PassiveAggressive | Self::PassiveAggressive2)
    }

    /// Whether the method has an l1 penalty.
    pub fn has_l1(self) -> bool {
        use Method::{AdaGradFbs, AdaGradRda, ConstantRda, Fobos, Ftrl, Rda};
        self.has_window()
            || matches!(self, Rda | ConstantRda | Fobos | AdaGradFbs | AdaGradRda | Ftrl)
    }

    pub(super) fn has_window(self) -> bool {
        matches!(self, Self::Pda | Self::FlatPda | Self::AveragedPda | Self::Apfbs)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let wanted = name.replace('_', "-");
        let found =
            Self::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(&wanted));
        found.ok_or_else(|| {
            format!("{name:?} is no method; choose from {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}
