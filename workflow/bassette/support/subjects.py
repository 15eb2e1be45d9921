"""The subjects: the packages that bring their own games to the general auditor and pipeline.

General code never imports a subject. It asks here for one part of each, at the moment when it
needs that part, and the part registers what it holds. So a job loads only the subjects that it
uses, and an edit to one subject reruns nothing of another's.

A subject has these parts, and a file of rules by its name in workflow/rules/:

    model        the names that `model:` takes (sources.registry)
    checks       the names that `check:` takes (claims)
    commands     add_to(app), for the command line
    config       SECTIONS, its keys in config.yaml
    studies      CONTRIBUTION: its studies, results, captions and chapters (report.studies)
    figures      a function for each of those captions
    house_edges  house_edges(), for the table that compares the games
    exhibits     optional: what its chapters draw straight from its rules, by exhibits_of(name)
"""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

SUBJECTS = ("bassette.games", "bassette.blackjack")


def parts(name: str, first: str = "") -> Iterator[ModuleType]:
    """The module `name` of each subject.

    Each is imported only when the loop reaches it: stop at the one that has what you look for.
    If a subject's package is called `first`, that one is asked before the others.
    """
    for subject in sorted(SUBJECTS, key=lambda subject: subject != f"bassette.{first}"):
        yield import_module(f"{subject}.{name}")
