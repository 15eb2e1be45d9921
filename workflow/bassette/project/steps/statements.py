"""Judge the sources' statements, and put all the verdicts into one table."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from bassette.claims import registry
from bassette.claims.judgement import COLUMNS
from bassette.support.store import read_records, write_table


def judge(
    files: list[Path],
    table: Path,
    modules: Sequence[str] = (),
    evidence: Mapping[str, Sequence[str | Path]] | None = None,
) -> None:
    """`modules` hold the checks that the files use, so that no other subject need be loaded.

    `evidence` has the files of the other jobs' results that the checks need, by the need's name.
    """
    for module in modules:
        import_module(module)
    every = [registry.read_statements(file) for file in files]
    needs = {name: need for statements in every for name, need in statements.needs.items()}
    results = {
        name: needs[name].read([Path(path) for path in paths])
        for name, paths in (evidence or {}).items()
        if paths
    }
    rows = [row for statements in every for row in registry.judge(statements, results)]
    write_table(table, rows, columns=COLUMNS)


def claims(parts: list[Path], table: Path) -> None:
    write_table(table, (row for part in parts for row in read_records(part)), columns=COLUMNS)
