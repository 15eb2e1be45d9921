"""Settings and helpers that every rule file uses. Bad input stops here, before any job."""

import json
import shlex
import sys

from bassette import project
from bassette.audit.folder import find_tables
from bassette.config import load_config
from bassette.errors import exit_cleanly
from bassette.project import code
from bassette.report.catalogue import FIGURES

with exit_cleanly():
    SETTINGS = load_config(config)
    TABLES = find_tables(project.data_folders())

STEP = f"{shlex.quote(sys.executable)} -m bassette.steps"


def setting(*keys):
    """One setting as a rule parameter, in JSON, so that a change reruns just the rules using it."""
    value = SETTINGS
    for key in keys:
        value = value[key]
    return lambda wildcards: json.dumps(value)


def shard_threads(wildcards):
    """Shards that run side by side share the cores."""
    return max(1, workflow.cores // int(wildcards.shards))


def figures(chapter):
    return expand("results/figures/{name}.{kind}", name=FIGURES[chapter], kind=["svg", "png"])


wildcard_constraints:
    shard=r"\d+",
    shards=r"\d+",
    table=r"[^/]+",
