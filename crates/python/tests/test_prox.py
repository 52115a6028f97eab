from typing import Any

import numpy as np
import pytest
from helpers import unpickled
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso

from parsimon import prox

X, METRIC = np.array([3.0, -0.5, 1.0, -4.0]), np.array([1.0, 2.0, 0.5, 4.0])
NORM = np.linalg.norm(X)
VALUES = [
    (prox.L1([1, 2, 3, 4]), 23),
    (prox.SquaredL2(2), NORM**2),
    (prox.ElasticNet(1, 2), 8.5 + NORM**2),
    (prox.Huber(1, width=2), 4 + 0.125 + 0.5 + 6),
    (prox.GroupL2(), NORM),
    (prox.GroupL2([2, 0], groups=["a", "b", "b", "a"]), 10),
    (prox.SparseGroupLasso(1, [0, 1], groups=[7, -1, -1, 7]), 13.5),
    (prox.TotalVariation(2), 20),
    (prox.L0(0.5), 2),
    (prox.MCP(1, gamma=2), 1 + 0.4375 + 0.75 + 1),
    (prox.SCAD(1, a=3), 2 + 0.5 + 1 + 2),
    (prox.Box(0), np.inf),
    (prox.Simplex(2), np.inf),
    (prox.L1Ball(8.5), 0),
    (prox.L2Ball(5), np.inf),
    (prox.Hyperslab([1, 1, 1, 1], upper=0), 0),
    (prox.AffineSet([[1, 0, 0, 1], [0, 1, 0, 0]], [-1, 0]), np.inf),
    (prox.Translated(prox.L1(), center=1), 8.5),
    (prox.Scaled(prox.SquaredL2(), 2, argument_factor=3), 9 * NORM**2),
    (prox.Conjugate(prox.L1Ball(2)), 8),
    (prox.SeparableSum([(1, prox.L1()), (3, prox.L0())]), 6),
]


@pytest.mark.parametrize(("operator", "value"), VALUES, ids=lambda part: type(part).__name__)
def test_an_operator_has_its_value_and_beats_its_neighbours(operator: Any, value: float) -> None:
    def cost(z: Any) -> float:
        return float(operator(z) + np.sum(METRIC * (z - X) ** 2) / (2 * 0.7))

    assert operator(X) == pytest.approx(value)
    best = unpickled(operator).prox(X, step=0.7, metric=METRIC)
    neighbours = [
        operator.prox(best + move) for move in np.random.default_rng(0).normal(size=(99, 4))
    ]
    assert cost(best) < np.inf
    assert cost(best) <= min(cost(best + 0.01 * (other - best)) for other in neighbours) + 1e-12


def test_order_and_type_do_not_matter_and_the_input_is_kept() -> None:
    x = np.arange(6.0).reshape(2, 3)
    for given in (x, np.asfortranarray(x), x.astype("f4"), x.astype("u1"), x.tolist()):
        assert_array_equal(prox.L1([0, 1, 0, 1, 0, 1]).prox(given), [[0, 0, 2], [2, 4, 4]])
        assert_array_equal(given, np.arange(6).reshape(2, 3))


@pytest.mark.parametrize("acceleration", ["restarted", "momentum", "plain"])
def test_the_lasso_matches_scikit_learn(acceleration: Any) -> None:
    random = np.random.default_rng(0)
    matrix, targets = random.normal(size=(40, 8)), random.normal(size=40)
    expected = Lasso(alpha=0.1, fit_intercept=False, tol=1e-12).fit(matrix, targets).coef_
    misfit = prox.LeastSquares(matrix, targets)
    result = prox.minimize(misfit, prox.L1(4), np.zeros(8), acceleration=acceleration)
    assert result.success
    assert_allclose(result.x, expected, atol=1e-7)


def test_an_exception_in_the_objective_comes_through() -> None:
    with pytest.raises(ZeroDivisionError):
        prox.minimize(lambda x: (1 / 0, x), prox.L1(), X)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prox.L1(-1), "strength"),
        (lambda: prox.L1("1"), "real numbers"),
        (lambda: prox.L1([1, 2]).prox(X), "length 2"),
        (lambda: prox.L1([1, 2])(X), "length 2"),
        (lambda: prox.L1().prox(X, metric=[1, 2]), "length 4"),
        (lambda: prox.L1().prox(X, metric=-METRIC), "metric weight"),
        (lambda: prox.L1().prox(X, step=0), "step"),
        (lambda: prox.Conjugate(prox.L0()), "convex"),
        (lambda: prox.AffineSet(np.eye(4), [1, 2]), "length 4"),
    ],
)
def test_bad_arguments_name_their_cause(call: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        call()
