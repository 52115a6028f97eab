"""Adaptive filters on a delay line. For calls in which both sides talk, see `EchoCanceller`.

>>> noise = np.random.default_rng(0).normal(size=500)
>>> nlms = NLMS(2)
>>> errors = nlms.process(noise, np.convolve(noise, [0.5, -0.25])[:500])
>>> nlms.weights.round(3)
array([ 0.5 , -0.25])
"""

from dataclasses import KW_ONLY, dataclass
from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats

__all__ = [
    "APA",
    "APFBS",
    "IPAPA",
    "IPNLMS",
    "NLMS",
    "PAPA",
    "PDA",
    "PNLMS",
    "RLS",
    "Filter",
    "FrequencyDomain",
]


@dataclass(frozen=True, eq=False)
class Filter:
    """What every filter shares. A pickle resumes exactly.

    Args:
        taps: The length of the filter.
        step_size: In (0, 2). Learning is fastest at 1, and less noisy below it.
        regularizer: Keeps a nearly silent input from causing huge steps. A hundredth of `taps`
            times the input's usual power is good; the default suits speech within ±1.
    """

    taps: int
    _: KW_ONLY
    step_size: float = 0.5
    regularizer: float | None = None

    def __post_init__(self) -> None:
        self._native: _native.Filter
        object.__setattr__(self, "_native", _native.Filter.create(self))

    def process(self, input: ArrayLike, desired: ArrayLike) -> NDArray[np.float32]:
        """Learns from the next samples, and returns each one's error before its step.

        Blocks may have any size, with the same result. Integers are taken as they are, unscaled.
        """
        return self._native.process(input, desired)

    @property
    def weights(self) -> Floats:
        """The impulse response learnt so far: the weight of the newest input first."""
        return self._native.weights()


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class NLMS(Filter):
    """Normalised least mean squares."""


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class APA(Filter):
    """Affine projection onto the latest `order` samples. It learns faster from speech."""

    order: int = 4


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class PNLMS(Filter):
    """Proportionate NLMS, for sparse responses."""


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class IPNLMS(Filter):
    """Improved PNLMS, in which the share `proportion` of the step follows the weights."""

    proportion: float = 0.5


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class IPAPA(Filter):
    """Affine projection with the gains of IPNLMS."""

    order: int = 2
    proportion: float = 0.5


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class PAPA(Filter):
    """Affine projection in PDA's metric, whose `euclidean_share` does not follow the weights."""

    order: int = 2
    euclidean_share: float = 0.5


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class APFBS(Filter):
    """A step of PAPA, then a soft threshold of strength `l1`."""

    order: int = 2
    euclidean_share: float = 0.5
    l1: float = 1e-7


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class PDA(Filter):
    """Projection-based dual averaging, which gives exact zeros. `l1` has the units of a weight."""

    order: int = 2
    euclidean_share: float = 0.5
    l1: float = 1e-3


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class RLS(Filter):
    """Recursive least squares. It has no step size, and takes at most 4,096 taps."""

    forgetting: float = 0.9999


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class FrequencyDomain(Filter):
    """The partitioned frequency-domain filter. `block` must divide the number of taps."""

    block: int = 64
