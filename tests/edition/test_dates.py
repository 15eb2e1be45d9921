"""A witness's date, title and citation, and the direction that dates give to descent."""

import json

import pytest

import copying
from bassette.cli.audit_text import describe
from bassette.errors import InputError
from bassette.report.audit.page import audit_page
from bassette.sources.edition_files import write_edition
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table
from bassette.table.dates import is_earlier


def audited(folder, formula=copying.FORMULA, **witnesses):
    """Each witness is the rows in which it has a wrong digit, and its keys."""
    for name, (wrong, _) in witnesses.items():
        rows = [list(row) for row in copying.original(30)]
        for row in wrong:
            text = rows[row][1]
            rows[row][1] = f"{text[:3]}{(int(text[3]) + 5) % 10}{text[4:]}"
        (folder / f"{name}.csv").write_text("\n".join(map(",".join, rows)))
    entries = [{"file": f"{name}.csv", **keys} for name, (_, keys) in witnesses.items()]
    model = {"formula": formula, "method": "direct"} if formula else {}
    (folder / "table.yaml").write_text(
        json.dumps({"format_version": 1, "witnesses": entries, **model})
    )
    return audit_table(open_folder(folder))


def summary(result):
    return " ".join(result.edition.descent.summary)


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ("999", "1771", True),
        ("-200", "-150", True),
        ("1771-03", "1771-04-01", True),
        ("1768/1771", "1772", True),
        ("1768/1771", "1771", False),
        ("1771", "1771-12-31", False),
        ("1810", "1771", False),
        (None, "1771", False),
    ],
)
def test_only_dates_that_do_not_overlap_are_in_order(first, second, expected):
    assert is_earlier(first, second) is expected


@pytest.mark.parametrize("date", ["c. 1771", "1771-13", "1771-02-30", "1810/1771", "", ["1771"]])
def test_a_bad_date_is_refused(tmp_path, date):
    with pytest.raises(InputError, match=r"witnesses\.0\.date must be"):
        audited(tmp_path, a=((), {"date": date}))


def test_a_later_witness_is_never_the_exemplar_of_an_earlier(tmp_path):
    result = audited(tmp_path, a=((4, 8), {"date": 1771}), b=((4,), {"date": 1810}))
    assert "exemplar" not in summary(result)
    assert "b has no fault of its own, but is later than a" in summary(result)
    assert "It may descend from a, with 1 fault corrected, or from a source" in summary(result)
    assert result.about()["descent"]["agreements"][0]["earlier"] == "a"
    result = audited(tmp_path, a=((4, 8), {"date": 1810}), b=((4,), {"date": 1771}))
    assert "b has no fault of its own, so it may be the exemplar of a." in summary(result)
    assert "a (1810) shares 1 fault with the earlier b (1771)" in summary(result)


def test_a_branch_with_an_earlier_witness_is_ruled_out_whole(tmp_path):
    result = audited(
        tmp_path,
        a=((4, 8, 12, 14), {"date": "1768/1771"}),
        b=((4, 8, 12, 16), {"date": 1850}),
        c=((4,), {"date": 1810}),
        d=((4, 20), {}),
    )
    assert "it may be the exemplar of d, though not of the earlier a." in summary(result)
    assert "α (by 1771, 2 faults)" in describe(result)
    assert "a (1768/1771, 1 fault)" in describe(result)


def test_dates_alone_show_no_copying(tmp_path):
    witnesses = {"a": ((4,), {"date": 1771}), "b": ((8,), {"date": 1810})}
    assert "b (1810) shares no fault with an earlier" in summary(audited(tmp_path, **witnesses))
    assert "If one was copied from the other, b is" in summary(audited(tmp_path, None, **witnesses))


def test_the_readings_of_a_printing_have_one_date(tmp_path):
    first = (4,), {"printing": "P", "date": 1771}
    result = audited(tmp_path, a=first, b=((4,), {"printing": "P"}))
    assert result.folder.dates == {"a": "1771", "b": "1771"}
    with pytest.raises(InputError, match="two dates, 1771 and 1772"):
        audited(tmp_path, a=first, b=((4,), {"printing": "P", "date": 1772}))


def test_a_witness_is_cited_in_the_terminal_the_page_and_the_edition(tmp_path):
    keys = {"title": "Sums <b>", "citation": "London, p. 12.", "date": 1771}
    result = audited(tmp_path, a=((4,), keys), b=((), {}))
    assert "Sums <b>. London, p. 12. 1771." in describe(result)
    result.write(tmp_path / "audit.parquet")
    write_edition(result, tmp_path)
    escaped = "Sums &lt;b&gt;. London, p. 12. 1771."
    assert escaped in audit_page(tmp_path / "audit.parquet", {})
    assert f"a: {escaped}" in (tmp_path / "edition.xml").read_text("utf-8")
    assert "London, p. 12. 1771." in (tmp_path / "edition.tex").read_text("utf-8")
