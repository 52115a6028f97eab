"""The counted corpora in the folder of real data."""

import gzip
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix


def read_counts(corpus: Path, part: str = "train") -> csr_matrix:
    """A gzipped LDA-C file of `corpus`, with the types that `CountVectorizer` gives."""
    with gzip.open(corpus / f"{part}.ldac.gz", "rt") as lines:
        rows = [np.array(line.replace(":", " ").split()[1:], int).reshape(-1, 2) for line in lines]
    terms, counts = np.concatenate(rows).T
    shape = len(rows), (corpus / "vocab.txt").read_bytes().count(b"\n")
    return csr_matrix((counts.copy(), terms, np.cumsum([0, *map(len, rows)])), shape)


def token_lists(counts: csr_matrix) -> list[list[str]]:
    """Each document's tokens, with a term's number for its name."""
    return [list(map(str, row.indices.repeat(row.data))) for row in counts]
