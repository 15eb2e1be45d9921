"""Settings and helpers that every rule file uses. Bad input stops here, before any job."""

from pathlib import Path

from bassette.errors import exit_cleanly, printable
from bassette.project import engine
from bassette.sources import places
from bassette.project.config import load_config, project_settings
from bassette.project.engine import RUN_STEP, step
from bassette.project.receipts import setting_at
from bassette.report.studies import every_study, every_subject
from bassette.sources.plan import make_plan
from bassette.sources.registry import outside_code
from bassette.support.files import write_text

with exit_cleanly():
    SETTINGS = load_config(dict(workflow.config_settings.config), workflow.overwrite_configfiles).stated()
    CONFIGURED = project_settings()
    PLAN = make_plan(SETTINGS["sources"])

if workflow.is_main_process:
    for warning in PLAN.warnings:
        logger.warning(printable(warning))

engine.rerun_by_receipts()
GUARD = engine.FolderGuard(workflow)

START_UP_MINUTES = 10
# A cluster's cores may be this many times slower than ours.
SLOWER_CORES = 3

# Priorities. Long jobs, and those that others wait for, keep Snakemake's 0. Jobs of a few seconds
# come after them, the shortest last, so that the cores run out of work together.
SHORT_JOB, SHORTEST_JOB = -1, -2

# The subjects' rules fill these in.
SHARDS = {}  # by study: the parts of its simulation, which only the manifest lists
EVIDENCE = []  # functions that give, for a group of statements, the results that its checks need


def table_studied(study):
    """The inputs of a rule that studies one table."""
    folder = PLAN.tables[PLAN.studies[study]].folder
    return {"description": folder.path, "witnesses": folder.files}


def setting(key):
    """One setting as a step's argument, so that a change reruns just the rules that use it."""
    return setting_at(SETTINGS, key)


def shard_threads(wildcards):
    """Shards that run side by side share the cores."""
    return max(1, workflow.cores // int(wildcards.shards))


def captioned(path, caption, category):
    """For `snakemake --report`, which wants each caption in a file."""
    file = Path(".snakemake", "captions", f"{Path(path).stem}.rst").absolute()
    if not file.is_file() or file.read_text("utf-8") != caption:
        with exit_cleanly():
            write_text(file, caption)
    return report(path, caption=str(file), category=category)


def minutes(work, done_in_a_minute):
    """A time limit for one shard, from what one of our cores does in a minute."""

    def limit(wildcards):
        share = work / int(wildcards.get("shards", 1))
        return START_UP_MINUTES + int(SLOWER_CORES * share / done_in_a_minute)

    return limit


wildcard_constraints:
    shard=r"\d+",
    shards=r"\d+",
