"""What several test modules share."""

import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

T = TypeVar("T")


def command(*arguments: object) -> str:
    """The output of the `parsimon` command that the wheel installed."""
    line = [str(part) for part in (Path(sys.executable).with_name("parsimon"), *arguments)]
    return subprocess.run(line, capture_output=True, text=True, check=True).stdout


def unpickled(thing: T) -> T:
    copy: T = pickle.loads(pickle.dumps(thing))
    return copy


def untidy_csr(dense: Any) -> Any:
    """Each entry as two halves in descending order, and a stored zero in each row."""
    rows = [np.flatnonzero(row)[::-1] for row in dense]
    indices = [np.r_[columns, columns, 0] for columns in rows]
    data = [np.r_[row[at] / 2, row[at] / 2, 0] for row, at in zip(dense, rows, strict=True)]
    starts = np.cumsum([0, *map(len, indices)])
    return scipy.sparse.csr_array((np.hstack(data), np.hstack(indices), starts), dense.shape)


def unaligned(dense: Any) -> Any:
    packed = np.zeros(dense.shape, dtype=[("pad", "u1"), ("value", "f8")])
    packed["value"] = dense
    return packed["value"]


def read_only(dense: Any) -> Any:
    return np.frombuffer(dense.tobytes(), dense.dtype).reshape(dense.shape)


def of_type(name: str) -> Callable[[Any], Any]:
    return lambda dense: dense.astype(name)


TYPES = ["f2", "f4", "f8", ">f8", "g", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "O"]
FORMATS = ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"]
LAYOUTS: dict[str, Callable[[Any], Any]] = {
    "Fortran": np.asfortranarray,
    "strided": lambda dense: np.repeat(dense, 2, axis=1)[:, ::2],
    "reversed": lambda dense: dense[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "read-only": read_only,
    "lists": lambda dense: dense.tolist(),
    "frame": pd.DataFrame,
    "nullable frame": lambda dense: pd.DataFrame(dense).astype("Int64"),
    "sparse frame": lambda dense: pd.DataFrame(dense).astype(pd.SparseDtype(float, 0)),
    "untidy csr": untidy_csr,
    "int16 csr": lambda dense: scipy.sparse.csr_matrix(dense.astype("i2")),
    **{name: of_type(name) for name in TYPES},
    **{f"{name}_array": getattr(scipy.sparse, f"{name}_array") for name in FORMATS},
    **{f"{name}_matrix": getattr(scipy.sparse, f"{name}_matrix") for name in FORMATS},
}

every_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS.keys())
"""Gives a test each way to hold a matrix of small whole numbers."""


def assert_interruptible(endless: Callable[[], object]) -> None:
    """Ctrl-C ends the call. The thread that sends it can only run if the call frees the GIL."""

    def interrupt() -> None:
        time.sleep(0.3)
        signal.raise_signal(signal.SIGINT)

    # A shell starts its background jobs with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        endless()


THEMES = [
    ["cat", "dog", "horse", "mouse", "sheep"],
    ["orbit", "rocket", "comet", "planet", "lunar"],
    ["bread", "butter", "cheese", "apple", "honey"],
]
WORDS = [word for theme in THEMES for word in theme]


def planted(documents: int) -> tuple[list[list[str]], Any]:
    """Documents with one of `THEMES` each, as tokens and as counts of `WORDS`."""
    random = np.random.default_rng(0)
    tokens = [random.choice(THEMES[n % 3], 20).tolist() for n in range(documents)]
    return tokens, np.array([[row.count(word) for word in WORDS] for row in tokens], dtype=float)


def assert_finds_themes(lda: Any) -> None:
    assert sorted(map(sorted, lda.top_words(5))) == sorted(map(sorted, THEMES))
