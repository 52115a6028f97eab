"""Constrained optimisation without projections: Frank-Wolfe, GS-OPT and OPE.

>>> target = np.array([0.9, 0.5, -0.3])
>>> distance = lambda x: (0.5 * np.sum((x - target) ** 2), x - target)
>>> frank_wolfe(distance, Simplex(), [0, 0, 1]).x.round(6)
array([0.7, 0.3, 0. ])
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, final

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Seed, as_seed
from ._solving import Callback, LeastSquares, Objective, Result, describe_run, unwrap

__all__ = [
    "Ball",
    "Box",
    "CappedSimplex",
    "ConvexHull",
    "FeasibleSet",
    "KSparse",
    "LeastSquares",
    "NuclearBall",
    "Oracle",
    "Product",
    "Result",
    "Simplex",
    "frank_wolfe",
    "gs_opt",
]


class FeasibleSet:
    """A compact convex set. For a set of your own, use `Oracle`."""

    def __post_init__(self) -> None:
        _native.check_set(self)

    def minimize_linear(self, direction: ArrayLike) -> Floats:
        """The vertex that minimises `⟨direction, ·⟩`. Ties go to the lowest index."""
        return _native.minimize_linear(self, direction)

    def some_point(self, shape: int | tuple[int, ...]) -> Floats:
        """A point of the set, to start from."""
        return self.minimize_linear(np.zeros(shape))


@final
@dataclass(frozen=True, eq=False)
class Simplex(FeasibleSet):
    """`x ≥ 0` and `Σx = total`."""

    total: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class CappedSimplex(FeasibleSet):
    """`0 ≤ x ≤ cap` and `Σx = total`."""

    dimension: int
    cap: float
    total: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class Box(FeasibleSet):
    """`lower ≤ x ≤ upper`, with a finite pair of bounds for each coordinate."""

    lower: ArrayLike
    upper: ArrayLike


@final
@dataclass(frozen=True, eq=False)
class Ball(FeasibleSet):
    """`‖x‖ₚ ≤ radius`, for `p` from 1 to infinity."""

    p: float
    radius: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class KSparse(FeasibleSet):
    """The hull of the points with `k` coordinates at `±radius`."""

    k: int
    radius: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class ConvexHull(FeasibleSet):
    """All mixtures of the rows of `points`."""

    points: ArrayLike


@final
@dataclass(frozen=True, eq=False)
class NuclearBall(FeasibleSet):
    """The matrices whose singular values add up to at most `radius`."""

    rows: int
    columns: int
    radius: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class Product(FeasibleSet):
    """A set for each run of coordinates, given as `(length, set)` pairs."""

    blocks: Sequence[tuple[int, FeasibleSet]]


@final
@dataclass(frozen=True, eq=False)
class Oracle(FeasibleSet):
    """Your own set: `function` maps a flat direction to the vertex that minimises along it."""

    function: Callable[[Floats], ArrayLike]


def frank_wolfe(
    objective: Objective,
    domain: FeasibleSet,
    start: ArrayLike,
    *,
    variant: Literal["corrective", "blended-pairwise", "away-step", "plain"] = "corrective",
    step: Literal["adaptive", "open-loop", "short"] = "adaptive",
    lipschitz: float | None = None,
    tol: float = 1e-8,
    max_iter: int = 10_000,
    callback: Callback | None = None,
) -> Result:
    """Minimises a smooth function over a set.

    Args:
        objective: Maps `x` to `(value, gradient)`. It is only asked about points of the set.
        domain: The set.
        start: A point of the set, in any shape; see `FeasibleSet.some_point`.
        variant: All but "plain" converge linearly for a strongly convex function on a polytope.
        step: "short" needs `lipschitz`, and "open-loop" the plain variant.
        lipschitz: A Lipschitz constant of the gradient.
        tol: Stop at this gap, which for a convex function bounds the error in its value.
        max_iter: Stop after this many steps.
        callback: Sees each iterate, and ends the run by returning true.
    """
    run = describe_run(start, tol, max_iter, callback)
    return Result(*_native.frank_wolfe(unwrap(objective), domain, run, variant, step, lipschitz))


def gs_opt(
    g: Objective,
    h: Objective,
    domain: FeasibleSet,
    start: ArrayLike,
    *,
    method: Literal["gs-opt", "unscaled", "ope", "noise-free", "frank-wolfe"] = "gs-opt",
    p: float = 0.5,
    nu: float = 0.3,
    random_state: Seed = None,
    tol: float = 0.0,
    max_iter: int = 1000,
    callback: Callback | None = None,
) -> Result:
    """Minimises `g + h`, which need not be convex, with random weights on the two gradients.

    Args:
        g: Maps `x` to `(value, gradient)`.
        h: Likewise.
        domain: The set.
        start: A point of the set, in any shape.
        method: GS-OPT as printed; its authors' form, which minimises `(1 − p)g + p·h`; OPE; or
            equal weights with steps of `1/t` or `2/(t + 1)`.
        p: GS-OPT's Bernoulli probability, in (0, 1).
        nu: Its mixing weight, in [0, 1].
        random_state: Fixes the draws.
        tol: Stop at this Frank-Wolfe gap.
        max_iter: Stop after this many steps.
        callback: Sees each iterate, and ends the run by returning true.
    """
    parts, run = (unwrap(g), unwrap(h)), describe_run(start, tol, max_iter, callback)
    return Result(*_native.gs_opt(parts, domain, run, method, (p, nu), as_seed(random_state)))
