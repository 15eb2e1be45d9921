"""What the witnesses' dates add to their faults: a later one is never the source of an earlier.

Dates shape no branch, since a late copy may preserve an early text.
"""

from collections.abc import Iterator

from bassette.edition.descent.variation import Survey
from bassette.edition.records import Agreement
from bassette.table.dates import is_earlier, span


def latest_date(survey: Survey, group: int) -> str | None:
    """That of the first of these witnesses, by which their common ancestor existed."""
    dates = (survey.dates[name] for name in survey.named(group) if name in survey.dates)
    first = min(dates, key=lambda date: span(date)[1], default=None)
    return first and first.rpartition("/")[2]


def earlier_of(survey: Survey, first: str, second: str) -> str | None:
    for one, other in ((first, second), (second, first)):
        if is_earlier(survey.dates.get(one), survey.dates.get(other)):
            return one
    return None


def nearest_earlier(survey: Survey, agreements: list[Agreement]) -> Iterator[tuple[str, Agreement]]:
    """Each witness that has an earlier one, and its agreement with the likest of those."""
    for name in survey.names:
        pairs = [
            pair
            for pair in agreements
            if name in (pair.first, pair.second)
            and pair.earlier not in (None, name)
            and pair.shared
        ]
        if pairs:
            yield name, min(pairs, key=lambda one: (-one.shared_faults, one.differ / one.shared))


def changes(survey: Survey, earlier: str, later: str) -> tuple[int, int]:
    """Of the faults that the `earlier` doesn't share: where the `later` has none, and another."""
    first, second = survey.group([earlier]), survey.group([later])
    corrected = altered = 0
    for variation in survey.variations.values():
        faults = [one.faulty for one in variation.variants]
        own = next((group for group in faults if group & first), 0)
        if own and variation.extant & ~own & second:
            has_another = bool(sum(faults) & second)
            altered += has_another
            corrected += not has_another
    return corrected, altered
