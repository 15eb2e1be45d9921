"""The options that blackjack's commands share: the rules, and a counter's way of playing."""

import functools
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from bassette.blackjack.player.setup import Setup, make_setup
from bassette.blackjack.player.systems import SYSTEMS, CountRounding
from bassette.blackjack.rules import PRESETS, Rules, make_rules
from bassette.errors import InputError, quoted
from bassette.support.exact import to_fraction
from bassette.support.terminal import warn_of

if TYPE_CHECKING:
    from bassette.blackjack.chart import Chart

_DECKS_OF_A_SHOE = ("6", "8")


def _rule_options(
    preset: Annotated[str | None, Option(help=f"Start from: {', '.join(PRESETS)}.")] = None,
    decks: Annotated[int | None, Option(help="1 to 8. Default: 6.")] = None,
    h17: Annotated[
        bool | None, Option("--h17/--s17", help="The dealer hits soft 17. Default: stands.")
    ] = None,
    das: Annotated[bool | None, Option(help="Doubling after a split. Default: allowed.")] = None,
    double: Annotated[str | None, Option(help="any, 9-11 or 10-11. Default: any.")] = None,
    max_hands: Annotated[int | None, Option(help="After splits. Default: 4.")] = None,
    surrender: Annotated[bool | None, Option(help="Late surrender. Default: none.")] = None,
    hole_card: Annotated[
        bool | None, Option(help="Default: the dealer has one, and peeks.")
    ] = None,
    payout: Annotated[str | None, Option(help="For a natural. Default: 3:2.")] = None,
    resplit_aces: Annotated[bool | None, Option(help="Default: not allowed.")] = None,
) -> None:
    """Only its signature is used."""


def with_rules(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command those options in place of its first argument, the rules."""
    shared = inspect.signature(_rule_options).parameters
    own = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in shared}
        command(
            make_rules(**{name: value for name, value in given.items() if value is not None}),
            **arguments,
        )

    wrapper: Any = run
    wrapper.__signature__ = inspect.Signature(
        # Keyword-only ones go last, and so move no argument that is given by position.
        sorted([*own, *shared.values()], key=lambda parameter: parameter.kind)
    )
    wrapper.__annotations__ = {
        parameter.name: parameter.annotation for parameter in (*own, *shared.values())
    }
    return run


# The options for a counter.

SystemOption = Annotated[str | None, Option(help=f"One of: {', '.join(SYSTEMS)}. Default: hi-lo.")]
TagsOption = Annotated[
    str | None, Option(help="Your own system: ten tags, for A,2,3,4,5,6,7,8,9,T.")
]
RunningOption = Annotated[bool, Option("--running-count", help="Go by the running count.")]
InitialOption = Annotated[
    int | None, Option(help="The running count after a shuffle. Default for KO: 4 - 4 × decks.")
]
RoundingOption = Annotated[str, Option(help=f"Of the true count: {', '.join(CountRounding)}.")]
DeparturesOption = Annotated[
    bool | None, Option(help="Vary play by the count. Default: with a true count, and KO.")
]
SpreadOption = Annotated[
    str | None, Option(metavar="NUMBER", help="The top bet, in units. Default: 8.")
]
SitOutOption = Annotated[int | None, Option(help="Bet nothing below this count.")]
PenetrationOption = Annotated[
    str, Option(help="The part dealt, as 0.75 or 4.5/6. 0 shuffles before every round.")
]
SeatsOption = Annotated[int, Option(help="1 to 7. The counter has the last.")]
ChartOption = Annotated[
    list[Path] | None, Option(help="Your strategy chart, for basic strategy. Repeat for its parts.")
]
LegendOption = Annotated[list[str] | None, Option(help="That chart's own marks: X=stand,Z=Ds.")]
SheetOption = Annotated[str | None, Option(help="Read that chart from this sheet alone.")]
IndicesOption = Annotated[
    Path | None, Option("--indices", help="Your index numbers: hand, upcard, play and index.")
]
BestOption = Annotated[int | None, Option(help="Only so many indices, those worth most.")]


def read_rounds(text: str) -> int:
    """As 1000000, 1,000,000 or 1e6."""
    rounds = to_fraction(re.sub(r",(?=\d{3}\b)", "", str(text)), "The number of rounds")
    if rounds.denominator != 1:
        raise InputError(f"The number of rounds must be a whole number, not {quoted(text)}.")
    return int(rounds)


def _cautions(setup: Setup, given: dict[str, object]) -> Iterator[str]:
    """About options that don't do what their user may think."""
    if setup.rounding != Setup.rounding and not setup.system.true_count:
        yield "a running count is whole already, so --rounding does nothing"
    if setup.csm and setup.penetration != Setup.penetration:
        yield "--csm shuffles before every round, so --penetration does nothing"
    if (setup.csm or not any(setup.system.tags)) and "spread" in given:
        yield "the count is the same before every round, so --spread does nothing"
    dealt, _, whole = str(given.get("penetration", "")).replace(" ", "").partition("/")
    is_in_decks = whole in _DECKS_OF_A_SHOE or ("." in dealt and whole.isdigit())
    if is_in_decks and whole != str(setup.rules.decks):
        yield (
            f"--penetration {dealt}/{whole} is taken as that share of a {setup.rules.decks}-deck "
            "shoe: --decks sets its size"
        )


def setup_from(rules: Rules, **options: Any) -> Setup:
    """Options that are None take their defaults."""
    given = {name: value for name, value in options.items() if value is not None}
    setup = make_setup(rules, **given)
    for caution in _cautions(setup, given):
        print(f"Warning: {caution}.", file=sys.stderr)
    return setup


def chart_from(
    rules: Rules,
    files: list[Path] | None,
    legend: list[str] | None,
    sheet: str | None,
    encoding: str | None,
) -> "Chart | None":
    if not files:
        if legend or sheet:
            raise InputError("--legend and --sheet are for a --chart, and none is given.")
        return None
    from bassette.blackjack.chart_audit import chart_to_play
    from bassette.blackjack.files.vocabulary import parse_legend

    chart = chart_to_play(files, rules, parse_legend(legend or []), sheet, encoding)
    warn_of_encodings(files, encoding)
    return chart


def warn_of_encodings(files: list[Path], encoding: str | None) -> None:
    """For a command whose result has no place for a reader's notes."""
    from bassette.audit.reading.formats.detect import text_in

    for file in files:
        if note := text_in(file, encoding).note:
            warn_of(file, note)
