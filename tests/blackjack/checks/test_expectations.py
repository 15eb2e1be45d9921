"""Each exact check, on a record that holds and on the same record changed."""

import pytest

from bassette.errors import InputError

THORP = "rules: {preset: thorp}"
FOUR_CARDS = f'shoe_value, {THORP}, shoe: "1,0,0,0,0,0,0,0,0,3"'
SIXTEEN = f'{THORP}, hand: "T,6", up: 9'
FOURS = (
    f'composition, {THORP}, row: hard 16, hand: "4,4,4,4", up: T, by_total: hit, by_cards: stand'
)
ROULETTE = 'house_edges, bets: [{game: "roulette, two zeros", printed: 5.3%}]'
HI_LO = f"tags_follow_effects, {THORP}, tags: [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1]"


@pytest.mark.parametrize(
    "keys, old, new",
    [
        (f"{FOUR_CARDS}, printed: 25%", "25%", "26%"),
        (f"{FOUR_CARDS}, printed: 25%, insurance: false", "false", "true"),
        (f"{FOUR_CARDS}, printed: 50%, insurance: taken", "taken", "declined"),
        (f"hand_value, {SIXTEEN}, quantity: bust, printed: 0.2304", "0.2304", "0.2305"),
        (f"hand_value, {SIXTEEN}, quantity: stand, printed: -0.5392", "stand", "hit"),
        (f"hand_value, {SIXTEEN}, quantity: hit, printed: -0.4793", "thorp", "thorp, decks: 8"),
        (f"sequences, {SIXTEEN}, printed: 566", "566", "565"),
        (FOURS, "4,4,4,4", "T,6"),
        (FOURS, "by_total: hit", "by_total: stand"),
        (f"largest_effect, {THORP}, card: 5", "5", "4"),
        (f"tens_against, {THORP}, card: 5", "5", "8"),
        (HI_LO, "[-1,", "[1,"),
        (HI_LO, "1, 1, 0, 0", "0, 1, 0, 0"),
        (ROULETTE, "5.3%", "5.4%"),
        (ROULETTE, "two zeros", "one zero"),
        ("cheapest_game, rules: {preset: thorp, payout: 3/2}", "3/2", "1"),
    ],
)
def test_a_changed_record_is_wrong(judged, keys, old, new):
    assert keys.count(old) == 1
    assert judged(keys)["verdict"] == "holds"
    assert judged(keys.replace(old, new))["verdict"] == "wrong"


def test_a_wrong_count_is_corrected_in_whole_numbers(judged):
    row = judged(f"sequences, {SIXTEEN}, printed: 500")
    assert row["counterexample"] == "the list itself, which has 566"
    assert row["correction"] == "for 500 read 566"


def test_insurance_off_the_top_always_loses(judged):
    row = judged("never_insure")
    assert (row["verdict"], row["computed"]) == ("holds", "true in 440 of 440 cases")


def test_a_play_that_the_hand_lacks_is_refused(judged):
    with pytest.raises(InputError, match="statement s1: quantity: this hand has no 'split'"):
        judged(f"hand_value, {SIXTEEN}, quantity: split, printed: 0.1")


@pytest.mark.parametrize(
    "printed, verdict",
    [
        ("3.3%", "holds_with_exceptions"),
        ("4%", "holds"),
        ("99%", "not_checkable"),
        ("0.1%", "not_checkable"),
        ("-3.3%", "not_checkable"),
    ],
)
def test_an_old_estimate_holds_only_if_it_is_near(judged, printed, verdict):
    row = judged(f'old_estimate, {THORP}, removed: "5,5,5,5", printed: {printed}')
    assert row["verdict"] == verdict
    assert "essay" not in row["detail"]
