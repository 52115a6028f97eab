"""What every peer comparison shares: its arguments, its clocks and its table."""

import argparse
import os
import resource
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

# Before NumPy loads, so that every peer runs on one thread.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

ROOT = Path(__file__).resolve().parents[2]
BINARIES = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"


@dataclass(frozen=True)
class Run:
    """A finished process."""

    cpu_seconds: float
    output: str


def data_folder(description: str | None) -> Path:
    """The folder given as `--data`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of real data sets")
    return Path(parser.parse_args().data)


def run(*command: object, mute: bool = False) -> Run:
    """Runs a command to its end, and takes the user and system time of all its threads."""

    def children_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = children_seconds()
    output = subprocess.DEVNULL if mute else subprocess.PIPE
    parts = [str(part) for part in command]
    done = subprocess.run(parts, stdout=output, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr}")
    return Run(children_seconds() - start, done.stdout or "")


def cpu_seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time that `job` takes in this process."""

    def once() -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table, each row as soon as it is known."""
    print("| " + " | ".join(header) + " |")
    print("|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
