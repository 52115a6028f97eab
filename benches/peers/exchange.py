"""Arrays for a Rust program to read, and timing short calls. `src/exchange.rs` is the other side."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import measure

# isort: split
import numpy as np


@contextmanager
def folder_of(arrays: dict[str, Any]) -> Iterator[Path]:
    """A temporary folder with a raw file for each array."""
    with tempfile.TemporaryDirectory() as name:
        for key, array in arrays.items():
            np.asarray(array, dtype="<f8").tofile(Path(name) / key)
        yield Path(name)


def seconds_per_call(call: Callable[[], object]) -> float:
    """The least time a call over three rounds, each long enough for the clock."""

    def repeat(calls: int) -> None:
        for _ in range(calls):
            call()

    calls = 1
    while measure.cpu_seconds(partial(repeat, calls)) <= 0.02:
        calls *= 2
    return measure.cpu_seconds(partial(repeat, calls), repeats=3) / calls


def duration(seconds: float) -> str:
    """A time to three digits."""
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"
