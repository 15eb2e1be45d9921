"""An audit's findings, for the terminal."""

from collections.abc import Iterator

from bassette.audit.cells import Audit, Cell
from bassette.audit.formulas.sheet import NO_FORMULA
from bassette.audit.records import Writer, method_summary, rounding_summary
from bassette.cli.collation_text import across_the_witnesses, of_the_editor
from bassette.cli.listing import MOST_LISTED, capped, short
from bassette.errors import printable
from bassette.sources.tables import AuditedTable

_MOST_ONE_OFF_LISTED = 10
_MOST_SUSPECTS_BESIDE_A_FORMULA = 5  # the weaker evidence must not bury the stronger
_DIAGNOSES = {"unexplained": "no simple slip explains it"}


def _cells(count: int) -> str:
    return "1 cell" if count == 1 else f"{count} cells"


def _lacks_formula(cell: Cell) -> bool:
    return cell.status == "unchecked" and (cell.suspect or cell.note == NO_FORMULA)


def _tally(audit: Audit) -> str:
    counts = audit.counts()
    words = {"last_digit": "one off in the last place"}
    if counts["error"] > 1:
        words["error"] = "errors"
    if audit.model and counts["unchecked"] == sum(map(_lacks_formula, audit.cells)):
        words["unchecked"] = "with no formula"
    listed = ", ".join(f"{n} {words.get(status, status)}" for status, n in counts.items() if n)
    return f"{audit.transcription.witness}: {_cells(sum(counts.values()))}: {listed}."


def _noise(audit: Audit) -> Iterator[str]:
    noise = [cell for cell in audit.cells if cell.status == "noise"]
    scattered = sum(bool(cell.residual) for cell in noise)
    causes = []
    if scattered < len(noise):
        causes.append(f"the author's method gives {_cells(len(noise) - scattered)} just as printed")
    if scattered:
        causes.append(f"the scatter allowed for the table covers {_cells(scattered)}")
    if causes:
        yield f"Noise is no fault: {', and '.join(causes)}."


def _witness(audit: Audit) -> Iterator[str]:
    table, writer = audit.transcription, Writer(audit)

    def listing(title: str, cells: list[Cell], most: int = MOST_LISTED) -> Iterator[str]:
        def line(cell: Cell) -> str:
            section = table.sections[cell.row_index] if table.sections else "row"
            label = short(table.rows[cell.row_index])
            says_section = cell.choice and label.lower().startswith(section)  # as Hard 16 does
            text = (
                f"{label if says_section else f'{section} {label}'}, "
                f"column {short(table.columns[cell.column_index])}: "
                f"{short(cell.printed) or '(empty)'}"
            )
            if (cell.suspect or not cell.obstacle) and (expected := writer.expected(cell)):
                text += f", expected {expected}"
            diagnosis = "" if cell.status == "last_digit" or cell.choice else cell.diagnosis
            diagnosis = _DIAGNOSES.get(diagnosis, diagnosis.replace("_", " "))
            if remarks := "; ".join(filter(None, (diagnosis, cell.note))):
                text += f" ({remarks})"
            if place := table.place(cell.row_index, cell.column_index):
                text += f" [{place}]"
            return text

        return capped(title, map(line, cells), len(cells), most)

    yield _tally(audit)
    yield from table.notes
    yield from rounding_summary(audit)
    yield from method_summary(audit)
    yield from (finding.text for finding in audit.findings)
    faults = audit.faults()
    yield from listing("Faults, largest first", [c for c in faults if c.opinion != "misread"])
    misread = [cell for cell in faults if cell.opinion == "misread"]
    yield from listing("Probably misread, so look at the page and retranscribe", misread)
    suspects = [cell for cell in audit.cells if cell.suspect]
    if audit.model:
        title = "Suspects where there is no formula"
        yield from listing(title, suspects, _MOST_SUSPECTS_BESIDE_A_FORMULA)
    else:
        yield from listing("Suspects", suspects)
    if audit.model and not any(finding.kind == "formula_misfit" for finding in audit.findings):
        yield from listing(
            "Unchecked",
            [
                cell
                for cell in audit.cells
                if cell.status == "unchecked" and not _lacks_formula(cell)
            ],
        )
    one_off = [cell for cell in audit.cells if cell.status == "last_digit"]
    if len(one_off) <= _MOST_ONE_OFF_LISTED:
        yield from listing("One off in the last place, and not counted as faults", one_off)
    else:
        yield f"{len(one_off)} cells are one off in the last place, and are not counted as faults."
    yield from _noise(audit)
    if audit.has_fault:
        return
    unchecked = [cell for cell in audit.cells if cell.status == "unchecked"]
    if not unchecked:
        yield "No fault was found."
    elif audit.methods and all(map(_lacks_formula, unchecked)):
        yield "No fault was found where there is a formula."


def describe(result: AuditedTable) -> str:
    parts = [list(_witness(audit)) for audit in result.audits]
    if len(result.audits) > 1:
        parts.append(list(across_the_witnesses(result.edition)))
    parts.append(list(of_the_editor(result.edition)))
    return printable("\n\n".join("\n".join(lines) for lines in parts if lines))
