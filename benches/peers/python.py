"""Times the Python package beside the Rust crates, scikit-learn, and a Dask cluster."""

import gzip
import os
import pickle
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import measure

# isort: split
import dask.array
import numpy as np
import scipy.sparse
from distributed import Client
from exchange import duration, folder_of, seconds_per_call
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.linear_model import SGDClassifier, SGDRegressor

import parsimon
from parsimon import metrics

os.environ["RAYON_NUM_THREADS"] = "1"
RANDOM = np.random.default_rng(0)
Row = list[object]


def read_pairs(path: Path) -> list[list[tuple[int, int]]]:
    """The documents of a gzipped LDA-C file."""
    with gzip.open(path, "rt") as lines:
        rows = ([entry.split(":") for entry in line.split()[1:]] for line in lines)
        return [[(int(term), int(count)) for term, count in row] for row in rows]


def read_counts(folder: Path, part: str) -> Any:
    """A part of a corpus, with the types that `CountVectorizer` gives."""
    rows = read_pairs(folder / f"{part}.ldac.gz")
    terms, counts = np.array([pair for row in rows for pair in row]).T
    shape = len(rows), len((folder / "vocab.txt").read_bytes().splitlines())
    return scipy.sparse.csr_matrix((counts.copy(), terms, np.cumsum([0, *map(len, rows)])), shape)


def rust_seconds(call: str, arrays: dict[str, Any]) -> float:
    """The time of the same call without Python."""
    with folder_of(arrays) as folder:
        return float(measure.run(measure.BINARIES / "python", call, folder).output)


def side_by_side(
    call: str, arrays: dict[str, Any], job: Callable[[], object]
) -> tuple[float, float]:
    """Rust's time and Python's, each the best of three turns."""
    turns = [(rust_seconds(call, arrays), seconds_per_call(job)) for _ in range(3)]
    return min(rust for rust, _ in turns), min(python for _, python in turns)


def audio(seconds: int) -> dict[str, Any]:
    """Noise at 16 kHz, and its echo."""
    far = RANDOM.normal(0, 0.1, 16_000 * seconds).astype(np.float32)
    return {"far": far, "microphone": 0.5 * np.roll(far, 400)}


def whole_array_rows(counts: Any) -> Iterator[Row]:
    """Each kind of call on a large array."""
    x, sound, lasso = RANDOM.normal(size=1_000_000), audio(10), parsimon.prox.L1(0.5)
    classes = (counts @ RANDOM.normal(size=counts.shape[1]) > 0).astype(int)
    rows = {"starts": counts.indptr, "columns": counts.indices, "values": counts.data}
    rows["classes"] = classes
    classifier = parsimon.OnlineClassifier(max_iter=1).fit(counts, classes)
    lda = parsimon.LDA().fit(counts)
    calls: list[tuple[str, str, dict[str, Any], Callable[[], object]]] = [
        ("`L1.prox`", "prox", {"x": x}, lambda: lasso.prox(x)),
        (
            "`NLMS.process`",
            "filter",
            sound,
            lambda: parsimon.filters.NLMS(1024).process(*sound.values()),
        ),
        (
            "`EchoCanceller.process`",
            "cancel",
            sound,
            lambda: parsimon.EchoCanceller(16_000).process(*sound.values()),
        ),
        ("`OnlineClassifier.fit`", "linear-fit", rows, lambda: classifier.fit(counts, classes)),
        (
            "`OnlineClassifier.decision_function`",
            "linear-predict",
            rows,
            lambda: classifier.decision_function(counts),
        ),
        ("`LDA.fit`", "lda-fit", rows, lambda: lda.fit(counts)),
        ("`LDA.transform`", "lda-transform", rows, lambda: lda.transform(counts)),
    ]
    for name, call, arrays, job in calls:
        rust, python = side_by_side(call, arrays, job)
        yield [name, duration(rust), duration(python), f"{python / rust - 1:+.0%}"]


def block_row() -> Row:
    """Ten seconds in blocks of 10 ms, and a call that has no samples to work on."""
    sound = audio(10)
    blocks = list(zip(*(signal.reshape(-1, 160) for signal in sound.values()), strict=True))

    def stream() -> None:
        canceller = parsimon.EchoCanceller(16_000)
        for far, microphone in blocks:
            canceller.process(far, microphone)

    rust, python = (
        seconds / len(blocks) for seconds in side_by_side("cancel-blocks", sound, stream)
    )
    idle = partial(parsimon.EchoCanceller(16_000).process, sound["far"][:0], sound["far"][:0])
    return [duration(seconds) for seconds in (rust, python, python - rust, seconds_per_call(idle))]


def one_row_rows(counts: Any) -> Iterator[Row]:
    """`partial_fit` on each of 500 rows in turn."""

    def learn(model: Any, samples: list[Any]) -> None:
        for row, label in samples:
            model.partial_fit(row, label)

    for form, rows in [
        ("dense, 20 columns", RANDOM.normal(size=(500, 20))),
        ("a document, CSR", counts.astype(float)),
    ]:
        samples = [(rows[n : n + 1], np.array([n % 2])) for n in range(500)]
        first, classes = samples[0], {"classes": [0, 1]}
        for ours, theirs, extra in [
            (parsimon.OnlineClassifier, SGDClassifier, classes),
            (parsimon.OnlineRegressor, SGDRegressor, {}),
        ]:
            models = (kind().partial_fit(*first, **extra) for kind in (theirs, ours))
            peer, own = (seconds_per_call(partial(learn, model, samples)) / 500 for model in models)
            yield [f"`{ours.__name__}`", form, duration(peer), duration(own), f"{peer / own:.0f}"]


def lda_rows(folder: Path, train: Any) -> Iterator[Row]:
    """Both defaults, each scored with its own mixtures of the observed words."""
    observed, held_out = read_counts(folder, "observed"), read_counts(folder, "heldout")
    for name, model in [
        ("scikit-learn", LatentDirichletAllocation(random_state=0)),
        ("Parsimon", parsimon.LDA()),
    ]:
        seconds = measure.cpu_seconds(partial(model.fit, train))
        lpp = metrics.log_predictive(model.components_, model.transform(observed), held_out)
        npmi = metrics.npmi(model.components_, train).mean()
        yield [folder.name, name, duration(seconds), f"{lpp:.3f}", f"{npmi:.3f}"]


def cluster_row(client: Any, counts: Any, topics: int) -> Row:
    """What a round costs beyond its documents, and the corpus whose rounds would repay that."""
    alone, passes, rounds, clocks = parsimon.LDA(topics, max_iter=2), 2, 16, []
    per_pass = measure.cpu_seconds(partial(alone.fit, counts)) / passes

    def read_clocks(done: int, planned: int) -> None:
        if done in (planned - rounds, planned):
            clocks.append(time.process_time() + sum(client.run(time.process_time).values()))

    halves = dask.array.from_array(counts, chunks=(counts.shape[0] // 2 + 1, -1), asarray=False)
    parsimon.distributed.fit(parsimon.LDA(topics, max_iter=passes), halves, callback=read_clocks)
    messages = alone._model, alone.statistics(counts[:: 2 * rounds])
    sizes = [f"{len(pickle.dumps(message)) / 1e6:.1f} MB" for message in messages]
    extra, per_document = clocks[1] - clocks[0] - per_pass, per_pass / counts.shape[0]
    # Two workers save half the time of the documents.
    pays_from = extra / (per_document / 2)
    return [topics, *sizes, duration(extra / rounds), duration(per_document), f"{pays_from:,.0f}"]


def print_cluster_table(counts: Any) -> None:
    """Two worker processes on this machine."""
    header = ["Topics", "Model", "Statistics", "A round", "A document", "Pays from"]
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=2, threads_per_worker=1, **loopback) as client:
        measure.print_table(header, (cluster_row(client, counts, topics) for topics in (10, 100)))


def main() -> None:
    """Prints the tables."""
    folder = measure.data_folder(__doc__) / "topics/20ng"
    news = read_counts(folder, "train")
    measure.print_table(["Call", "Rust", "Python", "Extra"], whole_array_rows(news))
    measure.print_table(["Rust", "Python", "Difference", "An empty block"], [block_row()])
    measure.print_table(["Model", "Row", "scikit-learn", "Parsimon", "Ratio"], one_row_rows(news))
    measure.print_table(["Corpus", "Tool", "`fit`", "LPP", "NPMI"], lda_rows(folder, news))
    print_cluster_table(news)


if __name__ == "__main__":
    main()
