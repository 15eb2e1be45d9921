"""Parallels in words."""

import math
from pathlib import Path
from typing import Any

from bassette.support.store import read_records
from bassette.survey.entries import counted

_MOST_NAMED = 5
_ORDINARY = 0.1  # a chance above this is not worth a figure
_SMALLEST = 1e-6  # the model behind a chance is too rough for more


def chance_in_words(chance: float) -> str:
    """Rounded so as not to overstate the evidence.

    >>> [chance_in_words(chance) for chance in (0.3, 0.0199, 1e-20)]
    ['over 1 in 10', '1 in 50', 'under 1 in a million']
    """
    if chance > _ORDINARY:
        return "over 1 in 10"
    if chance < _SMALLEST:
        return "under 1 in a million"
    odds = math.floor(1 / chance)
    return f"1 in {odds - odds % 10 ** (len(str(odds)) - 1):,}"


def errors_in_words(faults: int, deviations: int) -> str:
    """A survey's formulas are all found, so a fault is only a departure from one."""
    kinds = {"departure": faults, "last-place deviation": deviations}
    return " and ".join(counted(count, noun) for noun, count in kinds.items() if count)


def _line(pair: dict[str, Any]) -> str:
    a, b = (f"{pair[f'file_{x}']}, table {pair[f'table_{x}']}" for x in "ab")
    joint = "and the later" if pair["a_is_earlier"] else "and"
    text = f"  {a}, {joint} {b}: {pair['agree']:,} of {counted(pair['shared'], 'cell')} agree"
    if errors := errors_in_words(pair["shared_faults"], pair["shared_deviations"]):
        text += f", and they share {errors} (chance: {chance_in_words(pair['chance'])})"
    return text


def describe(path: Path) -> str:
    """For the terminal, from parallels.parquet. Empty if there are none."""
    if not (pairs := read_records(path)):
        return ""
    lines = [f"Tables that tabulate the same thing ({counted(len(pairs), 'pair')}):"]
    lines += map(_line, pairs[:_MOST_NAMED])
    if len(pairs) > _MOST_NAMED:
        lines.append(f"  and {len(pairs) - _MOST_NAMED:,} more")
    return "\n".join(lines)
