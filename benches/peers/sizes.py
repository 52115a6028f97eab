"""Every job on a tiny input, a usual one and one ten times larger, all generated.

It needs GNU time, and reads nothing in DATA.
"""

import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import measure

# isort: split
import calls
import generated
import numpy as np
from exchange import duration

SIZES = {"Tiny": 0.005, "Usual": 1.0, "Ten times": 10.0}
DOCUMENTS, ROWS, SECONDS = 20_000, 200_000, 60

# A model is made before the jobs that use it.
COMMANDS = [
    "topics train latin.jsonl -k 50 -o topics",
    "topics infer topics latin.jsonl",
    "topics infer topics latin.jsonl --by date:month --report page.html",
    "topics eval topics latin.jsonl",
    "topics export topics --pyldavis vis.json --corpus latin.jsonl",
    "topics search latin.jsonl -k 5,10 --passes 2",
    "topics train latin.jsonl -k 50 -o topics --method online-gsopt",
    "topics train cyrillic.jsonl -k 50 -o topics",
    "topics infer topics cyrillic.jsonl",
    "linear train 2-classes.svm -o linear",
    "linear predict linear 2-classes.svm -p",
    "linear eval linear 2-classes.svm",
    "linear train 10-classes.svm -o linear",
    "linear predict linear 10-classes.svm -p",
    "linear train words.vw -o linear",
    "linear predict linear words.vw",
    "linear train table.csv -o linear",
    "linear predict linear table.csv",
    "echo far-16000.wav microphone-16000.wav out.wav",
    "echo far-44100.wav microphone-48000.wav out.wav --report page.html",
]


def write_inputs(scale: float) -> None:
    """Beyond the usual size, the files hold copies."""
    share, copies = min(scale, 1.0), max(int(scale), 1)

    def write(name: str, lines: Iterable[str], header: str = "") -> None:
        Path(name).write_text(header + "".join(line + "\n" for line in lines) * copies)

    for name, alphabet in (("latin", generated.LATIN), ("cyrillic", generated.CYRILLIC)):
        texts = generated.texts(int(DOCUMENTS * share), alphabet=alphabet)
        write(f"{name}.jsonl", generated.json_lines(texts))
    rows = generated.counts(int(ROWS * share), 30)
    numbers = np.arange(generated.TERMS).astype(str).astype(object)
    for name, count, names, gap in [
        ("2-classes.svm", 2, numbers, " "),
        ("10-classes.svm", 10, numbers, " "),
        ("words.vw", 2, generated.words(), " |w "),
    ]:
        labelled = zip(generated.classes(rows, count), generated.pairs(rows, names), strict=True)
        write(name, (f"{label}{gap}{pairs}" for label, pairs in labelled))
    table = generated.table(int(ROWS * share))
    write("table.csv", table, next(table) + "\n")
    for name, samples in generated.call(SECONDS * scale).items():
        for rate in (16_000, 44_100 if name == "far" else 48_000):
            generated.write_wav(Path(f"{name}-{rate}.wav"), samples, rate)


def cost(command: str, threads: int) -> tuple[str, float]:
    """The CPU time and peak memory as a cell, and the time on the clock."""
    option = () if command.startswith("echo") else ("--threads", threads)
    parsimon, start = measure.BINARIES / "parsimon", time.perf_counter()
    done = measure.run(
        "time", "-f", "%M", "-o", "peak", parsimon, *command.split(), *option, mute=True
    )
    megabytes = int(Path("peak").read_text()) / 1000
    return f"{duration(done.cpu_seconds)}, {megabytes:.0f} MB", time.perf_counter() - start


def command_columns() -> Iterator[list[str]]:
    yield [f"`{command}`" for command in COMMANDS]
    for scale in SIZES.values():
        write_inputs(scale)
        alone = [cost(command, 1) for command in COMMANDS]
        yield [cell for cell, _ in alone]
    yield [f"{one / cost(job, 2)[1]:.1f}" for job, (_, one) in zip(COMMANDS, alone, strict=True)]


def call_rows() -> Iterator[list[str]]:
    counts = (generated.counts(int(DOCUMENTS * scale)) for scale in SIZES.values())
    columns = map(calls.every_kind, counts, SIZES.values(), (3, 2, 1))
    for row in zip(*columns, strict=True):
        yield [row[0][0], *(f"{duration(rust)}; {duration(own)}" for _, (rust, own) in row)]


def main() -> None:
    measure.data_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        rows = zip(*command_columns(), strict=True)
        measure.print_table(["Command", *SIZES, "Two threads"], rows)
        os.chdir(measure.ROOT)
    measure.print_table(["Call: Rust; Python", *SIZES], call_rows())


if __name__ == "__main__":
    main()
