"""Proximity operators under a diagonal metric, and proximal gradient.

A strength is one number, or an array with one for each coordinate. A set is the function that is
0 inside and infinite outside, and its operator is the projection.

>>> L1(1.0).prox([3.0, 3.0], metric=[1.0, 4.0])
array([2.  , 2.75])
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, final

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats
from ._solving import Callback, LeastSquares, Objective, Result, describe_run, unwrap

__all__ = [
    "L0",
    "L1",
    "MCP",
    "SCAD",
    "AffineSet",
    "Box",
    "Conjugate",
    "ElasticNet",
    "GroupL2",
    "Huber",
    "Hyperslab",
    "L1Ball",
    "L2Ball",
    "LeastSquares",
    "Operator",
    "Result",
    "Scaled",
    "SeparableSum",
    "Simplex",
    "SparseGroupLasso",
    "SquaredL2",
    "TotalVariation",
    "Translated",
    "minimize",
]


@dataclass(frozen=True, eq=False)
class Operator:
    """A function with a cheap proximity operator. Arrays of any shape are read in C order."""

    def __post_init__(self) -> None:
        self._native: _native.Operator
        object.__setattr__(self, "_native", _native.Operator(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def __call__(self, x: ArrayLike) -> float:
        """The function's value at `x`."""
        return self._native.value(x)

    def prox(self, x: ArrayLike, step: float = 1.0, metric: ArrayLike | None = None) -> Floats:
        """`argmin_z f(z) + Σ metricᵢ(zᵢ − xᵢ)² / 2·step`, as a new array in the shape of `x`."""
        return self._native.prox(x, step, metric)


class _Grouped(Operator):
    groups: ArrayLike | None

    @property
    def _group_numbers(self) -> ArrayLike | None:
        return None if self.groups is None else np.unique(self.groups, return_inverse=True)[1]


@final
@dataclass(frozen=True, eq=False)
class L1(Operator):
    """The lasso penalty `Σ λᵢ|xᵢ|`."""

    strength: ArrayLike = 1.0


@final
@dataclass(frozen=True, eq=False)
class SquaredL2(Operator):
    """The ridge penalty `½ Σ λᵢxᵢ²`."""

    strength: ArrayLike = 1.0


@final
@dataclass(frozen=True, eq=False)
class ElasticNet(Operator):
    """`Σ l1ᵢ|xᵢ| + ½ l2ᵢxᵢ²`."""

    l1: ArrayLike
    l2: ArrayLike


@final
@dataclass(frozen=True, eq=False)
class Huber(Operator):
    """`Σ λᵢh(xᵢ)`, where `h(x)` is `x²/2` up to `|x| = width` and linear beyond."""

    strength: ArrayLike = 1.0
    width: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class GroupL2(_Grouped):
    """The group lasso `Σ λ‖x_g‖₂`; without `groups`, the Euclidean norm.

    `groups` labels each coordinate. Strengths for each group go by the labels' sorted order.
    """

    strength: ArrayLike = 1.0
    groups: ArrayLike | None = None


@final
@dataclass(frozen=True, eq=False)
class SparseGroupLasso(_Grouped):
    """`L1(l1)` plus `GroupL2(l2, groups)`."""

    l1: ArrayLike
    l2: ArrayLike
    groups: ArrayLike | None = None


@final
@dataclass(frozen=True, eq=False)
class TotalVariation(Operator):
    """`Σ λᵢ|xᵢ₊₁ − xᵢ|`, in one dimension."""

    strength: ArrayLike = 1.0


@final
@dataclass(frozen=True, eq=False)
class L0(Operator):
    """The count of non-zeros, `Σ λᵢ[xᵢ ≠ 0]`."""

    strength: ArrayLike = 1.0


@final
@dataclass(frozen=True, eq=False)
class MCP(Operator):
    """The minimax concave penalty: `λ|x| − x²/2γ` up to `|x| = γλ`, and flat beyond."""

    strength: ArrayLike = 1.0
    gamma: float = 3.0


@final
@dataclass(frozen=True, eq=False)
class SCAD(Operator):
    """`λ|x|` up to `|x| = λ`, with a slope that then falls evenly to zero at `|x| = aλ`."""

    strength: ArrayLike = 1.0
    a: float = 3.7


@final
@dataclass(frozen=True, eq=False)
class Box(Operator):
    """The set `lower ≤ x ≤ upper`. `Box(0)` is the non-negative orthant."""

    lower: ArrayLike = -np.inf
    upper: ArrayLike = np.inf


@final
@dataclass(frozen=True, eq=False)
class Simplex(Operator):
    """The set `x ≥ 0`, `Σx = total`."""

    total: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class L1Ball(Operator):
    """The set `‖x‖₁ ≤ radius`."""

    radius: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class L2Ball(Operator):
    """The set `‖x‖₂ ≤ radius`."""

    radius: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class Hyperslab(Operator):
    """The set `lower ≤ ⟨normal, x⟩ ≤ upper`: also a half-space or a hyperplane."""

    normal: ArrayLike
    lower: float = -np.inf
    upper: float = np.inf


@final
@dataclass(frozen=True, eq=False)
class AffineSet(Operator):
    """The set `matrix @ x = offsets`."""

    matrix: ArrayLike
    offsets: ArrayLike


@final
@dataclass(frozen=True, eq=False)
class Translated(Operator):
    """`f(x − center)`."""

    operator: Operator
    center: ArrayLike


@final
@dataclass(frozen=True, eq=False)
class Scaled(Operator):
    """`factor · f(argument_factor · x)`."""

    operator: Operator
    factor: float = 1.0
    argument_factor: float = 1.0


@final
@dataclass(frozen=True, eq=False)
class Conjugate(Operator):
    """The conjugate `sup_x ⟨y, x⟩ − f(x)` of a convex `f`."""

    operator: Operator


@final
@dataclass(frozen=True, eq=False)
class SeparableSum(Operator):
    """A function for each run of coordinates, given as `(length, operator)` pairs."""

    blocks: Sequence[tuple[int, Operator]]


def minimize(
    objective: Objective,
    operator: Operator,
    start: ArrayLike,
    *,
    acceleration: Literal["restarted", "momentum", "plain"] = "restarted",
    step: float | None = None,
    metric: ArrayLike | None = None,
    tol: float = 1e-9,
    max_iter: int = 10_000,
    callback: Callback | None = None,
) -> Result:
    """Minimises `objective + operator` by proximal gradient.

    Args:
        objective: A smooth function, which maps `x` to `(value, gradient)`.
        operator: The penalty or constraint.
        start: Any point, in any shape.
        acceleration: FISTA with restarts, FISTA, or none.
        step: A fixed step size. By default it is found by backtracking.
        metric: A weight for each coordinate. The Hessian's diagonal undoes bad scaling.
        tol: Stop once a subgradient's norm is this share of its size at the start.
        max_iter: Stop after this many steps.
        callback: Sees each iterate, and ends the run by returning true.
    """
    smooth, run = unwrap(objective), describe_run(start, tol, max_iter, callback)
    return Result(*_native.proximal_gradient(smooth, operator, run, acceleration, step, metric))
