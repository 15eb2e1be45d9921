"""`bassette loss`, `bassette table` and `bassette simulate`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from bassette.errors import InputError, quoted
from bassette.games.banking import BankingGame
from bassette.games.catalogue import GAMES, game_named
from bassette.games.exhibits import in_view_always
from bassette.games.loss_table import IMPOSSIBLE, LAST_ROW, Favours, LossTable, loss_table
from bassette.support.exact import to_share
from bassette.support.terminal import (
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

# So that -3 reaches our own message instead of passing for an unknown option.
_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}

State = Annotated[
    list[str],
    typer.Argument(
        metavar="N K", help="Covered cards, and copies of the punter's card among them."
    ),
]
Stock = Annotated[
    int | None, typer.Option(help="In place of N: the cards left, counting any that is in view.")
]
Face = Annotated[str | None, typer.Option(help="The part of the stake lost on a face: 1/2, 2/3.")]
Game = Annotated[str, typer.Option(help=f"One of: {', '.join(GAMES)}.")]


def _rules(game: str, face: str | None) -> BankingGame:
    return game_named(game, None if face is None else to_share(face, "--face"))


def _case(
    state: list[str], stock: int | None, face: str | None, game: str
) -> tuple[BankingGame, int, int]:
    rules = _rules(game, face)
    numbers = [] if stock is None else [rules.covered(stock)]
    for word in state:
        try:
            numbers.append(int(word))
        except ValueError:
            raise InputError(f"{quoted(word)} is neither a whole number nor an option.") from None
    if len(numbers) != 2:
        raise InputError("Give N and K, or --stock and K alone.")
    return rules, numbers[0], numbers[1]


def loss(
    state: State,
    stock: Stock = None,
    face: Face = None,
    game: Game = "bassette",
    style: FormatOption = Format.text,
) -> None:
    """The punter's exact loss per unit stake."""
    rules, n, k = _case(state, stock, face, game)
    value = rules.loss(n, k)
    case = {"game": game, "face": str(rules.face), "n": n, "k": k}
    gain = " (the punter gains)" if value < 0 else ""
    show(
        style,
        case | {"loss": str(value), "loss_float": float(value)},
        f"N = {n}, K = {k}, face {rules.face}: the loss is {value} of the stake, "
        f"or {float(value):.4%}{gain}.",
    )


def _table_lines(losses: LossTable) -> Iterator[str]:
    lines = [["N", *map(str, losses.columns)]]
    for n, row in losses.rows.items():
        lines.append([str(n), *(entry.text if entry else IMPOSSIBLE for entry in row)])
    width = max(len(text) for line in lines for text in line)
    for label, *texts in lines:
        yield "  ".join([label.rjust(2), *(text.rjust(width) for text in texts)])


def _table_key(losses: LossTable) -> Iterator[str]:
    gains, fair = (len(losses.favouring(side)) for side in (Favours.PUNTER, Favours.NEITHER))
    cells = len(losses.entries)
    yield "N is the cards not yet seen. The columns are the copies of the punter's card among them."
    yield "A number d: the punter loses 1/d of his stake on average. The fraction of d is dropped."
    if gains:
        yield f"gains d: the punter gains 1/d of his stake instead ({gains} of {cells} cells)."
    if fair:
        yield f"fair: the loss is nought, so neither side gains ({fair} of {cells} cells)."
    if any(None in row for row in losses.rows.values()):
        yield f"{IMPOSSIBLE}: the case cannot arise."
    if not gains and not fair:
        yield "The punter loses in every cell."


def table(
    stock: Annotated[
        int | None,
        typer.Option(help="Only the row for so many cards left, counting any that is in view."),
    ] = None,
    face: Face = None,
    game: Game = "bassette",
    all_rows: Annotated[
        bool, typer.Option("--all-rows", help=f"Go on below N = {LAST_ROW}, where De Moivre stops.")
    ] = False,
    style: TableFormatOption = TableFormat.text,
) -> None:
    """The punter's losses, in De Moivre's layout and rounding."""
    rules = _rules(game, face)
    if stock is not None and all_rows:
        raise InputError("Give --stock for one row or --all-rows for all, not both.")
    if stock is not None:
        losses = loss_table(rules, [rules.covered(stock)])
    else:
        losses = loss_table(rules, rules.stocks() if all_rows else None)
    case = {"game": game, "face": str(rules.face)}
    cells = [
        {
            "n": entry.n,
            "k": entry.k,
            "loss": str(entry.loss),
            "loss_float": float(entry.loss),
            "favours": entry.favours,
            "denominator": entry.denominator,
        }
        for entry in losses.entries
    ]
    if style == TableFormat.csv:
        print_csv([*case, *cells[0]], (case | cell for cell in cells))
        return
    title = f"The punter's loss at {type(rules).__name__}, with a face of {rules.face}."
    lines = [title, "", *_table_lines(losses), "", *_table_key(losses)]
    if game == "dalembert" and (barred := in_view_always(losses)):
        cases = "; ".join(f"row {entry.n}, column {entry.k}" for entry in barred)
        lines.append(f"D'Alembert lets no one back the rank in view, which rules out {cases}.")
    show(style, case | {"cells": cells}, "\n".join(lines))


def simulate(
    state: State,
    deals: Annotated[int, typer.Option(help="Each is scored with its mirror.")] = 10_000_000,
    seed: SeedOption = 0,
    threads: ThreadsOption = None,
    stock: Stock = None,
    face: Face = None,
    game: Game = "bassette",
    style: FormatOption = Format.text,
) -> None:
    """Estimate the punter's loss by dealing cards."""
    from bassette.simulate import sampler

    rules, n, k = _case(state, stock, face, game)
    exact = rules.loss(n, k)
    with progress_bar("Dealing", deals) as advance:
        result = sampler.simulate(rules, n, k, deals, seed, threads, advance)
    case = {"game": game, "face": str(rules.face), "n": n, "k": k, "seed": seed}
    show(
        style,
        case | vars(result) | {"loss": str(exact)},
        f"Estimated loss {result.estimate:.7f}, standard error {result.std_error:.7f}, "
        f"from {deals:,} deals.\n"
        f"The exact loss is {exact} = {float(exact):.7f} (z = {result.z(exact):+.2f}).",
    )


def add_to(app: typer.Typer) -> None:
    app.command(context_settings=_NEGATIVE_NUMBERS)(loss)
    app.command()(table)
    app.command(context_settings=_NEGATIVE_NUMBERS)(simulate)
