import pytest

from bassette.claims.checks import CHECKS, Need, check
from bassette.claims.record import Outcome, Verdict, over_cases
from bassette.claims.registry import judgements, read_statements, register
from bassette.claims.shapes import Keys, whole
from bassette.errors import InputError
from bassette.support import subjects
from support import ROOT

RANKING = "ranking, face: 1/2, rising: [2, 3, 1, 4]"
SHOE = "shoe_value, printed: 1%"
TRUE, FALSE = (f"figure, expression: 1/3, printed: {printed}" for printed in ("0.33", "0.34"))


@pytest.mark.parametrize(
    "keys, complaint",
    [
        (f"{RANKING}, gmae: pharaon", "'gmae' is not a known key (did you mean game?)"),
        (f"{RANKING}, game: faraon", "did you mean pharaon?"),
        (f"{RANKING}, conclusion: nowhere", "conclusion can't be 'nowhere'"),
        ("rankng, face: 1/2", "did you mean ranking?"),
        ("ranking, face: 1/2", "the key rising is missing"),
        ("ranking, face: 1/2, rising: [2, 2]", "rising has a number of copies twice"),
        (f"{SHOE}, rules: {{}}, decks: 8", "'decks' is not a known key (it belongs inside rules)"),
        (f"{SHOE}, rules: {{dekcs: 8}}", "'rules.dekcs' is not a known key"),
        (f"{SHOE}, rules: {{decks: 1.5}}", "rules.decks must be a whole number"),
        (f"{SHOE}, rules: {{h17: often}}", "rules.h17 must be true or false"),
        (f"{SHOE}, rules: {{}}, insurance: maybe", "insurance can't be 'maybe'"),
        ("house_edges, bets: [{game: whist, printed: 1%}]", "bets.1.game can't be 'whist'"),
        ("does_better, comparisons: []", "comparisons must have 1 or more entries"),
        ("figure, expression: 1/3, printed: a third", "printed: 'a third' is not a figure"),
        ("figure, expression: x, printed: 1", "expression: the name 'x' is not declared"),
        ("figure, expression: exit(1), printed: 1", "there is no function 'exit'"),
        ("figure, expression: a, where: {a: b, b: a}, printed: 1", "a is defined by itself"),
        (f"{TRUE}, against: 1", "against goes only with printed odds"),
        ("inequality, chain: 1 + 2", "chain: write expressions joined by"),
        ("inequality, chain: 1 < 2, over: {n: 3}", "over.n is used in no expression"),
        ("identity, left: x, right: x, symbols: {x: reel}", "did you mean real?"),
    ],
)
def test_a_bad_key_is_refused_before_any_check_runs(claims_file, keys, complaint):
    path = claims_file(TRUE, keys)
    with pytest.raises(InputError) as refusal:
        read_statements(path)
    assert str(refusal.value).startswith(f"{path}, statement s2: ")
    assert complaint in str(refusal.value)


def test_two_statements_may_not_share_an_id(claims_file):
    path = claims_file(TRUE, TRUE)
    path.write_text(path.read_text("utf-8").replace("s2", "s1"), "utf-8")
    with pytest.raises(InputError, match="same id"):
        read_statements(path)


def test_a_reading_with_no_value_is_not_held_against_the_author(judged):
    with pytest.raises(InputError, match="statement s1: a reading divides by zero"):
        judged("faced_return, printed: A, reading: A/(A - A)")


def test_the_game_is_heeded(judged):
    assert judged(RANKING)["verdict"] == "wrong"
    assert judged(f"{RANKING}, game: pharaon")["verdict"].startswith("holds")


@pytest.mark.parametrize(
    "conclusion, survives, sentence",
    [
        (TRUE, True, "leads to holds: So it says."),
        (FALSE, False, "leads to is wrong too: So it says."),
        ("unavailable, needs: [a lost letter]", None, "cannot be checked: So it says."),
        ("chart_is_optimal", None, "cannot be checked: So it says."),
    ],
)
def test_only_a_checked_conclusion_survives(judged, conclusion, survives, sentence):
    row = judged(f"{FALSE}, conclusion: s2", conclusion)
    assert row["result_survives"] is survives
    assert row["detail"].endswith(sentence)


def test_de_moivre_is_credited_only_with_his_own_face(judged):
    ranking = "ranking, face: 2/3, rising: [2, 3, 1, 4], contrast_face: "
    assert "differs from De Moivre's because his face is 1/2" in judged(ranking + "1/2")["detail"]
    other = judged(ranking + "2/5")["detail"]
    assert "differs from that at a face of 2/5" in other
    assert "De Moivre" not in other
    assert "De Moivre" not in judged(ranking + "1/2, game: pharaon")["detail"]
    assert "differs" not in judged(ranking + "2/3")["detail"]


def test_a_registered_check_is_validated_and_run(judged, request):
    def even(record):
        odd = record.whole("number") % 2
        return Outcome("even", "", "by halving", refuted_by="the remainder" if odd else "")

    register("even", even, Keys({"number": whole(0, 100)}))
    request.addfinalizer(lambda: CHECKS.pop("even"))
    assert [judged(f"even, number: {n}")["verdict"] for n in (4, 5)] == ["holds", "wrong"]
    with pytest.raises(InputError, match="did you mean number"):
        judged("even, numbr: 4")
    with pytest.raises(ValueError, match="already"):
        register("even", even, Keys())


def test_the_manual_lists_every_check_with_its_keys():
    list(subjects.parts("checks"))
    lines = (ROOT / "docs/statements.md").read_text("utf-8").splitlines()
    for name, known in CHECKS.items():
        (row,) = (line for line in lines if line.startswith(f"| `{name}` |"))
        for key in (*known.keys.required, *known.keys.optional):
            assert f"`{key}`" in row, name


def test_a_decorated_check_is_given_the_result_that_it_needs(claims_file, request):
    @check(Keys({"throw": whole(1, 6)}), needs=Need("throws", "the throws of a die", list))
    def was_thrown(record, throws):
        return over_cases("", "the throws", [(record.whole("throw") in throws, "it never fell")])

    request.addfinalizer(lambda: CHECKS.pop("was_thrown"))
    statements = read_statements(claims_file("was_thrown, throw: 6", "was_thrown, throw: 5"))
    six, five = judgements(statements, {"throws": [1, 6]})
    assert (six.verdict, five.verdict) == (Verdict.HOLDS, Verdict.WRONG)
    lacking = judgements(statements)[0]
    assert lacking.verdict is Verdict.NOT_CHECKABLE
    assert lacking.outcome.remark == "This run does not include the throws of a die."


def test_the_name_of_a_subjects_check_is_taken():
    with pytest.raises(ValueError, match="already"):
        register("never_insure", print, Keys())
