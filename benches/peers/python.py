"""Times the Python package beside the Rust crates, scikit-learn, and a Dask cluster."""

import pickle
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import measure

# isort: split
import dask.array
import generated
import numpy as np
from calls import every_kind, side_by_side
from corpora import read_counts
from distributed import Client
from exchange import duration, seconds_per_call
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.linear_model import SGDClassifier, SGDRegressor

import parsimon
from parsimon import metrics

RANDOM = np.random.default_rng(0)
Row = list[object]


def whole_array_rows(counts: Any) -> Iterator[Row]:
    """Each kind of call on a large array."""
    for name, (rust, python) in every_kind(counts, scale=1, turns=3):
        yield [name, duration(rust), duration(python), f"{python / rust - 1:+.0%}"]


def batch_rows() -> Iterator[Row]:
    """scikit-learn's time over ours, for whole matrices."""
    for height in (100, 100_000):
        dense, sparse = RANDOM.normal(size=(height, 100)), generated.counts(height, 30)
        for form, rows in (("Dense", dense), ("CSR", sparse.astype(float))):
            for count in (2, 10):
                labels = generated.classes(rows, count)
                theirs = SGDClassifier("log_loss", max_iter=1, tol=None)
                models = theirs, parsimon.OnlineClassifier(max_iter=1)
                jobs = [[partial(model.fit, rows, labels) for model in models]]
                for method in ("predict", "predict_proba"):
                    jobs.append([partial(getattr(model, method), rows) for model in models])
                ratios = (seconds_per_call(peer) / seconds_per_call(own) for peer, own in jobs)
                yield [form, f"{height:,}", count, *(f"{ratio:.1f}" for ratio in ratios)]


def block_row() -> Row:
    """Ten seconds in blocks of 10 ms, and a call that has no samples to work on."""
    sound = generated.call(10)
    blocks = list(zip(*(signal.reshape(-1, 160) for signal in sound.values()), strict=True))

    def stream() -> None:
        canceller = parsimon.EchoCanceller(16_000)
        for far, microphone in blocks:
            canceller.process(far, microphone)

    rust, python = (
        seconds / len(blocks) for seconds in side_by_side("cancel-blocks", sound, stream, 3)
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
    methods = ["`fit`, one pass", "`predict`", "`predict_proba`"]
    measure.print_table(["Matrix", "Rows", "Classes", *methods], batch_rows())
    measure.print_table(["Corpus", "Tool", "`fit`", "LPP", "NPMI"], lda_rows(folder, news))
    print_cluster_table(news)


if __name__ == "__main__":
    main()
