"""Checks of what a deal, a hand or a card is worth, which the exact engine settles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, Any

from bassette.blackjack import casino
from bassette.blackjack.cards import (
    ACE,
    NAMES,
    RANKS,
    TEN,
    Shoe,
    best_total,
    full_shoe,
    rank_of,
    ranks_of,
    read_shoe,
    without,
)
from bassette.blackjack.player.systems import MAX_TAG
from bassette.blackjack.rules import (
    ACTIONS,
    DOUBLES,
    MAX_DECKS,
    MAX_HANDS,
    PLAY_NAMES,
    PRESETS,
    Rules,
    make_rules,
)
from bassette.claims.checks import check
from bassette.claims.printed import Positional, compare, read_figure
from bassette.claims.record import Outcome, Record, over_cases
from bassette.claims.shapes import (
    FLAGS,
    Keys,
    Shape,
    flag,
    list_of,
    number,
    one_of,
    read_by,
    row_of,
    tally,
    text,
    whole,
)
from bassette.errors import InputError, quoted
from bassette.table.notation.plain import precision_of

if TYPE_CHECKING:
    from bassette.blackjack.exact.analysis import Analysis

DEALER_ENDINGS = ("17", "18", "19", "20", "21", "bust", "blackjack")
INSURES = {"taken": True, "declined": False, **FLAGS}
# An old estimate is near if it is out by no more than this part of the exact value.
NEAR_ESTIMATE = Fraction(1, 4)
_ENDLESS_PACK = (99,) * len(RANKS)  # more of each rank than a dealer can draw
_HIGHEST_TOTAL = 21
_SWITCHES = ("h17", "das", "surrender", "hole_card", "resplit_aces")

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
_printed, _card = read_by(read_figure), read_by(rank_of)


def _rules_of(record: Record) -> Rules:
    """The rules that a statement's `rules` describe: a preset, and any changes to it."""
    stated = record.texts("rules")
    changes: dict[str, Any] = dict(stated)
    for name, value in stated.items():
        if name in _SWITCHES:
            changes[name] = flag(value, name)
        elif name in ("decks", "max_hands"):
            changes[name] = int(number(value, name))
    return make_rules(**changes)


def _shoe_has_the_cards(record: Record) -> None:
    left = full_shoe(_rules_of(record).decks)
    for key in ("up", "hand", "removed"):
        if key in record:
            left = without(left, *ranks_of(record.text(key)))
            if min(left) < 0:
                short = NAMES[left.index(min(left))]
                raise InputError(f"{key}: the shoe has too few of the card {short}.")


def _analysis_of_shoe(rules: Rules, shoe: Shoe | None) -> Analysis:
    from bassette.blackjack.exact.analysis import Analysis

    return Analysis(rules, shoe)


@cache
def _analysis(rules: Rules) -> Analysis:
    """Of the full shoe, which many statements share."""
    return _analysis_of_shoe(rules, None)


def _value_by_totals(rules: Rules, shoe: Shoe | None = None) -> float:
    from bassette.blackjack.exact.strategy import best_chart

    return best_chart(rules, shoe).ev


def _figure(printed: str, value: float | Fraction, domain: str) -> Outcome:
    found = compare(printed, value)
    outcome = Outcome(printed, found.in_full, domain)
    if not found.agrees:
        outcome.refute_figure(f"{domain}, which gives {found.in_full}", found.should_be)
    return outcome


# The edge of a whole game.


def _insurance(value: object, key: str) -> None:
    one_of(INSURES)(text(value, key).lower(), key)


@check(Keys({**_RULES, "printed": _printed}, {"shoe": read_by(read_shoe), "insurance": _insurance}))
def shoe_value(record: Record) -> Outcome:
    rules = _rules_of(record)
    if "shoe" in record:
        analysis = _analysis_of_shoe(rules, read_shoe(record.text("shoe")))
        domain = "every deal of that shoe"
    else:
        analysis, domain = _analysis(rules), f"every deal, with {rules.describe()}"
    insures = INSURES[record.text("insurance", "declined").lower()]
    value = analysis.ev_with_insurance if insures else analysis.ev
    outcome = _figure(record.text("printed"), value, domain)
    if "shoe" in record and "decks" in record.part("rules"):
        outcome.remark = "The shoe is given card by card, so the number of decks plays no part."
    return outcome


def _leeway(printed: str) -> Fraction:
    """How far a figure may lie from the value that was rounded to it."""
    figure = read_figure(printed)
    if not isinstance(figure, Positional):
        return Fraction(0)
    unit = precision_of(figure.number.style, figure.number.places).unit
    return unit / 2 / (100 if figure.sign else 1)


def _reported_total(printed: str, by_upcard: Sequence[str], shoe: Shoe, exact: str) -> Outcome:
    """Whether an old estimate is reported as its authors' own figures give it.

    `by_upcard` runs from the 2 to the ace, and `exact` is the game's true value, in words.
    """
    weights = [Fraction(count, sum(shoe)) for count in (*shoe[ACE + 1 :], shoe[ACE])]
    terms = list(zip(weights, by_upcard, strict=True))
    total = sum((weight * read_figure(figure).value for weight, figure in terms), Fraction(0))
    leeway = sum(weight * _leeway(figure) for weight, figure in terms)
    computed = f"{float(total):+.2%}, give or take {float(leeway):.2%} for their rounding"
    outcome = Outcome(
        printed,
        computed,
        "against the authors' own ten expectations by upcard, weighted",
        remark=f"That tests the report, and not the estimate. At best the game is worth {exact}.",
    )
    if abs(read_figure(printed).value - total) > leeway + _leeway(printed):
        outcome.refute_figure(f"the ten give {computed}", compare(printed, total).should_be)
    return outcome


@check(
    Keys(
        {**_RULES, "printed": _printed},
        {
            "removed": read_by(ranks_of),
            "reported_by": text,
            "by_upcard": row_of(*(_printed for _ in NAMES)),
        },
        together=_shoe_has_the_cards,
    )
)
def old_estimate(record: Record) -> Outcome:
    """History, which we can't hold against whoever reports it. A wild one is not checkable.

    With the estimate's own figures `by_upcard`, it is the report that is checked.
    """
    rules, printed = _rules_of(record), record.text("printed")
    shoe = without(
        _analysis(rules).shoe, *(ranks_of(record.text("removed")) if "removed" in record else [])
    )
    by_totals, perfect = exact = _value_by_totals(rules, shoe), _analysis_of_shoe(rules, shoe).ev
    computed = f"{by_totals:+.3%} by totals, {perfect:+.3%} by the very cards"
    remark = (
        f"{record.text('reported_by', 'The source')} reports {printed} as an old estimate, so a "
        f"difference is no misprint of its own. The exact value is {computed}."
    )
    if "by_upcard" in record:
        return _reported_total(printed, record.items("by_upcard"), shoe, computed)
    outcome = Outcome(printed, computed, rules.describe(), remark=remark)
    if any(compare(printed, value).agrees for value in exact):
        return outcome
    estimate = read_figure(printed).value
    if any(abs(estimate - value) <= NEAR_ESTIMATE * abs(value) for value in exact):
        outcome.exceptions = ["the size of the estimate, though its sign is right"]
        return outcome
    outcome.checkable = False
    if any(estimate * value > 0 for value in exact):
        outcome.remark += (
            f" The estimate is out by more than {float(NEAR_ESTIMATE):.0%} of that value, "
            "which is too far for it to hold."
        )
    return outcome


@check(Keys({"bets": list_of(Keys({"game": one_of(casino.house_edges()), "printed": _printed}))}))
def house_edges(record: Record) -> Outcome:
    edges, outcomes = casino.house_edges(), []
    for bet in record.parts("bets"):
        game = bet.text("game")
        one = _figure(bet.text("printed"), edges[game], game)
        outcomes.append(replace(one, computed=f"{edges[game]} = {one.computed}"))
    return replace(
        next((one for one in outcomes if one.refuted_by), outcomes[0]),
        printed="; ".join(one.printed for one in outcomes),
        computed="; ".join(one.computed for one in outcomes),
        domain="; ".join(one.domain for one in outcomes),
    )


@check(Keys(_RULES))
def cheapest_game(record: Record) -> Outcome:
    rules = _rules_of(record)
    edge = -_value_by_totals(rules)
    cases = [(edge < other, game) for game, other in casino.house_edges().items()]
    return over_cases(
        "",
        f"two bets at each game, against {rules.describe()}",
        cases,
        f"The house's edge there is {edge:+.2%}.",
    )


# One hand.


def _hand(listed: str) -> None:
    ranks = ranks_of(listed)
    if len(ranks) < 2 or sum(rank + 1 for rank in ranks) > _HIGHEST_TOTAL:
        raise InputError(f"a hand has two cards or more and has not bust, unlike {quoted(listed)}.")


_DEAL: dict[str, Shape] = {**_RULES, "hand": read_by(_hand), "up": _card}


@check(
    Keys(
        {
            **_DEAL,
            "quantity": one_of((*ACTIONS, "insurance", *DEALER_ENDINGS)),
            "printed": _printed,
        },
        together=_shoe_has_the_cards,
    )
)
def hand_value(record: Record) -> Outcome:
    rules, quantity = _rules_of(record), record.text("quantity")
    cards, up = record.text("hand"), record.text("up")
    values = vars(_analysis(rules).hand(cards, up)) | _analysis(rules).dealer(up, cards)
    if values.get(quantity) is None:
        raise InputError(f"quantity: this hand has no {quoted(quantity)} under these rules.")
    return _figure(
        record.text("printed"), values[quantity], f"by enumeration, with {rules.describe()}"
    )


def _count_sequences(shoe: Shoe, up: int, h17: bool) -> int:
    """The orders in which the dealer can draw to his upcard."""
    from bassette.blackjack.exact.dealer import stands

    def ways_on(left: Shoe, hard: int, has_ace: bool) -> int:
        if stands(hard, has_ace, h17):
            return 1
        return sum(
            ways_on(without(left, r), hard + r + 1, has_ace or r == ACE) for r in RANKS if left[r]
        )

    return ways_on(shoe, up + 1, up == ACE)


@check(Keys({**_DEAL, "printed": tally}, together=_shoe_has_the_cards))
def sequences(record: Record) -> Outcome:
    from bassette.blackjack.exact.dealer import final_hands

    rules, up = _rules_of(record), rank_of(record.text("up"))
    left = without(_analysis(rules).shoe, up, *ranks_of(record.text("hand")))
    ways = {
        "ordered sequences of values that the pack can supply, busts included": _count_sequences(
            left, up, rules.h17
        ),
        "such sequences from an endless pack": _count_sequences(_ENDLESS_PACK, up, rules.h17),
        "sets of cards without regard to order": len(final_hands(up, rules.h17)),
    }
    matching = next(
        (way for way, count in ways.items() if count == record.whole("printed")), next(iter(ways))
    )
    printed, count = record.text("printed"), ways.pop(matching)
    outcome = Outcome(printed, str(count), f"by listing the {matching}")
    if count != record.whole("printed"):
        outcome.refute_figure(f"the list itself, which has {count}", str(count))
    outcome.remark = (
        "Counted otherwise, there are "
        + " and ".join(f"{n} {way}" for way, n in ways.items())
        + "."
    )
    return outcome


def _hand_is_in_its_row(record: Record) -> None:
    _shoe_has_the_cards(record)
    ranks = ranks_of(record.text("hand"))
    hard = sum(rank + 1 for rank in ranks)
    total = best_total(hard, ACE in ranks)
    rows = [f"soft {total}" if total > hard else f"hard {total}"]
    if ranks == [ranks[0], ranks[0]]:
        rows.append(",".join(NAMES[rank] for rank in ranks))
    if record.text("row") not in rows:
        raise InputError(
            f"row must be {' or '.join(rows)} for this hand, not {quoted(record.text('row'))}."
        )


@check(
    Keys(
        {**_DEAL, "row": text, "by_total": one_of(PLAY_NAMES), "by_cards": one_of(ACTIONS)},
        together=_hand_is_in_its_row,
    )
)
def composition(record: Record) -> Outcome:
    from bassette.blackjack.chart import PLAYS
    from bassette.blackjack.exact.strategy import best_chart
    from bassette.blackjack.rules import PLAY_NAMES

    rules, up = _rules_of(record), record.text("up")
    by_total = PLAY_NAMES[
        PLAYS.index(best_chart(rules).chart.table()[record.text("row")][NAMES[rank_of(up)]])
    ]
    hand = _analysis(rules).hand(record.text("hand"), up)
    printed = f"{record.text('by_total')} by total, {record.text('by_cards')} by the cards"
    found = f"{by_total} by total, {hand.best} by the cards"
    outcome = Outcome(
        printed, f"{found} (stand {hand.stand:.4f}, hit {hand.hit:.4f})", rules.describe()
    )
    if found != printed:
        outcome.refuted_by, outcome.correction = outcome.computed, found
    return outcome


@check(Keys())
def never_insure(record: Record) -> Outcome:
    values = {}
    for decks in range(1, MAX_DECKS + 1):
        analysis = _analysis(Rules(decks, max_hands=1))
        for first, second in combinations_with_replacement(NAMES, 2):
            hand = analysis.hand([first, second], "A")
            values[f"{decks} decks, holding {first},{second}"] = hand.insurance or 0
    remark = f"At best it loses {-max(values.values()):.2%} of the main bet."
    cases = [(value < 0, case) for case, value in values.items()]
    return over_cases(
        "", f"every two-card hand off the top of 1 to {MAX_DECKS} decks", cases, remark
    )


# The effects of removing a card.


@cache
def _effects(rules: Rules) -> dict[str, float]:
    return _analysis(rules).effects_of_removal()


def _all_of(record: Record, printed: str, conditions: dict[str, bool]) -> Outcome:
    """A statement about the effects of removal."""
    rules = _rules_of(record)
    computed = ", ".join(f"{card} {effect:+.3%}" for card, effect in _effects(rules).items())
    outcome = Outcome(
        printed,
        computed,
        f"one card of each rank removed and play re-optimised, with {rules.describe()}",
    )
    if failed := [condition for condition, holds in conditions.items() if not holds]:
        outcome.refuted_by = f"it is false that {failed[0]}"
        outcome.correction = f"the effects are {computed}"
    return outcome


@check(Keys({**_RULES, "card": _card}))
def largest_effect(record: Record) -> Outcome:
    effects, card = _effects(_rules_of(record)), NAMES[rank_of(record.text("card"))]
    others = {
        f"{card} outweighs {other}": abs(effects[card]) > abs(effects[other])
        for other in NAMES
        if other != card
    }
    return _all_of(record, "", others)


def _not_a_ten(card: str) -> None:
    if rank_of(card) == TEN:
        raise InputError("the tens can't be compared with themselves.")


@check(Keys({**_RULES, "card": read_by(_not_a_ten)}))
def tens_against(record: Record) -> Outcome:
    rules, rank = _rules_of(record), rank_of(record.text("card"))
    ten, other = _effects(rules)["T"], abs(_effects(rules)[NAMES[rank]])
    tens, others = _analysis(rules).shoe[-1] * -ten, _analysis(rules).shoe[rank] * other
    conditions = {
        "a ten's removal hurts": ten < 0,
        "one ten matters less": -ten < other,
        "all the tens matter more": tens > others,
    }
    outcome = _all_of(record, "", conditions)
    outcome.remark = (
        f"Summed over the pack, the tens weigh {tens:.2%} and the {NAMES[rank]}s {others:.2%}."
    )
    return outcome


def _some_card_is_counted(record: Record) -> None:
    if not any(record.wholes("tags")):
        raise InputError("tags can't all be 0.")


@check(
    Keys(
        {**_RULES, "tags": row_of(*(whole(-MAX_TAG, MAX_TAG) for _ in NAMES))},
        together=_some_card_is_counted,
    )
)
def tags_follow_effects(record: Record) -> Outcome:
    tags = dict(zip(NAMES, record.wholes("tags"), strict=True))
    effects = _effects(_rules_of(record))
    weakest = min(abs(effects[card]) for card, tag in tags.items() if tag)
    conditions = {
        f"the tag {tag} suits {card}": tag * effects[card] > 0
        if tag
        else abs(effects[card]) < weakest
        for card, tag in tags.items()
    }
    outcome = _all_of(
        record, ", ".join(f"{card} {tag:+}" for card, tag in tags.items()), conditions
    )
    outcome.remark = (
        "A tag of 0 suits a card whose effect is smaller than that of every counted card."
    )
    return outcome
