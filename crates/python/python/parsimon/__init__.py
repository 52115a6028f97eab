"""Sparse learning from streams: topic models, online linear models and echo cancellation."""

import importlib
from typing import TYPE_CHECKING

from ._native import VERSION as __version__

if TYPE_CHECKING:
    from . import distributed as distributed
    from . import filters, metrics, optimize, prox
    from ._classifier import OnlineClassifier
    from ._echo import EchoCanceller
    from ._lda import LDA
    from ._multikernel import MultikernelRegressor
    from ._regressor import OnlineRegressor

__all__ = [
    "LDA",
    "EchoCanceller",
    "MultikernelRegressor",
    "OnlineClassifier",
    "OnlineRegressor",
    "__version__",
    "filters",
    "metrics",
    "optimize",
    "prox",
]

# Imported on first use, so that the command does not wait for scikit-learn.
_MODULES = {"distributed", "filters", "metrics", "optimize", "prox"}
_HOMES = {
    "EchoCanceller": "_echo",
    "LDA": "_lda",
    "MultikernelRegressor": "_multikernel",
    "OnlineClassifier": "_classifier",
    "OnlineRegressor": "_regressor",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return importlib.import_module(f".{name}", __name__)
        if name in _HOMES:
            found = getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
            return globals().setdefault(name, found)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
