"""What the solvers of `optimize` and `prox` share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Matrix, as_count, as_matrix


@dataclass(frozen=True, eq=False)
class Result:
    """The end of a run, or an iterate on the way. The names are those of `scipy.optimize`.

    Attributes:
        x: The point, in the shape of the start.
        fun: The whole objective there.
        gap: The Frank-Wolfe gap; for proximal gradient, the norm of a subgradient.
        nit: The number of steps taken.
        message: "converged", "iteration limit", "interrupted" (by the callback), "stalled" (no
            step lowers the objective), "not finite", or "running" inside a callback.
    """

    x: Floats
    fun: float
    gap: float
    nit: int
    message: str

    @property
    def success(self) -> bool:
        """Whether the tolerance was met."""
        return self.message == "converged"


class LeastSquares:
    """The objective `½‖Ax − b‖²` for a dense or sparse `A`, which runs without Python."""

    def __init__(self, matrix: Matrix, targets: ArrayLike) -> None:
        matrix = as_matrix(matrix)
        self._arguments = matrix if isinstance(matrix, np.ndarray) else matrix.tocsc(), targets
        self._native = _native.LeastSquares(*self._arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments


Objective: TypeAlias = Callable[[Floats], tuple[float, ArrayLike]] | LeastSquares
"""A function from `x` to its value and gradient, as for `scipy.optimize.minimize(jac=True)`."""
Callback: TypeAlias = Callable[[Result], object]
"""Sees each iterate, and ends the run by returning true."""


def unwrap(objective: Objective) -> object:
    """The objective as the native module takes it."""
    return objective._native if isinstance(objective, LeastSquares) else objective


def describe_run(
    start: ArrayLike, tol: float, max_iter: int, callback: Callback | None
) -> "_native._Run":
    """The arguments that every native solver takes."""
    shape, max_iter = np.shape(start), as_count("max_iter", max_iter)
    if callback is None:
        return start, tol, max_iter, None

    def observe(x: Floats, fun: float, gap: float, nit: int) -> object:
        return callback(Result(x.reshape(shape), fun, gap, nit, "running"))

    return start, tol, max_iter, observe
