"""Times the operators beside PyProximal's, and constrained least squares beside copt."""

import contextlib
import io
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import measure

# isort: split
import copt
import numpy as np
import pylops
import pyproximal as pp
import scipy.sparse
from exchange import duration, folder_of, seconds_per_call
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Prox = Callable[[Vector, float], Vector]

SIZES = (100, 1_000_000)
GROUP = 10
PLANTED = 30
RELATIVE_GAP = 1e-6
PATIENCE_SECONDS = 60.0


def ours(job: str, arrays: dict[str, Any], *arguments: object) -> tuple[list[float], Vector]:
    """The times that our side prints, and its answer."""
    with folder_of(arrays) as folder:
        output = measure.run(measure.BINARIES / "optimisation", job, folder, *arguments).output
        return list(map(float, output.split())), np.fromfile(folder / "result", dtype="<f8")


def peer_operators(normal: Vector) -> dict[str, list[Prox]]:
    """PyProximal's forms of those in `src/optimisation.rs`, with each engine that it has."""
    n = normal.size
    sparse_group = pp.L21_plus_L1(2.0, 0.5)
    two_rows = pylops.MatrixMult(np.stack([normal, np.ones(n)]))

    def simplex(total: float) -> list[Prox]:
        return [pp.Simplex(n, total, engine=engine).prox for engine in ("numpy", "numba")]

    return {
        "l1": [pp.L1(0.5).prox],
        "squared l2": [pp.L2(sigma=0.5).prox],
        "l2 norm": [pp.Euclidean(0.5).prox],
        "group l2": [pp.L21(GROUP, 3.0).prox],
        "sparse group lasso": [lambda x, step: sparse_group.prox(x.reshape(GROUP, -1), step)],
        "l0": [pp.L0(2.0).prox],
        "SCAD": [pp.SCAD(0.5, 3.7).prox],
        "Huber": [pp.Huber(1.0).prox],
        "total variation": [pp.TV((n,), 0.5).prox],
        "box": [pp.Box(-0.5, 0.5).prox],
        "orthant": [pp.Box(lower=0.0).prox],
        "simplex, sparse result": simplex(1.0),
        "simplex, dense result": simplex(n / 4),
        "l1 ball, sparse result": [pp.L1Ball(n, 1.0).prox],
        "l1 ball, dense result": [pp.L1Ball(n, n / 4).prox],
        "l2 ball": [pp.EuclideanBall(0.0, 1.0).prox],
        "half-space": [pp.HalfSpace(normal, -n).prox],
        "affine set": [pp.AffineSet(two_rows, np.array([1.0, 2.0]), niter=2).prox],
        "translated l1": [pp.L1(0.5, g=normal).prox],
        "conjugate of l2 ball": [pp.EuclideanBall(0.0, 1.0).proxdual],
    }


def operator_rows(size: int) -> Iterator[list[str]]:
    """Both sides' times for each operator, and how far their answers differ."""
    x, normal, spread = np.random.default_rng(0).standard_normal((3, size))
    arrays = {"x": x, "normal": normal, "weights": np.exp(spread)}
    for name, engines in peer_operators(normal).items():
        (even, uneven, copy), answer = ours("operator", arrays, name)
        given = x
        if "group" in name:
            # Each side gets its own layout: PyProximal's groups are columns.
            given, answer = (v.reshape(-1, GROUP).T.ravel() for v in (x, answer))
        difference = min(np.abs(np.ravel(prox(given, 1.0)) - answer).max() for prox in engines)
        peer = min(seconds_per_call(partial(prox, given, 1.0)) for prox in engines)
        times = [duration(seconds) for seconds in (peer, even, uneven)]
        yield [name, *times, f"{peer / even:.1f}", f"{peer / copy:.1f}", f"{difference:.0e}"]


@dataclass
class Problem:
    """Least squares over the unit simplex or l1 ball, with a noisy sparse answer."""

    matrix: Any
    targets: Vector
    is_simplex: bool

    @classmethod
    def generate(cls, size: int, is_simplex: bool) -> "Problem":
        """A dense problem if it is small, and otherwise one with five entries a column."""
        random = np.random.default_rng(1)
        if size <= 1000:
            matrix = random.standard_normal((2 * size, size))
        else:
            height, count = size // 50, 5 * size
            entries = random.standard_normal(count), random.integers(height, size=count)
            starts = np.arange(0, count + 1, 5)
            matrix = scipy.sparse.csc_matrix((*entries, starts), shape=(height, size))
        truth = np.zeros(size)
        signs = 1.0 if is_simplex else random.choice([-1.0, 1.0], PLANTED)
        # It lies outside the set, so that the constraint binds.
        sizes = 1.5 * random.dirichlet(np.full(PLANTED, 5.0))
        truth[random.choice(size, PLANTED, replace=False)] = signs * sizes
        clean = matrix @ truth
        return cls(
            matrix, clean + 0.1 * clean.std() * random.standard_normal(clean.size), is_simplex
        )

    def start(self) -> Vector:
        """The first vertex."""
        return np.eye(1, self.matrix.shape[1]).ravel()

    def evaluate(self, x: Vector) -> tuple[float, Vector]:
        """The value and the gradient."""
        residual = self.matrix @ x - self.targets
        return 0.5 * residual @ residual, self.matrix.T @ residual

    def gap(self, x: Vector) -> float:
        """The Frank-Wolfe gap."""
        gradient = self.evaluate(x)[1]
        return float(gradient @ x + (-gradient if self.is_simplex else np.abs(gradient)).max())

    def arrays(self) -> dict[str, Any]:
        """The files that our side reads."""
        matrix, common = self.matrix, {"targets": self.targets, "start": self.start()}
        if scipy.sparse.issparse(matrix):
            return common | {"values": matrix.data, "rows": matrix.indices, "starts": matrix.indptr}
        return common | {"values": matrix}


def simplex_pairwise(ascent: Vector, x: Vector, active: dict[int, float]) -> tuple[Any, ...]:
    """A pairwise oracle for the simplex, which copt has only for the l1 ball."""
    best, worst = int(ascent.argmax()), min(active, key=lambda index: ascent[index])
    direction = np.zeros_like(x)
    direction[best] += 1.0
    direction[worst] -= 1.0
    return direction, best, worst, active[worst]


def copt_methods(problem: Problem) -> dict[str, Callable[..., Any]]:
    """copt's methods that converge linearly here. Its plain Frank-Wolfe does not."""
    ball, simplex = copt.constraint.L1Ball(1.0), copt.constraint.SimplexConstraint(1.0)
    oracle, first = (simplex_pairwise, 0) if problem.is_simplex else (ball.lmo_pairwise, (1.0, 0))
    projection = (simplex if problem.is_simplex else ball).prox
    common = problem.evaluate, problem.start()
    proximal = partial(copt.minimize_proximal_gradient, *common, projection, jac=True, tol=0)
    return {
        "proximal gradient": proximal,
        "accelerated proximal gradient": partial(proximal, accelerated=True),
        "pairwise Frank-Wolfe": partial(
            copt.minimize_frank_wolfe, *common, oracle, first, "pairwise", jac=True, tol=0
        ),
    }


def seconds_to_gap(problem: Problem, solve: Callable[..., Any], gap: float, limit: float) -> float:
    """The time until an iterate has the gap, less that of checking; infinite past `limit`."""
    spent, reached, resumed = 0.0, False, time.process_time()

    def check(state: dict[str, Any]) -> bool:
        nonlocal spent, reached, resumed
        spent += 0.0 if reached else time.process_time() - resumed
        reached = reached or problem.gap(state["x"]) <= gap
        resumed = time.process_time()
        return not reached and spent < limit

    with contextlib.redirect_stdout(io.StringIO()):
        solve(max_iter=10**6, callback=check)
    return spent if reached else float("inf")


def solver_rows(size: int) -> Iterator[list[str]]:
    """Our two solvers, with their defaults, beside the fastest of copt's."""
    for name in ("simplex", "l1-ball"):
        problem = Problem.generate(size, name == "simplex")
        gap = RELATIVE_GAP * problem.gap(problem.start())
        (direct, closure, proximal), answer = ours("solve", problem.arrays(), name, gap)
        if problem.gap(answer) > 1.001 * gap:
            raise SystemExit(f"our answer on the {name} misses the gap")
        peer, fastest = PATIENCE_SECONDS, "none finished"
        for _ in range(5 if size <= 1000 else 1):
            for method, solve in copt_methods(problem).items():
                peer, fastest = min(
                    (peer, fastest), (seconds_to_gap(problem, solve, gap, peer), method)
                )
        times = [duration(seconds) for seconds in (peer, direct, closure, proximal)]
        ratios = [f"{peer / seconds:.1f}" for seconds in (direct, closure, proximal)]
        yield [name, f"{size:,}", fastest, *times, *ratios]


def main() -> None:
    """Prints the tables. The problems are generated, so the data folder goes unused."""
    measure.data_folder(__doc__)
    for size in SIZES:
        header = [f"Operator, n = {size:,}", "PyProximal", "prox", "prox, uneven metric"]
        measure.print_table(
            [*header, "Ratio", "Ratio of a bare copy", "Largest difference"], operator_rows(size)
        )
    header = [
        "Set",
        "n",
        "copt's fastest",
        "copt",
        "Frank-Wolfe",
        "by closure",
        "Proximal gradient",
    ]
    rows = (row for size in SIZES for row in solver_rows(size))
    measure.print_table([*header, *(f"Ratio: {name}" for name in header[-3:])], rows)


if __name__ == "__main__":
    main()
