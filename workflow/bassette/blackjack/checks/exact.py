"""Checks of statements on blackjack, craps and roulette that can be settled exactly."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any

from bassette.blackjack import casino
from bassette.blackjack.cards import ACE, NAMES, RANKS, Shoe, rank_of, ranks_of, without
from bassette.blackjack.chart import PLAY_NAMES, PLAYS
from bassette.blackjack.checks.keys import INSURES, rules_from
from bassette.blackjack.exact import dealer
from bassette.blackjack.exact.analysis import Analysis
from bassette.blackjack.exact.strategy import best_chart
from bassette.blackjack.rules import MAX_DECKS, Rules
from bassette.claims.figures import Positional, compare, read_figure
from bassette.claims.record import Check, Outcome, Record, over_cases
from bassette.errors import InputError, quoted
from bassette.table.notation.numbers import precision_of

# Is an old estimate of the player's edge reported as its authors' own figures give it?


def _leeway(printed: str) -> Fraction:
    """How far a figure may lie from the value that was rounded to it."""
    figure = read_figure(printed)
    if not isinstance(figure, Positional):
        return Fraction(0)
    unit = precision_of(figure.number.style, figure.number.places).unit
    return unit / 2 / (100 if figure.sign else 1)


def reported_total(printed: str, by_upcard: Sequence[str], shoe: Shoe, exact: str) -> Outcome:
    """`by_upcard` runs from the 2 to the ace, and `exact` is the game's true value, in words."""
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
        outcome.refuted_by = f"the ten give {computed}"
        outcome.correction = f"for {printed} read {compare(printed, total).should_be}"
    return outcome


# Checks of statements on blackjack, craps and roulette that can be settled exactly.

# An old estimate is near if it is out by no more than this part of the exact value.
NEAR_ESTIMATE = Fraction(1, 4)
_ENDLESS_PACK = (99,) * len(RANKS)  # more of each rank than a dealer can draw


def rules_of(record: Record) -> Rules:
    return rules_from(record.part("rules").fields)


_analysis = cache(Analysis)


@cache
def _effects(rules: Rules) -> dict[str, float]:
    return _analysis(rules).effects_of_removal()


def _figure(printed: str, value: float | Fraction, domain: str) -> Outcome:
    found = compare(printed, value)
    outcome = Outcome(printed, found.in_full, domain)
    if not found.agrees:
        outcome.refuted_by = f"{domain}, which gives {found.in_full}"
        outcome.correction = f"for {printed} read {found.should_be}"
    return outcome


def shoe_value(record: Record) -> Outcome:
    rules = rules_of(record)
    if "shoe" in record:
        analysis, domain = Analysis(rules, record.text("shoe")), "every deal of that shoe"
    else:
        analysis, domain = _analysis(rules), f"every deal, with {rules.describe()}"
    insures = INSURES[record.text("insurance", "declined").lower()]
    value = analysis.ev_with_insurance if insures else analysis.ev
    outcome = _figure(record.text("printed"), value, domain)
    if "shoe" in record and "decks" in record.part("rules"):
        outcome.remark = "The shoe is given card by card, so the number of decks plays no part."
    return outcome


def hand_value(record: Record) -> Outcome:
    rules, cards, up, quantity = rules_of(record), *map(record.text, ("hand", "up", "quantity"))
    values = vars(_analysis(rules).hand(cards, up)) | _analysis(rules).dealer(up, cards)
    if values.get(quantity) is None:
        raise InputError(f"quantity: this hand has no {quoted(quantity)} under these rules.")
    return _figure(
        record.text("printed"), values[quantity], f"by enumeration, with {rules.describe()}"
    )


def _count_sequences(shoe: Shoe, hard: int, has_ace: bool, h17: bool) -> int:
    if dealer.stands(hard, has_ace, h17):
        return 1
    return sum(
        _count_sequences(without(shoe, r), hard + r + 1, has_ace or r == ACE, h17)
        for r in RANKS
        if shoe[r]
    )


def sequences(record: Record) -> Outcome:
    rules, up = rules_of(record), rank_of(record.text("up"))
    left = without(_analysis(rules).shoe, up, *ranks_of(record.text("hand")))
    start = (up + 1, up == ACE, rules.h17)
    ways = {
        "ordered sequences of values that the pack can supply, busts included": _count_sequences(
            left, *start
        ),
        "such sequences from an endless pack": _count_sequences(_ENDLESS_PACK, *start),
        "sets of cards without regard to order": len(dealer.final_hands(up, rules.h17)),
    }
    matching = next(
        (way for way, count in ways.items() if count == record.whole("printed")), next(iter(ways))
    )
    printed, count = record.text("printed"), ways.pop(matching)
    outcome = Outcome(printed, str(count), f"by listing the {matching}")
    if count != record.whole("printed"):
        outcome.refuted_by = f"the list itself, which has {count}"
        outcome.correction = f"for {printed} read {count}"
    outcome.remark = (
        "Counted otherwise, there are "
        + " and ".join(f"{n} {way}" for way, n in ways.items())
        + "."
    )
    return outcome


def composition(record: Record) -> Outcome:
    rules, up = rules_of(record), record.text("up")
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


def never_insure(record: Record) -> Outcome:
    values = {
        f"{decks} decks, holding {first},{second}": _analysis(Rules(decks, max_hands=1))
        .hand([first, second], "A")
        .insurance
        or 0
        for decks in range(1, MAX_DECKS + 1)
        for i, first in enumerate(NAMES)
        for second in NAMES[i:]
    }
    remark = f"At best it loses {-max(values.values()):.2%} of the main bet."
    cases = [(value < 0, case) for case, value in values.items()]
    return over_cases(
        "", f"every two-card hand off the top of 1 to {MAX_DECKS} decks", cases, remark
    )


def old_estimate(record: Record) -> Outcome:
    """History, which we can't hold against whoever reports it. A wild one is not checkable.

    With the estimate's own figures `by_upcard`, it is the report that is checked.
    """
    rules, printed = rules_of(record), record.text("printed")
    shoe = without(
        _analysis(rules).shoe, *(ranks_of(record.text("removed")) if "removed" in record else [])
    )
    by_totals, perfect = exact = best_chart(rules, shoe).ev, Analysis(rules, shoe).ev
    computed = f"{by_totals:+.3%} by totals, {perfect:+.3%} by the very cards"
    remark = (
        f"{record.text('reported_by', 'The source')} reports {printed} as an old estimate, so a "
        f"difference is no misprint of its own. The exact value is {computed}."
    )
    if "by_upcard" in record:
        return reported_total(printed, record.items("by_upcard"), shoe, computed)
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


def _all_of(record: Record, printed: str, conditions: dict[str, bool]) -> Outcome:
    """A statement about the effects of removal."""
    rules = rules_of(record)
    computed = ", ".join(f"{card} {effect:+.3%}" for card, effect in _effects(rules).items())
    outcome = Outcome(
        printed,
        computed,
        f"one card of each rank removed and play re-optimised, with {rules.describe()}",
    )
    if failed := [condition for condition, holds in conditions.items() if not holds]:
        outcome.refuted_by, outcome.correction = (
            f"it is false that {failed[0]}",
            f"the effects are {computed}",
        )
    return outcome


def largest_effect(record: Record) -> Outcome:
    effects, card = _effects(rules_of(record)), NAMES[rank_of(record.text("card"))]
    others = {
        f"{card} outweighs {other}": abs(effects[card]) > abs(effects[other])
        for other in NAMES
        if other != card
    }
    return _all_of(record, "", others)


def tens_against(record: Record) -> Outcome:
    rules, rank = rules_of(record), rank_of(record.text("card"))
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


def tags_follow_effects(record: Record) -> Outcome:
    tags = dict(zip(NAMES, record.wholes("tags"), strict=True))
    effects = _effects(rules_of(record))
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


def house_edges(record: Record) -> Outcome:
    edges, outcomes = casino.house_edges(), []
    for bet in record.parts("bets"):
        outcomes.append(
            one := _figure(bet.text("printed"), edges[bet.text("game")], bet.text("game"))
        )
        one.computed = f"{edges[bet.text('game')]} = {one.computed}"
    outcome = next((one for one in outcomes if one.refuted_by), outcomes[0])
    joined = [
        "; ".join(getattr(one, part) for one in outcomes)
        for part in ("printed", "computed", "domain")
    ]
    outcome.printed, outcome.computed, outcome.domain = joined
    return outcome


def cheapest_game(record: Record) -> Outcome:
    rules = rules_of(record)
    edge = -best_chart(rules).ev
    cases = [(edge < other, game) for game, other in casino.house_edges().items()]
    return over_cases(
        "",
        f"two bets at each game, against {rules.describe()}",
        cases,
        f"The house's edge there is {edge:+.2%}.",
    )


def _what_they_share(optimal: list[dict[str, Any]]) -> str:
    if not optimal:
        return ""
    described = [row["rules"].split(", ") for row in optimal]
    if len({len(phrases) for phrases in described}) == 1:
        shared = [" or ".join(dict.fromkeys(options)) for options in zip(*described, strict=True)]
    else:
        # A rule such as surrender is named only where it applies, so the phrases don't line up.
        shared = [phrase for phrase in described[0] if all(phrase in one for one in described)]
    return f" Every set under which the charts are optimal has: {'; '.join(shared)}."


def chart_is_optimal(record: Record, rule_search: Sequence[dict[str, Any]]) -> Outcome:
    """`rule_search` has the printed charts' cost under each set of rules that was tried."""
    optimal = [row for row in rule_search if not row["cells_off"]]
    nearest = min(rule_search, key=lambda row: row["cost"])
    outcome = Outcome(
        "",
        f"optimal under {len(optimal)} of {len(rule_search)} rule sets",
        "the best chart of totals for each rule set tried",
        remark=(record.text("why_searched", "") + _what_they_share(optimal)).strip(),
    )
    if not optimal:
        outcome.refuted_by = (
            f"even with {nearest['rules']}, {nearest['cells_off']} cells are not the best"
        )
        outcome.correction = "see the audit of the charts"
    return outcome


def checks(rule_search: Sequence[dict[str, Any]]) -> dict[str, Check]:
    """This module's checks by name, with `rule_search` as chart_is_optimal takes it."""
    listed = (
        shoe_value,
        hand_value,
        sequences,
        composition,
        never_insure,
        old_estimate,
        largest_effect,
        tens_against,
        tags_follow_effects,
        house_edges,
        cheapest_game,
    )
    by_name: dict[str, Check] = {check.__name__: check for check in listed}
    return by_name | {"chart_is_optimal": partial(chart_is_optimal, rule_search=rule_search)}
