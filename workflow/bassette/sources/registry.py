"""The models that `model:` may name: the subjects', the caller's, and other packages'."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from importlib.metadata import entry_points
from typing import Protocol

from bassette.audit.formulas.model import Model
from bassette.audit.result import Audit
from bassette.errors import InputError, quoted
from bassette.sources.folder import TableFolder
from bassette.support import subjects
from bassette.support.imports import PACKAGE
from bassette.table.transcription import Transcription

ENTRY_POINTS = "bassette.models"


class Auditor(Protocol):
    """Reads and judges the witnesses of one table."""

    def audit(self) -> list[Audit]: ...

    def audit_again(self, index: int, table: Transcription) -> Audit:
        """The witness at this position, from another text."""


# Given the table's `parameters`, it returns the model, or raises InputError.
ModelMaker = Callable[[Mapping[str, Fraction]], Model]
# It raises InputError for a bad description, and reads no witness yet.
AuditorMaker = Callable[[TableFolder], Auditor]

_models: dict[str, ModelMaker] = {}
_auditors: dict[str, AuditorMaker] = {}
_callers_models: dict[str, ModelMaker] = {}


def model(name: str) -> Callable[[ModelMaker], ModelMaker]:
    """Decorates a function in a subject's `model` module, so that tables may say `model: name`."""
    return lambda make: _models.setdefault(name, make)


def auditor(name: str) -> Callable[[AuditorMaker], AuditorMaker]:
    """The same for a model whose cells are not numbers, and which so has an audit of its own."""
    return lambda make: _auditors.setdefault(name, make)


def register_model(name: str, make: ModelMaker) -> None:
    """For this process only. The pipeline's jobs know the entry points."""
    _callers_models[name] = make


def _ask_subjects_for(name: str) -> None:
    for _ in subjects.parts("model", first=name):
        if name in _models or name in _auditors:
            return


def auditor_maker(name: str | None) -> AuditorMaker | None:
    """None unless that model has an audit of its own."""
    if name is None:
        return None
    _ask_subjects_for(name)
    return _auditors.get(name)


def model_maker(name: str) -> ModelMaker:
    _ask_subjects_for(name)
    if make := _callers_models.get(name) or _models.get(name):
        return make
    offered = {entry.name: entry for entry in entry_points(group=ENTRY_POINTS)}
    if name not in offered:
        known = ", ".join([*_models, *_auditors, *_callers_models, *offered])
        raise InputError(f"There is no game or model {quoted(name)}: choose one of {known}.")
    return offered[name].load()


def known_models() -> dict[str, Model]:
    """The subjects' and the caller's, but for any that can't do without a parameter."""
    list(subjects.parts("model"))
    models = {}
    for name, make in (_models | _callers_models).items():
        with suppress(InputError):
            models[name] = make({})
    return {name: one for name, one in models.items() if None not in one.parameters.values()}


def outside_code(name: str | None) -> list[str]:
    """The file of a model from another package, so that an edit to it reruns its audits."""
    if name is None or auditor_maker(name):
        return []
    file = getattr(inspect.getmodule(model_maker(name)), "__file__", None)
    return [file] if file and not file.startswith(str(PACKAGE)) else []
