"""The smallest change that is proved to make a wrong formula right.

It is sought first in the author's own notation, where [a]/[b] is a stacked fraction, {a} has a bar
over it, and letters side by side are multiplied.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import chain

from bassette.claims.edits import Amendment, Edit, Wording, small_edits
from bassette.claims.evaluation import Evaluator, Values
from bassette.claims.parsing import Vocabulary, free_names
from bassette.errors import InputError
from bassette.support.expressions import Expression, Operation, parse, replaced
from bassette.table.cells import Uncomputable

_LONGEST_SEARCHED = 160  # characters
_MOST_PROOFS = 8
_PROBES = (2, 3, 5)
_LARGEST_DENOMINATOR = 10**6
_POINTS = 3
_FIRST_VALUE, _STRIDE = 11, 6  # clear of the small numbers at which factors vanish
_NO_VALUE = (InputError, Uncomputable, ZeroDivisionError)
_STACKED = re.compile(r"\[([^]]*)\]/\[([^]]*)\]")
_TIMES = re.compile(r"[×·]|(?<!\d)\.|\.(?!\d)")
_SIDE_BY_SIDE = re.compile(r"(?<=[^\W\d]|\))\s*(?=[\w(])|(?<=\d)\s*(?=[^\W\d]|\()")

Reader = Callable[[str], Expression]


def _summands(tree: Expression) -> list[Expression]:
    """The terms of a sum, each over the sum's denominator if it has one."""
    if isinstance(tree, Operation) and tree.name == "/":
        above, below = tree.operands
        return [Operation("/", (term, below)) for term in _summands(above)]
    if isinstance(tree, Operation) and tree.name in ("+", "-"):
        first, last = map(_summands, tree.operands)
        return first + [term if tree.name == "+" else Operation("neg", (term,)) for term in last]
    return [tree]


@dataclass
class EditSearch:
    """For a text that equals `true`. Trials at `points` sift the edits, and a proof decides.

    `kinds` says what each symbol stands for. With `termwise`, each term must be right too: many
    a change mends the total of a sum, but only one mends the slip.
    """

    true: Expression
    kinds: Mapping[str, str]
    points: Sequence[Values]
    termwise: bool = False
    _evaluator: Evaluator = field(default_factory=Evaluator)

    def _agree(self, left: Expression, right: Expression) -> bool:
        return not any(self._evaluator.gap(left, right, point) for point in self.points)

    def _proved_equal(self, left: Expression, right: Expression) -> bool:
        from bassette.claims import proof  # SymPy is slow to import

        return proof.proves(left, right, self.kinds)

    def _terms(self, tree: Expression) -> list[Fraction]:
        values = (self._evaluator.value(term, self.points[0]).number for term in _summands(tree))
        return sorted(filter(None, values))

    def _passes(self, text: str, readers: Sequence[Reader]) -> bool:
        try:
            return all(
                self._agree(read(text), self.true)
                and not (self.termwise and self._terms(read(text)) != self._terms(self.true))
                for read in readers
            )
        except _NO_VALUE:
            return False

    def _solve(self, before: str, after: str, read: Reader) -> Fraction | None:
        """Under + − × and ÷, one number x enters as (ax + b)/(cx + d), which three trials fix."""
        try:
            g1, g2, g3 = (
                self._evaluator.gap(read(f"{before}{x}{after}"), self.true, self.points[0])
                for x in _PROBES
            )
            x1, x2, x3 = _PROBES
            # Such a function keeps cross-ratios.
            above, below = g1 * (g2 - g3) * (x2 - x1), g3 * (g2 - g1) * (x2 - x3)
            root = (above * x3 - below * x1) / (above - below)
        except _NO_VALUE:
            return None
        return root.limit_denominator(_LARGEST_DENOMINATOR)

    def means(self, text: str, read: Reader, reading: Expression) -> bool:
        """Whether `read` makes of the text just what the record says that it means."""
        try:
            return self._agree(read(text), reading) and self._proved_equal(read(text), reading)
        except _NO_VALUE:
            return False

    def smallest(
        self, text: str, readers: Sequence[Reader], typed: bool, others: Iterable[Edit] = ()
    ) -> Edit | None:
        """The edited text must be right for every one of `readers`. `others` are more to try."""
        if len(text) > _LONGEST_SEARCHED or not readers or not self.points:
            return None
        edits = small_edits(text, list(self.kinds), partial(self._solve, read=readers[0]), typed)
        likely = [edit for edit in chain(edits, others) if self._passes(edit.text, readers)]
        if any(not edit.new for edit in likely):
            # To strike a factor out is plainer than to cancel it with another.
            likely = [edit for edit in likely if edit.old]
        proved: list[Edit] = []
        for edit in sorted(likely, key=lambda edit: edit.size)[:_MOST_PROOFS]:
            if proved and edit.size > proved[0].size:
                break
            if all(self._proved_equal(read(edit.text), self.true) for read in readers):
                proved.append(edit)
        if not proved:
            return None
        # Arithmetic can't say which of two slips was made, and so neither may we.
        rivals = dict.fromkeys(edit.words.removesuffix(edit.whereabouts) for edit in proved)
        if also := list(rivals)[1:]:
            return replace(proved[0], words=f"{proved[0].words} (or else {', or '.join(also)})")
        return proved[0]


def _spelt_out(text: str) -> str:
    text = _TIMES.sub("*", text).replace("{", "(").replace("}", ")")
    return _SIDE_BY_SIDE.sub("*", text.strip())


def products_first(printed: str) -> str:
    """As we write today: a × b − 1 is ab − 1."""
    return _spelt_out(_STACKED.sub(r"((\1)/(\2))", printed))


def _factors(text: str) -> str:
    return " × ".join(f"({factor})" for factor in _TIMES.split(text))


def sums_first(printed: str) -> str:
    """As De Moivre writes: a × b − 1 is a(b − 1), except between stacked fractions."""
    if not _STACKED.search(printed):
        return _spelt_out(_factors(printed))
    return _spelt_out(
        _STACKED.sub(lambda found: f"(({_factors(found[1])})/({_factors(found[2])}))", printed)
    )


CONVENTIONS = (products_first, sums_first)


def as_printed_by(
    search: EditSearch, printed: str, reading: Expression, read: Reader
) -> Edit | None:
    """In the author's notation, under each convention by which `printed` means `reading`."""

    def reader(convention: Callable[[str], str]) -> Reader:
        return lambda text: read(convention(text))

    readers = [one for one in map(reader, CONVENTIONS) if search.means(printed, one, reading)]
    return search.smallest(printed, readers, typed=False)


def mend_formula(
    printed: str, reading: str, derived: str, given: Mapping[str, str], termwise: bool = False
) -> Amendment | None:
    """An edit that makes the formula equal `derived`, in the printed text if that can be read.

    `given` has an expression for each symbol that stands for one.
    """
    names = set(
        re.findall(r"\b[^\W\d]\w*\b(?!\s*\()", " ".join([reading, derived, *given.values()]))
    )

    def read(text: str) -> Expression:
        return replaced(
            Vocabulary(names | set(given), {}).read(text),
            lambda part: parse(given[part]) if isinstance(part, str) and part in given else None,
        )

    try:
        claimed, true = read(reading), read(derived)
    except InputError:
        return None
    symbols = sorted(free_names(claimed) | free_names(true))
    points = [
        {
            name: Fraction(_FIRST_VALUE + _STRIDE * (i + 1) * (trial + i))
            for i, name in enumerate(symbols)
        }
        for trial in range(_POINTS)
    ]
    search = EditSearch(true, dict.fromkeys(symbols, "real"), points, termwise)
    if search.means(reading, read, true):
        return None  # the fault is not in the formula
    if edit := as_printed_by(search, printed, claimed, read):
        return Amendment(edit, Wording.PRINTED)
    # The reading of a mere figure has other digits than the page.
    if symbols and (edit := search.smallest(reading, [read], typed=True)):
        return Amendment(edit, Wording.READING)
    return None
