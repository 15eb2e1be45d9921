"""Settle each column's notation, and join the columns that hold one number between them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from bassette.audit.notation import signs
from bassette.audit.notation.carried import looks_abridged
from bassette.audit.notation.entries import column_texts, reading_order, restored_texts
from bassette.audit.notation.joining import ColumnRun, RunFinder, joined, parts_by_the_body
from bassette.audit.notation.label_axis import settle_labels
from bassette.errors import InputError, quoted
from bassette.table.findings import first_few
from bassette.table.headings import columns_headed, columns_named, positions_in, quoted_headings
from bassette.table.notation.column import run_on
from bassette.table.notation.declared import Notation, built_in, declared_notations, notation_named
from bassette.table.notation.numbers import is_in_bare_parts, read_in
from bassette.table.notation.parts import as_marked, cut, with_short_entries
from bassette.table.settings import ColumnOptions, ReadingOptions
from bassette.table.transcription import Transcription

_HEADINGS_NAMED = 6
_TOP_CELLS = 240  # in which to look for leading digits or parts left out
_LARGEST_SHORT_RADIX = 100  # whose parts have two digits at most
_LONG_DECIMAL = re.compile(r"[-−]?\d*[.,·]\d{3,}")
_STOP_AND_SPACE = re.compile(r"[-−+]?\d+\. \d\d?\.?")
_DEGREES_IN_A_CIRCLE = 360
_LEAST_SHORT_CELLS, _SHORT_SHARE = 3, 0.2  # that leave off a part, for that to be the printer's way


@dataclass
class _StatedNotations:
    """What the user said."""

    own: dict[str, Notation]
    default: Notation | None = None
    by_heading: dict[str, Notation] = field(default_factory=dict)

    def named(self, name: str) -> Notation:
        return replace(notation_named(name, self.own), stated=True)

    @property
    def choices(self) -> list[Notation]:
        """The notations whose marks are looked for in headings."""
        known = [*self.by_heading.values(), *self.own.values(), *signs.with_marks()]
        return [n for n in ([self.default] if self.default else known) if n.radices]


def settle_notations(table: Transcription, options: ReadingOptions) -> Transcription:
    """Those that `options` state are taken, and the rest are inferred."""
    stated = _read_options(options)
    for_labels = stated.named(options.label_notation) if options.label_notation else None
    table = settle_labels(table, for_labels, [*stated.own.values()])
    texts = column_texts(table)
    runs = _stated_runs(table, options.columns or {}, stated)
    runs += _inferred_runs(table, texts, stated, taken={j for run in runs for j in run.columns})
    if runs:
        table = joined(table, runs)
        texts = column_texts(table)
    from_runs = table.notations if runs else [None] * len(table.columns)
    chosen = {
        j: notation
        for heading, notation in stated.by_heading.items()
        for j in columns_named(heading, table)
    }
    told: dict[tuple[str, str], list[str]] = {}  # headings, by their notation and its reason
    for run in (run for run in runs if run.evidence):
        why = f"from {len(run.columns)} columns, joined {run.evidence}"
        told.setdefault((run.notation.title, why), []).append(run.heading)
    notations: list[Notation | None] = []
    across = None if stated.default else _abridged_across(table)
    samples = [signs.sample_of([*column.values()]) for column in texts]
    measures, hundredths = signs.small_measures(samples), signs.with_hundredths(samples)
    for j, (heading, sample) in enumerate(zip(table.columns, samples, strict=True)):
        notation = chosen.get(j) or from_runs[j] or _default_for(sample, stated.default)
        if notation is None:
            notation, why = _inferred(heading, sample, table.decimal, stated, measures.get(j))
            if j in hundredths:
                notation, why = built_in()["ring-point"], "since minutes would keep under 60"
            if notation is None and _leaves_minus_understood(texts[j], table.decimal):
                notation, why = built_in()["sign-carried"], "since the entries then run one way"
            if notation is None and (across or _is_abridged(texts[j])):
                notation, why = built_in()["abridged"], "since the entries then run evenly"
            if notation:
                told.setdefault((notation.title, why), []).append(heading)
        if notation and notation.radices:
            notation = _fitted(notation, from_runs[j], heading, sample)
            if not from_runs[j]:
                notation = with_short_entries(notation, islice(texts[j].values(), _TOP_CELLS))
            if _drops_circles(notation, texts[j]):
                notation = replace(notation, modulo=_DEGREES_IN_A_CIRCLE)
                told.setdefault(("parts of a circle", "modulo 360°"), []).append(heading)
        notations.append(notation)
    notes = [_note(title, why, headings) for (title, why), headings in told.items()]
    table = replace(table, notations=notations, notes=[*table.notes, *notes])
    return _with_odd_cells_unsure(table, texts)


def _read_options(options: ReadingOptions) -> _StatedNotations:
    stated = _StatedNotations(declared_notations(options.notations or {}))
    given = options.notation or ()
    for text in given.split(";") if isinstance(given, str) else given:
        heading, _, name = text.rpartition(":")
        if heading and not re.fullmatch(r"[\d:]+", text.strip()):
            stated.by_heading[heading.strip()] = stated.named(name.strip())
        else:
            stated.default = stated.named(text.strip())
    for heading, keys in (options.columns or {}).items():
        if keys.notation is not None:
            stated.by_heading[heading] = stated.named(keys.notation)
    return stated


def _part_column(name: str, heading: str, table: Transcription, after: int) -> int:
    """By heading, or by position from 1. Where a mark recurs, the one under `heading` is meant."""
    position, headings = name.removeprefix("#"), table.columns
    if position.isdecimal() and name not in headings:
        if not 1 <= int(position) <= len(headings):
            raise InputError(
                f"The parts of {quoted(heading)} name column {quoted(position)}, "
                f"but the entries fill columns 1 to {len(headings)}."
            )
        return int(position) - 1
    found = columns_named(name, table)
    found = [j for j in found if j in columns_headed(heading, headings)] or found
    return next((j for j in found if j > after), found[0])


def _stated_runs(
    table: Transcription, columns: Mapping[str, ColumnOptions], stated: _StatedNotations
) -> list[ColumnRun]:
    runs: list[ColumnRun] = []
    used: list[int] = []
    for heading, keys in columns.items():
        parts: list[int] = []
        for name in keys.parts or ():
            j = _part_column(name, heading, table, used[-1] if used else -1)
            if j in used:
                raise InputError(f"The column {quoted(table.columns[j])} is named as a part twice.")
            parts.append(j)
            used.append(j)
        if not parts:
            continue
        notation = stated.by_heading.get(heading) or stated.default
        marks = " ".join("".join(signs.marks_in(table.columns[j])[-1:]) for j in parts)
        headed = signs.from_heading(marks, [notation] if notation else stated.choices)
        if headed and headed.count == len(parts):
            notation = headed
        notation = notation or built_in()["sexagesimal"]
        if notation.radices and len(parts) > len(notation.sizes):
            raise InputError(
                f"{quoted(heading)} is given {len(parts)} parts, "
                f"but the notation {quoted(notation.name)} has only {len(notation.sizes)}."
            )
        runs.append(ColumnRun(tuple(parts), replace(notation, count=len(parts)), heading))
    return runs


def _inferred_runs(
    table: Transcription,
    texts: Sequence[Mapping[int, str]],
    stated: _StatedNotations,
    taken: set[int],
) -> list[ColumnRun]:
    default = stated.default
    if default and not default.radices:
        return []
    for heading, notation in stated.by_heading.items():
        if not notation.radices:
            by_position = positions_in(heading) is not None
            taken |= set(
                columns_named(heading, table)
                if by_position
                else columns_headed(heading, table.columns)
            )
    # Parts that hardly change at the top of a long table show themselves over its whole length.
    height = len(table.rows)
    garbled = set[int]()
    if table.scan:  # a machine may misread a heading without doubting it
        top = range(min(height, signs.SAMPLE))
        garbled = parts_by_the_body([[column.get(i, "") for i in top] for column in texts])
        garbled |= {j for j in range(len(table.columns)) if _is_garbled(table, j)}
    finder, spread = (
        RunFinder(table.columns, [[column.get(i, "") for i in rows] for column in texts], garbled)
        for rows in (
            range(min(height, signs.SAMPLE)),
            range(0, height, max(1, height // signs.SAMPLE)),
        )
    )
    choices, runs = stated.choices, []
    for j in range(len(table.columns) - 1):
        if j in taken:
            continue
        run = finder.by_marks(j, choices)
        if run is None:
            found = filter(None, (rows.by_smoothness(j, default) for rows in (finder, spread)))
            run = max(found, key=lambda smooth: len(smooth.columns), default=None)
        if default:
            told = finder.by_statement(j, default)
            run = told if told and (not run or len(told.columns) > len(run.columns)) else run
        if run and taken.isdisjoint(run.columns):
            runs.append(run)
            taken |= set(run.columns)
    return runs


def _is_garbled(table: Transcription, j: int) -> bool:
    """Whether the column's heading is probably misread, in its first panel or its last."""
    assert table.scan
    places = filter(None, (table.place(i, j) for i in {0, len(table.rows) - 1}))
    return any(seen.is_doubted for at in places for seen in table.scan.whole_headings.get(at, ()))


def _default_for(sample: Sequence[str], default: Notation | None) -> Notation | None:
    """A notation of parts that is given for the whole table leaves its decimal columns alone."""
    if not (default and default.radices) or max(default.radices) > _LARGEST_SHORT_RADIX:
        return default
    decimals = sum(bool(_LONG_DECIMAL.fullmatch(text)) for text in sample)
    return None if 2 * decimals > len(sample) else default


def _inferred(
    heading: str,
    sample: Sequence[str],
    decimal: str,
    stated: _StatedNotations,
    measure: Notation | None,
) -> tuple[Notation | None, str]:
    # Under `oz. dr.` there may be 16 drams to the ounce, or 8.
    likely = [n for n in stated.choices if measure and set(measure.radices) <= set(n.radices)]
    headed = signs.from_heading(heading, [*stated.own.values(), *likely, *stated.choices])
    marked = signs.from_marks(sample, decimal, stated.own.values())
    if marked and marked.grouped and measure:
        marked = None  # 13827 3 only looks like digits in fives
    if marked and not (headed and marked.radices and _reads_most(sample, headed, decimal)):
        return marked, "by the marks in the cells"
    # Under `s. d.`, 3.5 may yet be a decimal. Spaces, or three parts, leave no doubt.
    parted = any(is_in_bare_parts(text) or _STOP_AND_SPACE.fullmatch(text) for text in sample)
    if headed and (marked or parted or _all_parts(sample, headed)):
        return headed, "by the marks in the heading"
    return signs.from_bare_parts(sample, heading, measure), "by the size of the later parts"


def _reads_most(sample: Sequence[str], notation: Notation, decimal: str) -> bool:
    return 2 * sum(bool(read_in(text, notation, decimal)) for text in sample) >= len(sample)


def _all_parts(sample: Sequence[str], notation: Notation) -> bool:
    count = signs.usual_count(sample)
    are_many = count is not None and count > 2 and count == notation.count
    return are_many or signs.are_parted_by_stops(sample, notation)


def _drops_circles(notation: Notation, texts: Mapping[int, str]) -> bool:
    in_signs = notation.name == "signs" and notation.first == 0 and not notation.stated
    return in_signs and signs.goes_round(texts.values())


def _leaves_minus_understood(texts: Mapping[int, str], decimal: str) -> bool:
    return signs.leaves_minus_understood([*islice(texts.values(), _TOP_CELLS)], decimal)


def _is_abridged(texts: Mapping[int, str]) -> bool:
    return looks_abridged([*islice(texts.values(), _TOP_CELLS)])


def _abridged_across(table: Transcription) -> bool:
    """As in a table of logarithms, whose first column alone has the leading digits."""
    top = [text for *_, text in islice(reading_order(table), _TOP_CELLS)]
    return len(table.columns) > 1 and looks_abridged(top)


def _fitted(
    notation: Notation, from_run: Notation | None, heading: str, sample: Sequence[str]
) -> Notation:
    """With the first part and the number of parts that the column's bare numbers have."""
    if from_run:
        first = from_run.first if from_run.name == notation.name else 0
        notation = notation.beginning_with(first, from_run.count)
        # Sixtieths show no unit, so under 1′ 2″ 50‴ the bare entries begin with minutes too.
        marked = as_marked(notation, sample[:1], from_run.count)
        is_open = notation.name == "sexagesimal" and not first
        return marked if is_open and marked.count == notation.count else notation
    if notation.count:
        return notation
    headed = signs.from_heading(heading, [notation])
    return headed or as_marked(notation, sample, signs.usual_count(sample))


def _note(title: str, why: str, headings: Sequence[str]) -> str:
    named = first_few([*quoted_headings(headings)], _HEADINGS_NAMED)
    return f"Under {named}, entries are read as {title}, {why}; --notation overrules that."


def _with_odd_cells_unsure(
    table: Transcription, texts: Sequence[Mapping[int, str]]
) -> Transcription:
    """A bare number with a part too many or too few was cut wrongly, unless it runs on evenly."""
    unsure = {}
    for j, notation in enumerate(table.notations):
        if not notation or not notation.count or notation.count < 2 or notation.counts_from_the_end:
            continue
        bare = {i: t for i, t in texts[j].items() if t.isdecimal() or is_in_bare_parts(t)}
        counts = {i: len(pieces.digits) for i, t in bare.items() if (pieces := cut(t))}
        odd = [i for i, count in counts.items() if count != notation.count]
        short = sum(counts[i] < notation.count for i in odd)
        if short >= max(_LEAST_SHORT_CELLS, _SHORT_SHARE * len(counts)):
            odd = [i for i in odd if counts[i] > notation.count]
        full = restored_texts(table, texts, {j: notation})[j] if odd else {}
        for i in odd:
            around = (
                read_in(full.get(k, ""), notation, table.decimal) for k in range(i - 2, i + 3)
            )
            if counts[i] > notation.count or not run_on([*filter(None, around)]):
                unsure[i, j] = f"it has {counts[i]} parts, where its column has {notation.count}"
    if not unsure:
        return table
    (i, j), cells = min(unsure), "cell has" if len(unsure) == 1 else "cells have"
    where = table.place(i, j) or f"row {quoted(table.rows[i])}"
    note = (
        f"{len(unsure)} {cells} a part too many or too few, and can't be checked; "
        f"the first is {quoted(texts[j][i])} ({where})."
    )
    return replace(table, unsure=unsure | table.unsure, notes=[*table.notes, note])
