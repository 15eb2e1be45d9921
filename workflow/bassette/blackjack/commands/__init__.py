"""The commands under `bassette blackjack`."""

import typer

from bassette.blackjack.commands.counting import ceiling, indices, simulate, systems
from bassette.blackjack.commands.exact import audit, chart, ev, hand


def add_to(app: typer.Typer) -> None:
    group = typer.Typer(help="Exact analysis and simulation of blackjack.", no_args_is_help=True)
    for command in (ev, hand, chart, audit, simulate, indices, systems, ceiling):
        group.command()(command)
    app.add_typer(group, name="blackjack")
