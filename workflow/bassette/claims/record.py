"""A statement as it is recorded, and what a check makes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Any

from bassette.claims.edits import Amendment, Wording, of_a_figure
from bassette.errors import InputError
from bassette.support.exact import to_fraction


@dataclass(frozen=True)
class Record:
    """Fields of one statement, which are all text until a check asks for more."""

    fields: Mapping[str, Any]

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def _field(self, key: str, kind: type) -> Any:
        if not isinstance(self.fields.get(key), kind):
            raise InputError(f"the key {key} is missing or has the wrong shape.")
        return self.fields[key]

    def text(self, key: str, default: str | None = None) -> str:
        return default if default is not None and key not in self else self._field(key, str)

    def number(self, key: str) -> Fraction:
        return to_fraction(self.text(key), key)

    @property
    def approximate(self) -> bool:
        """Its author never claimed that it was exact, so if it is off there is no slip to correct."""
        return self.text("offered_as", "exact") == "approximation"

    def whole(self, key: str) -> int:
        if self.number(key).denominator != 1:
            raise InputError(f"{key} must be a whole number.")
        return int(self.number(key))

    def items(self, key: str) -> list[Any]:
        return self._field(key, list)

    def wholes(self, key: str) -> list[int]:
        return [Record({key: item}).whole(key) for item in self.items(key)]

    def texts(self, key: str) -> dict[str, str]:
        """A mapping of names to text, which is empty if the key is absent."""
        return self._field(key, dict) if key in self else {}

    def part(self, key: str) -> "Record":
        return Record(self._field(key, dict))

    def parts(self, key: str) -> list["Record"]:
        return [Record({key: item}).part(key) for item in self.items(key)]


class Verdict(StrEnum):
    HOLDS = "holds"
    HOLDS_WITH_EXCEPTIONS = "holds_with_exceptions"
    WRONG = "wrong"
    NOT_CHECKABLE = "not_checkable"


@dataclass
class CheckedFormula:
    """One formula of a statement. `reading` and `derived` can be parsed, and so typeset."""

    name: str
    printed: str
    reading: str
    derived: str
    holds: bool
    printed_words: str = ""  # what follows the formula in a line of a scheme
    derived_words: str = ""
    given: dict[str, str] = field(default_factory=dict)  # what symbols of the reading stand for
    termwise: bool = False  # a correction must make each term right, and not only the total
    caveat: str = ""  # the small cases that escape the correction too


@dataclass(frozen=True)
class WeighedReading:
    """One of the rival readings of a passage, and whether the computation supports it."""

    part: str  # the formula or figure that is read
    reading: Record
    supported: bool
    grounds: Mapping[str, object]  # what the report shows beside it


@dataclass
class Outcome:
    """What a check found. The verdict follows from it."""

    printed: str
    computed: str
    domain: str  # what was checked, and how
    refuted_by: str = ""  # the smallest counter-example, if the statement is wrong
    correction: str = ""
    exceptions: list[str] = field(default_factory=list)
    remark: str = ""
    parts: list[CheckedFormula] = field(default_factory=list)
    checkable: bool = True
    readings: list[WeighedReading] = field(default_factory=list)
    amendment: Amendment | None = None  # without one, each wrong part is searched for its own

    @property
    def verdict(self) -> Verdict:
        if not self.checkable:
            return Verdict.NOT_CHECKABLE
        if self.refuted_by:
            return Verdict.WRONG
        return Verdict.HOLDS_WITH_EXCEPTIONS if self.exceptions else Verdict.HOLDS

    def refute_figure(self, counterexample: str, should_be: str) -> None:
        """The printed figure is wrong, and an erratum is to give `should_be`."""
        edit = of_a_figure(self.printed, should_be)
        self.refuted_by, self.correction = counterexample, f"for {self.printed} read {should_be}"
        self.amendment = Amendment(edit, Wording.TEXT)


def over_cases(
    printed: str, domain: str, cases: list[tuple[bool, str]], remark: str = ""
) -> Outcome:
    """A general statement, from (holds, description) for each case, smallest first.

    It is wrong if it fails in half the cases or more. Fewer failures are its exceptions.
    With no case at all it is not checkable.
    """
    if not cases:
        remark = f"There is no case to check. {remark}".strip()
        return Outcome(printed, "", domain, remark=remark, checkable=False)
    failures = [description for holds, description in cases if not holds]
    computed = f"true in {len(cases) - len(failures)} of {len(cases)} cases"
    outcome = Outcome(printed, computed, domain, exceptions=failures, remark=remark)
    if failures and 2 * len(failures) >= len(cases):
        outcome.refuted_by, outcome.correction = failures[0], f"It is {computed} only"
    return outcome


def not_checked(reason: str, printed: str = "") -> Outcome:
    return Outcome(printed, "", "", remark=reason, checkable=False)
