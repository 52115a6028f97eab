"""The lazy oracle, a pass of Online-GSOPT beside gensim's, two threads, and memory on a stream.

DATA/topics holds 20ng, ohsumed and imdb, each with train.ldac.gz and vocab.txt.
"""

import measure  # isort: skip

import json
import tempfile
from functools import partial
from pathlib import Path

from corpora import read_counts
from topic_peers import BENCH, CORPORA, PARSIMON, with_gensim


def speeds(corpus: Path) -> tuple[str, ...]:
    ours = json.loads(measure.run(BENCH, "gs-opt", corpus).output)
    theirs = measure.cpu_seconds(partial(with_gensim(read_counts(corpus), 100).learn, 1))
    return (
        corpus.name,
        f"{ours['lazy']:,.0f}",
        f"{ours['dense']:,.0f}",
        f"{ours['lazy'] / ours['dense']:.1f}",
        f"{ours['pass']:.2f}",
        f"{theirs:.1f}",
        f"{theirs / ours['pass']:.0f}",
        f"{ours['two_threads']:.2f}",
    )


def streamed(documents: int) -> tuple[str, ...]:
    with tempfile.TemporaryDirectory() as folder:
        corpus, model, peak = (Path(folder, name) for name in ("corpus.ldac", "model", "peak"))
        tokens = json.loads(measure.run(BENCH, "generate", documents, corpus).output)["tokens"]
        train = (PARSIMON, "topics", "train", corpus, "-k", 100, "--method", "online-gsopt")
        seconds = measure.run("time", "-f", "%M", "-o", peak, *train, "-o", model).cpu_seconds
        megabytes = int(peak.read_text()) * 1024 / 1e6
        return f"{documents:,}", f"{tokens / 1e6:.0f}M", f"{seconds:.1f}", f"{megabytes:.0f}"


def main() -> None:
    data = measure.data_folder(__doc__) / "topics"
    oracles = ("Lazy, documents/s", "Dense, documents/s", "Ratio")
    header = ("Corpus", *oracles, "Pass, s", "gensim, s", "Ratio", "Two threads")
    measure.print_table(header, (speeds(data / name) for name in CORPORA))
    sizes = map(streamed, (100_000, 300_000))
    measure.print_table(("Documents", "Tokens", "CPU seconds", "Peak MB"), sizes)


if __name__ == "__main__":
    main()
