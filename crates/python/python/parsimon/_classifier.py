"""The sparse linear classifier."""

from contextlib import suppress
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, is_multilabel
from sklearn.utils.validation import column_or_1d

from ._arrays import Floats, Matrix
from ._linear import PARAMETERS, OnlineLinear


class OnlineClassifier(ClassifierMixin, OnlineLinear):
    __doc__ = f"""A sparse linear classifier that learns a row at a time.

    `y` holds a class for each row, or a row of 0 and 1 with a column for each label.
    {PARAMETERS}"""

    _TASKS = ("classification", "multi-label")

    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> "OnlineClassifier":
        """Learns afresh."""
        self._forget()
        X, y = self._samples(X, y, ensure_all_finite=False)
        if y.ndim == 2:
            self._set_classes("multi-label", np.arange(y.shape[1]))
        else:
            classes, y = np.unique(y, return_inverse=True)
            self._set_classes("classification", classes)
        return self._fit(self._create(self._task, self.classes_), X, y, sample_weight)

    def partial_fit(
        self,
        X: Matrix,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> "OnlineClassifier":
        """Learns once from more rows, in their order. The first call must list all `classes`."""
        labels = np.asarray(y)
        if "_model" not in self.__dict__:
            X, labels = self._samples(X, y)
            if labels.ndim == 2:
                self._set_classes("multi-label", np.arange(labels.shape[1]))
            elif classes is None:
                raise ValueError("classes must be passed on the first call to partial_fit.")
            else:
                self._set_classes("classification", np.unique(classes))
            self._model = self._create(self._task, self.classes_)
        elif classes is not None and set(np.asarray(classes).tolist()) != self._numbers.keys():
            raise ValueError(f"classes={classes!r} is not the same as before: {self.classes_!r}")
        elif labels.ndim != 1 or not self._is_plain(X):
            X, labels = self._samples(X, y, reset=False)
        self._model.learn(X, self._numbered(labels), sample_weight)
        return self

    def decision_function(self, X: Matrix) -> Floats:
        """A score for each class or label; of two classes, only for the second."""
        scores = self._predict(X, "scores")
        scores = self._in_order(scores)
        return scores.ravel() if scores.shape[1] == 1 else scores

    def predict(self, X: Matrix) -> NDArray[Any]:
        """The likeliest class of each row, or a 0 or 1 for each label."""
        if self._fitted and self._task == "multi-label":
            return (self._in_order(self._predict(X, "scores")) > 0).astype(int)
        return self._classes.take(self._predict(X, "class").ravel().astype(np.intp), mode="clip")

    def predict_proba(self, X: Matrix) -> Floats:
        """The probability of each of `classes_`."""
        chances = self._predict(X, "probabilities")
        is_certain = self._task == "classification" and len(self.classes_) == 1
        return np.ones((len(chances), 1)) if is_certain else self._in_order(chances)

    @property
    def coef_(self) -> Floats:
        """A row of weights for each column of `decision_function`, in the units of the input."""
        weights = self._fitted.coefficients()
        return self._in_order(weights.T).T

    @property
    def intercept_(self) -> Floats:
        """The `decision_function` of a row of zeros."""
        intercepts = np.array(self._fitted.intercepts())
        return self._in_order(intercepts)

    def _samples(self, X: Matrix, y: Any, **checks: Any) -> tuple[Matrix, NDArray[Any]]:
        X, y = self._validate(X, y, multi_output=True, **checks)
        check_classification_targets(y)
        if is_multilabel(y):
            return X, (y.toarray() if scipy.sparse.issparse(y) else y) > 0
        return X, column_or_1d(y, warn=True)

    def _set_classes(self, task: str, classes: NDArray[Any]) -> None:
        """`classes` are in the model's order, which in a loaded one need not be sorted."""
        self._task, self._classes, self._order = task, classes, np.argsort(classes)
        self.classes_ = classes[self._order]
        self._numbers = {label: float(number) for number, label in enumerate(classes.tolist())}

    def _in_order(self, by_output: Floats) -> Floats:
        """Brings the last axis to the order of `classes_`. Two classes may share one output."""
        if np.array_equal(self._classes, self.classes_):
            return by_output
        return -by_output if by_output.shape[-1] == 1 else by_output[..., self._order]

    def _load_classes(self, task: str, names: list[str]) -> None:
        classes = np.array(names)
        if set(names) <= {"False", "True"}:
            classes = classes == "True"
        for kind in (np.float64, np.int64):
            with suppress(ValueError, OverflowError):
                classes = np.array(names).astype(kind)
        self._set_classes(task, classes)

    def _numbered(self, labels: NDArray[Any]) -> NDArray[Any]:
        if (labels.ndim == 2) != (self._task == "multi-label"):
            raise ValueError(f"y has shape {labels.shape}, but this model is for {self._task}")
        if labels.ndim == 2:
            is_whole = labels.shape[1] == len(self._order)
            return labels[:, np.argsort(self._order)] if is_whole else labels
        try:
            return np.array([self._numbers[label] for label in labels.tolist()])
        except KeyError as unknown:
            raise ValueError(f"y holds {unknown}, which is not among {self.classes_!r}") from None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
