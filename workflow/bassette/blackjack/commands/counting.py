"""`bassette blackjack simulate`, `indices`, `systems` and `ceiling`."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from bassette.blackjack.commands.options import (
    BestOption,
    ChartOption,
    DeparturesOption,
    IndicesOption,
    InitialOption,
    LegendOption,
    PenetrationOption,
    RoundingOption,
    RunningOption,
    SeatsOption,
    SheetOption,
    SitOutOption,
    SpreadOption,
    SystemOption,
    TagsOption,
    chart_from,
    read_rounds,
    setup_from,
    warn_of_encodings,
    with_rules,
)
from bassette.blackjack.player.setup import Setup, as_number
from bassette.blackjack.player.systems import system_with_tags
from bassette.blackjack.rules import Rules
from bassette.errors import InputError
from bassette.support.terminal import (
    EncodingOption,
    Format,
    FormatOption,
    SeedOption,
    TableFormat,
    TableFormatOption,
    ThreadsOption,
    print_csv,
    progress_bar,
    show,
)

# What the counting commands print for people.

if TYPE_CHECKING:
    from bassette.blackjack.counting.play import IndexRecord, SystemRecord

# What `--format json` prints, so that the text can say nothing else.
Printed = Mapping[str, Any]

_RAREST_SHOWN = 0.002
# So many indices are as many as most counters learn.
_USUAL_INDICES = 18
_UNSETTLED = (
    "Warning: these rounds are too few to tell the edge clearly from zero, so SCORE, N0 and "
    "the risk of ruin can't be trusted. Give more --rounds."
)


def _written(record: Printed, key: str, spec: str) -> str:
    text = "none" if record[key] is None else format(record[key], spec)
    error = record.get(f"{key}_error")
    return text if error is None else f"{text} ± {error:{spec.lstrip('+')}}"


def _count_kept(setup: Setup) -> list[str]:
    if setup.system.true_count:
        return []
    doubled = " of the doubled tags" if setup.system.scale.denominator == 2 else ""
    return [f"Counts are running counts{doubled}, from {setup.first_count:+} after a shuffle."]


def _count_table(rows: list[Printed]) -> list[str]:
    lines = ["count   bet  frequency      edge  std error  variance"]
    for row in (row for row in rows if row["frequency"] >= _RAREST_SHOWN):
        error = "" if row["std_error"] is None else f"{row['std_error']:.2%}"
        lines.append(
            f"{row['count']:+5} {row['bet']:5g} {row['frequency']:10.2%} {row['edge']:+9.2%} "
            f"{error:>10} {row['variance']:9.3f}"
        )
    return lines


def _index_lines(rows: list["IndexRecord"], gain: float) -> list[str]:
    """`gain` is what all of the system's own indices are worth."""
    lines = []
    for row in rows:
        whole = isinstance(row["index"], int)
        when = "at or above" if whole and row["when"] == "above" else row["when"]
        index = format(row["index"], "+3" if whole else "+z5.1f")
        line = f"{row['hand']:<9} against {row['up']}: {when} {index}, {row['play']} (not {row['basic']})"
        lines.append((line, f"{100 * row['worth']:+z.4f}  no. {row['rank']}"))
    width = max(len(line) for line, _ in lines)
    text = [f"{line:<{width}}  {worth}" for line, worth in lines]
    text += ["", "On the right: units won in 100 rounds, and the order in which to learn them."]
    worth = sum(row["worth"] for row in rows)
    text.append(f"Together they are worth {100 * worth:+.3f} units in 100 rounds.")
    if gain > 0:
        text[-1] += f" That is {worth / gain:.1%} of what all the system's indices gain."
    if gain > 0 and len(rows) > _USUAL_INDICES:
        best = sum(row["worth"] for row in rows if row["rank"] <= _USUAL_INDICES)
        text.append(f"The best {_USUAL_INDICES} hold {best / gain:.1%} of that gain.")
    return text


def describe_indices(setup: Setup, rows: list["IndexRecord"], gain: float) -> str:
    if rows:
        lines = [*_index_lines(rows, gain), *_count_kept(setup)]
        if not setup.system.true_count and not setup.system.has_indices:
            lines.append("`simulate` keeps this count to basic strategy unless given --departures.")
        return "\n".join(lines)
    if not setup.departures:
        return "This system keeps to basic strategy, and so has no indices."
    return "No index changes the play."


def describe_simulation(setup: Setup, record: Printed) -> str:
    def written(key: str, spec: str) -> str:
        return _written(record, key, spec)

    lines = [
        f"{record['rounds']:,} rounds: {record['ev']:+.5f} units a round, standard error "
        f"{written('std_error', '.5f')}, standard deviation {record['std_dev']:.3f}.",
        f"Average bet {record['average_bet']:.3f}; "
        f"betting correlation {written('betting_correlation', '.3f')}; "
        f"N0 {written('n0', ',.0f')}; SCORE {written('score', '.1f')}.",
        f"Playing efficiency {written('playing_efficiency', '.3f')}; "
        f"insurance correlation {written('insurance_correlation', '.3f')}.",
        f"Risk of ruin with {record['bankroll']:g} units: {written('risk_of_ruin', '.2%')}. "
        f"Bankroll for a risk of {100 * record['risk']:g}%: {written('bankroll_for_risk', ',.0f')}.",
        *_count_kept(setup),
    ]
    if record["fitted_on"]:
        start = "" if setup.system.true_count else f" --initial-count={setup.first_count}"
        lines.append(
            f"The ramp was fitted on {record['fitted_on']:,} other rounds: "
            f"--ramp={record['ramp']}{start}"
        )
    if not record["settled"]:
        lines.append(_UNSETTLED)
    lines += ["", *_count_table(record["by_count"])]
    if record.get("indices"):
        lines += ["", *_index_lines(record["indices"], record["gain_of_all_indices"])]
    return "\n".join(lines)


def describe_systems(rows: list["SystemRecord"]) -> str:
    width = max(len(row["tags"]) for row in rows)
    lines = [f"{'system':<11} {'tags, ace first':<{width}}  betting  playing  insurance"]
    for row in rows:
        keys = ("betting_correlation", "playing_efficiency", "insurance_correlation")
        betting, playing, insurance = (_written(row, key, ".2f") for key in keys)
        lines.append(
            f"{row['system']:<11} {row['tags']:<{width}}  {betting:>7}  {playing:>7}  {insurance:>9}"
        )
    return "\n".join(lines)


def describe_ceiling(record: Printed) -> str:
    return (
        f"From {record['shoes']:,} shoes analysed exactly, a player who knows every card left gains, "
        f"in units a round over basic strategy's {record['basic']:+.5f}:\n"
        f"{record['gain']:+.5f} ± {record['std_error']:.5f} with bets of 1 to {record['spread']:g}, "
        "the top one on every edge;\n"
        f"{record['flat_gain']:+.5f} ± {record['flat_error']:.5f} with flat bets."
    )


if TYPE_CHECKING:
    from bassette.blackjack.chart import Chart, Departure

_INDEX_COLUMNS = ["hand", "up", "basic", "play", "when", "index", "worth", "share", "rank"]


def _chosen_departures(
    setup: Setup,
    chart: "Chart | None",
    file: Path | None,
    encoding: str | None,
    best: int | None,
    every: bool,
) -> "list[Departure]":
    """Those in the `file`, or else the system's own: `every` one, or those worth listing."""
    from bassette.blackjack import best_departures, departures_for, read_indices
    from bassette.blackjack.chart import onto

    if file:
        found = read_indices(file, setup, chart, encoding)
        warn_of_encodings([file], encoding)
    else:
        found = departures_for(setup, not every)
        found = onto(chart, found) if chart else found
    return found if best is None else best_departures(setup, found, best)


def _departs(departures: bool | None, file: Path | None, best: int | None) -> bool | None:
    if file is None and best is None:
        return departures
    if departures is False:
        raise InputError("--no-departures leaves no use for --indices or --best.")
    return True


@with_rules
def simulate(
    rules: Rules,
    rounds: Annotated[str, Option(metavar="INTEGER", help="Such as 1e6.")] = "10000000",
    system: SystemOption = None,
    tags: TagsOption = None,
    running_count: RunningOption = False,
    rounding: RoundingOption = "floor",
    departures: DeparturesOption = None,
    spread: SpreadOption = None,
    ramp: Annotated[
        str | None,
        Option(help="COUNT:BET steps, as 2:2,3:4.5,5:8; or optimal, the best within the spread."),
    ] = None,
    sit_out_below: SitOutOption = None,
    penetration: PenetrationOption = "0.75",
    csm: Annotated[bool, Option("--csm", help="A continuous shuffler.")] = False,
    burn: Annotated[int, Option(help="Cards burnt unseen after a shuffle.")] = 1,
    seats: SeatsOption = 1,
    bankroll: Annotated[float, Option(help="In units, for the risk of ruin.")] = 1000,
    risk: Annotated[float, Option(help="The risk of ruin to find a bankroll for.")] = 0.05,
    seed: SeedOption = 0,
    threads: ThreadsOption = None,
    style: TableFormatOption = TableFormat.text,
    *,
    initial_count: InitialOption = None,
    chart: ChartOption = None,
    legend: LegendOption = None,
    sheet: SheetOption = None,
    index_file: IndicesOption = None,
    encoding: EncodingOption = None,
    best: BestOption = None,
) -> None:
    """Play real shoes, counting cards."""
    from bassette.blackjack.counting import play
    from bassette.blackjack.simulator.summary import check_bankroll

    check_bankroll(bankroll, risk)
    how_many, departs = read_rounds(rounds), _departs(departures, index_file, best)
    setup = setup_from(
        rules,
        system=system,
        tags=tags,
        running_count=running_count,
        initial_count=initial_count,
        rounding=rounding,
        departures=bool(departs) if chart else departs,
        spread=spread,
        ramp=ramp,
        sit_out_below=sit_out_below,
        penetration=penetration,
        csm=csm,
        burn=burn,
        seats=seats,
    )
    own_chart, fitting = (
        chart_from(rules, chart, legend, sheet, encoding),
        play.rounds_to_fit(setup, how_many),
    )
    played = _chosen_departures(setup, own_chart, index_file, encoding, best, every=True)
    with progress_bar("Playing", fitting + how_many) as advance:
        summary = play.simulate(
            setup, how_many, seed, threads, chart=own_chart, departures=played, progress=advance
        )
    setup, by_count = summary.setup, summary.by_count()
    record: dict[str, object] = summary.record(bankroll, risk) | {
        "seed": seed,
        "by_count": by_count,
        "initial_count": None if setup.system.true_count else setup.first_count,
        "ramp": ",".join(f"{count}:{as_number(bet)}" for count, bet in setup.ramp) or None,
        "fitted_on": fitting,
    }
    record.update(play.measures_of(rules, setup.system))
    if index_file or best is not None:
        record["indices"], record["gain_of_all_indices"] = play.index_records(setup, played)
    if style == TableFormat.csv:
        print_csv(list(by_count[0]), by_count)
    else:
        show(style, record, describe_simulation(setup, record))


@with_rules
def indices(
    rules: Rules,
    system: SystemOption = None,
    tags: TagsOption = None,
    style: TableFormatOption = TableFormat.text,
    *,
    running_count: RunningOption = False,
    initial_count: InitialOption = None,
    rounding: RoundingOption = "floor",
    departures: DeparturesOption = None,
    spread: SpreadOption = None,
    ramp: Annotated[str | None, Option(help="In place of a spread, COUNT:BET steps.")] = None,
    sit_out_below: SitOutOption = None,
    penetration: PenetrationOption = "0.75",
    seats: SeatsOption = 1,
    chart: ChartOption = None,
    legend: LegendOption = None,
    sheet: SheetOption = None,
    index_file: IndicesOption = None,
    encoding: EncodingOption = None,
    best: BestOption = None,
    every: Annotated[bool, Option("--all", help="Those at extreme counts too.")] = False,
) -> None:
    """The counts at which to insure and to depart from basic strategy, and what each is worth."""
    from bassette.blackjack.counting.play import index_records

    departs = _departs(departures, index_file, best)
    setup = setup_from(
        rules,
        system=system,
        tags=tags,
        running_count=running_count,
        initial_count=initial_count,
        rounding=rounding,
        departures=True if running_count and departs is None else departs,
        spread=spread,
        ramp=ramp,
        sit_out_below=sit_out_below,
        penetration=penetration,
        seats=seats,
    )
    if setup.optimal:
        raise InputError("An optimal ramp needs rounds: give the one that `simulate` prints.")
    own_chart = chart_from(rules, chart, legend, sheet, encoding)
    rows, gain = index_records(
        setup, _chosen_departures(setup, own_chart, index_file, encoding, best, every)
    )
    if style == TableFormat.csv:
        print_csv(_INDEX_COLUMNS, rows)
    else:
        show(style, rows, describe_indices(setup, rows, gain))


@with_rules
def systems(
    rules: Rules, tags: TagsOption = None, style: TableFormatOption = TableFormat.text
) -> None:
    """Each system's betting correlation, playing efficiency and insurance correlation."""
    from bassette.blackjack.counting.play import named_systems, system_record

    own = [system_record(rules, "yours", system_with_tags(tags))] if tags is not None else []
    rows = named_systems(rules) + own
    if style == TableFormat.csv:
        print_csv(list(rows[0]), rows)
    else:
        show(style, rows, describe_systems(rows))


@with_rules
def ceiling(
    rules: Rules,
    shoes: Annotated[int, Option(help="Part-dealt shoes to analyse exactly.")] = 400,
    spread: SpreadOption = None,
    penetration: PenetrationOption = "0.75",
    seed: SeedOption = 0,
    style: FormatOption = Format.text,
) -> None:
    """What a player gains who knows every card left, alone at the table."""
    from bassette import blackjack

    setup = setup_from(rules, spread=spread, penetration=penetration)
    with progress_bar("Analysing", shoes) as advance:
        found = blackjack.ceiling(setup, shoes, seed, advance)
    record = asdict(found) | {"spread": as_number(setup.spread), "seed": seed}
    show(style, record, describe_ceiling(record))
