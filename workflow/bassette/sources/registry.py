"""The models that `model:` may name. Another package adds one by an entry point."""

import inspect
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from importlib.metadata import entry_points

from bassette.audit.formulas.model import Model
from bassette.errors import InputError, quoted
from bassette.games.catalogue import GAMES
from bassette.games.model import banking_model
from bassette.support.imports import PACKAGE

ENTRY_POINTS = "bassette.models"
# Its cells are plays rather than numbers, so it has an audit of its own.
STRATEGY_CHART = "blackjack"

# Given the table's `parameters`, it returns the model, or raises InputError.
ModelMaker = Callable[[Mapping[str, Fraction]], Model]

_registered: dict[str, ModelMaker] = {}


def register_model(name: str, make: ModelMaker) -> None:
    """For this process only. The pipeline's jobs know the entry points."""
    _registered[name] = make


def model_maker(name: str) -> ModelMaker:
    if name in _registered:
        return _registered[name]
    if name in GAMES:
        return partial(banking_model, name)
    offered = {entry.name: entry for entry in entry_points(group=ENTRY_POINTS)}
    if name not in offered:
        known = ", ".join([*GAMES, STRATEGY_CHART, *_registered, *offered])
        raise InputError(f"There is no game or model {quoted(name)}: choose one of {known}.")
    return offered[name].load()


def outside_code(name: str | None) -> list[str]:
    """The file of a model from another package, so that an edit to it reruns its audits."""
    if name is None or name == STRATEGY_CHART:
        return []
    file = getattr(inspect.getmodule(model_maker(name)), "__file__", None)
    if file is None or name in GAMES or file.startswith(str(PACKAGE)):
        return []
    return [file]
