from bassette.audit.compare import audit
from bassette.audit.findings import sensitivity
from bassette.audit.findings.statuses import give_statuses
from bassette.audit.reading.witness import read_table


def test_sparing_the_unchanged_columns_changes_no_verdict(tmp_path, monkeypatch):
    # Trailing zeros are dropped here, so a slip in one column can bear on the precision of both.
    rows = (f"{n},{round(n / 7, 2)},{round(n / 4 + 0.05, 2)}" for n in range(1, 7))
    (tmp_path / "table.csv").write_text("\n".join(["n,a,b", *rows]))
    table = audit(read_table(tmp_path / "table.csv"), {"a": "row/7", "b": "row/4 + 0.05"})
    spared = list(sensitivity.plant_every_slip(table))
    monkeypatch.setattr(
        sensitivity, "give_statuses", lambda trial, methods, settle: give_statuses(trial, methods)
    )
    assert len(spared) > 200
    assert spared == list(sensitivity.plant_every_slip(table))
