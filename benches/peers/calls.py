"""The same calls from Python and from Rust. `src/bin/python.rs` is the other side."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import measure

# isort: split
import generated
import numpy as np
from exchange import folder_of, seconds_per_call

import parsimon
from parsimon import optimize

os.environ["RAYON_NUM_THREADS"] = "1"
Times = tuple[float, float]


def side_by_side(call: str, arrays: dict[str, Any], job: Callable[[], object], turns: int) -> Times:
    """Rust's time and Python's, each the best of some turns."""
    with folder_of(arrays) as folder:
        rust = partial(measure.run, measure.BINARIES / "python", call, folder)
        both = [(float(rust().output), seconds_per_call(job)) for _ in range(turns)]
    return min(rust for rust, _ in both), min(python for _, python in both)


def every_kind(counts: Any, scale: float, turns: int) -> Iterator[tuple[str, Times]]:
    """Each kind of call: on `counts`, or on `scale` times a million numbers or ten seconds."""
    random = np.random.default_rng(0)
    x, sound = random.normal(size=int(1e6 * scale)), generated.call(10 * scale)
    classes = generated.classes(counts)
    rows = {"starts": counts.indptr, "columns": counts.indices, "values": counts.data}
    rows["classes"] = classes
    matrix, points = x.reshape(100, -1), x[: len(x) // 200 * 2].reshape(-1, 2)
    equations = {"matrix": matrix, "targets": matrix[:, :5].mean(axis=1)}
    samples = {"inputs": points, "targets": np.sin(3 * points[:, 0]) * points[:, 1]}
    lasso, lda = parsimon.prox.L1(0.5), parsimon.LDA().fit(counts)
    classifier = parsimon.OnlineClassifier(max_iter=1).fit(counts, classes)
    kernels = parsimon.MultikernelRegressor(step_size=0.5, scale=False, max_iter=1, shuffle=False)

    def solve() -> object:
        objective, start = optimize.LeastSquares(*equations.values()), np.zeros(matrix.shape[1])
        return optimize.frank_wolfe(objective, optimize.Ball(1), start, max_iter=20)

    calls: list[tuple[str, str, dict[str, Any], Callable[[], object]]] = [
        ("L1.prox", "prox", {"x": x}, partial(lasso.prox, x)),
        ("frank_wolfe", "frank-wolfe", equations, solve),
        (
            "NLMS.process",
            "filter",
            sound,
            lambda: parsimon.filters.NLMS(1024).process(*sound.values()),
        ),
        (
            "EchoCanceller.process",
            "cancel",
            sound,
            lambda: parsimon.EchoCanceller(generated.RATE).process(*sound.values()),
        ),
        (
            "MultikernelRegressor.fit",
            "kernel-fit",
            samples,
            partial(kernels.fit, *samples.values()),
        ),
        ("OnlineClassifier.fit", "linear-fit", rows, partial(classifier.fit, counts, classes)),
        (
            "OnlineClassifier.decision_function",
            "linear-predict",
            rows,
            partial(classifier.decision_function, counts),
        ),
        ("LDA.fit", "lda-fit", rows, partial(lda.fit, counts)),
        ("LDA.transform", "lda-transform", rows, partial(lda.transform, counts)),
    ]
    for name, call, arrays, job in calls:
        yield f"`{name}`", side_by_side(call, arrays, job, turns)
