from typing import Any

import numpy as np
import pytest
import scipy.optimize
from helpers import assert_interruptible, every_layout, unpickled
from numpy.testing import assert_allclose, assert_array_equal

from parsimon import optimize as op

TARGET = np.array([0.9, 0.5, -0.3, 0.1])


def distance_to(target: Any) -> Any:
    return lambda x: (0.5 * np.sum((x - target) ** 2), x - target)


@pytest.mark.parametrize(
    ("domain", "nearest"),
    [
        (op.Simplex(), [0.7, 0.3, 0, 0]),
        (op.CappedSimplex(4, cap=0.5), [0.5, 0.45, 0, 0.05]),
        (op.Box([0] * 4, [0.6] * 4), [0.6, 0.5, 0, 0.1]),
        (op.Ball(1, 0.6), [0.5, 0.1, 0, 0]),
        (op.Ball(2, 0.5), 0.5 * TARGET / np.linalg.norm(TARGET)),
        (op.KSparse(2, 0.2), [0.2, 0.2, 0, 0]),
        (op.ConvexHull([[0, 0, 0, 0], [2, 0, 0, 0]]), [0.9, 0, 0, 0]),
        (op.Product([(2, op.Simplex()), (2, op.Ball(np.inf, 0.2))]), [0.7, 0.3, -0.2, 0.1]),
        (op.Oracle(lambda slope: np.eye(4)[slope.argmin()]), [0.7, 0.3, 0, 0]),
    ],
)
def test_each_set_gives_its_nearest_point(domain: op.FeasibleSet, nearest: Any) -> None:
    result = op.frank_wolfe(distance_to(TARGET), domain, domain.some_point(4), tol=1e-12)
    assert result.success
    assert_allclose(result.x, nearest, atol=1e-5)


def test_matrices_keep_their_shape_in_either_order() -> None:
    target = np.asfortranarray(np.outer([3.0, 4.0], [1.0, 2.0, 2.0]))
    ball = unpickled(op.NuclearBall(2, 3, radius=5))
    result = op.frank_wolfe(distance_to(target), ball, np.zeros((2, 3)))
    assert_allclose(result.x, target / 3, atol=1e-6)


@every_layout
def test_least_squares_matches_scipy(layout: Any) -> None:
    random = np.random.default_rng(0)
    matrix, targets = random.poisson(1.0, (12, 5)).astype(float), random.normal(1, 1, 12)
    objective = unpickled(op.LeastSquares(layout(matrix), targets))
    result = op.frank_wolfe(objective, op.Box([0] * 5, [0.3] * 5), np.zeros(5), tol=1e-11)
    expected = scipy.optimize.lsq_linear(matrix, targets, (0, 0.3), method="bvls")
    assert_allclose(result.x, expected.x, atol=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        {"variant": "away-step", "step": "short", "lipschitz": 1},
        {"variant": "blended-pairwise"},
        {"variant": "plain", "step": "open-loop"},
    ],
)
def test_the_gap_bounds_the_error(options: dict[str, Any]) -> None:
    result = op.frank_wolfe(distance_to(TARGET), op.Simplex(), [0, 0, 1, 0], tol=1e-3, **options)
    assert -1e-12 <= result.fun - 0.09 <= result.gap + 1e-12 <= 1e-3


def test_gs_opt_minimises_the_sum_and_repeats_by_seed() -> None:
    def solve(**options: Any) -> Any:
        g, h = distance_to(np.array([0.2, 0.8])), distance_to(np.array([0.4, 0.6]))
        return op.gs_opt(g, h, op.Simplex(), [0.51, 0.49], **options).x

    assert_allclose(solve(), [0.3, 0.7], atol=0.02)
    assert_array_equal(solve(nu=0, random_state=1), solve(method="ope", random_state=1))
    assert solve(random_state=1)[0] != solve(random_state=2)[0]


def test_a_callback_sees_each_iterate_and_may_end_the_run() -> None:
    seen: list[int] = []

    def callback(at: op.Result) -> bool:
        seen.append(at.nit)
        return at.nit == 3

    part = distance_to(TARGET)
    result = op.gs_opt(part, part, op.Simplex(), [0, 0, 1, 0], callback=callback)
    assert (seen, result.nit, result.message) == ([0, 1, 2, 3], 3, "interrupted")


def test_exceptions_in_callables_come_through() -> None:
    def fail(_: object) -> Any:
        raise KeyError("mine")

    objective, start = distance_to(TARGET), [1, 0, 0, 0]
    for arguments, callback in [
        ((fail, op.Simplex(), start), None),
        ((objective, op.Oracle(fail), start), None),
        ((objective, op.Simplex(), start), fail),
    ]:
        with pytest.raises(KeyError, match="mine"):
            op.frank_wolfe(*arguments, callback=callback)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": [1, 1, 0, 0]}, "must lie in the set"),
        ({"start": []}, "at least 1"),
        ({"start": [1j, 0, 0, 0]}, "real numbers"),
        ({"domain": op.CappedSimplex(3, 1)}, "length 3"),
        ({"domain": "simplex"}, "expected a set"),
        ({"objective": lambda x: 1.0}, r"\(value, gradient\)"),
        ({"objective": lambda x: (1.0, x[:2])}, "gradient must have length 4"),
        ({"objective": op.LeastSquares(np.eye(2), [1, 1])}, "length 2"),
        ({"variant": "best"}, "corrective"),
        ({"step": "short"}, "lipschitz"),
        ({"max_iter": -1}, "max_iter"),
        ({"tol": np.nan}, "gap"),
    ],
)
def test_bad_arguments_name_their_cause(change: dict[str, Any], message: str) -> None:
    usual = {"objective": distance_to(TARGET), "domain": op.Simplex(), "start": [1, 0, 0, 0]}
    with pytest.raises((ValueError, TypeError), match=message):
        op.frank_wolfe(**(usual | change))


def test_ctrl_c_ends_a_native_run() -> None:
    part = op.LeastSquares(np.eye(3), [0.1, np.pi / 10, 0.3])
    assert_interruptible(lambda: op.gs_opt(part, part, op.Simplex(), [1, 0, 0], max_iter=10**15))
