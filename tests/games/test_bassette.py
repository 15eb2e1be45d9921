from fractions import Fraction as F
from itertools import product

import pytest

from bassette.errors import InputError
from bassette.games.bassette import DE_MOIVRE, Bassette, loss
from closed_forms import before_the_turn, closed_form
from support import brute_force


@pytest.mark.parametrize("face", [F(0), F(1, 3), F(1, 2), F(2, 3), F(1)])
def test_derivation_equals_the_closed_forms(face):
    for n, k in DE_MOIVRE.states():
        if n < 52:
            assert loss(n, k, face) == closed_form(n, k, face)


def test_stake_before_the_turn():
    assert loss(52, 4) == before_the_turn(52) == brute_force(DE_MOIVRE, 52, 4)


@pytest.mark.parametrize("null_first, null_last, packs", list(product([0, 1], [0, 1], [1, 2])))
def test_derivation_equals_brute_force(null_first, null_last, packs):
    rules = Bassette(F(3, 7), bool(null_first), bool(null_last), packs)
    for n, k in rules.states():
        if n <= 11:
            assert rules.loss(n, k) == brute_force(rules, n, k)


def test_possible_states():
    every = {(n, k) for n in [*range(3, 52, 2), 52] for k in range(1, 5)}
    assert every - set(DE_MOIVRE.states()) == {(52, 1), (52, 2), (52, 3), (51, 1), (51, 2), (3, 4)}


@pytest.mark.parametrize(
    "case", [(26, 2), (53, 4), (51, 2), (3, 4), (7, 0), (7, 2, "3/2"), (7, 2, "x")]
)
def test_impossible_cases_are_refused(case):
    with pytest.raises(InputError):
        loss(*case)


def test_the_fair_face_is_fair():
    for n, k in DE_MOIVRE.states():
        face = DE_MOIVRE.fair_face(n, k)
        assert loss(n, k, face or 0) == 0
