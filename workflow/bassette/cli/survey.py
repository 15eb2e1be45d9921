"""`bassette survey`."""

import os
from contextlib import chdir
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from bassette.cli.pipeline import RUN_FAILED, LogOption, use_a_writable_cache
from bassette.errors import InputError, printable
from bassette.support.collector import collect_rarely, kept_for_good
from bassette.table.settings import ReadingOptions, usages

# The environment of the jobs.
_FOR_SPEED = {
    "OPENBLAS_NUM_THREADS": "1",  # or each core spins as NumPy is imported
    # Or glibc gives the memory of each large array back, and must fault it in again for the next.
    "MALLOC_TOP_PAD_": str(64 << 20),
}


def survey(
    arguments: Annotated[
        list[str],
        typer.Argument(metavar="FILE_OR_FOLDER...", help="Transcriptions, images and PDFs."),
    ],
    out: Annotated[Path, typer.Option(help="Write the report and its tables here.")],
    workflow_profile: Annotated[
        str, typer.Option(help="slurm, or a Snakemake profile of your own.")
    ] = "default",
    date: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH=DATE", help="The date of a file or folder: first.csv=1771."),
    ] = None,
    log: LogOption = False,
) -> None:
    """Class, identify and audit every table in some books. Any Snakemake flag may follow."""
    paths = [Path(word) for word in takewhile(lambda word: not word.startswith("-"), arguments)]
    if not paths:
        raise InputError(f"Give the files and folders to survey before {arguments[0]}.")
    given = {word.partition("=")[0] for word in arguments[len(paths) :]}
    for key in (*usages(ReadingOptions), "labels", "formula"):
        if (option := f"--{key.replace('_', '-')}") in given:  # or Snakemake would be asked
            raise InputError(
                f"A survey takes no {option}: give it to `bassette audit` or `init`, for one table."
            )
    use_a_writable_cache()
    collect_rarely()
    for name, value in _FOR_SPEED.items():
        os.environ.setdefault(name, value)
    with kept_for_good():
        from bassette.cli.snakemake_call import SnakemakeCall
        from bassette.identify import OWN_CATALOGUE
        from bassette.project.locking import claim_folder
        from bassette.sources.places import ROOT
        from bassette.survey import entries, inputs, out_folder, plan
        from bassette.survey.parallels import summary
        from bassette.survey.parallels.dating import dates_of

    files, work = inputs.files_in(paths), out.absolute() / out_folder.WORK
    dates = dates_of(files, date or [])
    out_folder.check_out_folder(out)
    if OWN_CATALOGUE.is_file():
        from bassette.identify.catalogue import read_entries

        read_entries(OWN_CATALOGUE)  # or a fault in it would be blamed on every table
    # Snakemake looks for a profile by its name only here and beside the Snakefile.
    places = (Path(), Path("profiles"), ROOT / "profiles")
    profiles = [path for place in places if (path := place / workflow_profile).exists()]
    if not profiles and workflow_profile != "none":
        raise InputError(f"There is no profile {workflow_profile}: give slurm, or a folder.")
    flags = ["--directory", str(work), "--workflow-profile", str([*profiles, "none"][0])]
    # Receipts serve for Snakemake's metadata, and our lock for its own, which a kill leaves behind.
    flags += ["--drop-metadata", "--nolock", "--keep-going", *arguments[len(paths) :]]
    call = SnakemakeCall(flags, ROOT / "workflow" / "survey.smk")
    work.mkdir(parents=True, exist_ok=True)
    with chdir(work):
        claim_folder()
    planned = plan.write_plan(files, work, dates)
    if not call.execute(log):
        raise typer.Exit(RUN_FAILED)
    if call.updates_report:
        out_folder.publish(out, lambda: entries.contents(work, planned.results))
        plan.remove_leftovers(planned, work)
        read = sum(len(batch.files) for batch in planned.batches)
        print(printable(entries.describe(out / out_folder.TABLES, len(files) - read)))
        if parallels := summary.describe(out / out_folder.PARALLELS):
            print(printable(parallels))
        print(printable(f"\nThe report is {out / out_folder.REPORT}"))
