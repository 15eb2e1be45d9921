"""Audit the tables under data/, and write their editions."""

from pathlib import Path

from bassette.audit.findings.sensitivity import COLUMNS, plant_every_slip
from bassette.errors import InputError
from bassette.sources.edition_files import write_edition, write_page
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table
from bassette.support.store import write_table


def audit(description: Path, table: Path, page: Path) -> None:
    """The edition's files go beside the `page`."""
    folder = open_folder(description)
    try:
        result = audit_table(folder)
        result.write(table)
    except InputError as error:
        raise InputError(f"{description}: {error}") from None
    write_page(table, page, write_edition(result, page.parent))


def sensitivity(description: Path, table: Path) -> None:
    first_witness = audit_table(open_folder(description)).audits[0]
    write_table(table, plant_every_slip(first_witness), columns=COLUMNS)
