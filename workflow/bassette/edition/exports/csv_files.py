"""The edition and its apparatus as CSV."""

from collections.abc import Iterator
from dataclasses import asdict

from bassette.edition.exports.publication import Publication
from bassette.edition.exports.wording import (
    queries_in_words,
    remarks,
    stale_text,
    verdict,
)
from bassette.edition.records import MARGIN, OMITTED
from bassette.support.spreadsheets import BYTE_ORDER_MARK, csv_text

HEADS = [
    *("row", "column", "kind", "lemma", "witness", "printed", "status", "diagnosis"),
    *("computed", "siglum", "basis", "editor", "by", "reason", "transcribed", "section", "note"),
    *("part", "run"),
]
_QUERY_HEADING = "Not yet reviewed"


def _open_queries(publication: Publication) -> dict[int, str]:
    """By row, those on a witness that the edition follows, or its damage would pass unseen."""
    rows: dict[int, dict[str, None]] = {}
    for entry in (*publication.edition.labels, *publication.edition.entries):
        row = max(entry.row_index, 0)  # a heading's goes to the first row
        is_followed = any(query.witness in entry.text_witnesses for query in entry.queries)
        if is_followed and (entry.to_review or entry.awaits_run):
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
            lines.append(publication.lines[row] + ([queries.get(row, "")] if queries else []))
    return BYTE_ORDER_MARK + csv_text(lines[0], lines[1:])


def apparatus_rows(publication: Publication) -> Iterator[list[str]]:
    """Under `HEADS`: one for each reading of each entry, and then one for each stale decision."""
    sigla, sections = publication.sigla, publication.edition.grid.sections
    runs = {(run.witness, row): run.text for run in publication.omissions for row in run.rows}
    labels = publication.edition.rows
    for entry in publication.apparatus:
        row = "" if entry.row_index == MARGIN else labels[entry.row_index]
        column = "" if entry.column_index == MARGIN else publication.columns[entry.column_index]
        decision = verdict(entry)
        signed = (decision.editor, decision.by, decision.reason) if decision else (None,) * 3
        signature = [part or "" for part in signed]
        note = " ".join(text for _, text in remarks(entry, sigla))
        for reading in entry.readings:
            run = runs.get((reading.witness, entry.row_index))
            yield [
                *(row, column, entry.kind, entry.text),
                *(reading.witness, reading.printed, reading.status, reading.diagnosis),
                *(entry.lemma or "", sigla[reading.witness], entry.basis, *signature),
                reading.transcribed or "",
                sections[entry.row_index] if sections and entry.row_index != MARGIN else "",
                f"Omits {run}." if run and reading.status == OMITTED else note,
                *(entry.part, publication.run_title(entry)),
            ]
    for ruling in publication.edition.stale:
        own = asdict(ruling.decision) | {"kind": "stale_decision", "note": stale_text(ruling)}
        yield [own.get(head) or "" for head in HEADS]


def apparatus_csv(publication: Publication) -> str:
    return BYTE_ORDER_MARK + csv_text(HEADS, apparatus_rows(publication))
