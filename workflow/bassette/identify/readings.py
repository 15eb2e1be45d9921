"""Where a file's plain reading shows no formula, another reading may."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise

from bassette.audit.judge import proposed_keys
from bassette.audit.reading import departures
from bassette.audit.reading.witness import Reading
from bassette.errors import InputError
from bassette.identify.functions import FEWEST_CELLS, functions_in
from bassette.identify.judge import Verdict, hear
from bassette.identify.series import series_of
from bassette.table.cells import CellGrid
from bassette.table.settings import ReadingOptions

_FIELDS_HEARD, _MOST_READINGS = 120, 12
_COLUMNS_IN_ALL = (
    24  # of the readings that are heard against a plain one: a wide table is slow to read
)
_LEAST_LEAD = 12.0  # bits, since the more readings are heard, the more chances there are
_A_FUNCTION = re.compile(  # in a heading
    r"\b(log(s|arithms?)?|(co-?)?(sines?|tang(ents?)?|secants?)|sin|cos|tan|cot|chords?)\b",
    re.IGNORECASE,
)
_FEWEST_HEADINGS, _FAR_STEPS = 2, 10
_PAIRED_SHARE = 0.8  # of the cells
_EVEN_SHARE = 0.6  # of a column's differences, that are alike where it may hold the labels


def repeats_its_labels(witness: CellGrid) -> bool:
    """As in `2 4 | 2 6 | 2 8`, where each cell is a label and an entry, and no number in two parts."""
    labels = [label.split() for label in witness.transcription.rows]
    cells = [
        (cell.printed.split(), labels[cell.row_index]) for cell in witness.cells if cell.printed
    ]
    pairs = [own for own, label in cells if len(own) == len(label) == 2 and own[0] == label[0]]
    return (
        len(pairs) > _PAIRED_SHARE * len(cells) and len({own[0] for own in pairs}) >= FEWEST_CELLS
    )


def heading_keys(reading: Reading, found: Sequence[list[Verdict]]) -> ReadingOptions | None:
    """In a table with no heading, a first row that is far from every formula may be the heading."""
    hearings = [verdicts[0].hearings[0] for verdicts in found]
    if len(hearings) < _FEWEST_HEADINGS or reading.found.parts[0].heading:
        return None
    for one in hearings:
        rows = [one.series.cells[i].row_index for i in one.series.sample]
        if 0 not in rows or abs(one.misses[rows.index(0)]) <= _FAR_STEPS:
            return None
    return next(proposed_keys(reading, [departures.headings]), None)


def _worth_hearing(witness: CellGrid, is_alone: bool) -> list[departures.Proposer]:
    """A book has hundreds of tables with no formula, so each departure needs some sign of its own."""
    if repeats_its_labels(witness):
        return [departures.pairs]
    columns = series_of(witness)
    even = [one.name for one in columns if one.evenness >= _EVEN_SHARE]
    before_a_function = [
        one.name
        for one, following in pairwise(columns)
        if _A_FUNCTION.search(following.heading) and not _A_FUNCTION.search(one.heading)
    ]

    def arguments(reading: Reading) -> Iterator[ReadingOptions]:
        for name in dict.fromkeys(even[:2] + before_a_function[:1]):
            yield ReadingOptions(label_columns=(name,))

    proposers = [arguments, *departures.OF_ENTRIES, departures.rings_in_labels]
    if is_alone:  # this one splits the whole file again
        proposers.append(departures.pairs)
    labels = witness.transcription.rows
    are_numerals = sum(
        any(map(str.isdecimal, one)) and not any(map(str.isalpha, one)) for one in labels
    )
    if 2 * are_numerals > len(labels):
        proposers += [departures.label_notations, departures.columns_apart]
    return proposers


def _merit(found: Sequence[list[Verdict]]) -> tuple[int, float]:
    """Most cells given, and then the shortest formulas: 1,600 is a square, and 1.600 a thousandth of one."""
    adopted = [verdicts[0] for verdicts in found]
    if sum(one.lead for one in adopted) < _LEAST_LEAD:
        return 0, 0.0
    near = sum(one.near for verdict in adopted for one in verdict.hearings)
    return near, -sum(one.proposal.bits for one in adopted)


def _suit_better(found: Sequence[list[Verdict]], plain: CellGrid) -> bool:
    """The other reading then only spoils some cells, as 11.5 read as money does, and accuses them."""
    columns = {series.name: series for series in series_of(plain) if len(series.points)}
    hearings = (best.hearings[0] for best, *_ in found)
    return all(
        (same := columns.get(one.series.name))
        and hear(one.formula, same).reproduced > one.reproduced
        for one in hearings
    )


def better_keys(
    reading: Reading,
    plain: CellGrid | None,
    cells_of: Callable[[Reading], CellGrid],
    only_labels: bool = False,
) -> ReadingOptions | None:
    """Those under which most is a function of the labels. `plain` is None if it was refused."""
    if plain and len(plain.grid) < FEWEST_CELLS:
        return None
    proposers = _worth_hearing(plain, not reading.options.table) if plain else departures.PROPOSERS
    sample, best, most = reading.top(_FIELDS_HEARD), None, (0, 0.0)
    heard = [_numbers(plain)] if plain else []
    count = _COLUMNS_IN_ALL // max(2, _width(plain)) if plain else _MOST_READINGS
    for keys in islice(proposed_keys(sample, proposers[:1] if only_labels else proposers), count):
        with suppress(InputError):
            witness = cells_of(sample.under(keys))
            numbers = _numbers(witness)
            if all(numbers != other[: len(numbers)] for other in heard):
                heard.append(numbers)
                found = functions_in(witness, searches=0 if plain else 1)
                if (merit := _merit(found)) > most and not (plain and _suit_better(found, plain)):
                    best, most = keys, merit
    return best


def _width(witness: CellGrid) -> int:
    """In the file, where a number may fill several columns."""
    return sum(map(len, witness.transcription.positions)) or len(witness.columns)


def _numbers(witness: CellGrid) -> list[object]:
    return [(cell.row_argument, cell.number and cell.number.value) for cell in witness.cells]
