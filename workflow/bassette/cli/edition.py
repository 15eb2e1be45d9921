"""`bassette edition`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bassette.errors import InputError
from bassette.support.terminal import ForceOption, progress_bar

if TYPE_CHECKING:
    from bassette.sources.tables import AuditedTable

FolderArgument = Annotated[Path, Argument(help="The table's folder, or its table.yaml.")]
OutOption = Annotated[Path, Option(help="Write the edition, its apparatus and the report here.")]
NotesOption = Annotated[
    bool,
    Option("--machine-notes", help="Print the audit's remarks too, after the editor's words."),
]


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _summary(result: "AuditedTable", out: Path) -> list[str]:
    from bassette.edition.exports.file_names import EDITION_FILES
    from bassette.edition.exports.latex_text import characters_not_drawn
    from bassette.edition.exports.wording import mark_of, stale_text

    edition, counts = result.edition, result.edition.counts()
    entries = (*edition.entries, *edition.labels)
    doubted = sum(entry.to_review and mark_of(entry) == "doubted" for entry in entries)
    lines = [
        result.title,
        f"  Chosen and not yet reviewed: {counts['chosen']}",
        f"  Undisputed but doubtful, and not yet reviewed: {doubted}",
        f"  Kept: {counts['kept']}",
        f"  Emended: {counts['emended']}",
        f"  Retranscribed: {counts['retranscribed']}",
        f"  Stale decisions, not applied: {counts['stale']}",
        *(f"    {stale_text(ruling)}" for ruling in edition.stale),
        *result.folder.warnings,
    ]
    if lacking := characters_not_drawn((out / "edition.tex").read_text("utf-8")):
        lines.append(f"edition.tex has no type for {', '.join(lacking)}, and prints these codes.")
    return [*lines, f"Written to {out}: {', '.join(EDITION_FILES)}, report.html, audit.parquet"]


def edition(
    folder: FolderArgument,
    out: OutOption,
    force: ForceOption = False,
    machine_notes: NotesOption = False,
) -> None:
    """Write a table's edition, under the editor's decisions, as CSV, xlsx, LaTeX and TEI."""
    from bassette.cli.audit_out import check_out_folder, inputs_of, write_out_folder
    from bassette.sources.folder import names_a_folder, open_folder
    from bassette.sources.tables import audit_table
    from bassette.support.collector import kept_for_good

    if not folder.exists():
        raise InputError(f"{folder} doesn't exist.")
    if not names_a_folder([folder]):
        raise InputError(
            f"{folder} is not a table's folder: make one with `bassette init`, "
            "or use `bassette audit --out`."
        )
    table = open_folder(folder)
    check_out_folder(out, inputs_of(table), force, edition_only=True)
    with progress_bar("Auditing") as advance, kept_for_good():
        result = audit_table(table, advance)
        write_out_folder(out, result, force, edition_only=True, machine_notes=machine_notes)
    print("\n".join(map(_printable, _summary(result, out))))
