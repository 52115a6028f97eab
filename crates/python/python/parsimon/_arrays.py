"""The many forms of a matrix and a seed, brought to those that the native module reads."""

import os
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Path: TypeAlias = str | os.PathLike[str]
Matrix: TypeAlias = Any
"""A 2-D array or nested list, a SciPy sparse matrix of any format, or a pandas frame."""
Seed: TypeAlias = int | np.random.RandomState | np.random.Generator | None


def as_matrix(matrix: Matrix) -> Matrix:
    """A NumPy array or a CSR matrix, which is `matrix` itself if that is one."""
    if hasattr(matrix, "columns") and hasattr(matrix, "sparse"):
        is_zero_filled = all(dtype.fill_value == 0 for dtype in matrix.dtypes)
        matrix = matrix.sparse.to_coo() if is_zero_filled else matrix
    if not scipy.sparse.issparse(matrix):
        matrix = np.asarray(matrix)
    if matrix.ndim != 2:
        raise ValueError(f"expected a 2-D matrix, got shape {matrix.shape}")
    return matrix if isinstance(matrix, np.ndarray) else matrix.tocsr()


def as_seed(random_state: Seed) -> int:
    """The seed itself, or a draw from a generator. `None` is the command line's default, 0."""
    if random_state is None:
        return 0
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(8), "little")
    if isinstance(random_state, Integral) and 0 <= int(random_state) < 2**64:
        return int(random_state)
    raise ValueError(
        f"random_state must be None, a generator or an integer in [0, 2**64), got {random_state!r}"
    )


def as_count(name: str, count: int, least: int = 0) -> int:
    """`count`, if it is a whole number that is large enough."""
    if not (isinstance(count, Integral) and least <= count < 2**63):
        raise ValueError(f"{name} must be an integer, at least {least}, got {count!r}")
    return int(count)


def as_threads(n_jobs: int | None) -> int:
    """The threads for scikit-learn's `n_jobs`, with 0 for every core, which is the default."""
    if n_jobs is None or n_jobs == -1:
        return 0
    cores = os.cpu_count() or 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or an integer other than 0, got {n_jobs!r}")
    return min(n_jobs, cores) if n_jobs > 0 else max(cores + 1 + n_jobs, 1)
