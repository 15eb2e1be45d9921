"""`bassette run` and `bassette verify`."""

import os
from contextlib import chdir
from pathlib import Path
from typing import Annotated

import typer

from bassette.errors import InputError, printable
from bassette.support.caches import make_writable_folder, user_cache
from bassette.support.collector import collect_rarely
from bassette.support.terminal import Format, FormatOption, show

PASS_FLAGS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
DIFFERENCE_FOUND = 1
RUN_FAILED = 1
LogOption = Annotated[
    bool, typer.Option("--log", help="Show Snakemake's log in place of the progress bar.")
]


def use_a_writable_cache() -> None:
    """Snakemake and Matplotlib keep caches in the home folder, which may be read-only."""
    if not make_writable_folder(user_cache()):
        cache = Path(".snakemake", "cache").absolute()
        os.environ["XDG_CACHE_HOME"] = str(cache)
        os.environ.setdefault("MPLCONFIGDIR", str(cache / "matplotlib"))


def run(context: typer.Context, log: LogOption = False) -> None:
    """Run the whole pipeline into ./results. Any Snakemake flag may follow."""
    use_a_writable_cache()
    collect_rarely()
    from bassette.cli.snakemake_call import SnakemakeCall

    call = SnakemakeCall(context.args)
    if not call.execute(log):
        raise typer.Exit(RUN_FAILED)
    findings = call.results / "findings.txt"
    if call.updates_report and findings.is_file():
        leads, _, rest = findings.read_text("utf-8").strip().partition("\n\n")
        print(printable(leads), end="\n\n")
        if rest:
            print(f"The other findings are in {findings}")
        print(f"The report is {call.results / 'report.html'}")


def _present_inputs(results: Path, choice: str | list[str]) -> list[Path]:
    """What a run with this `choice` of sources would now read in the data beside `results`."""
    from bassette.sources.places import ROOT, USER_DATA, folders_in
    from bassette.sources.plan import make_plan

    with chdir(results.absolute().parent):
        if not folders_in(USER_DATA):  # the results may have been sent without their data
            return []
        return [path for path in make_plan(choice).files if not path.is_relative_to(ROOT)]


def _present_settings(results: Path) -> dict[str, object] | None:
    """What the config.yaml beside `results` says now."""
    from bassette.project import config

    with chdir(results.absolute().parent):
        if not any(map(Path.is_file, config.USER_FILES)):
            return None  # the results may have been sent without it
        return config.project_settings()


def verify(
    results: Annotated[Path, typer.Argument(help="A results folder.")] = Path("results"),
    style: FormatOption = Format.text,
) -> None:
    """Check results against their manifest and their data. Exits with 1 if either has changed."""
    from bassette.project import manifest

    recorded = manifest.read_manifest(results)
    try:
        inputs, settings = _present_inputs(results, recorded.sources), _present_settings(results)
    except InputError as error:
        found = manifest.verify(results)
        found.inputs_refused.append(str(error))
    else:
        found = manifest.verify(results, inputs)
        if settings is not None:
            found.settings_changed = recorded.settings_changed(settings)
    differences = {
        "changed": found.changed,
        "missing": found.missing,
        "not in the manifest": found.unlisted,
        "input changed since the run": found.inputs_changed,
        "input added since the run": found.inputs_added,
        "input that a run would refuse": found.inputs_refused,
        "setting changed in config.yaml since the run": found.settings_changed,
    }
    lines = [f"{kind}: {name}" for kind, names in differences.items() for name in names]
    matching = found.checked - len(found.changed) - len(found.missing)
    verdict = f"{matching} of {found.checked} files match the manifest"
    if found.out_of_date:
        verdict = f"The results are out of date with their data, though {verdict}: run again"
    show(style, vars(found), printable("\n".join([*lines, f"{verdict}."])))
    if not found.intact:
        raise typer.Exit(DIFFERENCE_FOUND)
