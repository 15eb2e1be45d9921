"""`bassette loss` and `bassette simulate`."""

from typing import Annotated

import typer

from bassette.errors import InputError, quoted
from bassette.games.banking import BankingGame
from bassette.games.catalogue import GAMES, game_named
from bassette.support.exact import to_share
from bassette.support.terminal import (
    Format,
    FormatOption,
    SeedOption,
    ThreadsOption,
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


def _case(
    state: list[str], stock: int | None, face: str | None, game: str
) -> tuple[BankingGame, int, int]:
    rules = game_named(game, None if face is None else to_share(face, "--face"))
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
    for command in (loss, simulate):
        app.command(context_settings=_NEGATIVE_NUMBERS)(command)
