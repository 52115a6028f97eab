"""The forms that documents come in, and telling them apart."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import chain
from numbers import Number
from typing import Any, Literal, TypeAlias

import numpy as np
import scipy.sparse

from ._arrays import Path

Corpus: TypeAlias = Any
"""A matrix of counts, strings, lists of tokens, lists of `(term, count)`, a frame, or a path."""
Vocabulary: TypeAlias = Iterable[str] | Mapping[int, str] | Mapping[str, int] | Path
Kind: TypeAlias = Literal["matrix", "texts", "tokens", "pairs", "path"]


@dataclass
class Documents:
    """Documents as the native module takes them."""

    kind: Kind
    content: Any
    names: list[str] | None = None
    vocabulary_file: Path | None = None
    text_columns: Sequence[str] = ()
    usual_text_columns: Sequence[str] = ()

    def name_terms(self, vocabulary: Vocabulary) -> None:
        """Says which word each term of a counted corpus is."""
        if self.kind in ("texts", "tokens"):
            raise ValueError("vocabulary names the terms of counts, and these documents are text")
        if isinstance(vocabulary, str | os.PathLike) != (self.kind == "path"):
            raise ValueError("vocabulary must be a path for a corpus in a file, and only then")
        if isinstance(vocabulary, str | os.PathLike):
            self.vocabulary_file = vocabulary
            return
        self.names = _in_order(vocabulary) if isinstance(vocabulary, Mapping) else list(vocabulary)
        if self.kind == "matrix" and len(self.names) != (width := self.content.shape[1]):
            raise ValueError(f"vocabulary has {len(self.names)} terms, but X has {width} columns")


def _in_order(numbering: Mapping[Any, Any]) -> list[str]:
    """The words of gensim's `Dictionary`, or of `CountVectorizer.vocabulary_`."""
    words = dict((b, a) if isinstance(a, str) else (a, b) for a, b in numbering.items())
    if words.keys() != set(range(len(words))):
        raise ValueError("vocabulary must number its terms from 0, without gaps")
    return [words[number] for number in range(len(words))]


def listed(names: str | Iterable[str] | None) -> list[str]:
    """None, one name or several, as a list."""
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def recognise(corpus: Corpus, text_columns: list[str], usual_columns: list[str]) -> Documents:
    """Tells the form of `corpus`. An iterator loses none of its documents."""
    if isinstance(corpus, str | os.PathLike):
        return Documents("path", corpus, None, None, text_columns, usual_columns)
    if hasattr(corpus, "columns"):
        return _of_frame(corpus, text_columns)
    if scipy.sparse.issparse(corpus) or not isinstance(corpus, Iterable):
        return Documents("matrix", corpus)
    if isinstance(corpus, np.ndarray) and corpus.dtype.kind in "biufc":
        return Documents("matrix", corpus)
    if isinstance(corpus, Mapping):
        raise TypeError("expected documents, got a mapping; pass its values")
    rest, seen = iter(corpus), []
    kind: Kind | None = None
    for document in rest:
        seen.append(list(document) if isinstance(document, Iterator) else document)
        if kind := _kind_of(seen[-1]):
            break
    if kind == "matrix":
        return Documents(kind, corpus if isinstance(corpus, Sized) else [*seen, *rest])
    return Documents(kind or "pairs", chain(seen, rest))


def _kind_of(document: Any) -> Kind | None:
    """The form of a corpus that holds `document`, unless that is empty or missing."""
    if isinstance(document, str):
        return "texts"
    if isinstance(document, bytes | Mapping):
        raise TypeError(f"a document must be a string or a list, got {type(document).__name__}")
    if not isinstance(document, Iterable):
        return "matrix" if isinstance(document, Number) and not np.isnan(document) else None  # type: ignore[call-overload]
    for item in document:
        return "tokens" if isinstance(item, str) else "pairs" if np.ndim(item) else "matrix"
    return None


def _of_frame(frame: Any, text_columns: list[str]) -> Documents:
    """The named columns as text; or else the one column that is not numbers; or else counts."""

    def holds_words(column: Any) -> bool:
        return column.dtype.kind in "OU" and recognise(column, [], []).kind != "matrix"

    if not text_columns and any(dtype.kind in "OU" for dtype in frame.dtypes):
        text_columns = [name for name, column in frame.items() if holds_words(column)]
        if len(text_columns) > 1:
            raise ValueError(f"choose a text_column among {text_columns}")
    if missing := [name for name in text_columns if name not in frame.columns]:
        raise ValueError(f"there is no column {missing[0]!r}; there are {list(frame.columns)}")
    if len(text_columns) > 1:
        rows = frame[text_columns].astype("string").fillna("").itertuples(index=False)
        return Documents("texts", map("\n".join, rows))
    if text_columns:
        return recognise(frame[text_columns[0]], [], [])
    has_names = all(isinstance(name, str) for name in frame.columns)
    return Documents("matrix", frame, list(frame.columns) if has_names else None)
