"""The default topic learner's quality against time, beside tomotopy, gensim and scikit-learn.

DATA/topics holds 20ng, ohsumed and imdb, each with vocab.txt and the train, observed and heldout
.ldac.gz files. It redraws docs/benchmarks/quality.svg.
"""

import measure  # isort: skip

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import topic_peers as peers
from corpora import read_counts
from numpy.typing import NDArray
from topic_peers import BENCH, CORPORA, PARSIMON

TOPICS = 100
SWEEPS = (10, 25, 50, 100, 200, 500)
PASSES = (1, 3, 10)
# A peer that has taken this long goes no further.
PATIENCE_SECONDS = {"tomotopy": 120.0, "gensim": 20.0, "scikit-learn": 20.0}


class Point(NamedTuple):
    tool: str
    effort: str
    seconds: float
    lpp: float
    npmi: float
    diversity: float


def score(corpus: Path, weights: NDArray[np.float32]) -> list[float]:
    with tempfile.NamedTemporaryFile() as file:
        weights.astype("<f4", order="C").tofile(file.name)
        return list(json.loads(measure.run(BENCH, "score", corpus, len(weights), file.name).output))


def parsimon(corpus: Path, topics: int, passes: int | None, seeds: int) -> Point:
    """The whole command, from the gzipped file to the saved model; the mean over seeds."""

    def run(seed: int) -> list[float]:
        with tempfile.TemporaryDirectory() as folder:
            model, weights = Path(folder, "model"), Path(folder, "weights.npy")
            files = (corpus / "train.ldac.gz", "--vocab", corpus / "vocab.txt", "-o", model)
            options = ("-k", topics, "--seed", seed, "--threads", 1)
            effort = ("--passes", passes) if passes else ()
            done = measure.run(PARSIMON, "topics", "train", *files, *options, *effort)
            measure.run(PARSIMON, "topics", "export", model, "--topic-word", weights)
            return [done.cpu_seconds, *score(corpus, np.load(weights))]

    means = np.mean([run(seed) for seed in range(seeds)], axis=0)
    return Point("Parsimon", str(passes or "default"), *map(float, means))


def curves(corpus: Path) -> Iterator[Point]:
    yield from (parsimon(corpus, TOPICS, passes, seeds=1) for passes in (1, 2, 5))
    yield parsimon(corpus, TOPICS, None, seeds=3)
    counts = read_counts(corpus)
    for tool, make, efforts in (
        ("tomotopy", peers.with_tomotopy, SWEEPS),
        ("gensim", peers.with_gensim, PASSES),
        ("scikit-learn", peers.with_scikit_learn, PASSES),
    ):
        peer, done, seconds = make(counts, TOPICS), 0, 0.0
        for effort in efforts:
            if tool == "gensim":
                done, seconds = 0, 0.0
            seconds += measure.cpu_seconds(partial(peer.learn, effort - done))
            done = effort
            yield Point(tool, str(effort), seconds, *score(corpus, peer.weights()))
            if seconds > PATIENCE_SECONDS[tool]:
                break


def cells(point: Point) -> list[str]:
    return [f"{point.seconds:.1f}", f"{point.lpp:.3f}", f"{point.npmi:.3f}", f"{point[-1]:.2f}"]


def main() -> None:
    data = measure.data_folder(__doc__) / "topics"
    columns = ("CPU seconds", "LPP", "NPMI", "Diversity")
    sizes = ((topics, parsimon(data / "20ng", topics, None, seeds=1)) for topics in (20, 1000))
    measure.print_table(("Topics", *columns), ([size, *cells(point)] for size, point in sizes))
    drawn = []

    def rows() -> Iterator[list[str]]:
        for name in CORPORA:
            for point in curves(data / name):
                drawn.append((name, point.tool, point.seconds, point.lpp, point.npmi))
                yield [name, point.tool, point.effort, *cells(point)]

    measure.print_table(("Corpus", "Tool", "Passes", *columns), rows())
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(drawn, file)
        file.flush()
        measure.run(BENCH, "plot", file.name, measure.ROOT / "docs/benchmarks/quality.svg")


if __name__ == "__main__":
    main()
