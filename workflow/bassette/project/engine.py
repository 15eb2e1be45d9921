"""The few places where the pipeline reaches inside Snakemake, which has no setting for them."""

import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, wraps
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.io import _IOFile
from snakemake.logging import logger

from bassette.errors import exit_cleanly, printable
from bassette.project.leftovers import ResultsFolder
from bassette.project.locking import claim_folder
from bassette.project.receipts import Job, Present, Setting, receipt_for

# Every rule's shell command. The job goes through a pipe, since an argument's length is limited.
RUN_STEP = (
    f"printf %s {{params.job:q}} | {shlex.quote(sys.executable)} -m bassette.project.run_job"
    " {log:q} {threads} 2> {log:q}"
)


def _by_name(files: Any) -> dict[str, list[str]]:
    return {
        name: [str(named)] if isinstance(named, str) else [str(file) for file in named]
        for name, named in files.items()
    }


def step(function: str, **arguments: Any) -> Callable[..., str]:
    """A rule's parameter `job`, which calls MODULE.FUNCTION of the package.

    The function is given the rule's files and wildcards by their names, and these `arguments`.
    Each is a value, a `Setting`, or a function of the wildcards that returns one of those.
    """

    def describe(wildcards: Mapping[str, str], input: Any, output: Any) -> str:
        values: dict[str, object] = dict(wildcards.items())
        settings = {}
        for name, argument in arguments.items():
            value = argument(wildcards) if callable(argument) else argument
            if isinstance(value, Setting):
                settings[value.key] = value.value
                value = value.value
            values[name] = value
        return Job(function, _by_name(input), _by_name(output), values, settings).to_json()

    return describe


def _is_ours(rule: Any) -> bool:
    """A user's own rules, in a Snakefile that includes ours, keep Snakemake's ways."""
    return getattr(rule, "shellcmd", None) == RUN_STEP


def _our_jobs(dag: Any) -> Iterator[tuple[Any, Job]]:
    """Each as Snakemake knows it, and as we do."""
    return ((job, Job.from_json(job.params.job)) for job in dag.jobs if _is_ours(job.rule))


@cache
def rerun_by_receipts() -> None:
    """Snakemake trusts a file that is older than its results, and any result that exists."""
    decide, is_newer, checksum = DAG.update_needrun, _IOFile.is_newer, _IOFile.checksum

    async def decide_by_receipts(dag: Any, create_inventory: bool = False) -> None:
        # Only the first decision of a run takes an inventory.
        if create_inventory and dag.workflow.is_main_process:
            present = Present()
            for theirs, ours in _our_jobs(dag):
                if not present.is_done(ours):
                    dag.forcefiles.update(theirs.output)
        await decide(dag, create_inventory)

    async def never_newer(file: Any, time: float) -> bool:
        return not _is_ours(file.rule) and await is_newer(file, time)

    async def no_checksum(file: Any, *arguments: Any, **options: Any) -> str | None:
        """It serves only to excuse a newer file, and is taken of every input for every output."""
        return None if _is_ours(file.rule) else await checksum(file, *arguments, **options)

    DAG.update_needrun = decide_by_receipts  # type: ignore[method-assign, assignment]
    _IOFile.is_newer = never_newer  # type: ignore[method-assign, assignment]
    _IOFile.checksum = no_checksum  # type: ignore[method-assign, assignment]


def _tell(notice: str | None) -> None:
    if notice:
        logger.warning(printable(notice))


def _set_aside_before_removing(folder: ResultsFolder) -> None:
    """Snakemake deletes whatever lies where a job will write."""
    remove = _IOFile.remove

    async def set_aside_or_remove(file: Any, *arguments: Any, **options: Any) -> None:
        if _is_ours(file.rule):
            _tell(folder.make_way(Path(file)))
        await remove(file, *arguments, **options)

    _IOFile.remove = set_aside_or_remove  # type: ignore[method-assign, assignment]


def _clear_a_dead_runs_lock(workflow: Any) -> None:
    """It may be in files or in a database, and Snakemake opens those as it prepares."""
    prepare = workflow._prepare_dag

    def prepare_and_unlock(*arguments: Any, **options: Any) -> None:
        prepare(*arguments, **options)
        workflow.persistence.cleanup_locks()
        prepare(*arguments, **options)  # since that removes the folder for locks too

    workflow._prepare_dag = prepare_and_unlock


def _warn_of_edits_meanwhile(dag: Any) -> None:
    present = Present()
    files = {file for _, job in _our_jobs(dag) for file in (*job.input_files, *job.results)}
    receipts = map(receipt_for, files)
    origins = [receipt.origin for receipt in receipts if receipt and receipt.origin]
    edited = {path for origin in origins for path in present.changed_inputs(origin)}
    for path in sorted(edited):
        _tell(f"{path} has changed since a job read it, so the results are out of date: run again.")


class FolderGuard:
    """Claims the folder before Snakemake writes in it, and keeps the user's files there safe."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self._folder: ResultsFolder | None = None
        # While the Snakefile is read, nothing yet tells a run from a question such as --summary.
        workflow.execute = self._claiming(workflow.execute, is_a_run=True)
        for name in ("unlock", "delete_output", "cleanup_metadata"):
            setattr(workflow, name, self._claiming(getattr(workflow, name), is_a_run=False))

    def _claiming(self, action: Callable[..., Any], is_a_run: bool) -> Callable[..., Any]:
        @wraps(action)
        def claimed(*arguments: Any, **options: Any) -> Any:
            with exit_cleanly():
                if self._workflow.is_main_process and not self._workflow.output_settings.dryrun:
                    self._claim(is_a_run)
                return action(*arguments, **options)

        return claimed

    def _claim(self, is_a_run: bool) -> None:
        if claim_folder():
            _clear_a_dead_runs_lock(self._workflow)
        self._folder = ResultsFolder()
        _set_aside_before_removing(self._folder)
        if is_a_run:
            planned = self._workflow.get_rule("manifest").input.results
            _tell(self._folder.add_data_dictionary(planned))

    def begin(self, planned: Iterable[str]) -> None:
        """`planned` are all the results that the present sources give."""
        if self._workflow.touch:
            _tell("--touch makes no result current: what is out of date will still be run again.")
            return
        # A run for one file leaves the old report standing, and so must leave what that was made from.
        is_whole = any(job.rule.name == "manifest" for job in self._workflow.dag.needrun_jobs())
        if self._folder and is_whole and (gone := self._folder.remove_leftovers(planned)):
            _tell(f"Results of sources now off or gone are removed: {len(gone)}, from {gone[0]}.")

    def end(self) -> None:
        if self._workflow.is_main_process and not self._workflow.touch:
            _warn_of_edits_meanwhile(self._workflow.dag)


def give_default_resources(workflow: Any, **defaults: int) -> None:
    """A profile's would overrule the user's own, and be lost to any --default-resources."""
    for rule in filter(_is_ours, workflow.rules):
        for name, amount in defaults.items():
            if name not in rule.resources:
                rule.resources[name] = amount
