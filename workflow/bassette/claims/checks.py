"""What a check is, and every check by name.

The start of a run imports all the checks, to validate the statements against their keys. So a
check imports SymPy, NumPy or Numba only inside its function.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from bassette.claims.record import Outcome, Record, not_checked
from bassette.claims.shapes import Keys, any_text, list_of, text
from bassette.support import subjects

CheckFunction = TypeVar("CheckFunction", bound=Callable[..., Outcome])


@dataclass(frozen=True)
class Need:
    """The result of another job, which a check takes as its second argument."""

    name: str
    in_words: str  # completes "This run does not include"
    read: Callable[[Sequence[Path]], object]  # from that job's files


@dataclass(frozen=True)
class Check:
    function: Callable[..., Outcome]
    keys: Keys  # beside those of every statement
    needs: Need | None = None


CHECKS: dict[str, Check] = {}


def check(
    keys: Keys, needs: Need | None = None, name: str = ""
) -> Callable[[CheckFunction], CheckFunction]:
    """Decorates a function from a Record to an Outcome, so that statements may name it."""

    def add(function: CheckFunction) -> CheckFunction:
        known_as = name or function.__name__
        if known_as in CHECKS:
            raise ValueError(f"There is already a check named {known_as}.")
        CHECKS[known_as] = Check(function, keys, needs)
        return function

    return add


def find_check(name: str) -> Check | None:
    """The subjects are asked in turn, and only until one has it."""
    if name not in CHECKS:
        for _ in subjects.parts("checks"):
            if name in CHECKS:
                break
    return CHECKS.get(name)


@check(Keys({"needs": list_of(text)}, {"printed": any_text}))
def unavailable(record: Record) -> Outcome:
    """For a statement that rests on documents which are missing."""
    reason = f"We do not hold {' or '.join(record.items('needs'))}."
    return not_checked(reason, record.text("printed", ""))
