"""A notation as data: those built in, and those that a user declares."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from math import prod
from pathlib import Path
from typing import Any, Literal

from bassette.errors import InputError, quoted
from bassette.support.validation import validated
from bassette.table.settings import DeclaredNotation

_BUILT_IN = Path(__file__).with_name("built_in.yaml")
_INLINE_RADICES = re.compile(r"\[? *\d+(?:[ ,;:]+\d+)* *\]?")
_MOST_PARTS_IN_A_STEP = 30

End = Literal["first", "last"]
ENDS: tuple[End, ...] = ("first", "last")


def bare_mark(mark: str) -> str:
    return mark.casefold().replace("’", "'").strip(" ._,()[]")


@dataclass(frozen=True)
class Notation:
    """`DeclaredNotation` explains the fields that can be declared."""

    name: str
    title: str = ""
    aliases: tuple[str, ...] = ()
    radices: tuple[int, ...] = ()
    names: tuple[str, ...] = ()
    marks: tuple[tuple[str, ...], ...] = ()
    steps: tuple[tuple[int, ...], ...] = ()
    unit: int = 0  # the part that counts as 1
    unit_is_largest: bool = False  # of the parts that a column has, as with weights
    carried: bool = False
    between: tuple[str, ...] = ()
    grouped: bool = False
    bar: bool = False
    bar_omitted: bool = False
    places: int | None = None
    point_after: int | None = None
    abridged: bool = False
    short_lacks: End | None = None
    ring_point: bool = False
    sign_carried: bool = False
    unsigned: bool = False
    times: int = 1
    added: int = 0
    modulo: int | None = None
    # The rest is learnt from a column.
    first: int = 0  # the part that a number without marks begins with
    count: int | None = None  # how many parts such a number has
    least: int = 0  # where the `modulo` starts again, as a clock does at 1
    stated: bool = False  # by the user, so that no rival reading may replace it

    def __hash__(self) -> int:
        """Of a few fields, since it is taken for each cell that is read."""
        return hash((self.name, self.first, self.count, self.unit))

    @cached_property
    def sizes(self) -> tuple[Fraction, ...]:
        """What one of each part is worth."""
        in_first = [prod(self.radices[:part]) for part in range(len(self.radices) + 1)]
        return tuple(Fraction(in_first[self.unit], many) for many in in_first)

    @cached_property
    def part_marked(self) -> dict[str, tuple[int, ...]]:
        """The parts that each mark or name may stand for: `s` is both a sign and a second."""
        found: dict[str, tuple[int, ...]] = {}
        for part in range(len(self.sizes)):
            marks = self.marks[part] if part < len(self.marks) else ()
            for mark in {*map(bare_mark, (*marks, *self.names[part : part + 1]))}:
                found[mark] = (*found.get(mark, ()), part)
        return found

    @property
    def counts_from_the_end(self) -> bool:
        """As whole numbers in base 60 do, whose last part is the unit however many they have."""
        return bool(self.radices) and self.unit == len(self.radices) and not self.marks

    @property
    def is_in_digits(self) -> bool:
        implied_point = self.places is not None or self.point_after is not None
        return self.grouped or self.bar or self.abridged or implied_point

    def beginning_with(self, first: int, count: int | None) -> "Notation":
        """For a column whose numbers have `count` parts, from this one on."""
        unit = first if self.unit_is_largest else self.unit
        return replace(self, first=first, count=count, unit=unit)

    @property
    def alters_values(self) -> bool:
        """Whether a table in it prints something else than the true values."""
        return bool(self.added or self.modulo or self.unsigned or self.times > 1)

    def steps_of(self, part: int) -> tuple[int, ...]:
        """The multiples of a part that a table may be rounded to."""
        if part < len(self.steps):
            return self.steps[part]
        radix = self.radices[part - 1] if part else 1
        return tuple(n for n in range(2, min(radix, _MOST_PARTS_IN_A_STEP + 1)) if radix % n == 0)

    def shown(self, true_value: Fraction) -> Fraction:
        """What a table in this notation prints for a true value, before rounding."""
        value = (abs(true_value) if self.unsigned else true_value) * self.times + self.added
        if self.modulo is None:
            return value
        value = (value - self.least) % self.modulo + self.least
        # A mantissa of .999996 is printed as 00000.
        if self.places and self.modulo - value < Fraction(1, 2 * 10**self.places):
            return value - self.modulo
        return value


@cache
def _built_in_documents() -> dict[str, dict[str, Any]]:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return dict(yaml.load(_BUILT_IN.read_text("utf-8"), loader))


@cache
def built_in() -> dict[str, Notation]:
    return {name: _notation(name, keys) for name, keys in _built_in_documents().items()}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _notation(name: str, keys: Mapping[str, Any]) -> Notation:
    fields = {key: _frozen(value) for key, value in keys.items() if key not in ("unit", "like")}
    notation = Notation(name, **{"title": name, **fields})
    origin, parts = f"The notation {quoted(name)}", len(notation.radices) + 1
    if sum(map(bool, (notation.radices, notation.between, notation.is_in_digits))) > 1:
        raise InputError(f"{origin} mixes the keys of parts, of odds and of decimal digits.")
    for key in ("names", "marks", "steps"):
        if len(getattr(notation, key)) > parts:
            raise InputError(f"{origin} has more {key} than the {parts} parts its radices make.")
    units = {str(part + 1): part for part in range(parts)} | {"last": parts - 1}
    units |= {part_name: part for part, part_name in enumerate(notation.names)}
    unit = keys.get("unit", "1")
    if unit == "largest":
        return replace(notation, unit_is_largest=True)
    if unit not in units:
        raise InputError(f"{origin}: unit must be one of {', '.join(units)}, not {quoted(unit)}.")
    return replace(notation, unit=units[unit])


def _key(name: str) -> str:
    return re.sub(r"[-_ .]", "", name.casefold())


def declared_notations(declared: Mapping[str, DeclaredNotation]) -> dict[str, Notation]:
    """The user's own, from the `notations` of table.yaml."""
    notations = {}
    for name, declaration in declared.items():
        keys = declaration.stated()
        if declaration.like is not None:
            model = _built_in_documents()[notation_named(declaration.like, {}).name]
            keys = model | {"aliases": [], "title": name} | keys
        notations[name] = _notation(name, keys)
    return notations


def notation_named(name: str, own: Mapping[str, Notation]) -> Notation:
    """One of the user's `own`, a built-in one, or one made from radices such as `20,12`."""
    known = [*own.values(), *built_in().values()]
    for notation in known:
        if _key(name) in map(_key, (notation.name, *notation.aliases)):
            return notation
    if _INLINE_RADICES.fullmatch(name):
        radices = re.findall(r"\d+", name)
        title = f"parts with the radices {', '.join(radices)}"
        keys = {"radices": radices, "title": title}
        declaration = validated(keys, DeclaredNotation, f"The notation {quoted(name)}")
        return _notation(name, declaration.stated())
    raise InputError(
        f"No notation is called {quoted(name)}: give radices such as 20,12, or one of "
        f"{', '.join(notation.name for notation in known)}."
    )
