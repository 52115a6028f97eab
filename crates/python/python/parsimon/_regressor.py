"""The sparse linear regressor."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from ._arrays import Floats, Matrix
from ._linear import PARAMETERS, OnlineLinear


class OnlineRegressor(RegressorMixin, OnlineLinear):
    __doc__ = f"A sparse linear regressor that learns a row at a time.\n{PARAMETERS}"

    _TASKS = ("regression",)

    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> "OnlineRegressor":
        """Learns afresh."""
        self._forget()
        X, y = self._validate(X, y, y_numeric=True, ensure_all_finite=False)
        return self._fit(self._create("regression"), X, y, sample_weight)

    def partial_fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> "OnlineRegressor":
        """Learns once from more rows, in their order."""
        if "_model" not in self.__dict__:
            X, y = self._validate(X, y, y_numeric=True)
            self._model = self._create("regression")
        elif not self._is_plain(X):
            X, y = self._validate(X, y, y_numeric=True, reset=False)
        self._model.learn(X, np.asarray(y, dtype=np.float64), sample_weight)
        return self

    def predict(self, X: Matrix) -> Floats:
        """The estimate for each row."""
        return self._predict(X, "scores").ravel()

    @property
    def coef_(self) -> Floats:
        """The weights, in the units of the input."""
        return self._fitted.coefficients().ravel()

    @property
    def intercept_(self) -> Floats:
        """The estimate for a row of zeros, in an array of one."""
        return np.array(self._fitted.intercepts())
