"""The printed edition, from its title to its last note."""

from collections.abc import Iterator

from bassette.edition.exports.printed.introduction import computation, descent, witnesses
from bassette.edition.exports.printed.notes import ABBREVIATIONS, Annotator
from bassette.edition.exports.printed.records import (
    Apparatus,
    Block,
    Face,
    Paragraph,
    PrintedEdition,
    Section,
    Small,
    Span,
    Text,
)
from bassette.edition.exports.printed.sheets import sheets_of
from bassette.edition.exports.publication import Publication
from bassette.edition.exports.wording import MARKS, SIGNS
from bassette.support.collector import collector_paused

_AFTER_A_MEANING = ".\N{EM SPACE}"
_FORM = "Notes", "go by row, and give the edition’s reading before ] and those that differ after it"


def _key(meanings: list[tuple[str | Span, str]]) -> Iterator[Block]:
    pieces: Text = ()
    for sign, meaning in meanings:
        pieces += (sign, f"\N{NO-BREAK SPACE}{meaning}", _AFTER_A_MEANING)
    if pieces:
        yield Small((*pieces[:-1], "."))


def _table(publication: Publication) -> Iterator[Block]:
    used = set(publication.marks.values())
    yield from _key([(SIGNS[mark], meaning) for mark, meaning in MARKS.items() if mark in used])
    yield from sheets_of(publication)


def _apparatus(publication: Publication) -> Iterator[Block]:
    annotator = Annotator(publication)
    if omissions := annotator.omissions():
        yield Paragraph(omissions)
    if lines := list(annotator.lines()):
        used = {piece for line in lines for piece in line}
        spans = ((Span(Face.ITALIC, word), meaning) for word, meaning in ABBREVIATIONS.items())
        yield from _key([_FORM, *(pair for pair in spans if pair[0] in used)])
        yield Apparatus(lines)


@collector_paused()
def printed_edition(publication: Publication, machine_notes: bool = False) -> PrintedEdition:
    editors = publication.editors()
    sections = [
        Section("Witnesses", [*witnesses(publication), *descent(publication)]),
        Section("Computation", [*computation(publication)]),
        Section("Table", [*_table(publication)]),
        Section("Apparatus", [*_apparatus(publication)]),
        Section("Stale decisions, not applied", [Small((text,)) for text in publication.stale()]),
    ]
    return PrintedEdition(
        publication.title,
        f"Edited by {', '.join(editors)}" if editors else "",
        list(filter(None, [publication.citation, publication.provenance])),
        [section for section in sections if section.blocks],
        machine_notes,
    )
