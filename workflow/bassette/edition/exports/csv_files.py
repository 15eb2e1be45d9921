"""The edition and its apparatus as CSV."""

from collections.abc import Iterator, Sequence

from bassette.edition.apparatus import OMITTED, ApparatusEntry
from bassette.edition.exports.publication import Publication
from bassette.edition.exports.wording import (
    lemma_of,
    queries_in_words,
    remarks,
    sigla_of,
    stale_text,
    verdict,
)
from bassette.support.spreadsheets import BYTE_ORDER_MARK, csv_text

HEADS = [
    *("row", "column", "kind", "lemma", "witness", "printed", "status", "diagnosis"),
    *("computed", "siglum", "basis", "editor", "by", "reason", "transcribed", "section", "note"),
]
_QUERY_HEADING = "Not yet reviewed"


def _open_queries(publication: Publication) -> dict[int, str]:
    """By row, those on a witness that the edition follows, or its damage would pass unseen."""
    rows: dict[int, dict[str, None]] = {}
    for (row, _), entry in publication.entries.items():
        is_followed = any(query.witness in entry.text_witnesses for query in entry.queries)
        if is_followed and entry.is_to_review:
            texts = queries_in_words(entry, publication.sigla)
            rows.setdefault(row, {}).update(dict.fromkeys(texts))
    return {row: " ".join(texts) for row, texts in rows.items()}


def edition_csv(publication: Publication) -> str:
    """The table, with a last column of remarks for as long as a query is open.

    Each section has its title and the heading above it.
    """
    queries = _open_queries(publication)
    heading = publication.heading() + ([_QUERY_HEADING] if queries else [])
    lines = []
    for section, rows in publication.parts():
        if section:
            lines.append([section, *[""] * (len(heading) - 1)])
        lines.append(heading)
        for row in rows:
            lines.append(publication.line(row) + ([queries.get(row, "")] if queries else []))
    return BYTE_ORDER_MARK + csv_text(lines[0], lines[1:])


def apparatus_rows(
    entries: Sequence[ApparatusEntry], publication: Publication | None = None
) -> Iterator[list[str]]:
    """Under `HEADS`: one for each reading of each entry, and then one for each stale decision."""
    witnesses = dict.fromkeys(reading.witness for entry in entries for reading in entry.readings)
    sigla = publication.sigla if publication else sigla_of(witnesses)
    sections = publication.edition.grid.sections if publication else []
    omissions = publication.omissions if publication else []
    runs = {(run.witness, row): run.text for run in omissions for row in run.rows}
    for entry in entries:
        decision = verdict(entry)
        signature = [decision.get(key) or "" for key in ("editor", "by", "reason")]
        note = " ".join(text for _, text in remarks(entry, sigla))
        for reading in entry.readings:
            run = runs.get((reading.witness, entry.row_index))
            yield [
                *(entry.row, entry.column, entry.kind, lemma_of(entry)),
                *(reading.witness, reading.printed, reading.status, reading.diagnosis),
                *(entry.lemma or "", sigla[reading.witness], entry.basis, *signature),
                reading.transcribed or "",
                sections[entry.row_index] if sections else "",
                f"Omits {run}." if run and reading.status == OMITTED else note,
            ]
    for ruling in publication.edition.stale if publication else []:
        own = ruling.record() | {"kind": "stale_decision", "note": stale_text(ruling)}
        yield [own.get(head) or "" for head in HEADS]


def apparatus_csv(entries: Sequence[ApparatusEntry], publication: Publication | None = None) -> str:
    """The `publication` that the entries are of adds its sections and stale decisions."""
    return BYTE_ORDER_MARK + csv_text(HEADS, apparatus_rows(entries, publication))
