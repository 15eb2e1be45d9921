"""The files of an edition. The commands and the pipeline all write them here."""

from pathlib import Path

from bassette.edition.exports.csv_files import apparatus_csv, edition_csv
from bassette.edition.exports.file_names import EDITION_FILES
from bassette.edition.exports.latex import edition_latex
from bassette.edition.exports.publication import Publication
from bassette.edition.exports.tei import edition_tei
from bassette.edition.exports.workbooks import write_edition_workbook
from bassette.report.audit.page import audit_page
from bassette.sources.tables import AuditedTable
from bassette.support.files import write_text
from bassette.table.terms import FindingKind


def publication_of(result: AuditedTable) -> Publication:
    settings = result.folder.settings
    # An edition travels without its audit, so it says which formula its apparatus means.
    found = (one.text for one in result.audits[0].findings if one.kind == FindingKind.IDENTIFIED)
    return Publication(
        result.title,
        result.edition,
        settings.citation or "",
        " ".join(filter(None, [settings.provenance, *found])),
        result.folder.descriptions,
    )


def write_edition(result: AuditedTable, folder: Path) -> list[str]:
    """Write `EDITION_FILES` into `folder`, over any that are there, and return their names."""
    publication = publication_of(result)
    table, apparatus, workbook, latex, tei = (folder / name for name in EDITION_FILES)
    write_text(table, edition_csv(publication))
    write_text(apparatus, apparatus_csv(publication))
    write_edition_workbook(workbook, publication)
    write_text(latex, edition_latex(publication))
    write_text(tei, edition_tei(publication))
    return list(EDITION_FILES)


def write_page(table: Path, page: Path) -> None:
    """The page of the audit stored in `table`, with links to the edition's files beside it."""
    write_text(page, audit_page(table, {name: name for name in EDITION_FILES}))
