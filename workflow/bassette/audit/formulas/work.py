"""Limit a formula by a count of its work, so that no verdict depends on the machine's speed.

The unit is one operation on short numbers, about a microsecond or two.
"""

import sys
from dataclasses import dataclass

from bassette.errors import InputError

MAX_TERMS_IN_CELL = 100_000
MAX_TERMS_IN_TABLE = 10_000_000
MAX_WORK_IN_CELL = 20_000_000
MAX_WORK_IN_TABLE = 300_000_000
# A series that has done this much has shown its pace.
_WORK_TO_LEARN_THE_PACE = MAX_WORK_IN_CELL // 100
# A fraction costs one more unit for each so many bits.
_BITS_IN_A_UNIT = 200
_TOO_MANY_TERMS_IN_CELL = f"The formula is over the limit of {MAX_TERMS_IN_CELL:,} terms in a cell."
_TOO_MUCH_WORK = (
    f"The formula is over the limit of {MAX_WORK_IN_TABLE:,} operations for one table: "
    "audit it in parts."
)


class TooMuchWork(InputError):
    """No other reading of the table would be quicker, so none is tried."""


@dataclass
class Budget:
    """What is left for one audit, which computes a cell again for each reading that it tries.

    So a table's terms are counted beforehand, by a Forecast. A search may limit its own.
    """

    terms: int = sys.maxsize
    work: float = MAX_WORK_IN_TABLE


@dataclass
class Forecast:
    """The least that it will take to compute each of a table's cells once."""

    terms: int = 0
    terms_in_cell: int = 0
    work: int = 0

    def add(self, terms: int, operations_in_each: int) -> None:
        self.terms += terms
        self.terms_in_cell += terms
        self.work += terms * operations_in_each
        if self.terms_in_cell > MAX_TERMS_IN_CELL:
            raise TooMuchWork(_TOO_MANY_TERMS_IN_CELL)
        if self.terms > MAX_TERMS_IN_TABLE:
            raise TooMuchWork(
                f"The formula is over the limit of {MAX_TERMS_IN_TABLE:,} terms in a table: "
                "audit it in parts."
            )
        if self.work > MAX_WORK_IN_TABLE:
            raise TooMuchWork(_TOO_MUCH_WORK)


class Meter:
    """Counts the work on one cell, and charges it to the audit's `budget` if there is one."""

    __slots__ = ("budget", "terms", "work")

    def __init__(self, budget: Budget | None) -> None:
        self.budget, self.terms, self.work = budget, 0, 0.0

    def count_long_fraction(self, bits: int) -> None:
        self.work += bits // _BITS_IN_A_UNIT

    def count_terms(self, terms: int) -> None:
        self.terms += terms
        if self.budget:
            self.budget.terms -= terms
            if self.budget.terms < 0:
                raise TooMuchWork("The search is over its limit of terms.")
        if self.terms > MAX_TERMS_IN_CELL:
            raise TooMuchWork(_TOO_MANY_TERMS_IN_CELL)

    def check_pace(self, work_before: float, terms_done: int, terms: int) -> None:
        """Terms differ a millionfold in cost, so the first ones foretell the rest of a series."""
        spent = self.work - work_before
        too_slow = spent > _WORK_TO_LEARN_THE_PACE and spent * terms > MAX_WORK_IN_CELL * terms_done
        if too_slow or self.work > MAX_WORK_IN_CELL:
            raise TooMuchWork(
                f"The formula is over the limit of {MAX_WORK_IN_CELL:,} operations for one cell."
            )

    def close(self) -> None:
        if self.budget:
            self.budget.work -= self.work
            if self.budget.work < 0:
                raise TooMuchWork(_TOO_MUCH_WORK)
