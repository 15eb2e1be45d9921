"""Labels, headings and displaced runs in brief, as the terminal and the page both give them."""

from collections import Counter
from collections.abc import Iterable

from bassette.edition.descent.placements import listed
from bassette.edition.descent.summary import counted
from bassette.edition.records import Action, ApparatusEntry, Basis, Part, Run, State
from bassette.errors import quoted


def margin_in_words(entry: ApparatusEntry) -> str:
    """What is in question about a label or a heading."""
    what = "A row's label" if entry.part == Part.LABEL else "A column's heading"
    alike: dict[str, list[str]] = {}
    for reading in entry.readings:
        alike.setdefault(reading.printed, []).append(reading.witness)
    if len(alike) > 1:
        readings = (f"{quoted(text)} in {listed(names)}" for text, names in alike.items())
        text = f"{what} differs: {'; '.join(readings)}."
    else:
        text = f"{what} reads {quoted(next(iter(alike), entry.text))}"
        text += f", where its entries fit {quoted(entry.lemma)}." if entry.lemma else "."
    return text


def run_in_words(run: Run) -> str:
    return f"{run.title} ({counted(run.cells, 'cell')})"


def repeats_in(run: Iterable[ApparatusEntry | None]) -> Counter[str]:
    """What a count of entries has too many of, since a decision on a whole run is one."""
    settled: Counter[str] = Counter()
    for entry in filter(None, run):
        applied = (one for one in entry.decisions if one.state == State.APPLIED)
        parts = {one.part for one in applied if one.action != Action.RETRANSCRIBE}
        settled[entry.basis] += entry.is_reviewed and parts == {Part.RUN}
    return settled - Counter([Basis.EMENDED if settled[Basis.EMENDED] else Basis.KEPT])
