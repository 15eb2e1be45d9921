import pytest

from bassette.claims.registry import judge, read_statements
from bassette.errors import InputError
from bassette.games.bassette import D_ALEMBERT
from bassette.games.checks import algebra
from support import ROOT

SOURCES = {
    "dm": ROOT / "data/demoivre_1756_bassette/claims.yaml",
    "da": ROOT / "data/dalembert_1752_bassette/claims.yaml",
}


@pytest.fixture(scope="module")
def verdicts():
    return {row["id"]: row for path in SOURCES.values() for row in judge(read_statements(path))}


def rejudged(tmp_path, name, old, new):
    text = SOURCES[name[:2]].read_text("utf-8")
    assert old in text
    (tmp_path / "claims.yaml").write_text(text.replace(old, new), "utf-8")
    rows = judge(read_statements(tmp_path / "claims.yaml"))
    return next(row for row in rows if row["id"] == name)


def test_the_errata(verdicts):
    wrong = {name: row for name, row in verdicts.items() if row["verdict"] == "wrong"}
    assert set(wrong) == {"dm-case4-scheme", "dm-case4-face", "da-montmort-sum"}
    assert all(row["result_survives"] for row in wrong.values())
    assert wrong["dm-case4-face"]["counterexample"].startswith("N = 5,")
    assert "14/15" in wrong["da-montmort-sum"]["counterexample"]


def test_exceptions_just_outside_the_table_are_listed(verdicts):
    assert verdicts["dm-corollary2"]["verdict"] == "holds_with_exceptions"
    assert "N = 3," in verdicts["dm-corollary2"]["detail"]
    assert "N = 5," in verdicts["dm-corollary2"]["detail"]
    assert "N = 52" in verdicts["dm-corollary1"]["detail"]
    assert verdicts["da-sauveur"]["verdict"] == "not_checkable"


@pytest.mark.parametrize(
    "name, old, new, verdict",
    [
        ("dm-case4-face", '"(n-2)*(n-3)*(n-4)*y/', '"4*(n-2)*(n-3)*(n-4)*y/', "holds"),
        ("dm-case4-scheme", '"3*2*1", winning', '"3*2*1", losing', "holds_with_exceptions"),
        ("da-montmort-sum", "24*A + 24*(2/3)*A", "24*A + 24*(5/3)*A", "holds"),
        ("dm-example1", "1/600", "1/601", "wrong"),
        ("da-order", "[2, 3, 1, 4]", "[2, 3, 4, 1]", "wrong"),
        ("da-arrangements", "total: 120", "total: 100", "wrong"),
    ],
)
def test_the_verdict_follows_the_record(tmp_path, name, old, new, verdict):
    assert rejudged(tmp_path, name, old, new)["verdict"] == verdict


def test_a_reading_is_never_executed(tmp_path):
    with pytest.raises(InputError, match="da-faced-return"):
        rejudged(tmp_path, "da-faced-return", '"A + (2/3)*A"', '"exit(1)"')


def test_symbolic_sums_agree_with_the_engine():
    general = {k: algebra.Scheme(k).quantity("loss") for k in range(1, 5)}
    for n, k in D_ALEMBERT.states():
        formula = algebra.loss_before_the_turn() if n == 52 else general[k]
        value = formula.subs({algebra.n: n, algebra.y: algebra.rational(D_ALEMBERT.face)})
        assert value == algebra.rational(D_ALEMBERT.loss(n, k))
