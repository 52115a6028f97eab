"""Topic models."""

import json
import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._arrays import Floats, Path, Seed, as_count, as_seed, as_threads
from ._documents import Corpus, Documents, Vocabulary, listed, recognise
from ._report import Report


class LDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Latent Dirichlet allocation, in place of scikit-learn's `LatentDirichletAllocation`.

    Wherever a method takes documents, they may be a matrix of counts, strings, lists of tokens,
    gensim's lists of `(term, count)`, a pandas frame, or the path of anything that `parsimon
    topics` reads. An iterator is read once. A parameter left as `None` is chosen from the corpus
    by the default method, and is the paper's value for the others.

    Args:
        n_components: The number of topics.
        method: "shortlist", "scvb0", or an update and an inference such as "online-gsopt".
        doc_topic_prior: `α`, for each topic.
        topic_word_prior: `η`, for each term.
        max_iter: The passes that `fit` makes.
        batch_size: The documents in a batch.
        max_doc_update_iter: The iterations of inference for each document.
        learning_decay: `κ`, in the step `(t + τ)^−κ` of the online and ML updates.
        learning_offset: `τ`.
        total_samples: The size of the stream that `partial_fit` sees, for online updates.
        p: GS-OPT's Bernoulli probability.
        nu: GS-OPT's mixing weight.
        language: Whose stop words to drop, such as "de"; `[]` for none. By default it is detected.
        stop_words: More words to drop.
        stem: Whether words with one stem are one term.
        phrases: Whether words that go together, such as `new_york`, are one term.
        min_df: The fewest documents that a term occurs in.
        max_df: The largest share of the documents that a term occurs in.
        max_features: The most terms kept.
        text_column: The column or columns of a frame or a file that hold the text.
        vocabulary: The words of counted documents: a list, gensim's `Dictionary`, or a file.
        n_jobs: The number of threads; by default every core. It does not change the result.
        random_state: Fixes every draw. `None` is seed 0.

    >>> texts = ["Cats purr, cats hunt mice.", "Rockets reach orbit, rockets burn fuel."] * 50
    >>> sorted(LDA(2, phrases=False).fit(texts).top_words(1))
    [['cats'], ['rockets']]
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        method: str = "shortlist",
        doc_topic_prior: float | None = None,
        topic_word_prior: float | None = None,
        max_iter: int | None = None,
        batch_size: int | None = None,
        max_doc_update_iter: int | None = None,
        learning_decay: float | None = None,
        learning_offset: float | None = None,
        total_samples: float | None = None,
        p: float | None = None,
        nu: float | None = None,
        language: str | Iterable[str] | None = None,
        stop_words: Iterable[str] | None = None,
        stem: bool = False,
        phrases: bool | None = None,
        min_df: int | None = None,
        max_df: float | None = None,
        max_features: int | None = None,
        text_column: str | Iterable[str] | None = None,
        vocabulary: Vocabulary | None = None,
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.max_doc_update_iter = max_doc_update_iter
        self.learning_decay = learning_decay
        self.learning_offset = learning_offset
        self.total_samples = total_samples
        self.p = p
        self.nu = nu
        self.language = language
        self.stop_words = stop_words
        self.stem = stem
        self.phrases = phrases
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.text_column = text_column
        self.vocabulary = vocabulary
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Corpus, y: object = None) -> "LDA":
        """Learns topics afresh, in shuffled passes over the documents."""
        self._start(X, "full")
        for doubt in self._model.warnings():
            warnings.warn(doubt, stacklevel=2)
        return self

    def partial_fit(self, X: Corpus, y: object = None) -> "LDA":
        """Learns once from more documents. Frequent new words join the vocabulary."""
        if not self.__sklearn_is_fitted__():
            return self._start(X, "once")
        try:
            self._model.partial_fit(self, self._read(X), self._threads)
        finally:
            self._adopt(self._model)
        return self

    def fit_transform(self, X: Corpus, y: object = None) -> NDArray[np.float32]:
        """`fit`, then `transform`. An iterator's documents are kept in memory meanwhile."""
        X = list(X) if hasattr(X, "__next__") else X
        return self.fit(X).transform(X)

    def transform(self, X: Corpus) -> NDArray[np.float32]:
        """Each document's topic shares, which sum to 1. With no known word, the prior mean."""
        return self._fitted.transform(self._read(X), self._threads)

    def evaluate(self, X: Corpus) -> dict[str, Any]:
        """Held-out LPP, perplexity, NPMI and diversity, as `parsimon topics eval --json` gives."""
        return dict(json.loads(self._fitted.evaluate(self._read(X), self._threads)))

    def score(self, X: Corpus, y: object = None) -> float:
        """The mean log probability of three words in ten, predicted from the other seven."""
        return float(self.evaluate(X)["lpp"])

    def perplexity(self, X: Corpus) -> float:
        """`exp(−score)`. Lower is better."""
        return float(self.evaluate(X)["perplexity"])

    def coherence(self, X: Corpus, n_words: int = 10) -> Floats:
        """The NPMI of each topic's top words among these documents, from −1 to 1."""
        words = as_count("n_words", n_words, 2)
        return np.array(self._fitted.coherence(self._read(X), words, self._threads))

    def summary(self, n_words: int = 10) -> dict[str, Any]:
        """Each topic's share, words and probabilities, as `parsimon topics show --json` gives."""
        return dict(json.loads(self._fitted.summary(as_count("n_words", n_words), self._threads)))

    def top_words(self, n_words: int = 10) -> list[list[str]]:
        """Each topic's likeliest words, best first."""
        return [topic["words"] for topic in self.summary(n_words)["topics"]]

    def count(self, X: Corpus) -> scipy.sparse.csr_array:
        """The documents' counts of the terms in `vocabulary_`."""
        values, columns, starts = self._fitted.count(self._read(X), self._threads)
        shape = len(starts) - 1, self.n_features_in_
        return scipy.sparse.csr_array((values, columns, starts), shape=shape)

    def report(self, X: Corpus = None) -> Report:
        """The interactive report. Given documents, it quotes the most typical of each topic."""
        return Report(self._fitted.report(None if X is None else self._read(X), self._threads))

    def pyldavis_inputs(self, X: Corpus) -> dict[str, Any]:
        """The arguments of `pyLDAvis.prepare`, which keep the topics' numbers."""
        counts = self.count(X).astype(np.float64)
        counts = counts[np.flatnonzero(counts.sum(axis=1))]
        topics = self._model.components(self._threads).astype(np.float64)
        return {
            "topic_term_dists": topics / topics.sum(axis=1, keepdims=True),
            "doc_topic_dists": self._model.transform(Documents("matrix", counts), self._threads),
            "doc_lengths": counts.sum(axis=1),
            "vocab": self.vocabulary_,
            "term_frequency": counts.sum(axis=0),
            "sort_topics": False,
            "start_index": 0,
        }

    def statistics(self, X: Corpus) -> _native.Statistics:
        """What a batch says about the topics. Statistics pickle, and add up with `+`."""
        return self._fitted.statistics(self._read(X), self._threads)

    def update(self, statistics: _native.Statistics) -> "LDA":
        """Takes one step of learning, by the `statistics` of a batch."""
        self._fitted.update(statistics, self._threads)
        return self._adopt(self._model)

    def save(self, path: Path) -> None:
        """Writes the command line's model file, atomically."""
        self._fitted.save(path)

    @classmethod
    def load(cls, path: Path) -> "LDA":
        """Reads a model that `save` or `parsimon topics train` wrote."""
        model = _native.TopicModel.load(path)
        return cls(**model.parameters())._adopt(model)

    @cached_property
    def components_(self) -> NDArray[np.float32]:
        """The weight of each term in each topic. A row over its sum gives probabilities."""
        return self._fitted.components(self._threads)

    @cached_property
    def vocabulary_(self) -> list[str]:
        """The term of each column of `components_`."""
        return self._fitted.terms()

    @property
    def doc_topic_prior_(self) -> Floats:
        """`α` for each topic. The default method learns it."""
        return np.array(self._fitted.prior())

    @property
    def n_iter_(self) -> int:
        """The passes made over the documents."""
        size = self.summary(0)
        with_words: int = size["documents"] - size["empty_documents"]
        return round(self._model.documents_seen() / max(with_words, 1))

    @property
    def _fitted(self) -> _native.TopicModel:
        check_is_fitted(self)
        return self._model

    @property
    def _threads(self) -> int:
        return as_threads(self.n_jobs)

    def _word_lists(self) -> tuple[list[str] | None, list[str]]:
        if isinstance(self.stop_words, str):
            raise TypeError("stop_words must be a list of words; name a language with language=")
        return None if self.language is None else listed(self.language), listed(self.stop_words)

    def _read(self, X: Corpus, is_first: bool = False) -> Documents:
        usual_columns = [] if is_first else self._model.text_columns()
        documents = recognise(X, listed(self.text_column), usual_columns)
        if documents.kind == "matrix":
            checks = {"accept_sparse": "csr", "ensure_non_negative": True}
            documents.content = validate_data(self, documents.content, reset=is_first, **checks)
        if is_first and self.vocabulary is not None:
            documents.name_terms(self.vocabulary)
        return documents

    def _start(self, X: Corpus, effort: Literal["none", "once", "full"]) -> "LDA":
        # A fit that fails or is interrupted leaves the earlier model as it was.
        fresh = type(self)(**self.get_params())
        documents, seed = fresh._read(X, is_first=True), as_seed(self.random_state)
        fresh._adopt(_native.TopicModel.create(self, seed, effort, documents, self._threads))
        return self._become(fresh)

    def _become(self, fresh: "LDA") -> "LDA":
        self.__dict__.pop("feature_names_in_", None)
        self.__dict__.update(vars(fresh))
        return self._adopt(fresh._model)

    def _adopt(self, model: _native.TopicModel) -> "LDA":
        self._model: _native.TopicModel = model
        self._n_features_out, self.n_features_in_ = model.shape()
        for cached in ("components_", "vocabulary_"):
            self.__dict__.pop(cached, None)
        return self

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        if not self.__sklearn_is_fitted__():
            return dict(super()._repr_mimebundle_(**options))
        return {"text/plain": repr(self), "text/html": self.report()._repr_html_()}

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
