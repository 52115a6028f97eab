"""Other tools' LDA, each at its default settings on one thread."""

import measure  # isort: skip

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomotopy
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.decomposition import LatentDirichletAllocation

CORPORA = ("20ng", "ohsumed", "imdb")
PARSIMON = measure.BINARIES / "parsimon"
BENCH = measure.BINARIES / "learners"


@dataclass(frozen=True)
class Peer:
    """A model with its documents loaded."""

    learn: Callable[[int], object]
    """Makes this many more sweeps or passes."""
    weights: Callable[[], NDArray[np.float32]]
    """Topics by terms."""


def read_counts(corpus: Path) -> csr_matrix:
    with gzip.open(corpus / "train.ldac.gz", "rt") as lines:
        rows = [np.array(line.replace(":", " ").split()[1:], int).reshape(-1, 2) for line in lines]
    terms, counts = np.concatenate(rows).T
    shape = len(rows), (corpus / "vocab.txt").read_bytes().count(b"\n")
    return csr_matrix((counts, terms, np.cumsum([0, *map(len, rows)])), shape)


def with_tomotopy(counts: csr_matrix, topics: int) -> Peer:
    model = tomotopy.LDAModel(k=topics, seed=1)
    for row in counts:
        model.add_doc(list(map(str, row.indices.repeat(row.data))))

    def weights() -> NDArray[np.float32]:
        matrix = np.zeros((topics, counts.shape[1]), np.float32)
        used = list(map(int, model.used_vocabs))
        matrix[:, used] = list(map(model.get_topic_word_dist, range(topics)))
        return matrix

    return Peer(lambda sweeps: model.train(sweeps, workers=1), weights)


def with_gensim(counts: csr_matrix, topics: int) -> Peer:
    bags = list(Sparse2Corpus(counts, documents_columns=False))
    words = dict(enumerate(map(str, range(counts.shape[1]))))
    models: list[LdaModel] = []

    def learn(passes: int) -> None:
        # It would take a second call's documents for new ones, so it starts afresh.
        settings = {"passes": passes, "eval_every": None, "random_state": 0}
        models.append(LdaModel(bags, topics, words, **settings))

    return Peer(learn, lambda: models[-1].get_topics())


def with_scikit_learn(counts: csr_matrix, topics: int) -> Peer:
    """Its online method, which is far quicker than its default."""
    settings = {"batch_size": 1024, "total_samples": counts.shape[0], "random_state": 0}
    model = LatentDirichletAllocation(topics, learning_method="online", **settings)
    return Peer(
        lambda passes: [model.partial_fit(counts) for _ in range(passes)], lambda: model.components_
    )
