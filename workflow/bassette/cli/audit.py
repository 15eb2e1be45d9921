"""`bassette audit`."""

from pathlib import Path

import typer

from bassette.cli.audit_options import ORIGIN, FilesArgument, GivenOptions, with_table_options
from bassette.cli.identify import looks_like
from bassette.support.terminal import (
    ForceOption,
    OutOption,
    StrictOption,
    TableFormat,
    TableFormatOption,
    print_csv,
    print_json_with_list,
    progress_bar,
)

FAULT_FOUND = 1


def report_audit(
    files: list[Path],
    options: GivenOptions,
    out: Path | None,
    strict: bool,
    style: str,
    force: bool = False,
) -> None:
    """Audit `files` under `options`, the keys of table.yaml. The rest are the command's flags."""
    from bassette.audit.records import COLUMNS
    from bassette.cli.audit_text import describe
    from bassette.sources.folder import requested_table
    from bassette.sources.tables import audit_table
    from bassette.support.collector import kept_for_good

    folder = requested_table(files, options, ORIGIN)
    if out:
        # Only here, since the page and the exports are slow to import.
        from bassette.cli.audit_out import check_out_folder, write_out_folder

        check_out_folder(out, folder.files, force)
    with progress_bar("Auditing") as advance, kept_for_good():
        result = audit_table(folder, advance)
        if out:
            write_out_folder(out, result, force)
    if style == TableFormat.json:
        print_json_with_list(result.about(), "cells", result.records())
    elif style == TableFormat.csv:
        print_csv(list(COLUMNS), result.records())
    else:
        print(describe(result))
        is_plain = folder.settings.formula is None and folder.settings.model is None
        if is_plain and (suggestion := looks_like(result)):
            print(f"\n{suggestion}")
        if out:
            print(f"\nThe report is {out / 'report.html'}")
    if strict and any(one.has_fault for one in result.audits):
        raise typer.Exit(FAULT_FOUND)


@with_table_options()
def audit(
    files: FilesArgument,
    options: GivenOptions,
    out: OutOption = None,
    strict: StrictOption = False,
    style: TableFormatOption = TableFormat.text,
    force: ForceOption = False,
) -> None:
    """Audit a transcription cell by cell. With no formula or model, use finite differences."""
    report_audit(files, options, out, strict, style, force)
