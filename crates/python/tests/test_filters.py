from typing import Any

import numpy as np
import pytest
from helpers import assert_interruptible, unpickled
from numpy.testing import assert_allclose, assert_array_equal

from parsimon import filters, metrics

PATH = np.zeros(64)
PATH[[3, 20]] = 0.8, -0.3
INPUT = np.random.default_rng(0).normal(0, 0.1, 8000)
DESIRED = np.convolve(INPUT, PATH)[: INPUT.size]


@pytest.mark.parametrize("kind", filters.Filter.__subclasses__())
def test_a_filter_finds_the_path_whatever_the_blocks_and_pickles(kind: Any) -> None:
    whole, parted = kind(64), kind(64)
    errors = whole.process(INPUT, DESIRED)
    assert metrics.system_mismatch(whole.weights, PATH) < -30
    assert_array_equal(parted.process(INPUT[:77], DESIRED[:77]), errors[:77])
    assert_array_equal(unpickled(parted).process(INPUT[77:], DESIRED[77:]), errors[77:])


def test_nlms_follows_its_formula() -> None:
    nlms, weights = filters.NLMS(4, step_size=0.7, regularizer=0.01), np.zeros(4)
    windows = np.lib.stride_tricks.sliding_window_view(np.r_[0, 0, 0, INPUT[:50]], 4)[:, ::-1]
    for window, desired in zip(windows, DESIRED[:50], strict=True):
        weights += 0.7 * (desired - weights @ window) * window / (window @ window + 0.01)
    nlms.process(INPUT[:50], DESIRED[:50])
    assert_allclose(nlms.weights, weights, atol=1e-5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: filters.NLMS(0), "taps"),
        (lambda: filters.APA(8, order=-1), "order"),
        (lambda: filters.NLMS(8, step_size=2), r"\(0, 2\)"),
        (lambda: filters.NLMS(8).process([1, 2], [1]), "length 2"),
        (lambda: filters.NLMS(8).process([[1]], [[1]]), "1-D"),
    ],
)
def test_bad_arguments_name_their_cause(call: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        call()


def test_ctrl_c_ends_a_long_signal() -> None:
    signal = np.tile(INPUT, 100)
    assert_interruptible(lambda: filters.RLS(2048).process(signal, signal))
