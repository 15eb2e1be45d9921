"""The ways in which one column is made from others, and the operands that each is tried on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise, permutations, product, takewhile

import numpy as np

from bassette.audit.formulas.formula import read_formula
from bassette.audit.formulas.program import Reference
from bassette.identify.constants import with_constants
from bassette.identify.floats import InFloats, in_floats
from bassette.identify.points import Floats
from bassette.identify.relations.entries import Entries
from bassette.support.expressions import Expression, write
from bassette.table.cells import Uncomputable
from bassette.table.headings import name_for

_NEAREST = 10  # columns, among which a column's operands are sought
_LONGEST_RUN = 60  # columns in one sum
_SHORTEST_RUN = 4  # since sums of two and of three have forms of their own
_MOST_LABELS = 3
_EVEN_SHARE = 0.9  # of the steps from label to label, for a row to be named by its number
_UNWRAPPED_SHARE = 0.9  # of the entries, that lie below the turn at which they begin again


@dataclass(frozen=True, eq=False)
class Operand:
    text: str
    name: str
    columns: frozenset[int]  # those that it uses. Labels count down from -1.
    values: Floats
    play: Floats  # how far the rounding of its printed numbers may have moved it


class Factor(Enum):
    """What `k` may be. A sum with a free factor would fit any columns that rise together."""

    ONE = auto()
    UNIT = auto()  # one that turns minutes into hours, or a sum into a mean
    FREE = auto()


@dataclass(frozen=True, eq=False)
class Form:
    """Its operands are a, b and c, in the name too. It is linear in its constant, k."""

    name: str
    formula: str
    bits: float = 3.0  # to choose it
    factor: Factor = Factor.ONE
    is_signed: bool = False  # k may be negative, as no other order of the operands gives that

    @cached_property
    def _tree(self) -> Expression:
        return read_formula(self.formula)

    @cached_property
    def _in_floats(self) -> InFloats:
        return in_floats(self._tree)

    def parts(self, operands: Floats) -> tuple[Floats, Floats]:
        """A base, and the term that k multiplies."""
        names = dict(zip("abc", operands, strict=False))
        whole = self._in_floats(names | {"k": 1.0})
        base = 0 * whole if self.factor == Factor.ONE else self._in_floats(names | {"k": 0.0})
        return base, whole - base

    def write(self, operands: Sequence[Operand], k: Expression) -> str:
        texts = dict(zip("abc", (operand.text for operand in operands), strict=False))
        return write(with_constants(self._tree, {**texts, "k": k}))


Family = tuple[Form, Sequence[tuple[Operand, ...]]]
_UNIT, _FREE = Factor.UNIT, Factor.FREE

MULTIPLE = Form("multiple of {a}", "k*a", 3, _FREE, is_signed=True)
_OF_ONE = (
    MULTIPLE,
    Form("difference of {a} from a constant", "a + k", 3, _FREE, is_signed=True),
    Form("difference of {a} from a constant", "k - a", 3, _FREE),
    Form("reciprocal of {a}", "k/a", 5, _FREE),
    Form("square of {a}", "k*a^2", 5, _FREE),
    Form("square root of {a}", "k*sqrt(a)", 5, _FREE),
    Form("logarithm of {a}", "k*log10(a)", 5, _FREE),
    Form("conversion of {a} to Fahrenheit's scale", "k*a + 32", 6, _FREE),
    Form("conversion of {a} from Fahrenheit's scale", "k*(a - 32)", 6, _FREE),
)
_SUM = Form("sum of {a} and {b}", "k*(a + b)", 3, _UNIT)
_DIFFERENCE = Form("difference of {a} and {b}", "k*(a - b)", 3, _UNIT)
# One slip may put the greater number last, so it takes several to show that a sign is dropped.
_UNSIGNED = Form(_DIFFERENCE.name, "k*abs(a - b)", 12, _UNIT)
_OF_A_PAIR = (_SUM, _UNSIGNED, Form("product of {a} and {b}", "k*a*b", 3, _FREE))
_OF_TWO_IN_ORDER = (
    _DIFFERENCE,
    Form("ratio of {a} to {b}", "k*a/b", 3, _FREE),
    # As when a correction is in seconds, and what it corrects in hours.
    Form("correction of {a} by {b}", "a + k*b", 4, _UNIT, is_signed=True),
    Form("proportional difference of {a} from {b}", "k*(a - b)/b", 6, _UNIT),
)
_OF_THREE = Form("sum of {a}, {b} and {c}", "k*(a + b + c)", 3, _UNIT)
_OF_TWO_AND_ONE = (
    Form("sum of {a} and {b}, less {c}", "a + b - c", 5),
    Form("difference of {c} from the sum of {a} and {b}", "c - a - b", 5),
    Form("product of {a} and {b}, over {c}", "a*b/c", 5),
)
_OF_A_STEP = (
    Form("differences of {a}", _UNSIGNED.formula, _UNSIGNED.bits, _UNIT),
    Form("sums of neighbouring entries of {a}", _SUM.formula, 5, _UNIT),
)
_DIFFERENCES = Form("differences of {a}", _DIFFERENCE.formula, 3, _UNIT)
_RATIOS = Form("ratios of neighbouring entries of {a}", "a/b", 5)
_RUNNING = Form("running sum of {b}", "a + b"), Form("running remainder after {b}", "a - b")
_RUN = Form("{a}", "a", 8)
_WRAPPED = {
    turn: (Form(_SUM.name, f"(a + b) % {turn}", 8), Form(_DIFFERENCE.name, f"(a - b) % {turn}", 8))
    for turn in (12, 24, 360)  # hours and degrees
}


class Operands:
    """All that the formulas of one table may use."""

    def __init__(self, entries: Entries) -> None:
        self.entries, table = entries, entries.table
        self._rows = [row[0].row_argument for row in entries.witness.grid]
        self._names = [name_for(j, table) for j in range(len(table.columns))]
        self._neighbours: dict[Operand, tuple[Operand, Operand]] = {}
        self.columns = {
            j: self._operand(j, name, values, entries.steps[j] / 2)
            for j, (name, values) in enumerate(zip(self._names, entries.values, strict=True))
            if not np.isnan(values).all()
        }
        self.labels = [
            self._operand(-1 - k, f"@{place}", values, 0 * values)
            for k, place in enumerate(
                table.label_positions[: _MOST_LABELS if table.label_parts else 1]
            )
            if not np.isnan(values := self._label(k)).all()
        ]

    def _label(self, k: int) -> Floats:
        numbers = np.full(len(self._rows), np.nan)
        for i, row in enumerate(self.entries.witness.grid):
            try:
                numbers[i] = self.entries.layout.label(
                    row[0], k, Reference("printed", "", None, None)
                )
            except (Uncomputable, OverflowError):
                continue
        return numbers

    def _operand(self, j: int, heading: str, values: Floats, play: Floats) -> Operand:
        text = "row" if j == -1 else f'printed("{heading}")'
        operand = Operand(text, "the label" if j == -1 else heading, frozenset([j]), values, play)
        # A total is no entry's neighbour.
        padded = np.pad([values, play], [(0, 0), (1, 1)], constant_values=np.nan)
        padded[:, 1:-1][:, self._summaries] = np.nan
        texts = [f'above("{heading}")', f'below("{heading}")']
        if (step := self._even_step) and j >= 0:  # then a row that is lost upsets nothing
            signs = "-+" if step > 0 else "+-"
            texts = [f'printed("{heading}", row {sign} {write(abs(step), 1)})' for sign in signs]
        above, below = (
            Operand(text, operand.name, operand.columns, *padded[:, rows])
            for text, rows in zip(texts, (slice(-2), slice(2, None)), strict=True)
        )
        self._neighbours[operand] = above, below
        return operand

    @cached_property
    def _summaries(self) -> list[int]:
        return [*filter(self.entries.layout.is_summary_row, range(len(self._rows)))]

    @cached_property
    def _even_step(self) -> Fraction | None:
        numbers = [x for x in self._rows if x is not None]
        steps = Counter(b - a for a, b in pairwise(numbers))
        if not steps or len(set(numbers)) < len(numbers):
            return None
        [(step, count)] = steps.most_common(1)
        return step if count >= _EVEN_SHARE * (len(self._rows) - 1) else None

    def families_for(self, j: int) -> Iterator[Family]:
        """Each form, with the operands that it is tried on. Their number is bounded."""
        nearest = sorted((k for k in self.columns if k != j), key=lambda k: abs(k - j))
        near = [*self.labels, *(self.columns[k] for k in sorted(nearest[:_NEAREST]))]
        pairs, ordered = [*combinations(near, 2)], [*permutations(near, 2)]
        # Functions of the first label alone are the catalogue's.
        yield from ((form, [(a,) for a in near if a.text != "row"]) for form in _OF_ONE)
        yield from ((form, pairs) for form in _OF_A_PAIR)
        yield from ((form, ordered) for form in _OF_TWO_IN_ORDER)
        yield _OF_THREE, [*combinations(near, 3)]
        triples = [(a, b, c) for a, b in pairs for c in near if c is not a and c is not b]
        yield from ((form, triples) for form in _OF_TWO_AND_ONE)
        if j in self.entries.in_sixties:
            usual = np.nanquantile(self.entries.values[j], _UNWRAPPED_SHARE)
            if turn := min((turn for turn in _WRAPPED if usual < turn), default=None):
                yield from zip(_WRAPPED[turn], (pairs, ordered), strict=True)
        yield from self._down_the_rows(j, near)
        yield _RUN, [(run,) for run in self._runs(j)]

    def _down_the_rows(self, j: int, near: list[Operand]) -> Iterator[Family]:
        steps = [(a, other) for a in near for other in self._neighbours[a]]
        both_ways = [*steps, *(pair[::-1] for pair in steps)]
        # A difference may stand on a line of its own, between its two entries.
        across = [pair for a in near for pair in permutations(self._neighbours[a])]
        yield _DIFFERENCES, both_ways + across
        yield from ((form, steps) for form in _OF_A_STEP)
        yield _RATIOS, both_ways
        # A sum from the foot is a remainder from the top, so one direction serves for both.
        own = self._neighbours[self.columns[j]][0]
        terms = [(own, b) for a in near if a.text != "row" for b in (a, self._neighbours[a][0])]
        yield from ((form, terms) for form in _RUNNING)

    def _runs(self, j: int) -> Iterator[Operand]:
        """Sums and means of the columns beside it: in a row, or of every second or third."""
        entries = self.entries
        for side, stride, gap in product((-1, 1), (1, 2, 3), (0, 1)):
            # Only the audit's own sums, of the columns just to the left, can pass over a blank.
            is_a_subtotal = (side, stride, gap) == (-1, 1, 0)
            stop = -1 if side < 0 else len(self._names)
            run = [*range(j + side * (stride + gap), stop, side * stride)[:_LONGEST_RUN]]
            run = run if is_a_subtotal else [*takewhile(self.columns.__contains__, run)]
            blanks = np.isnan(entries.values[run[:_SHORTEST_RUN]]) & np.isfinite(entries.values[j])
            least = 2 if is_a_subtotal and blanks.any() else _SHORTEST_RUN
            if len(run) < least:
                continue
            sums = np.cumsum((entries.terms if is_a_subtotal else entries.values)[run], axis=0)
            plays = np.nancumsum(entries.steps[run] / 2, axis=0)
            counts = np.cumsum(~np.isnan(entries.values[run]), axis=0)
            for last in range(least - 1, len(run)):
                used = sorted(run[: last + 1])
                count = np.where(counts[last], counts[last], np.nan)
                total, play = sums[last] + 0 * count, plays[last]
                which = f"{self._names[used[0]]} to {self._names[used[-1]]}"
                which += f", one in {stride}" * (stride > 1)
                if is_a_subtotal:
                    texts = f"subtotal({len(used)})", f"mean({len(used)})"
                else:
                    text = " + ".join(f'printed("{entries.position(k)}")' for k in used)
                    texts = text, f"({text})/{len(used)}"
                columns = frozenset(used)
                yield Operand(texts[0], f"sum of {which}", columns, total, play)
                yield Operand(texts[1], f"mean of {which}", columns, total / count, play / count)
