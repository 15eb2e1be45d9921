"""The model that a table's description asks for."""

from typing import Any

from bassette.audit.formulas.formula import formulas_from
from bassette.audit.formulas.model import Model
from bassette.audit.method.fit import searches_in
from bassette.errors import InputError
from bassette.sources.registry import model_maker
from bassette.table.notation.numbers import read_quantity


def model_of(settings: dict[str, Any]) -> Model | None:
    given = {
        name: read_quantity(value, f"The parameter {name}")
        for name, value in settings.get("parameters", {}).items()
    }
    if "formula" in settings and "model" in settings:
        raise InputError("Give a formula or a model, not both.")
    if "formula" in settings:
        unknown = {search.name: None for search in searches_in(settings.get("fit"))}
        return formulas_from(settings["formula"], {**unknown, **given})
    if "model" not in settings:
        if "fit" in settings or given:
            raise InputError("A parameter needs a formula or a model.")
        if "method" in settings or "tolerance" in settings:
            raise InputError("A method or a tolerance needs a formula or a model.")
        return None
    return model_maker(settings["model"])(given)
