"""Judge the sources' statements, and put all the verdicts into one table."""

from importlib import import_module
from pathlib import Path

from bassette.claims import registry
from bassette.claims.record import COLUMNS
from bassette.support.store import read_about, read_records, write_table


def judge(
    files: list[Path],
    table: Path,
    rule_search: list[Path] | None = None,
    tallies: list[Path] | None = None,
    hand_calculation: list[Path] | None = None,
) -> None:
    """The last three are other jobs' results, if the run has them and the checks ask."""
    runs = None
    if tallies:
        # The simulator is slow to import, and most statements have no use for it.
        runs = import_module("bassette.blackjack.steps.counting").summaries(tallies)
    tried = [row for path in rule_search for row in read_records(path)] if rule_search else None
    redone = None
    for path in hand_calculation or []:
        redone = read_about(path) | {"upcards": read_records(path)}
    evidence = registry.Evidence(tried, runs, redone)
    verdicts = [
        row for file in files for row in registry.judge(registry.read_statements(file), evidence)
    ]
    write_table(table, verdicts, columns=COLUMNS)


def claims(parts: list[Path], table: Path) -> None:
    write_table(table, (row for part in parts for row in read_records(part)), columns=COLUMNS)
