//! The published online methods, by name.

use serde::{Deserialize, Serialize};

use super::names::named;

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

named!(Method, "method", {
    Pda => "pda",
    FlatPda => "flat-pda",
    AveragedPda => "averaged-pda",
    Apfbs => "apfbs",
    Rda => "rda",
    ConstantRda => "constant-rda",
    DualAveraging => "dual-averaging",
    Fobos => "fobos",
    AdaGradFbs => "adagrad-fbs",
    AdaGradRda => "adagrad-rda",
    Sgd => "sgd",
    ConstantSgd => "constant-sgd",
    AdaGrad => "adagrad",
    Adam => "adam",
    AdaDelta => "adadelta",
    Ftrl => "ftrl",
    PassiveAggressive => "passive-aggressive",
    PassiveAggressive2 => "passive-aggressive-2",
});

impl Method {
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
