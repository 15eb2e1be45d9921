"""`bassette init`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from bassette.cli.audit_options import ORIGIN, FilesArgument, GivenOptions, with_table_options
from bassette.errors import InputError, printable
from bassette.support.terminal import progress_bar
from bassette.table.terms import FindingKind

_CONFIG = Path("config.yaml")
_SCANS_KEPT = "A scan is kept as its reading, a .tsv file that you can correct, with its pages."
_NEW_CONFIG = """\
format_version: 1
sources: own  # the folders in ./data; or all, to add the bundled ones; or a list of names
"""


def _settle_config(name: str) -> str:
    """Write a config unless there is one. Returns what the user should know about it."""
    from bassette.project.config import USER_FILES
    from bassette.support.documents import read_yaml
    from bassette.support.files import write_text

    existing = [path for path in USER_FILES if os.path.lexists(path)]
    if not existing:
        write_text(_CONFIG, _NEW_CONFIG)
        return f"Wrote {_CONFIG}, which chooses the tables in ./data."
    deciding, sources = existing[-1], "all"
    for path in existing:
        try:
            document = read_yaml(path)
        except InputError as error:
            return f"Note: {path} is left as it is, and needs mending: {error}"
        if isinstance(document, dict) and "sources" in document:
            deciding, sources = path, document["sources"]
    if sources == "all":
        return (
            f"Note: {deciding} is left as it is, and runs the bundled sources too. "
            "Put `sources: own` in it to run yours alone."
        )
    if sources in ("own", name) or (isinstance(sources, list) and name in sources):
        return f"{deciding} is left as it is, and chooses this table."
    return (
        f"Note: {deciding} is left as it is, and its `sources` leave this table out. "
        f"Add {name} to them."
    )


@with_table_options()
def init(
    files: FilesArgument,
    options: GivenOptions,
    name: Annotated[
        str | None, Option(help="The folder to make in data/. Default: the first file's name.")
    ] = None,
) -> None:
    """Start a project here: copy a table into data/ and describe it, ready for `bassette run`."""
    from bassette.audit.records import tally
    from bassette.sources.folder import names_a_folder, requested_table
    from bassette.sources.new_folder import place_for, with_titles, write_folder
    from bassette.sources.registry import auditor_maker
    from bassette.sources.tables import audit_table, read_witnesses

    folder = requested_table(files, options, ORIGIN)
    suggestion = folder.path.resolve().parent.name if names_a_folder(files) else files[0].stem
    place = place_for(name, suggestion)
    with progress_bar("Auditing") as advance:
        # Tables of one file are told apart by their titles. A chart's files are read otherwise.
        is_new = not names_a_folder(files) and not auditor_maker(folder.settings.model)
        if is_new and len(set(folder.files)) < len(folder.files):
            folder = with_titles(folder, read_witnesses(folder, advance))
        result = audit_table(folder, advance)
    description = write_folder(place, result.folder, [one.transcription for one in result.audits])
    lines = [
        *map(tally, result.audits),
        *dict.fromkeys(
            finding.text
            for one in result.audits
            for finding in one.findings
            if finding.fault or finding.kind == FindingKind.IDENTIFIED
        ),
        "",
        f"Wrote {description} beside a copy of each witness. Check in it what was inferred.",
        *([_SCANS_KEPT] if any(one.transcription.scan for one in result.audits) else []),
        _settle_config(place.name),
        "",
        f"To see the faults: bassette audit {shlex.quote(str(place))}",
        "Next, for the report: bassette run",
    ]
    print(printable("\n".join(lines)))
