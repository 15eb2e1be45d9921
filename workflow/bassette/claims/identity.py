"""An identity in any symbols. Only a counter-example refutes it, and only a proof upholds it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice

from bassette.claims.amendment import EditSearch, as_printed_by
from bassette.claims.checks import check
from bassette.claims.edits import Amendment, Edit, Wording
from bassette.claims.evaluation import Evaluator, Values, describe
from bassette.claims.parsing import Vocabulary, least_whole, validate_expressions
from bassette.claims.printed import shown
from bassette.claims.record import Outcome, Record
from bassette.claims.shapes import Keys, hint, mapping_of, text
from bassette.errors import InputError, quoted
from bassette.table.cells import Uncomputable

_KINDS = ("real", "positive", "whole", "whole from 1")
_SMALL_TRIALS = 200
_VALUES_OF_A_SYMBOL = 60
_SCATTERED_TRIALS = 12
_SIFTING_TRIALS = 3  # that a change must pass before its proof is tried
_STRIDE = 7  # between one symbol's value and the next's in a scattered trial


def _values_of(kind: str) -> list[Fraction]:
    """Simplest first: by the larger of the numerator and the denominator."""
    least = least_whole(kind)
    if least is not None:
        return [Fraction(least + step) for step in range(_VALUES_OF_A_SYMBOL)]
    values = [Fraction(0)] if kind == "real" else []
    for height in range(1, _VALUES_OF_A_SYMBOL):
        for other in range(1, height + 1):
            for value in (Fraction(height, other), Fraction(other, height)):
                values += [value, -value] if kind == "real" else [value]
    return list(dict.fromkeys(values))[:_VALUES_OF_A_SYMBOL]


def _places(symbols: int, total: int) -> Iterator[tuple[int, ...]]:
    """Each way to share `total` steps among the symbols' lists of values."""
    if symbols == 1:
        yield (total,)
        return
    for first in range(total + 1):
        for rest in _places(symbols - 1, total - first):
            yield (first, *rest)


def _trials(kinds: Mapping[str, str]) -> list[Values]:
    """The smallest values, then some with every symbol different, which many symbols need."""
    if not kinds:
        return [{}]
    lists = {name: _values_of(kind) for name, kind in kinds.items()}
    small = chain.from_iterable(_places(len(kinds), total) for total in range(_VALUES_OF_A_SYMBOL))
    scattered = (
        tuple((trial * (i + 1) + _STRIDE * i) % _VALUES_OF_A_SYMBOL for i in range(len(kinds)))
        for trial in range(1, _SCATTERED_TRIALS + 1)
    )
    return [
        {name: values[place] for (name, values), place in zip(lists.items(), places, strict=True)}
        for places in dict.fromkeys(chain(islice(small, _SMALL_TRIALS), scattered))
    ]


def _kind_in_words(name: str, kind: str) -> str:
    least = least_whole(kind)
    return f"any {kind} {name}" if least is None else f"any whole {name} from {least}"


def _smallest_change(
    record: Record, vocabulary: Vocabulary, kinds: Mapping[str, str]
) -> Amendment | None:
    """To the right side, or failing that the left. In the author's notation, if we can read it."""
    from bassette.claims import proof  # SymPy is slow to import

    texts = [record.text("left"), record.text("right")]
    printed = record.text("printed", "").split("=")
    points = []
    for values in reversed(_trials(kinds)):
        with suppress(Uncomputable):
            Evaluator().gap(vocabulary.read(texts[0]), vocabulary.read(texts[1]), values)
            points.append(values)
        if len(points) == _SIFTING_TRIALS:
            break
    for side in (1, 0):
        claimed, true = vocabulary.read(texts[side]), vocabulary.read(texts[1 - side])
        search = EditSearch(true, kinds, points)
        wording = Wording.PRINTED
        sides = printed if len(printed) == len(texts) else ["", *printed[-1:]]
        edit = as_printed_by(search, sides[side].strip(), claimed, vocabulary.read)
        if not edit:
            wording, sides = Wording.READING if "printed" in record else Wording.TEXT, texts
            terms = _missing_term(texts[side], proof.difference(true, claimed, kinds))
            edit = search.smallest(texts[side], [vocabulary.read], typed=True, others=terms)
        if edit:
            other = sides[1 - side].strip()
            if other and side:
                edit = replace(edit, before=f"{other} = {edit.before}")
            elif other:
                edit = replace(edit, after=f"{edit.after} = {other}")
            return Amendment(edit, wording)
    return None


def _missing_term(side: str, difference: str) -> list[Edit]:
    term = difference.removeprefix("-")
    if not term or " " in term or len(term) >= len(side):
        return []
    sign = "+" if term == difference else "-"
    return [Edit(side, "", f" {sign} {term}", "", f"a term {sign} {term} is missing")]


def _kind(value: str, key: str) -> None:
    if text(value, key) not in _KINDS and least_whole(value) is None:
        raise InputError(f"{key} can't be {quoted(value)} ({hint(value, _KINDS)}).")


def _sides_are_readable(record: Record) -> None:
    validate_expressions(record, [(key, record.text(key)) for key in ("left", "right")], "symbols")


@check(
    Keys(
        {"left": text, "right": text},
        {"where": mapping_of(text), "symbols": mapping_of(_kind), "printed": text},
        together=_sides_are_readable,
    )
)
def identity(record: Record) -> Outcome:
    from bassette.claims import proof  # SymPy is slow to import

    kinds, evaluator = record.texts("symbols"), Evaluator()
    vocabulary = Vocabulary(kinds, record.texts("where"))
    left, right = (vocabulary.read(record.text(side)) for side in ("left", "right"))
    domain = equation = f"{record.text('left')} = {record.text('right')}"
    if kinds:
        listed = " and ".join(_kind_in_words(*item) for item in kinds.items())
        domain += f", for {listed}, wherever both sides have a value"
    outcome = Outcome(record.text("printed", equation), "", domain)
    agreed = 0
    for values in _trials(kinds):
        with suppress(Uncomputable):
            if not evaluator.gap(left, right, values):
                agreed += 1
                continue
            sides = " and ".join(shown(*evaluator.value(side, values)) for side in (left, right))
            place = describe(values) or "the values themselves"
            outcome.refuted_by = f"{place}, where the sides are {sides}"
            outcome.computed = outcome.correction = "the sides are not equal"
            if difference := proof.difference(left, right, kinds):
                outcome.computed = outcome.correction = f"the left less the right is {difference}"
            outcome.amendment = _smallest_change(record, vocabulary, kinds)
            return outcome
    if agreed and proof.proves(left, right, kinds):
        outcome.computed = "the sides are equal, by a symbolic proof"
        return outcome
    # With no symbol there is one case, and exact arithmetic has settled it.
    if agreed and not kinds and all(evaluator.value(side, {}).exact for side in (left, right)):
        outcome.computed = "the sides are equal, by exact arithmetic"
        return outcome
    outcome.checkable = False
    if agreed:
        outcome.computed = f"the sides agree in every trial ({agreed} made)"
        outcome.remark = "No counter-example was found, but no proof was found either."
    else:
        outcome.remark = "No trial gave both sides a value."
    return outcome
