"""The identifier by which a report is cited: a digest of all that its results were made from."""

import hashlib
import json
from collections.abc import Mapping

from bassette.project.receipts import setting_at
from bassette.report.studies import every_study
from bassette.sources.plan import Plan
from bassette.support.files import digest

_DIGITS = 16  # hexadecimal: few enough to copy by hand, and too many to meet twice by chance
_SHARDS = "shards"  # they only share the work out


def _without_shards(value: object) -> object:
    if not isinstance(value, Mapping):
        return value
    return {key: _without_shards(inner) for key, inner in value.items() if key != _SHARDS}


def settings_that_bear(plan: Plan, settings: dict[str, object]) -> dict[str, object]:
    """Those on which the results of this plan depend, by dotted key."""
    keys = sorted({key for name in plan.studies for key in every_study()[name].settings})
    return {key: _without_shards(setting_at(settings, key).value) for key in keys}


def report_digest(plan: Plan, settings: Mapping[str, object]) -> str:
    """`settings` are those that bear. A file counts by its name and bytes, wherever it lies."""
    inputs = {
        source.name: sorted({(path.name, digest(path)) for path in source.files})
        for source in plan.sources
    }
    record = json.dumps({"inputs": inputs, "settings": settings}, sort_keys=True)
    return hashlib.sha256(record.encode()).hexdigest()[:_DIGITS]
