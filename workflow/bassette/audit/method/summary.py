"""Say in words how each part of a table was computed, and how it stands against the truth."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from bassette.audit.method.rounding import round_to, steps_above
from bassette.audit.result import Method
from bassette.table.cells import Cell, CellGrid
from bassette.table.terms import REPRODUCED, MethodKind, Rounding, Status

# A table with some scatter is still direct if this share of its unaccused cells is reproduced.
_DIRECT_SHARE = 0.85
# A bias is named when overs and unders differ by so many standard deviations.
_BIAS_DEVIATIONS = 2.6
_VARYING = 1.5  # times, from the least scatter to the greatest, for both to be given
_TRENDING = 1.0  # scatters, from end to end, for a drift to be given
# A stated method is in doubt if it accuses so many cells, and over this share.
_LEAST_DOUBTED, _DOUBTED_SHARE = 3, 0.25
_AS_RULE = {
    (Rounding.TRUNCATE, "low"): "as truncation makes it",
    (Rounding.CEILING, "high"): "as rounding up makes it",
}


def _is_reproduced(cell: Cell) -> bool:
    return cell.status in REPRODUCED


def _unaccused(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.status != Status.ERROR]


def _misses(cells: list[Cell]) -> list[float]:
    """In steps, from the true values."""
    return [
        steps_above(c.number.value, c.value.number, c.step)
        for c in cells
        if c.number and c.value and c.step
    ]


def _is_unknown(method: Method, cells: list[Cell]) -> bool:
    if method.stated or not any(cell.leeway is not None for cell in cells):
        return method.kind == MethodKind.UNKNOWN
    unaccused = _unaccused(cells)
    return sum(map(_is_reproduced, unaccused)) < _DIRECT_SHARE * len(unaccused)


def _split(method: Method, columns: dict[int, list[Cell]]) -> Iterator[Method]:
    """Columns for which no method was found are direct, or else too scattered to say."""
    checked = [j for j in method.columns if columns[j]]
    if method.kind not in (MethodKind.DIRECT, MethodKind.UNKNOWN):
        yield method
        return
    unknown = [j for j in checked if _is_unknown(method, columns[j])]
    for kind, indices in (
        (MethodKind.DIRECT, [j for j in checked if j not in unknown]),
        (MethodKind.UNKNOWN, unknown),
    ):
        if indices:
            # A table that is plainly direct has no rivals worth a word.
            is_open = kind == MethodKind.UNKNOWN and len(indices) == len(method.columns)
            rivals = method.rivals if is_open else []
            yield replace(method, columns=tuple(indices), kind=kind, rivals=rivals)


def _maybe_not_nearest(cells: list[Cell]) -> list[Cell]:
    """The verdicts vouch for the rest. The kinds of "nearest" differ only on exact halves."""
    exact, nearest = Status.EXACT, (Status.ROUNDED, Rounding.NEAREST, None)
    return [
        cell
        for cell in cells
        if cell.status != exact
        and (
            (cell.status, cell.rule, cell.authors) != nearest or not cell.value or cell.value.exact
        )
    ]


def _deviations(cells: list[Cell]) -> dict[str, int]:
    doubtful = _maybe_not_nearest(cells)
    found = Counter(right=len(cells) - len(doubtful))
    for cell in doubtful:
        assert cell.number and cell.value and cell.step
        printed, steps = (
            cell.number.value,
            steps_above(cell.number.value, cell.value.number, cell.step),
        )
        if abs(steps) >= 0.5:
            steps = steps_above(
                printed, round_to(cell.value.number, cell.step, Rounding.NEAREST), cell.step
            )
        if abs(steps) < 0.5:
            found["right"] += 1
        elif abs(steps) <= 1:
            found["one_over" if steps > 0 else "one_under"] += 1
        else:
            found["further_over" if steps > 0 else "further_under"] += 1
    kinds = ("right", "one_over", "one_under", "further_over", "further_under")
    return {kind: found[kind] for kind in kinds}


def _against_nearest(counts: dict[str, int], cells: list[Cell]) -> str:
    text = (
        f"Against the true values rounded to nearest: {counts['right']:,} right, "
        f"{counts['one_over']:,} one over, {counts['one_under']:,} one under"
    )
    if further := counts["further_over"] + counts["further_under"]:
        text += f", {further:,} further out"
    if counts["right"] == len(cells):
        return f"{text}."
    misses = _misses(_unaccused(_maybe_not_nearest(cells)))
    # An exact half may go either way, and shows no bias.
    over, under = sum(miss > 0.5 for miss in misses), sum(miss < -0.5 for miss in misses)
    if abs(over - under) <= _BIAS_DEVIATIONS * math.sqrt(over + under):
        return f"{text}."
    sound = _unaccused(cells)
    mean = fmean(_misses(sound))
    way = "high" if over > under else "low"
    text += f". There is a bias: the table runs {way}"
    if (mean > 0) == (over > under):
        text += f", by {abs(mean):.2f} steps on average"
    cause = _AS_RULE.get((sound[0].rule, way)) if len({cell.rule for cell in sound}) == 1 else None
    return f"{text}, {cause}." if cause else f"{text}."


def _figure(steps: float) -> str:
    return f"{steps:,.0f}" if abs(steps) >= 10 else f"{steps:.1f}"


def _is_excused(cell: Cell) -> bool:
    return cell.status == Status.NOISE and bool(cell.residual)


def _scatter(method: Method, cells: list[Cell]) -> str:
    if method.tolerance is not None:
        return f"As stated, a cell may be out by {float(method.tolerance):g} in its last place."
    allowed = [cell for cell in cells if cell.leeway is not None]
    if not allowed or (method.kind != MethodKind.UNKNOWN and not any(map(_is_excused, allowed))):
        return ""
    if all(cell.play and not cell.drift for cell in allowed):
        reach = _figure(max(cell.leeway or 0 for cell in allowed))
        return f"The numbers that the formula uses are rounded, which allows up to {reach} steps."
    least, most = (pick(cell.spread for cell in allowed) for pick in (min, max))
    size = f"{_figure(least)} to {_figure(most)}" if most > _VARYING * least else _figure(most)
    text = f"The errors that remain scatter by {size} steps"
    low, high = (pick(cell.drift for cell in allowed) for pick in (min, max))
    if high - low > _TRENDING * most:
        text += f", about a trend that ranges from {_figure(low)} to {_figure(high)}"
    multiple = fmean((cell.leeway or 0) / cell.spread for cell in allowed)
    return f"{text}; a cell is accused only beyond {multiple:.1f} times that scatter."


def _doubt(method: Method, cells: list[Cell]) -> str:
    """A stated method is applied however badly it does, but its accusations must not be cited."""
    if not method.stated or method.kind == MethodKind.UNKNOWN:
        return ""
    accused = sum(cell.status == Status.ERROR for cell in cells)
    if accused < _LEAST_DOUBTED or accused <= _DOUBTED_SHARE * len(cells):
        return ""
    return (
        f"The table does not bear this method out: it leaves {accused:,} errors, which may be no "
        "slips. Leave the method unstated to have one sought."
    )


def _in_a_sentence(manner: str) -> str:
    return manner[0].lower() + manner[1:]


def _summed_up(method: Method, cells: list[Cell]) -> Method:
    is_found = method.kind not in (MethodKind.DIRECT, MethodKind.UNKNOWN)
    reproduces = method.rivals[0].reproduces if is_found else sum(map(_is_reproduced, cells))
    counted = replace(
        method, cells=len(cells), reproduces=reproduces, deviations=_deviations(cells)
    )
    return replace(counted, text=_in_words(counted, cells))


def _in_words(method: Method, cells: list[Cell]) -> str:
    text = f"{method.manner} reproduces {method.reproduces:,} of {method.cells:,} cells"
    if method.kind == MethodKind.UNKNOWN:
        was_sought = not method.stated and method.tolerance is None
        text = f"No method is {'found' if was_sought else 'sought'}: {_in_a_sentence(text)}"
    elif method.stated:
        text = f"As stated, {_in_a_sentence(text)}"
    # The direct way, and the nearest rival of a method or of none.
    others = [rival for rival in method.rivals[1:] if rival.kind != MethodKind.DIRECT]
    for rival in (rival for rival in method.rivals[1:] if rival.kind == MethodKind.DIRECT):
        text += f"; {_in_a_sentence(rival.text)} reproduces {rival.reproduces:,}"
    if others:
        text += f". The best rival, {_in_a_sentence(others[0].text)}, reproduces {others[0].reproduces:,}"
    sentences = (
        f"{text}.",
        _doubt(method, cells),
        _scatter(method, cells),
        _against_nearest(method.deviations, cells),
    )
    return " ".join(filter(None, sentences))


def sum_up(methods: Sequence[Method], witness: CellGrid) -> list[Method]:
    """Once the cells have their verdicts. Columns that the formula doesn't fit have no method."""
    columns = {
        j: [cell for cell in witness.columns[j] if cell.comparable]
        for method in methods
        for j in method.columns
    }
    return [
        _summed_up(part, [cell for j in part.columns for cell in columns[j]])
        for method in methods
        for part in _split(method, columns)
    ]
