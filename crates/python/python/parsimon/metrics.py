"""Measures on plain arrays, which score other tools' models as well as Parsimon's.

`topics` is always a `(topics, terms)` array of weights, such as `components_`.

>>> topics = [[3, 1, 0, 0], [0, 0, 1, 1]]
>>> npmi(topics, [[2, 1, 0, 0], [0, 0, 1, 1]], n_words=2)
array([1., 1.])
"""

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Matrix, Seed, as_count, as_matrix, as_seed
from ._audio import to_samples

__all__ = [
    "diversity",
    "erle",
    "erle_curve",
    "log_predictive",
    "npmi",
    "si_sdr",
    "sparsity",
    "split_tokens",
    "system_mismatch",
]


def npmi(topics: ArrayLike, counts: Matrix, n_words: int = 10) -> Floats:
    """Each topic's coherence among the documents in `counts`, from −1 to 1.

    It is the mean normalised pointwise mutual information of the pairs of its top words.
    """
    return np.array(_native.npmi(topics, as_matrix(counts), as_count("n_words", n_words, 2)))


def diversity(topics: ArrayLike, n_words: int = 10) -> float:
    """The share of distinct words among all topics' top words."""
    return _native.diversity(topics, as_count("n_words", n_words, 1))


def split_tokens(
    counts: Matrix, held_out: float = 0.3, random_state: Seed = None
) -> tuple[scipy.sparse.csr_array, scipy.sparse.csr_array]:
    """Splits each document's tokens at random into an observed part and a held-out part."""
    counts = as_matrix(counts)
    parts = _native.split_tokens(counts, held_out, as_seed(random_state))
    observed, hidden = (scipy.sparse.csr_array(part, shape=counts.shape) for part in parts)
    return observed, hidden


def log_predictive(topics: ArrayLike, mixtures: ArrayLike, held_out: Matrix) -> float:
    """The mean log probability of a held-out token (LPP), in nats. Perplexity is `exp(−LPP)`.

    Each row of `mixtures` sums to 1, and was inferred from the observed part of its document.
    """
    return _native.log_predictive(topics, mixtures, as_matrix(held_out))


def _levelled(*signals: ArrayLike) -> list[ArrayLike]:
    """Signals of any sample types, on one scale."""
    return [s / 32768 if s.dtype == np.int16 else s for s in map(to_samples, signals)]


def erle(microphone: ArrayLike, output: ArrayLike) -> float:
    """Echo return loss enhancement in dB. It is meaningful while the far end talks alone."""
    return _native.erle(_levelled(microphone, output))


def erle_curve(microphone: ArrayLike, output: ArrayLike, window: int) -> Floats:
    """The `erle` of each successive `window` of frames."""
    return np.array(_native.erle_curve(_levelled(microphone, output), window))


def si_sdr(clean: ArrayLike, output: ArrayLike) -> float:
    """Scale-invariant signal-to-distortion ratio in dB, for signals that are aligned."""
    return _native.si_sdr((clean, output))


def system_mismatch(weights: ArrayLike, truth: ArrayLike) -> float:
    """`‖weights − truth‖² / ‖truth‖²`, in dB."""
    return _native.system_mismatch((weights, truth))


def sparsity(weights: ArrayLike) -> float:
    """The share of weights that are exactly zero."""
    return _native.sparsity(weights)
