"""What reading and judging statements import, each seen in a process of its own."""

import subprocess
import sys

from bassette.claims.registry import read_statements
from support import ROOT

SLOW_TO_IMPORT = {"sympy", "numba", "numpy", "pyarrow"}
GAMES, BLACKJACK = "bassette.games", "bassette.blackjack"


def imported_by(program):
    listing = f"{program}\nimport sys\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def imported_by_the_job(path):
    return imported_by(f"""
from pathlib import Path
from bassette.project.steps.statements import judge
judge([Path({str(path)!r})], Path({str(path.with_suffix(".parquet"))!r}), {read_statements(path).modules})
""")


def test_validating_every_statement_imports_nothing_slow():
    imported = imported_by(f"""
from pathlib import Path
from bassette.claims.registry import read_statements
for path in Path({str(ROOT)!r}).glob("data/*/*claims.yaml"):
    read_statements(path)
""")
    assert {f"{GAMES}.checks", f"{BLACKJACK}.checks"} <= imported
    assert not imported & SLOW_TO_IMPORT


def test_a_job_on_bassette_imports_nothing_of_blackjack(claims_file):
    loss = 'figure, expression: "bassette_loss(5, 1)", printed: 1/5'
    imported = imported_by_the_job(claims_file(loss, "fewer_cards, face: 1/2"))
    assert GAMES in imported and BLACKJACK not in imported


def test_a_job_on_blackjack_imports_nothing_of_bassette(claims_file):
    edge = 'house_edges, bets: [{game: "roulette, two zeros", printed: 5.3%}]'
    imported = imported_by_the_job(claims_file("figure, expression: sqrt(4), printed: 2", edge))
    assert BLACKJACK in imported and GAMES not in imported


def test_a_job_with_general_checks_imports_no_subject(claims_file):
    imported = imported_by_the_job(claims_file("inequality, chain: 1 < sqrt(2)"))
    assert not imported & {GAMES, BLACKJACK}
