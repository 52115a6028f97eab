"""Seeded data of every kind, on which nothing in Parsimon was tuned."""

import json
import wave
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.signal
import scipy.sparse

TERMS, TOPICS, RATE = 30_000, 40, 16_000
LATIN, CYRILLIC = ("bcdfghklmnprstvz", "aeiou"), ("бвгджклмнпрстфхц", "аеиоу")


def term_numbers(documents: int, length: int) -> Any:
    """A row of terms for each document, from two topics that each follow Zipf's law."""
    random = np.random.default_rng(1)
    orders = np.array([random.permutation(TERMS) for _ in range(TOPICS)])
    ranks = (TERMS ** random.random((documents, length))).astype(int) - 1
    topics = random.integers(TOPICS, size=(documents, 2)).repeat(length // 2, axis=1)
    return orders[topics, ranks]


def counts(documents: int, length: int = 100) -> Any:
    """A CSR matrix with the types that `CountVectorizer` gives."""
    terms = term_numbers(documents, length).ravel()
    starts = np.arange(documents + 1) * length
    matrix = scipy.sparse.csr_matrix((np.ones_like(terms), terms, starts), (documents, TERMS))
    matrix.sum_duplicates()
    return matrix


def words(alphabet: tuple[str, str] = LATIN) -> Any:
    """A word of three to five syllables for each term."""
    random = np.random.default_rng(2)
    syllables = [first + second for first in alphabet[0] for second in alphabet[1]]
    drawn = random.choice(syllables, (TERMS, 5)).tolist()
    return np.array(["".join(word[: 3 + n % 3]) for n, word in enumerate(drawn)], dtype=object)


def texts(documents: int, length: int = 100, alphabet: tuple[str, str] = LATIN) -> list[str]:
    return [" ".join(row).capitalize() for row in words(alphabet)[term_numbers(documents, length)]]


def json_lines(documents: list[str]) -> Iterator[str]:
    for n, text in enumerate(documents):
        yield json.dumps({"date": f"2024-{n % 12 + 1:02}-01", "text": text}, ensure_ascii=False)


def classes(rows: Any, count: int = 2) -> Any:
    """What a noisy linear rule makes of each row."""
    random = np.random.default_rng(3)
    scores = rows @ random.normal(size=(rows.shape[1], count))
    return (scores / scores.std() + 0.3 * random.gumbel(size=scores.shape)).argmax(axis=1)


def pairs(rows: Any, names: Any) -> Iterator[str]:
    """Each row as `name:value` pairs."""
    entries = names[rows.indices] + np.char.mod(":%d", rows.data).astype(object)
    return (" ".join(row) for row in np.split(entries, rows.indptr[1:-1]))


def table(rows: int) -> Iterator[str]:
    """A header, then rows of a label, twelve numbers, four categories and a remark."""
    random = np.random.default_rng(4)
    numbers = random.normal(size=(rows, 12))
    cells = [
        np.array(["no", "yes"])[classes(numbers), None],
        np.char.mod("%.3f", numbers * 10.0 ** (np.arange(12) % 4)),
        words()[random.integers([3, 10, 50, 1000], size=(rows, 4))],
        np.array(texts(rows, 6), dtype=object)[:, None],
    ]
    yield ",".join(["label", *"abcdefghijklmnop", "remark"])
    yield from (",".join(row) for row in np.hstack([part.astype(object) for part in cells]))


def call(seconds: float) -> dict[str, Any]:
    """Bursts of coloured noise at 16 kHz, and their echo in a small room."""
    random, frames = np.random.default_rng(5), int(RATE * seconds)
    noise = scipy.signal.lfilter([0.05], [1, -0.9], random.normal(size=frames))
    far = noise * (np.arange(frames) % RATE < 0.8 * RATE)
    room = np.r_[np.zeros(400), random.normal(0, 0.05, 1500) * 0.996 ** np.arange(1500)]
    echo = scipy.signal.oaconvolve(far, room)[:frames] + random.normal(0, 1e-4, frames)
    return {"far": far.astype(np.float32), "microphone": echo.astype(np.float32)}


def write_wav(path: Path, samples: Any, rate: int) -> None:
    resampled = scipy.signal.resample_poly(samples, rate, RATE)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((resampled * 32767).astype("<i2").tobytes())
