"""`bassette blackjack simulate`, `indices`, `systems` and `ceiling`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from bassette.blackjack.commands.counting_text import (
    describe_ceiling,
    describe_indices,
    describe_simulation,
    describe_systems,
)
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
