"""The `bassette` command: arguments and printing. Heavy imports wait inside each command."""

import sys
from typing import Annotated, Any

import typer

from bassette import __version__
from bassette.cli import audit, edition, identify, init, pipeline, review, scan, survey, tables
from bassette.errors import exit_cleanly
from bassette.support import subjects

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    # A subject's commands can't import ours, and find this in their context instead.
    context_settings={"obj": audit.report_audit},
)
app.command()(init.init)
app.command(context_settings=pipeline.PASS_FLAGS_ON)(pipeline.run)
for commands in subjects.parts("commands"):
    commands.add_to(app)
app.command()(audit.audit)
app.command()(identify.identify)
app.command()(edition.edition)
app.command()(tables.tables)
app.command(context_settings=pipeline.PASS_FLAGS_ON)(survey.survey)
app.command()(scan.scan)
app.command()(review.review)
app.command()(pipeline.verify)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"bassette {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Recompute historical tables exactly and audit them cell by cell."""


def main() -> None:
    # A terminal that can't show a user's text must not crash the command that quotes it.
    output: Any = sys.stdout
    output.reconfigure(errors="backslashreplace")
    with exit_cleanly():
        app(prog_name="bassette")
