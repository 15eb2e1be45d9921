"""`bassette blackjack ev`, `hand`, `chart` and `audit`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, NotRequired, TypedDict

import typer
from typer import Option

from bassette.blackjack.cards import NAMES, Shoe
from bassette.blackjack.commands.options import with_rules
from bassette.blackjack.rules import Rules
from bassette.errors import InputError
from bassette.support.terminal import (
    EncodingOption,
    ForceOption,
    Format,
    FormatOption,
    OutOption,
    StrictOption,
    TableFormat,
    TableFormatOption,
    ThreadsOption,
    print_csv,
    print_json,
    progress_bar,
    show,
    warn_of,
)

_SHOES_WORTH_PROCESSES = 10

ShoeOption = Annotated[
    str | None, Option(help="Ten counts, for A,2,3,4,5,6,7,8,9,T, in place of full decks.")
]


class _ShoeValue(TypedDict):
    """What `ev` prints of one shoe."""

    shoe: list[int]
    ev: float
    ev_with_insurance: float
    limited_by_shoe: bool
    by_upcard: dict[str, float]
    effects_of_removal: NotRequired[dict[str, float]]


def _value(rules: Rules, shoe: str | Shoe | None, insurance: bool, removal: bool) -> _ShoeValue:
    from bassette.blackjack.exact.analysis import Analysis

    analysis = Analysis(rules, shoe)
    value = _ShoeValue(
        shoe=list(analysis.shoe),
        ev=analysis.ev_with_insurance if insurance else analysis.ev,
        ev_with_insurance=analysis.ev_with_insurance,
        limited_by_shoe=analysis.limited_by_shoe,
        by_upcard=analysis.ev_by_upcard,
    )
    if removal:
        value["effects_of_removal"] = analysis.effects_of_removal()
    return value


def _value_on_line(
    path: Path, rules: Rules, asked: tuple[bool, ...], line: tuple[int, Shoe]
) -> _ShoeValue:
    try:
        return _value(rules, line[1], *asked)
    except InputError as error:
        raise InputError(f"{path}, line {line[0]}: {error}") from None


def _values_in_file(
    path: Path, encoding: str | None, threads: int | None, rules: Rules, *asked: bool
) -> list[_ShoeValue]:
    from bassette.blackjack.files.shoes import read_shoes
    from bassette.support.parallel import in_parallel

    shoes, records = read_shoes(path, encoding, partial(warn_of, path)), []
    work = partial(_value_on_line, path, rules, asked)
    with progress_bar("Analysing", len(shoes)) as advance:
        for record in in_parallel(
            work, shoes.items(), threads, len(shoes) >= _SHOES_WORTH_PROCESSES
        ):
            records.append(record)
            advance(1)
    return records


def _describe_value(record: _ShoeValue) -> str:
    lines = [f"Shoe {','.join(map(str, record['shoe']))}: {record['ev']:+.6%} of the initial bet."]
    if record["ev_with_insurance"] != record["ev"]:
        lines.append(f"  With insurance: {record['ev_with_insurance']:+.6%}")
    by_card = {"By upcard": record["by_upcard"]}
    if "effects_of_removal" in record:
        by_card["Effects of removal"] = record["effects_of_removal"]
    for heading, values in by_card.items():
        listed = "  ".join(f"{card} {value:+.3%}" for card, value in values.items())
        lines.append(f"  {heading}: {listed}")
    return "\n".join(lines)


@with_rules
def ev(
    rules: Rules,
    shoe: ShoeOption = None,
    shoes: Annotated[Path | None, Option(help="A file with one shoe to a line.")] = None,
    insurance: Annotated[bool, Option("--insurance", help="Insure whenever it pays.")] = False,
    removal: Annotated[bool, Option("--removal", help="Add the effects of removal.")] = False,
    threads: ThreadsOption = None,
    style: TableFormatOption = TableFormat.text,
    *,
    encoding: EncodingOption = None,
) -> None:
    """The player's expectation, playing each hand's very cards at best."""
    if shoe is not None and shoes is not None:
        raise InputError("Give --shoe or --shoes, not both.")
    records = (
        _values_in_file(shoes, encoding, threads, rules, insurance, removal)
        if shoes
        else [_value(rules, shoe, insurance, removal)]
    )
    if any(record["limited_by_shoe"] for record in records):
        print("Warning: actions that could exhaust the shoe are not offered.", file=sys.stderr)
    if style == TableFormat.json:
        print_json(records if shoes else records[0])
    elif style == TableFormat.csv:
        effects = {f"removal_{card}": card for card in NAMES if removal}
        rows = (
            dict(record)
            | {"shoe": " ".join(map(str, record["shoe"]))}
            | {head: record["effects_of_removal"].get(card) for head, card in effects.items()}
            for record in records
        )
        print_csv(["shoe", "ev", "ev_with_insurance", "limited_by_shoe", *effects], rows)
    else:
        print("\n".join(map(_describe_value, records)))


@with_rules
def hand(
    rules: Rules,
    cards: Annotated[str, typer.Argument(help="The player's cards: T,6.")],
    up: Annotated[str, Option(help="The dealer's upcard.")],
    shoe: ShoeOption = None,
    style: FormatOption = Format.text,
) -> None:
    """The value of each action. A shoe is as it was before these cards were dealt."""
    from bassette.blackjack.exact.analysis import Analysis

    analysis = Analysis(rules, shoe)
    values = analysis.hand(cards, up)
    dealer = None if values.stand is None else analysis.dealer(up, cards)
    lines = [
        f"{action:<10}{value:+.6f}" + ("  best" if action == values.best else "")
        for action, value in vars(values).items()
        if value is not None
    ]
    if dealer:
        lines.append(
            "The dealer, before any peek: "
            + "  ".join(f"{end} {p:.4f}" for end, p in dealer.items())
        )
    show(style, vars(values) | {"best": values.best, "dealer": dealer}, "\n".join(lines))


@with_rules
def chart(
    rules: Rules, shoe: ShoeOption = None, style: TableFormatOption = TableFormat.text
) -> None:
    """The best total-dependent strategy, and its value."""
    from bassette.blackjack.chart import PLAYS
    from bassette.blackjack.exact.strategy import best_chart
    from bassette.blackjack.rules import PLAY_NAMES

    best = best_chart(rules, shoe)
    if unmet := int((best.frequency == 0).sum()):
        print(
            f"Warning: this shoe never deals {unmet} of the cells, and their plays mean nothing.",
            file=sys.stderr,
        )
    table = best.chart.table()
    upcards = list(next(iter(table.values())))
    if style == TableFormat.csv:
        print_csv(["hand", *upcards], ({"hand": label} | plays for label, plays in table.items()))
        return
    grid = {"": upcards} | {label: list(plays.values()) for label, plays in table.items()}
    lines = [
        f"{label:<8}" + "".join(f"{play:>4}" for play in plays) for label, plays in grid.items()
    ]
    key = "; ".join(f"{play} {name}" for play, name in zip(PLAYS, PLAY_NAMES, strict=True))
    text = "\n".join([*lines, "", key, f"This chart is worth {best.ev:+.6%} of the initial bet."])
    show(style, {"ev": best.ev, "chart": table}, text)


@with_rules
def audit(
    rules: Rules,
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(help="Copies of a strategy chart, or its parts.")],
    out: OutOption = None,
    strict: StrictOption = False,
    style: TableFormatOption = TableFormat.text,
    *,
    force: ForceOption = False,
    legend: Annotated[
        list[str] | None, Option(help="The chart's own marks: X=stand,Z=Ds. May be repeated.")
    ] = None,
    sheet: Annotated[str | None, Option(help="Read only this sheet of a workbook.")] = None,
    encoding: EncodingOption = None,
) -> None:
    """Audit a strategy chart, and price it against perfect play."""
    from bassette.blackjack.files.vocabulary import parse_legend

    options = {"model": "blackjack", "rules": vars(rules), "sheet": sheet, "encoding": encoding}
    options["legend"] = parse_legend(legend) if legend else None
    report_audit = context.obj  # that of `bassette audit`
    report_audit(files, options, out, strict, style, force)
