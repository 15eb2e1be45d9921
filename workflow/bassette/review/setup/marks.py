"""What the editor marks on one witness's grid, turned into the keys of table.yaml."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from bassette.audit.formulas.formula import OTHER_COLUMNS, texts_by_heading
from bassette.audit.reading.layout.label_columns import columns_named
from bassette.audit.reading.witness import Reading
from bassette.errors import InputError, quoted
from bassette.review.setup.columns import (
    Column,
    Role,
    are_headed_alike,
    columns_of,
    counterparts,
    spans,
)
from bassette.review.setup.draft import Draft, Keys
from bassette.review.setup.naming import by_heading, columns_called, names_in, with_names
from bassette.review.setup.preview import as_read, own_formulas
from bassette.support.validation import Settings, Whole
from bassette.table.headings import positions_in
from bassette.table.notation.labels import numbers_in
from bassette.table.settings import ReadingOptions
from bassette.table.transcription import Transcription

_SEVERAL_NAMES = re.compile(r"; | other formulas$")  # as `Identification.name` joins them


@dataclass(frozen=True, kw_only=True)
class Mark(Settings):
    action: Literal[
        "none",
        "labels",
        "entries",
        "ignore",
        "join",
        "part",
        "heading",
        "number",
        "formula",
        "drop",
        "take",
    ] = "none"
    columns: tuple[Whole, ...] = ()  # from 0, as the page shows them
    alike: bool = False  # in the other witnesses too
    text: str = ""  # a heading, a number, a formula, or the notation of a join
    # Of a proposal that is taken.
    formulas: dict[str, str] = field(default_factory=dict)
    model: str | None = None
    reading: ReadingOptions | None = None


def _set(keys: Keys, key: str, value: object) -> None:
    if value:
        keys[key] = value
    else:
        keys.pop(key, None)


@dataclass
class _Witness:
    """Its keys, which are changed in place, and how it was read before the change."""

    keys: Keys
    reading: Reading
    table: Transcription | None

    def name_of(self, column: Column) -> str:
        """Where a table goes on under other headings, a position stands for several columns."""
        in_strips = len(self.reading.found.strips) > 1 and column.heading
        return column.heading if in_strips else f"@{column.positions[0]}"

    def _forget(self, chosen: Sequence[Column]) -> None:
        """All that was said of these columns as entries, since it would no longer find them."""
        positions = {position for one in chosen for position in one.positions}
        headings = {one.heading for one in chosen}

        def is_kept(name: str) -> bool:
            return name not in headings and not any(
                p in (positions_in(name) or ()) for p in positions
            )

        renamed, options = self.keys.get("headings", {}), self.reading.options
        gone = {name for name, new in renamed.items() if not (is_kept(name) and is_kept(new))}
        headings |= gone
        _set(self.keys, "headings", {k: v for k, v in renamed.items() if k not in gone})
        joins = self.keys.get("columns", {}).items()
        kept = {k: v for k, v in joins if all(map(is_kept, [k, *v.get("parts", ())]))}
        _set(self.keys, "columns", kept)
        given = options.notation or ()
        notations = given.split(";") if isinstance(given, str) else list(given)
        left = [one for one in notations if is_kept(one.rpartition(":")[0].strip() or "*")]
        if left != notations:
            _set(self.keys, "notation", left)

    def _ignore(self, chosen: Sequence[Column], is_ignored: bool) -> None:
        strips, names = self.reading.found.strips, self.reading.options.ignore or ()
        fields = {
            (k, j + 1)
            for k, strip in enumerate(strips)
            for found in columns_named(names, strip).values()
            for j in found
        }
        marked = {(one.strip, position) for one in chosen for position in one.positions}
        fields = fields | marked if is_ignored else fields - marked
        if len(strips) == 1:
            _set(self.keys, "ignore", spans(position for _, position in fields))
        else:
            named = (strips[k].names[p - 1] or f"@{p}" for k, p in sorted(fields))
            _set(self.keys, "ignore", [*dict.fromkeys(named)])

    def give_role(self, chosen: Sequence[Column], role: Role) -> None:
        if role != Role.ENTRIES:
            self._forget(chosen)
        self._ignore(chosen, role == Role.IGNORED)
        positions = {position for one in chosen for position in one.positions}
        labels = set(self.table.label_positions if self.table else ())
        if role == Role.LABELS:
            self.keys["label_columns"] = spans(positions)
        elif labels & positions:
            if labels <= positions:
                raise InputError("The rows need labels: first mark another column as the labels.")
            self.keys["label_columns"] = spans(labels - positions)

    def join(self, chosen: Sequence[Column], notation: str) -> None:
        positions = [position for one in chosen for position in one.positions]
        if len(positions) < 2 or any(one.role != Role.ENTRIES for one in chosen):
            raise InputError("Tick two or more columns of entries, which hold one number's places.")
        self._forget(chosen)
        names = self.reading.found.strips[chosen[0].strip].names
        words = zip(*(names[p - 1].split() for p in positions), strict=False)
        heading = " ".join(same[0] for same in takewhile(lambda own: len(set(own)) == 1, words))
        heading = heading or " ".join(filter(None, (names[p - 1] for p in positions)))
        others = {one.heading for one in columns_of(self.reading, self.table) if one not in chosen}
        if not heading or heading in others or heading in self.keys.get("columns", {}):
            heading = f"{heading} (column {positions[0]})".strip()
        in_strips = len(self.reading.found.strips) > 1
        own: Keys = {"parts": [(in_strips and names[p - 1]) or f"@{p}" for p in positions]}
        _set(own, "notation", notation)
        self.keys["columns"] = self.keys.get("columns", {}) | {heading: own}

    def part(self, chosen: Sequence[Column]) -> None:
        joined = [one for one in chosen if len(one.positions) > 1]
        if not joined:
            raise InputError("Tick a column that was joined from several.")
        self._forget(joined)
        # A column that is said to be decimal is joined to no other.
        apart = {f"@{p}": {"notation": "decimal"} for one in joined for p in one.positions}
        self.keys["columns"] = self.keys.get("columns", {}) | apart

    def call(self, column: Column, heading: str) -> None:
        renamed = self.keys.get("headings", {})
        name = next((k for k, v in renamed.items() if v == column.heading), self.name_of(column))
        others = {k: v for k, v in renamed.items() if k != name}
        _set(self.keys, "headings", others | ({name: heading} if heading else {}))

    def call_alike(self, counterpart: Column, heading: str) -> None:
        """A counterpart is found among all the columns, and may be one that is ignored here."""
        place = Role.ENTRIES, counterpart.strip, counterpart.positions
        for column in columns_of(self.reading, self.table):
            if (column.role, column.strip, column.positions) == place:
                self.call(column, heading)


class _Marking:
    def __init__(self, draft: Draft, index: int, mark: Mark) -> None:
        self.draft, self.index, self.mark = draft, index, mark
        self.formulas = texts_by_heading(draft.keys.get("formula") or {})
        reading, table, _, _ = as_read(draft, index)
        self.own = _Witness(draft.witnesses[index], reading, table)
        columns = columns_of(reading, table)
        if not all(0 <= k < len(columns) for k in mark.columns):
            raise InputError("The witness has no such column.")
        self.chosen = [columns[k] for k in mark.columns]

    def _others(self) -> list[tuple[_Witness, list[Column]]]:
        """Each other witness that has some of the chosen columns, with its own."""
        found = []
        for k, keys in enumerate(self.draft.witnesses):
            if self.mark.alike and k != self.index:
                with suppress(InputError):  # its own grid will say why
                    reading = self.draft.reading(k)
                    same = filter(None, counterparts(self.chosen, self.own.reading, reading))
                    if columns := [*dict.fromkeys(same)]:
                        found.append((_Witness(keys, reading, reading.table), columns))
        return found

    def _one_column(self) -> Column:
        if len(self.chosen) != 1 or self.chosen[0].role != Role.ENTRIES:
            raise InputError("Choose one column of entries.")
        return self.chosen[0]

    def _drop_formulas(self) -> None:
        keys = own_formulas(self.draft, self.own.table) if self.own.table else {}
        indices = {one.index for one in self.chosen}
        for name in {name for j, name in keys.items() if j in indices}:
            if all(j in indices for j, other in keys.items() if other == name):
                del self.formulas[name]

    def _drop_formulas_that_use_them(self) -> None:
        table, indices = self.own.table, {one.index for one in self.chosen}
        for name, text in list(self.formulas.items()):
            used = (columns_called(one, table) for one in names_in({OTHER_COLUMNS: text}) if table)
            if any(found and indices.issuperset(found) for found in used):
                del self.formulas[name]

    def _give_role(self, role: Role) -> None:
        others = self._others()
        self.own.give_role(self.chosen, role)
        for witness, columns in others:
            if role != Role.LABELS or len(columns) == len(self.chosen):
                with suppress(InputError):
                    witness.give_role(columns, role)
        if role != Role.ENTRIES and (self.mark.alike or len(self.draft.witnesses) == 1):
            self._drop_formulas()
            self._drop_formulas_that_use_them()

    def _join_or_part(self) -> None:
        others = [one for one in self._others() if len(one[1]) == len(self.chosen)]
        for witness, columns in [(self.own, self.chosen), *others]:
            try:
                if self.mark.action == "join":
                    witness.join(columns, self.mark.text)
                else:
                    witness.part(columns)
            except InputError:
                if witness is self.own:
                    raise

    def _call(self) -> None:
        column, heading, table = (
            self._one_column(),
            " ".join(self.mark.text.split()),
            self.own.table,
        )
        assert table
        if heading != column.heading and heading in table.columns:
            raise InputError(f"Another column is headed {quoted(heading)}.")
        others = self._others()
        self.own.call(column, heading)
        for witness, (same,) in others:
            witness.call_alike(same, heading)
        now = self.draft.reading(self.index).table.columns
        if len(now) == len(table.columns) and (j := column.index) is not None:
            self.formulas = with_names(self.formulas, table, {j: now[j]})
        if heading and column.heading in (labels := self.draft.keys.get("labels", {})):
            labels[heading] = labels[column.heading]

    def _give_number(self) -> None:
        column, table = self._one_column(), self.own.table
        if self.mark.text and table and column.heading in table.rows:
            raise InputError(
                f"A row is labelled {quoted(column.heading)} too, and would take the same number: "
                "change the column's heading instead."
            )
        # Another witness's heading may have a number of its own, and then keeps it.
        others = [one.heading for _, (one,) in self._others() if not numbers_in(one.heading)]
        numbers = dict.fromkeys([column.heading, *others], self.mark.text)
        labels = self.draft.keys.get("labels", {}) | numbers
        _set(self.draft.keys, "labels", {name: text for name, text in labels.items() if text})

    def _type_formula(self) -> None:
        self._drop_formulas()
        name = self._one_column().heading if self.chosen else OTHER_COLUMNS
        _set(self.formulas, name, self.mark.text)
        if self.formulas.keys() <= {name}:  # otherwise those that were found still need the care
            self.draft.keys.pop("identified_as", None)
        if self.formulas:
            self.draft.keys.pop("model", None)

    def _take(self) -> None:
        mark, keys = self.mark, self.draft.keys
        if further := (mark.reading or ReadingOptions()).stated():
            for k, witness in enumerate(self.draft.witnesses):
                with suppress(InputError):
                    if k == self.index or are_headed_alike(self.own.reading, self.draft.reading(k)):
                        witness |= further | witness
        table = self.draft.reading(self.index).table
        earlier, self.formulas = self.formulas, by_heading(mark.formulas, table)
        kept = {}
        if not mark.model and OTHER_COLUMNS not in self.formulas:
            taken = {j for name in self.formulas for j in columns_called(name, table)}
            kept = {k: v for k, v in earlier.items() if taken.isdisjoint(columns_called(k, table))}
            self.formulas = kept | self.formulas
        _set(keys, "model", mark.model)
        names = keys.get("identified_as", "").split("; ") if kept else []
        _set(keys, "identified_as", "; ".join(filter(None, dict.fromkeys([*names, mark.text]))))

    def apply(self) -> None:
        before = dict(self.formulas)
        match self.mark.action:
            case "labels" | "entries" | "ignore" as action:
                if not self.chosen:
                    raise InputError("First tick some columns, at the top of the grid.")
                self._give_role(Role.IGNORED if action == "ignore" else Role(action))
            case "join" | "part":
                self._join_or_part()
            case "heading":
                self._call()
            case "number":
                self._give_number()
            case "formula":
                self._type_formula()
            case "drop":
                self.formulas.pop(self.mark.text, None)
            case "take":
                self._take()
        is_fewer = self.mark.action != "take" and len(self.formulas) < len(before)
        if is_fewer and _SEVERAL_NAMES.search(self.draft.keys.get("identified_as", "")):
            # The edition prints the name, and which of them went can't be told.
            self.draft.keys["identified_as"] = "what follows"
        if self.formulas != before:
            is_one = [*self.formulas] == [OTHER_COLUMNS]
            _set(
                self.draft.keys,
                "formula",
                self.formulas[OTHER_COLUMNS] if is_one else self.formulas,
            )
        if not self.formulas and "model" not in self.draft.keys:
            self.draft.keys.pop("identified_as", None)


def _call_alike(draft: Draft) -> None:
    """A formula names its columns once for all the witnesses, which may head them otherwise."""
    formulas = texts_by_heading(draft.keys.get("formula") or {})
    names = [name for name in names_in(formulas) if positions_in(name) is None]
    witnesses = []
    for k, keys in enumerate(draft.witnesses if names and len(draft.witnesses) > 1 else ()):
        with suppress(InputError):
            reading = draft.reading(k)
            witnesses.append((_Witness(keys, reading, reading.table), reading.table))
    for name in names:
        found = [(witness, columns_called(name, table)) for witness, table in witnesses]
        for model, (j,) in [one for one in found if len(one[1]) == 1][:1]:
            column = next(c for c in columns_of(model.reading, model.table) if c.index == j)
            for witness in (witness for witness, columns in found if not columns):
                (same,) = counterparts([column], model.reading, witness.reading)
                if same:
                    witness.call_alike(same, column.heading)


def apply_mark(draft: Draft, index: int, mark: Mark) -> None:
    """Changes the draft's keys."""
    if mark.action != "none":
        draft.alone(index)  # so that its keys are known to be sound
        _Marking(draft, index, mark).apply()
    with suppress(InputError):  # each witness's grid says what is wrong with it
        draft.alone(index)
        _call_alike(draft)
