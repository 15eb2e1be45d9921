"""Seeded tables with a relation among their columns, and tables with none."""

import math
import random
from collections.abc import Callable
from itertools import accumulate

from bassette.table.transcription import Transcription

Column = list[float]


def table_of(columns: dict[str, list], rows: list[str] | None = None) -> Transcription:
    """Its rows are names, unless they are given."""
    cells = [[str(entry) for entry in line] for line in zip(*columns.values(), strict=True)]
    names = ["".join("abcdefghij"[int(d)] for d in str(i)) + "ton" for i in range(len(cells))]
    return Transcription("w", "Place", list(columns), rows or names, cells)


def _written(columns: list[Column], places: int) -> dict[str, list]:
    return {"PQRSTUWYZ"[j]: [f"{x:.{places}f}" for x in xs] for j, xs in enumerate(columns)}


def _small(rng: random.Random, n: int, width: int) -> list[Column]:
    top = rng.choice([2, 5, 9, 20])
    return [[rng.randint(0, top) for _ in range(n)] for _ in range(width)]


def _round(rng: random.Random, n: int, width: int) -> list[Column]:
    sums = [5, 10, 20, 25, 30, 40, 50, 60, 100, 150, 200, 500]
    return [rng.choices(sums, k=n) for _ in range(width)]


def _walks(rng: random.Random, n: int, width: int) -> list[Column]:
    size, drift = rng.choice([1, 3, 30]), rng.choice([0, 1, 3])
    steps = ([rng.gauss(drift * size, size) for _ in range(n)] for _ in range(width))
    return [[*accumulate(one, initial=rng.uniform(0, 300))][1:] for one in steps]


def _alike(rng: random.Random, n: int, width: int) -> list[Column]:
    """Several instruments, each with its own scale and error, read at the same times."""
    truth, error = [rng.uniform(100, 900) for _ in range(n)], rng.choice([2, 5, 20])
    scales = [rng.choice([1, rng.uniform(0.5, 2)]) for _ in range(width)]
    return [[k * x + rng.gauss(0, error) for x in truth] for k in scales]


def _smooth(rng: random.Random, n: int, width: int) -> list[Column]:
    """As annuities run, by age and by rate."""
    size, span, bend = rng.choice([20, 200, 2000]), rng.uniform(1, 3), rng.uniform(0.1, 0.3)
    return [
        [
            size * (1 - math.exp(-span * (1 + bend * j) * (i + 1) / n)) / (1 + bend * j)
            for i in range(n)
        ]
        for j in range(width)
    ]


UNRELATED = {"small": _small, "round": _round, "walks": _walks, "alike": _alike, "smooth": _smooth}


def unrelated(kind: str, seed: int) -> Transcription:
    rng = random.Random(seed)
    n, width = rng.choice([3, 4, 5, 6, 8, 12, 20, 40]), rng.randint(2, 8)
    columns = _written(UNRELATED[kind](rng, n, width), 0)
    return table_of(columns, rng.choice([None, [str(i + 1) for i in range(n)]]))


def _each(how: Callable[..., float]) -> Callable[..., Column]:
    return lambda *columns: [how(*row) for row in zip(*columns, strict=True)]


RELATED: dict[str, Callable[[Column, Column, Column], Column]] = {
    "sum": _each(lambda a, b, c: a + b + c),
    "difference": _each(lambda a, b, c: a - c),
    "mean": _each(lambda a, b, c: (a + b) / 2),
    "product": _each(lambda a, b, c: a * b / 100),
    "ratio": _each(lambda a, b, c: 100 * a / c),
    "multiple": _each(lambda a, b, c: 1.0658 * b),
    "running sum": lambda a, b, c: [*accumulate(c)],
}


def related(kind: str, seed: int, slips: float = 0.05) -> Transcription:
    """The last column, S, is made from the others. Then that share of all cells have a wrong digit."""
    rng = random.Random(seed)
    n = rng.choice([8, 12, 20, 40])
    given = [[round(rng.uniform(10, 200), 1) for _ in range(n)] for _ in range(3)]
    columns = _written([*given, RELATED[kind](*given)], 1)
    for column in columns.values():
        for i, text in enumerate(column):
            if rng.random() < slips:
                at = rng.choice([k for k, sign in enumerate(text) if sign.isdigit()])
                column[i] = (
                    text[:at] + rng.choice("123456789".replace(text[at], "")) + text[at + 1 :]
                )
    return table_of(columns)
