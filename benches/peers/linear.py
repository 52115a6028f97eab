"""Parsimon's online learners beside Vowpal Wabbit and scikit-learn: speed, error and sparsity."""

import gzip
import json
import math
import random
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import measure
import numpy as np
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss, roc_auc_score

PARSIMON = measure.BINARIES / "parsimon"
TEXT_BYTES = 100_000_000
REPEATS = 3
DRAWS = 12
METHODS = ["pda", "averaged-pda", "adagrad-rda"]

# Prints the seconds that Vowpal Wabbit took, which leaves out starting Python and loading it.
# On one core its two threads take up to three times less CPU time than on two.
VW = """
import os, sys, time, vowpalwabbit
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
start = time.process_time()
vowpalwabbit.Workspace(arg_list=sys.argv[1:]).finish()
print(time.process_time() - start)
"""


@dataclass(frozen=True)
class Problem:
    """LIBSVM lines whose labels are -1 and 1, or count from 1."""

    name: str
    train: list[str]
    test: list[str]
    classes: int = 2
    pda_step_and_l1: tuple[float, float] = (0.3, 0.5)


def lines(path: Path) -> list[str]:
    with gzip.open(path, "rt") as file:
        return list(file)


def rcv1(data: Path, name: str, topic: str) -> Problem:
    def part(split: str) -> list[str]:
        rows = (line.split(" ", 1) for line in lines(data / f"rcv1/rcv1-topics-{split}.svm.gz"))
        return [f"{1 if topic in labels.split(',') else -1} {rest}" for labels, rest in rows]

    return Problem(name, part("train"), part("test"))


def mnist(data: Path) -> Problem:
    words = [[f"{pixel + 1}:{ink}" for ink in range(256)] for pixel in range(784)]

    def part(split: str) -> list[str]:
        images = gzip.decompress((data / f"mnist/{split}-images-idx3-ubyte.gz").read_bytes())[16:]
        labels = gzip.decompress((data / f"mnist/{split}-labels-idx1-ubyte.gz").read_bytes())[8:]
        rows = (enumerate(images[784 * at : 784 * (at + 1)]) for at in range(len(labels)))
        texts = (" ".join(words[pixel][ink] for pixel, ink in row if ink) for row in rows)
        return [f"{label + 1} {text}\n" for label, text in zip(labels, texts, strict=True)]

    return Problem("MNIST", part("train"), part("t10k"), 10, (0.15, 1e-4))


def with_rare_positives(problem: Problem, seed: int = 0) -> Problem:
    draws = random.Random(seed)

    def thinned(rows: list[str]) -> list[str]:
        negatives = sum(row.startswith("-") for row in rows)
        kept = negatives / 99 / (len(rows) - negatives)
        return [row for row in rows if row.startswith("-") or draws.random() < kept]

    return Problem(f"{problem.name}, 1% positive", thinned(problem.train), thinned(problem.test))


def write(path: Path, rows: list[str], copies: int = 1) -> tuple[Path, Path]:
    """Saves the rows as LIBSVM and as Vowpal Wabbit's text."""
    svm, text = path.with_suffix(".svm"), path.with_suffix(".vw")
    svm.write_text("".join(rows) * copies)
    text.write_text("".join(row.replace(" ", " | ", 1) for row in rows) * copies)
    return svm, text


def vw(*arguments: object) -> float:
    return float(measure.run(sys.executable, "-c", VW, "--quiet", *arguments).output)


def vw_train(problem: Problem, path: Path, *arguments: object) -> float:
    classes = ("--oaa", problem.classes) if problem.classes > 2 else ()
    return vw("-d", path, "--loss_function", "logistic", *classes, *arguments)


def train(path: Path, model: Path, *options: object) -> float:
    command = (PARSIMON, "linear", "train", path, "-o", model, "--threads", 1, *options)
    return measure.run(*command).cpu_seconds


def quality(problem: Problem, folder: Path, methods: list[str]) -> Iterator[list[object]]:
    (svm, text), tests = (
        write(folder / "train", problem.train),
        write(folder / "test", problem.test),
    )
    model, weights, predictions = folder / "model", folder / "weights", folder / "predictions"
    vw_train(problem, text, "-f", model, "--readable_model", weights, "--predict_only_model")
    vw("-d", tests[1], "-t", "-i", model, "-p", predictions)
    truth = np.array([int(row.split(" ", 1)[0]) for row in problem.test])
    found = np.loadtxt(predictions)
    theirs = {
        "error": np.mean((np.sign(found) if problem.classes == 2 else found) != truth),
        "non_zero_weights": sum(line[:1].isdigit() for line in weights.read_text().splitlines()),
    }
    if problem.classes == 2:
        theirs["auc"] = roc_auc_score(truth, found)
        theirs["log_loss"] = log_loss(truth, 1 / (1 + np.exp(-found)))
    results = {"Vowpal Wabbit": theirs}
    runs: dict[str, tuple[object, ...]] = {"Parsimon": (), "Parsimon, one pass": ("--passes", 1)}
    runs |= {f"`{name}`, one pass": ("--passes", 1, "--method", name) for name in methods}
    for name, options in runs.items():
        train(svm, model, *options)
        scored = measure.run(PARSIMON, "linear", "eval", model, tests[0], "--json")
        results[name] = json.loads(scored.output)
    for name, result in results.items():
        ranking = (f"{result[key]:.4f}" if key in result else "" for key in ("log_loss", "auc"))
        yield [problem.name, name, f"{result['error']:.2%}", *ranking, result["non_zero_weights"]]


def over_draws(problem: Problem, folder: Path) -> Iterator[list[object]]:
    """Thinning leaves few positives, so one draw says little. These are means, less the peer's."""
    runs = [list(quality(with_rare_positives(problem, seed), folder, [])) for seed in range(DRAWS)]
    figures = np.array([[row[3:5] for row in run] for run in runs], dtype=float)
    leads = figures[:, 1:] - figures[:, :1]
    for row, lead in zip(runs[0][1:], leads.swapaxes(0, 1), strict=True):
        errors = lead.std(axis=0, ddof=1) / math.sqrt(DRAWS)
        yield [row[1], *(f"{a:+.4f} ± {b:.4f}" for a, b in zip(lead.mean(0), errors, strict=True))]


def speeds(problem: Problem, folder: Path) -> tuple[list[object], list[object]]:
    copies = math.ceil(TEXT_BYTES / sum(map(len, problem.train)))
    (svm, text), model = write(folder / "long", problem.train, copies), folder / "model"

    def rate(seconds: float) -> str:
        return f"{copies * len(problem.train) / seconds / 1000:,.0f}k"

    # Taking turns gives each the same share of a machine's moods.
    jobs = [
        partial(vw_train, problem, text),
        partial(train, svm, model, "--passes", 1),
        partial(train, svm, model, "--no-shuffle"),
        partial(train, text, model, "--passes", 1),
    ]
    peer, *ours = np.min([[job() for job in jobs] for _ in range(REPEATS)], axis=0)
    from_text: list[object] = [problem.name, rate(peer)]
    from_text += [f"{rate(own)} ({peer / own:.1f}x)" for own in ours]

    rows, labels = load_svmlight_file(svm, dtype=np.float32)
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    # SGD needs scaled pixels, and PDA's projection does not mind.
    rows.data /= max(1, rows.data.max())
    sgd = partial(SGDClassifier, max_iter=1, tol=None, shuffle=False)
    fastest, sparse = (
        measure.cpu_seconds(partial(learner.fit, rows, labels), REPEATS)
        for learner in (sgd(), sgd(loss="log_loss", penalty="l1"))
    )
    command = (measure.BINARIES / "linear", svm, problem.classes, *problem.pda_step_and_l1, REPEATS)
    pda = float(measure.run(*command).output)
    peers = (f"{rate(peer)} ({peer / pda:.1f}x)" for peer in (sparse, fastest))
    return from_text, [problem.name, rate(pda), *peers]


def main() -> None:
    warnings.simplefilter("ignore")
    data = measure.data_folder(__doc__) / "online"
    a9a = Problem(
        "a9a", lines(data / "libsvm/a9a.gz"), lines(data / "libsvm/a9a.t.gz"), 2, (0.03, 3)
    )
    problems = [rcv1(data, "RCV1 CCAT", "33"), a9a, mnist(data)]
    rare = [with_rare_positives(a9a), rcv1(data, "RCV1, a topic of 1%", "34")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        header = ["data", "learner", "error", "log loss", "AUC", "non-zero weights"]
        rows = [row for one in problems for row in quality(one, folder, METHODS)]
        rows += [row for one in rare for row in quality(one, folder, [])]
        measure.print_table(header, rows)
        measure.print_table(["less Vowpal Wabbit's", "log loss", "AUC"], over_draws(a9a, folder))
        from_text, from_memory = zip(*(speeds(one, folder) for one in problems), strict=True)
    header = ["from text", "Vowpal Wabbit", "LIBSVM, shuffled", "LIBSVM, in order", "VW, shuffled"]
    measure.print_table(header, from_text)
    header = ["from memory", "PDA", "scikit-learn, logistic l1", "scikit-learn, hinge"]
    measure.print_table(header, from_memory)


if __name__ == "__main__":
    main()
