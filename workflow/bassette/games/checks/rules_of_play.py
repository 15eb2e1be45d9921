"""Check a book's rules of a banking game against one another, and against the game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from bassette.claims.checks import check
from bassette.claims.edits import Amendment, Edit, Wording
from bassette.claims.record import Outcome, Record
from bassette.claims.shapes import Keys, list_of, one_of, text
from bassette.games.banking import BankingGame
from bassette.games.catalogue import GAMES, game_named

GENERAL_PLACES = ("odd", "even")
# Each overrides those before it, and all override the general ones.
SPECIAL_PLACES = ("first", "second", "last", "doublet", "last doublet")
PAYMENTS = {"wins": "-1", "neither wins nor loses": "0", "loses half": "1/2", "loses": "1"}
_IN_WORDS = {Fraction(amount): words for words, amount in PAYMENTS.items()}
_RULE = Keys(
    {
        "name": text,
        "place": one_of(GENERAL_PLACES + SPECIAL_PLACES),
        "punter": one_of(PAYMENTS),
    },
    {"except": one_of(SPECIAL_PLACES)},
)


@dataclass(frozen=True)
class _Rule:
    name: str
    place: str
    punter: str
    unless: str

    def __str__(self) -> str:
        unless = f" but the {self.unless}" if self.unless else ""
        where = f"any {self.place} place" if self.place in GENERAL_PLACES else f"the {self.place}"
        return f"in {where}{unless} the punter {self.punter} ({self.name})"


def _kinds(n: int, place: int, followed: bool) -> set[str]:
    """Every name that a rule may have for this place. A doublet is a couple of the punter's rank."""
    doublet = followed and (n - place) % 2 == 1
    applies = {
        "odd": place % 2 == 1,
        "even": place % 2 == 0,
        "first": place == 1,
        "second": place == 2,
        "last": place == n,
        "doublet": doublet,
        "last doublet": doublet and place == n - 1,
    }
    return {kind for kind, true in applies.items() if true}


def _in_force(rules: list[_Rule], kinds: set[str]) -> list[_Rule]:
    applying = [rule for rule in rules if rule.place in kinds and rule.unless not in kinds]
    for special in reversed(SPECIAL_PLACES):
        if overriding := [rule for rule in applying if rule.place == special]:
            return overriding
    return applying


def _stocks(game: BankingGame) -> list[int]:
    """Those dealt alike, which leaves out Bassette's unturned pack."""
    stocks = game.stocks()
    return [n for n in stocks if n % 2 == stocks[0] % 2]


def _faults(rules: list[_Rule], game: BankingGame) -> Iterator[tuple[bool, str]]:
    """Each place that is paid wrongly, smallest first, and whether two rules clash there."""
    for n in _stocks(game):
        for place in range(1, n + 1):
            for followed in (False, True) if place < n else (False,):
                in_force = _in_force(rules, _kinds(n, place, followed))
                said = {Fraction(PAYMENTS[rule.punter]) for rule in in_force}
                due = game.forfeit(n, 2 if followed else 1, place, followed)
                if said != {due}:
                    says = " and ".join(f"by {r.name} he {r.punter}" for r in in_force)
                    yield (
                        len(said) > 1,
                        f"place {place} of {n}, where the punter "
                        f"{_IN_WORDS.get(due, f'loses {due}')}, but {says or 'no rule applies'}",
                    )


def _mends(rules: list[_Rule], game: BankingGame) -> Iterator[Edit]:
    """Each change of one term after which every place is paid rightly."""
    for index, rule in enumerate(rules):
        changes = [(rule.punter, new, replace(rule, punter=new)) for new in PAYMENTS]
        changes += [(rule.place, new, replace(rule, place=new)) for new in GENERAL_PLACES]
        for old, new, changed in changes:
            if not any(_faults([*rules[:index], changed, *rules[index + 1 :]], game)):
                yield Edit(
                    "", f"“{old}”", f"“{new}”", "", f"in {rule.name}, for “{old}” read “{new}”"
                )


@check(Keys({"game": one_of(GAMES), "rules": list_of(_RULE)}))
def rules_of_play(record: Record) -> Outcome:
    game = game_named(record.text("game"))
    rules = [
        _Rule(one.text("name"), one.text("place"), one.text("punter"), one.text("except", ""))
        for one in record.parts("rules")
    ]
    stocks = _stocks(game)
    domain = f"the payment at every place of each stock from {stocks[0]} to {stocks[-1]} cards"
    outcome = Outcome("", "each place has one payment, the game’s", domain)
    outcome.remark = f"The rules as recorded: {'; '.join(map(str, rules))}."
    if faults := list(_faults(rules, game)):
        clashes = [words for clash, words in faults if clash]
        outcome.computed = (
            "the rules contradict one another" if clashes else "the rules are not the game’s"
        )
        outcome.refuted_by = clashes[0] if clashes else faults[0][1]
        outcome.correction = "no change of one term mends them"
        if mends := list(_mends(rules, game)):
            outcome.correction = ", or ".join(mend.words for mend in mends)
            outcome.amendment = Amendment(
                replace(mends[-1], words=outcome.correction), Wording.TEXT
            )
    return outcome
