from bassette.audit.compare import audit
from bassette.audit.findings import sensitivity
from bassette.audit.reading.witness import read_table


def test_a_planted_slip_leaves_no_trace_on_the_next(tmp_path):
    # Trailing zeros are dropped here, so a slip in one column can bear on the precision of both.
    rows = (f"{n},{round(n / 7, 2)},{round(n / 4 + 0.05, 2)}" for n in range(1, 7))
    (tmp_path / "table.csv").write_text("\n".join(["n,a,b", *rows]))
    table = audit(read_table(tmp_path / "table.csv"), {"a": "row/7", "b": "row/4 + 0.05"})
    planted = list(sensitivity.plant_every_slip(table))
    assert len(planted) > 200
    assert all(one["caught"] for one in planted if one["planted"].startswith("9"))
    assert planted == list(sensitivity.plant_every_slip(table))
