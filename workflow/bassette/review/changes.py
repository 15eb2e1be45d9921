"""What a page is told after a decision: only what has changed, however long the apparatus is."""

from dataclasses import is_dataclass
from itertools import compress
from operator import is_not
from typing import Any

from bassette.edition.establish import Edition
from bassette.edition.records import MARGIN


def plain(value: Any) -> Any:
    """As `asdict`, which is slow because it copies every text."""
    if isinstance(value, list):
        return list(map(plain, value))
    if is_dataclass(value):
        return {key: plain(field) for key, field in vars(value).items()}
    return value


def changes_between(old: Edition, new: Edition) -> dict[str, object]:
    before, after = old.apparatus, new.apparatus
    replaced = compress(after, map(is_not, map(before.get, after), after.values()))
    changed = [at for at in sorted(replaced) if after[at] != before.get(at)]
    is_any_removed = len(before) + sum(at not in before for at in changed) > len(after)
    removed = sorted(before.keys() - after.keys()) if is_any_removed else []
    changes: dict[str, object] = {
        "counts": new.counts(),
        "entries": [plain(after[at]) for at in changed if MARGIN not in at],
        "labels": [plain(after[at]) for at in changed if MARGIN in at],
        "removed": removed,
    }
    if old.stale != new.stale:
        changes["stale"] = [plain(ruling.record()) for ruling in new.stale]
    if old.grid is not new.grid or any(MARGIN in at for at in (*changed, *removed)):
        changes |= {"rows": new.rows, "columns": new.columns, "corner": new.corner}
        changes["runs"] = plain(new.runs)
    return changes
