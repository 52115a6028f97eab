"""What the sparse linear classifier and regressor share."""

from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._arrays import Floats, Matrix, Path, Seed, as_seed, as_threads

if TYPE_CHECKING:
    from typing_extensions import Self

_PLAIN_TYPES = {np.ndarray, scipy.sparse.csr_array, scipy.sparse.csr_matrix}

PARAMETERS = """
    The default learner needs no tuning: it scales its input, and races many step sizes and
    penalties as it learns. Features are read as `float32`.

    Args:
        method: A published method in its place, such as "pda", "rda" or "adagrad-rda".
        cost: A named method's cost: "squared", "logistic", "hinge", "hyperplane" or "half-space".
        step_size: By default it is found by the race.
        l1: The strength of the l1 penalty. By default it is found by the race.
        l2: The strength of a named method's ridge penalty.
        euclidean_share: The share of a projection's metric that does not follow the weights.
        window: The latest samples that a projection satisfies at once.
        intercept: The value of a named method's constant feature; 0 for none.
        half_life: For data that drifts, the rows over which the learner loses half its caution.
        scale: Whether columns and targets are brought to a common scale as they arrive.
        max_iter: The passes of `fit`. By default, as many as help on held-out rows of a small
            set, and one over a large set.
        shuffle: Whether `fit` shuffles the rows.
        n_jobs: The threads that predict; by default every core.
        random_state: Fixes the shuffle. `None` is seed 0.
"""


class OnlineLinear(BaseEstimator):
    """The parameters, input checks and files of both estimators."""

    _TASKS: tuple[str, ...]
    _model: _native.LinearModel
    n_features_in_: int

    def __init__(
        self,
        method: str | None = None,
        *,
        cost: str | None = None,
        step_size: float | None = None,
        l1: float | None = None,
        l2: float | None = None,
        euclidean_share: float | None = None,
        window: int | None = None,
        intercept: float | None = None,
        half_life: float | None = None,
        scale: bool = True,
        max_iter: int | None = None,
        shuffle: bool = True,
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.method = method
        self.cost = cost
        self.step_size = step_size
        self.l1 = l1
        self.l2 = l2
        self.euclidean_share = euclidean_share
        self.window = window
        self.intercept = intercept
        self.half_life = half_life
        self.scale = scale
        self.max_iter = max_iter
        self.shuffle = shuffle
        self.n_jobs = n_jobs
        self.random_state = random_state

    def save(self, path: Path) -> None:
        """Writes the command line's model file, atomically."""
        self._fitted.save(path)

    @classmethod
    def load(cls, path: Path) -> "Self":
        """Reads a model that `save` or `parsimon linear train` wrote."""
        model = _native.LinearModel.load(path)
        task, width, classes, features = model.describe()
        if task not in cls._TASKS:
            raise ValueError(f"{path} holds a model for {task}, which {cls.__name__} cannot use")
        loaded = cls(**model.parameters())
        loaded._model, loaded.n_features_in_ = model, width
        if not all(map(str.isdigit, features)):
            loaded.feature_names_in_ = np.array(features, dtype=object)
            loaded._selects_columns = True
        loaded._load_classes(task, classes)
        return loaded

    def _load_classes(self, task: str, names: list[str]) -> None:
        """A regressor has none."""

    @property
    def _fitted(self) -> _native.LinearModel:
        if "_model" not in self.__dict__:
            check_is_fitted(self)
        return self._model

    def _is_plain(self, X: Matrix, most_rows: float = 1) -> bool:
        """Whether the native checks suffice. scikit-learn's take far longer than learning a row.

        The native ones find a bad row only on reaching it, too late for a batch to teach nothing.
        """
        return (
            type(X) in _PLAIN_TYPES
            and len(shape := X.shape) == 2
            and shape[1] == self.n_features_in_
            and 0 < shape[0] <= most_rows
            and X.dtype.kind in "fiub"
            and "feature_names_in_" not in self.__dict__
        )

    def _validate(self, X: Matrix, *y: Any, **checks: Any) -> Any:
        if "_selects_columns" in self.__dict__ and hasattr(X, "columns"):
            X = X[[name for name in self.feature_names_in_ if name in X.columns]]
        return validate_data(self, X, *y, accept_sparse="csr", **checks)

    def _forget(self) -> None:
        for name in ("_model", "_selects_columns", "n_iter_"):
            self.__dict__.pop(name, None)

    def _create(self, task: str, classes: ArrayLike = ()) -> _native.LinearModel:
        names = [str(label) for label in np.asarray(classes)]
        return _native.LinearModel.create(self, task, self.n_features_in_, names)

    def _fit(self, model: _native.LinearModel, X: Matrix, y: Any, weights: Any) -> "Self":
        seed = as_seed(self.random_state) if self.shuffle else None
        self.n_iter_ = model.fit(self, seed, X, y, weights)
        self._model = model
        return self

    def _predict(self, X: Matrix, answer: str) -> Floats:
        model = self._fitted
        if not self._is_plain(X, np.inf):
            X = self._validate(X, reset=False, ensure_all_finite=False)
        return model.predict(X, answer, as_threads(self.n_jobs))

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
