"""Other tools' LDA, each at its default settings on one thread."""

import measure  # isort: skip

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import tomotopy
from corpora import token_lists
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


def with_tomotopy(counts: csr_matrix, topics: int) -> Peer:
    model = tomotopy.LDAModel(k=topics, seed=1)
    for tokens in token_lists(counts):
        model.add_doc(tokens)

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
