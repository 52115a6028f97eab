from itertools import combinations
from typing import Any

import numpy as np
import pytest
import scipy.sparse
from helpers import every_layout
from numpy.testing import assert_allclose, assert_array_equal

from parsimon import metrics

RANDOM = np.random.default_rng(0)
COUNTS = RANDOM.poisson(0.8, (40, 12)).astype(float)
TOPICS = RANDOM.dirichlet(np.ones(12), 3)
MIXTURES = RANDOM.dirichlet(np.ones(3), 40)


@every_layout
def test_lpp_is_the_mean_log_probability(layout: Any) -> None:
    expected = np.sum(COUNTS * np.log(MIXTURES @ TOPICS)) / COUNTS.sum()
    assert metrics.log_predictive(5 * TOPICS, MIXTURES, layout(COUNTS)) == pytest.approx(expected)


def test_npmi_and_diversity_follow_their_definitions() -> None:
    def pair(i: int, j: int) -> Any:
        first, second = COUNTS[:, i] > 0, COUNTS[:, j] > 0
        joint = np.mean(first & second)
        return np.log(joint / first.mean() / second.mean()) / -np.log(joint)

    top = np.argsort(-TOPICS)[:, :4]
    expected = [np.mean([pair(*words) for words in combinations(row, 2)]) for row in top]
    assert_allclose(metrics.npmi(TOPICS, COUNTS, n_words=4), expected)
    assert metrics.diversity(TOPICS, n_words=4) == np.unique(top).size / 12


def test_a_split_keeps_every_token() -> None:
    observed, held_out = metrics.split_tokens(COUNTS, held_out=0.25)
    assert_array_equal((observed + held_out).toarray(), COUNTS)
    assert held_out.sum() / COUNTS.sum() == pytest.approx(0.25, abs=0.07)


def test_echo_measures_are_in_decibels_whatever_the_sample_type() -> None:
    microphone = np.full(4, 16384, dtype=np.int16)
    assert metrics.erle(microphone, np.full(4, 0.05)) == pytest.approx(20)
    assert_allclose(metrics.erle_curve(microphone, [0.5, 0.5, 0.05, 0.05], 2), [0, 20], atol=1e-9)
    assert metrics.si_sdr(microphone, [1.1, 0.9, 1.1, 0.9]) == pytest.approx(20)


def test_weights_are_compared_in_decibels_and_their_zeros_counted() -> None:
    assert metrics.system_mismatch([3, 4.5], [3, 4]) == pytest.approx(-20)
    assert metrics.sparsity(np.diag([0, 1e-30])) == 0.75


def broken_csr() -> Any:
    matrix = scipy.sparse.csr_array(COUNTS)
    matrix.indices[0] = 99
    return matrix


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.npmi(TOPICS, COUNTS[:, :5]), "length 12"),
        (lambda: metrics.npmi(TOPICS, broken_csr()), "outside the matrix"),
        (lambda: metrics.npmi(TOPICS, COUNTS * np.nan), "NaN"),
        (lambda: metrics.npmi(-TOPICS, COUNTS), "negative"),
        (lambda: metrics.npmi(TOPICS[0], COUNTS), "2-D"),
        (lambda: metrics.log_predictive(TOPICS, MIXTURES[:5], COUNTS), "length 5"),
        (lambda: metrics.erle([1.0], [1.0, 2.0]), "differ"),
        (lambda: metrics.erle_curve([1.0], [1.0], 0), "window"),
    ],
)
def test_bad_arguments_name_their_cause(call: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        call()
