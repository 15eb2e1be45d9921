"""The files of an edition. The commands and the pipeline all write them here."""

from pathlib import Path

from bassette.edition.exports.csv_files import apparatus_csv, edition_csv
from bassette.edition.exports.file_names import EDITION_FILES
from bassette.edition.exports.latex import edition_latex
from bassette.edition.exports.printed.compose import printed_edition
from bassette.edition.exports.printed.records import PrintedEdition
from bassette.edition.exports.publication import Publication, Source
from bassette.edition.exports.tei import edition_tei
from bassette.edition.exports.workbooks import write_edition_workbook
from bassette.report.audit.page import audit_page
from bassette.sources.tables import AuditedTable
from bassette.support.files import write_text


def publication_of(result: AuditedTable) -> Publication:
    settings = result.folder.settings
    sources = {
        one.name: Source(
            one.title, one.citation, one.date, one.printing, bool(entry.name), one.description
        )
        for one, entry in zip(result.folder.witnesses, settings.witnesses, strict=True)
    }
    citation, provenance = settings.citation or "", settings.provenance or ""
    title = settings.title or result.folder.witnesses[0].title or result.title
    return Publication(title, result.edition, citation, provenance, sources)


def write_edition(
    result: AuditedTable, folder: Path, machine_notes: bool = False
) -> PrintedEdition:
    """Write `EDITION_FILES` into `folder`, over any that are there. Returns what the page prints."""
    publication = publication_of(result)
    printed = printed_edition(publication, machine_notes)
    table, apparatus, workbook, latex, tei = (folder / name for name in EDITION_FILES)
    write_text(table, edition_csv(publication))
    write_text(apparatus, apparatus_csv(publication))
    write_edition_workbook(workbook, publication)
    write_text(latex, edition_latex(printed))
    write_text(tei, edition_tei(publication))
    return printed


def write_page(table: Path, page: Path, printed: PrintedEdition) -> None:
    """The page of the audit stored in `table`, with links to the edition's files beside it."""
    write_text(page, audit_page(table, {name: name for name in EDITION_FILES}, printed=printed))
