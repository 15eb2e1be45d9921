"""`bassette identify`, and what a plain audit says that its table looks like."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from bassette.cli.audit_options import ORIGIN, FilesArgument, GivenOptions, with_table_options
from bassette.errors import printable
from bassette.support.terminal import Format, FormatOption, capped, print_json, progress_bar
from bassette.table.findings import first_few
from bassette.table.settings import AUTO, ReadingOptions, usages

if TYPE_CHECKING:
    from bassette.identify.result import Candidate, Identification
    from bassette.sources.tables import AuditedTable

_COLUMNS_NAMED = 6
_COMPUTED = "Computed from its labels"
_RELATED = "No function of its labels, but its cells are related"
_RELATED_TOO = "Made from other cells"
_EMPIRICAL = "No formula was found that accounts for these numbers. They may be observations."


def _line(one: "Candidate") -> str:
    return (
        f"{first_few(one.columns, _COLUMNS_NAMED)}: {one.name}\n"
        f"    {one.formula} reproduces {one.reproduces:,} of {one.cells:,} cells"
    )


def _candidates(found: "Identification") -> list["Candidate"]:
    return [*(found.model[1:] if found.model else ()), *found.candidates]


def _described(found: "Identification") -> Iterator[str]:
    from bassette.audit.formulas.formula import Formula

    adopted = found.adopted
    related = [one for one in adopted if not found.model and Formula(one.formula).lookups]
    computed = [one for one in adopted if one not in related]
    titled = {_COMPUTED: computed, _RELATED_TOO if computed else _RELATED: related}
    for title, listed in titled.items():
        yield from capped(title, map(_line, listed), len(listed), where="json")
    if not adopted:
        yield _EMPIRICAL
    others = _candidates(found)[len(adopted) :]
    yield from capped("Other candidates", map(_line, others), len(others), where="json")
    if adopted:
        from bassette.audit.judge import as_typed

        flags = [word for formula in found.formulas for word in ("--formula", formula)]
        typed = shlex.join(["--model", found.model[0]] if found.model else flags)
        typed = " ".join(filter(None, [typed, as_typed(found.reading)]))
        yield f"To audit it so, give `bassette audit` --formula {AUTO}, or {typed}"


def looks_like(result: "AuditedTable") -> str:
    """For a table that was audited with no formula. Empty if none suggests itself."""
    from bassette.audit.findings.identified import in_brief
    from bassette.sources.identification import identify_sample

    found = identify_sample(result.folder, result.audits[0].transcription)
    if not found or not found.adopted:
        return ""
    formulas = [found.model[1].formula] if found.model else found.formulas
    return printable(
        f"It looks like {in_brief(found.name, '; '.join(formulas))}. "
        f"To recompute its cells, add --formula {AUTO}."
    )


@with_table_options(*usages(ReadingOptions), "labels")
def identify(
    files: FilesArgument, options: GivenOptions, style: FormatOption = Format.text
) -> None:
    """Find what a table tabulates, from its numbers alone."""
    from bassette.sources.folder import requested_table
    from bassette.sources.identification import identify_witnesses
    from bassette.sources.tables import read_witnesses

    folder = requested_table(files, options, ORIGIN)
    with progress_bar("Reading pages") as advance:
        readings = read_witnesses(folder, advance)
    found, _ = identify_witnesses(folder, readings)
    if style == Format.json:
        print_json(
            {
                "kind": found.kind,
                "formulas": list(found.formulas),
                "model": found.model[0] if found.model else None,
                "reading": found.reading.stated(),
                "candidates": [asdict(one) for one in _candidates(found)],
            }
        )
    else:
        print(printable("\n".join(_described(found))))
