"""Nonlinear regression by many kernels."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._arrays import Floats, Matrix, Seed, as_count, as_seed


def _dense(X: Matrix) -> Matrix:
    return X.toarray() if scipy.sparse.issparse(X) else X


class MultikernelRegressor(RegressorMixin, BaseEstimator):
    """Online regression by Gaussian kernels of many widths, on centres that prune themselves.

    It suits smooth functions of a few inputs. A sample costs centres × kernels.

    Args:
        method: "pda" or "apfbs".
        step_size: In (0, 2). Lower it for noisy targets.
        threshold: The group penalty on each centre. More leaves fewer centres.
        max_centers: Beyond this many, the weakest is dropped.
        variances: Each `v` in the kernels `exp(−‖x − c‖² / 2v)`. By default a wide range.
        scale: Standardise the inputs and the target, by the rows of `fit` or of the first
            `partial_fit`. If that has too few to tell, turn this off and scale them yourself.
        max_iter: The passes of `fit`.
        shuffle: Whether `fit` shuffles the rows.
        random_state: Fixes the shuffle. `None` is seed 0.

    >>> x = np.linspace(-2, 2, 300)
    >>> MultikernelRegressor().fit(x[:, None], np.abs(x)).predict([[-1]]).round(1)
    array([1.])
    """

    def __init__(
        self,
        method: str = "pda",
        *,
        step_size: float = 0.2,
        threshold: float | None = None,
        max_centers: int = 1000,
        variances: ArrayLike | None = None,
        scale: bool = True,
        max_iter: int = 5,
        shuffle: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.method = method
        self.step_size = step_size
        self.threshold = threshold
        self.max_centers = max_centers
        self.variances = variances
        self.scale = scale
        self.max_iter = max_iter
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: Matrix, y: ArrayLike) -> "MultikernelRegressor":
        """Learns afresh."""
        self.__dict__.pop("_model", None)
        X, y = self._samples(X, y)
        model = _native.KernelModel.create(self, X, y)
        passes = as_count("max_iter", self.max_iter, 1)
        model.learn(X, y, passes, as_seed(self.random_state) if self.shuffle else None)
        self._model, self.n_iter_ = model, passes
        return self

    def partial_fit(self, X: Matrix, y: ArrayLike) -> "MultikernelRegressor":
        """Learns once from more rows, in their order."""
        X, y = self._samples(X, y)
        if not self.__sklearn_is_fitted__():
            self._model = _native.KernelModel.create(self, X, y)
        self._model.learn(X, y, 1, None)
        return self

    def predict(self, X: Matrix) -> Floats:
        """The estimate for each row."""
        check_is_fitted(self)
        return self._model.predict(_dense(validate_data(self, X, accept_sparse="csr", reset=False)))

    @property
    def centers_(self) -> Floats:
        """The samples that are kept as centres."""
        check_is_fitted(self)
        return np.reshape(self._model.centers(), (-1, self.n_features_in_))

    def _samples(self, X: Matrix, y: ArrayLike) -> tuple[Matrix, ArrayLike]:
        is_first = not self.__sklearn_is_fitted__()
        X, y = validate_data(self, X, y, accept_sparse="csr", y_numeric=True, reset=is_first)
        return _dense(X), y

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
