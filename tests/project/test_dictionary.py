"""The copy of results/README.md that a project gets."""

import re

from bassette.project.leftovers import dictionary_for
from support import ROOT

WHOLE = (ROOT / "results/README.md").read_text("utf-8")


def headings(text):
    return re.findall("^## (.*)", text, re.M)


def test_a_users_own_table_is_described_alone():
    own = dictionary_for(WHOLE, ["results/report.html", "results/audit/intérêt.parquet"])
    assert headings(own) == ["Conventions", "Audits"]
    assert not re.search("Moivre|punter|blackjack|1756", own, re.I)
    assert "](../" not in own and "a scan (bassette's docs/scanning.md)" in own
    assert own.splitlines()[:3] == WHOLE.splitlines()[:3], "by which a run knows it for ours"


def test_each_section_comes_with_its_results():
    names = ["bassette/loss", "blackjack/removal", "claims", "audit/mine"]
    planned = [f"results/{name}.parquet" for name in names]
    assert headings(dictionary_for(WHOLE, planned)) == headings(WHOLE)
    assert headings(dictionary_for(WHOLE, planned[1:3])) == ["Conventions", "Blackjack", "Claims"]
