"""The keys of the checks on blackjack and the other casino games."""

from collections.abc import Mapping
from typing import Any

from bassette.blackjack import cards
from bassette.blackjack.cards import ACE, NAMES, TEN, rank_of, ranks_of
from bassette.blackjack.casino import house_edges
from bassette.blackjack.counting.experiments import experiments
from bassette.blackjack.player.setup import Setup
from bassette.blackjack.player.systems import MAX_COUNT, MAX_TAG, SYSTEMS
from bassette.blackjack.rules import DOUBLES, MAX_DECKS, MAX_HANDS, PRESETS, Rules, make_rules
from bassette.claims.figures import read_figure
from bassette.claims.shapes import (
    FLAGS,
    Keys,
    Shape,
    at_key,
    flag,
    list_of,
    number,
    one_of,
    positive,
    read_by,
    row_of,
    text,
    whole,
)
from bassette.errors import InputError, quoted

# The engine's own lists of these words come with NumPy and the kernels.
ACTIONS = ("stand", "hit", "double", "split", "surrender")
DEALER_ENDINGS = ("17", "18", "19", "20", "21", "bust", "blackjack")
CHART_PLAYS = (
    "hit",
    "stand",
    "double, else hit",
    "double, else stand",
    "surrender, else hit",
    "surrender, else stand",
    "split",
    "don't split",
)
INSURES = {"taken": True, "declined": False, **FLAGS}
_HIGHEST_TOTAL = 21
_LARGEST_COUNT = 10**12
_SWITCHES = ("h17", "das", "surrender", "hole_card", "resplit_aces")
_SETUPS = {name: setup for name, (_, setup) in experiments().items()}


def rules_from(fields: Mapping[str, str]) -> Rules:
    """The rules that a statement's `rules` describe: a preset, and any changes to it."""
    changes: dict[str, Any] = dict(fields)
    for name, value in fields.items():
        if name in _SWITCHES:
            changes[name] = flag(value, name)
        elif name in ("decks", "max_hands"):
            changes[name] = int(number(value, name))
    return make_rules(**changes)


def _insurance(value: Any, key: str) -> None:
    one_of(INSURES)(text(value, key).lower(), key)


def _hand(listed: str) -> None:
    ranks = ranks_of(listed)
    if len(ranks) < 2 or sum(rank + 1 for rank in ranks) > _HIGHEST_TOTAL:
        raise InputError(f"a hand has two cards or more and has not bust, unlike {quoted(listed)}.")


def _shoe_has_the_cards(fields: dict[str, Any]) -> None:
    left = cards.full_shoe(rules_from(fields["rules"]).decks)
    for key in ("up", "hand", "removed"):
        if key in fields:
            left = cards.without(left, *ranks_of(fields[key]))
            if min(left) < 0:
                short = NAMES[left.index(min(left))]
                raise InputError(f"{key}: the shoe has too few of the card {short}.")


def _hand_is_in_its_row(fields: dict[str, Any]) -> None:
    _shoe_has_the_cards(fields)
    ranks = ranks_of(fields["hand"])
    hard = sum(rank + 1 for rank in ranks)
    total = cards.best_total(hard, ACE in ranks)
    rows = [f"soft {total}" if total > hard else f"hard {total}"]
    if ranks == [ranks[0], ranks[0]]:
        rows.append(",".join(NAMES[rank] for rank in ranks))
    if fields["row"] not in rows:
        raise InputError(
            f"row must be {' or '.join(rows)} for this hand, not {quoted(fields['row'])}."
        )


def _not_a_ten(card: str) -> None:
    if rank_of(card) == TEN:
        raise InputError("the tens can't be compared with themselves.")


def _some_card_is_counted(fields: dict[str, Any]) -> None:
    if not any(number(tag, "tags") for tag in fields["tags"]):
        raise InputError("tags can't all be 0.")


_RULES = {
    "rules": Keys(
        optional={
            "preset": one_of(PRESETS),
            "decks": whole(1, MAX_DECKS),
            "max_hands": whole(1, MAX_HANDS),
            "double": one_of(DOUBLES),
            "payout": read_by(lambda payout: make_rules(payout=payout)),
            **dict.fromkeys(_SWITCHES, flag),
        }
    )
}
_figure, _card = read_by(read_figure), read_by(rank_of)
_ten_figures = row_of(*(_figure for _ in NAMES))
_DEAL: dict[str, Shape] = {**_RULES, "hand": read_by(_hand), "up": _card}
EXACT = {
    "shoe_value": Keys(
        {**_RULES, "printed": _figure}, {"shoe": read_by(cards.read_shoe), "insurance": _insurance}
    ),
    "hand_value": Keys(
        {**_DEAL, "quantity": one_of((*ACTIONS, "insurance", *DEALER_ENDINGS)), "printed": _figure},
        together=_shoe_has_the_cards,
    ),
    "sequences": Keys({**_DEAL, "printed": whole(0, _LARGEST_COUNT)}, together=_shoe_has_the_cards),
    "composition": Keys(
        {**_DEAL, "row": text, "by_total": one_of(CHART_PLAYS), "by_cards": one_of(ACTIONS)},
        together=_hand_is_in_its_row,
    ),
    "never_insure": Keys(),
    "old_estimate": Keys(
        {**_RULES, "printed": _figure},
        {"removed": read_by(ranks_of), "reported_by": text, "by_upcard": _ten_figures},
        _shoe_has_the_cards,
    ),
    "largest_effect": Keys({**_RULES, "card": _card}),
    "tens_against": Keys({**_RULES, "card": read_by(_not_a_ten)}),
    "tags_follow_effects": Keys(
        {**_RULES, "tags": row_of(*(whole(-MAX_TAG, MAX_TAG) for _ in NAMES))},
        together=_some_card_is_counted,
    ),
    "house_edges": Keys(
        {"bets": list_of(Keys({"game": one_of(house_edges()), "printed": _figure}))}
    ),
    "cheapest_game": Keys(_RULES),
    "chart_is_optimal": Keys(optional={"why_searched": text}),
}
OF_A_CHART = {
    "every_play_is_best": Keys(),
    "values_by_upcard": Keys({"printed": _ten_figures}, {"overall": _figure}),
    "chart_value": Keys({"printed": _figure}, {"strategy": one_of(("chart", "dealer"))}),
    "value_by_hand": Keys({"printed": _figure}),
}


def _counted_with(system: str) -> dict[str, Setup]:
    return {name: setup for name, setup in _SETUPS.items() if setup.system == SYSTEMS[system]}


def _range_rises(fields: dict[str, Any]) -> None:
    with at_key("edge_between"):
        low, high = (number(end, "each end") for end in fields["edge_between"])
        if not -1 <= low < high <= 1:
            raise InputError("give the lower edge and then the higher, with 0.01 for 1%.")


def _two_experiments(first: str, second: str) -> Any:
    def check(fields: dict[str, Any]) -> None:
        if fields[first] == fields[second]:
            raise InputError(f"{first} and {second} must be different experiments.")

    return check


def _deep_is_deeper(fields: dict[str, Any]) -> None:
    deep, shallow = (_SETUPS[fields[key]] for key in ("deep", "shallow"))
    if deep.cut / deep.cards <= shallow.cut / shallow.cards:
        raise InputError("deep must be an experiment that is dealt deeper than shallow.")


_experiment, _good_count = one_of(_SETUPS), whole(1, MAX_COUNT)
_COMPARISON = Keys(
    {"better": _experiment, "than": _experiment}, together=_two_experiments("better", "than")
)
SIMULATED = {
    "ten_count": Keys(
        {
            "experiment": one_of(_counted_with("ten-count")),
            "ratio_below": positive,
            "edge_between": row_of(number, number),
        },
        together=_range_rises,
    ),
    "does_better": Keys({"comparisons": list_of(_COMPARISON, distinct=True)}),
    "positive_count": Keys(
        {"experiments": list_of(_experiment, distinct=True), "up_to": _good_count}
    ),
    "worth_more_later": Keys(
        {
            "deep": _experiment,
            "shallow": _experiment,
            "counts": list_of(_good_count, distinct=True),
        },
        together=_deep_is_deeper,
    ),
    "rarer_and_poorer": Keys({"good_from": whole(-MAX_COUNT, MAX_COUNT)}),
    "counting_is_useless": Keys(
        {"counter": _experiment, "flat": one_of(_counted_with("none"))},
        together=_two_experiments("counter", "flat"),
    ),
}
