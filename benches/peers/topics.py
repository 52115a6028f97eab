"""Counting, inference and coherence beside scikit-learn, tomotopy and gensim, on one thread.

DATA/topics holds 20ng and ohsumed, each with raw.jsonl.gz, train.ldac.gz, observed.ldac.gz
and vocab.txt.
"""

import measure  # isort: skip

import gzip
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomotopy
from corpora import read_counts, token_lists
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

TOPICS = 100
PARSIMON = measure.BINARIES / "parsimon"
BENCH = measure.BINARIES / "topics"
Row = tuple[str, str, float, float]


def ours(*arguments: object) -> Any:
    return json.loads(measure.run(BENCH, *arguments).output)


def counting(raw: Path) -> Iterator[Row]:
    def vectorise() -> object:
        vectoriser = CountVectorizer(stop_words="english", min_df=5, max_df=0.5)
        with gzip.open(raw, "rt") as lines:
            return vectoriser.fit_transform(json.loads(line)["text"] for line in lines)

    theirs = measure.cpu_seconds(vectorise, repeats=3)
    for job, options in (("text to counts", []), ("the same, no phrases", ["--no-phrases"])):
        seconds = min(measure.run(BENCH, "count", raw, *options).cpu_seconds for _ in range(3))
        yield job, "scikit-learn `CountVectorizer`", theirs, seconds


def inference(model: Path, train: list[list[str]], corpus: Path) -> Iterator[Row]:
    seconds = ours("infer", model, corpus / "observed.ldac.gz")["seconds"]
    documents = token_lists(read_counts(corpus, "observed"))

    sampler = tomotopy.LDAModel(k=TOPICS, seed=1)
    for tokens in train:
        sampler.add_doc(tokens)
    sampler.train(20, workers=1)
    unseen = [sampler.make_doc(tokens) for tokens in documents]
    theirs = measure.cpu_seconds(lambda: sampler.infer(unseen, workers=1))
    yield "inference", "tomotopy `infer`", theirs, seconds

    vectoriser = CountVectorizer(analyzer=list)
    variational = LatentDirichletAllocation(TOPICS, learning_method="online", random_state=0)
    variational.partial_fit(vectoriser.fit_transform(train))
    counts = vectoriser.transform(documents)
    theirs = measure.cpu_seconds(lambda: variational.transform(counts), repeats=3)
    yield "inference", "scikit-learn `transform`", theirs, seconds


def coherence(model: Path, train: list[list[str]], path: Path) -> Iterator[Row]:
    figures, dictionary = ours("npmi", model, path), Dictionary(train)
    topics = [[str(term) for term in terms] for terms in figures["top_terms"]]
    shared = {"topics": topics, "dictionary": dictionary, "topn": 10, "processes": 1}
    whole_documents = {"texts": train, "window_size": max(map(len, train))}
    bags = {"corpus": [dictionary.doc2bow(tokens) for tokens in train]}
    for name, reference in (("c_npmi", whole_documents), ("u_mass", bags)):
        scorer = CoherenceModel(coherence=name, **shared, **reference)
        theirs = measure.cpu_seconds(scorer.get_coherence)
        yield "coherence", f"gensim `CoherenceModel`, `{name}`", theirs, figures["seconds"]


def comparisons(data: Path, model: Path) -> Iterator[tuple[str, ...]]:
    for name in ("20ng", "ohsumed"):
        path = data / name / "train.ldac.gz"
        measure.run(PARSIMON, "topics", "train", path, "-k", TOPICS, "-o", model)
        train = token_lists(read_counts(data / name))
        for job, peer, theirs, seconds in (
            *counting(data / name / "raw.jsonl.gz"),
            *inference(model, train, data / name),
            *coherence(model, train, path),
        ):
            yield name, job, peer, f"{theirs:.2f}", f"{seconds:.3g}", f"{theirs / seconds:.1f}"


def main() -> None:
    data = measure.data_folder(__doc__) / "topics"
    with tempfile.TemporaryDirectory() as folder:
        header = ("Corpus", "Job", "Peer", "Peer, s", "Parsimon, s", "Ratio")
        measure.print_table(header, comparisons(data, Path(folder) / "model"))


if __name__ == "__main__":
    main()
