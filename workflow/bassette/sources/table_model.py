"""What a table is compared with: its model, and the other tables that its formulas use."""

from fractions import Fraction
from functools import partial
from pathlib import Path

from bassette.audit.formulas.formula import Formula, FormulaSet, formulas_from, texts_by_heading
from bassette.audit.formulas.lookups import Relative
from bassette.audit.formulas.model import Model
from bassette.audit.method.estimation.problem import searches_in
from bassette.audit.reading.witness import read_witness
from bassette.errors import InputError, quoted
from bassette.sources import places
from bassette.sources.folder import TableFolder, Witness, open_folder, requested_table
from bassette.sources.registry import model_maker
from bassette.table.notation.numbers import read_quantity
from bassette.table.settings import AUTO, ModelSettings


def given_parameters(settings: ModelSettings) -> dict[str, Fraction]:
    return {
        name: read_quantity(value, f"The parameter {name}")
        for name, value in (settings.parameters or {}).items()
    }


def model_of(settings: ModelSettings) -> Model | None:
    given = given_parameters(settings)
    if settings.formula is not None and settings.model is not None:
        raise InputError("Give a formula or a model, not both.")
    if settings.asks_for_a_formula:
        if settings.fit is not None or given:
            raise InputError("The formula auto finds its own constants, and takes no parameter.")
        return None
    if settings.formula is not None:
        if AUTO in texts_by_heading(settings.formula).values():
            raise InputError(
                "The formula auto serves a whole table: give it alone, with no heading."
            )
        unknown = {search.name: None for search in searches_in(settings.fit)}
        return formulas_from(settings.formula, {**unknown, **given})
    if settings.model is not None:
        return model_maker(settings.model)(given)
    if settings.fit is not None or given:
        raise InputError("A parameter needs a formula or a model.")
    if settings.method is not None or settings.tolerance is not None:
        raise InputError("A method or a tolerance needs a formula or a model.")
    return None


def _locate(folder: TableFolder, name: str) -> TableFolder:
    """A description or a transcription beside `folder`'s own, or another source."""
    here = folder.path.parent
    parents = (here, here / "..", places.USER_DATA, places.BUNDLED_DATA)
    for parent in parents:
        for path in (parent / f"{name}.yaml", parent / name):
            if name and path.exists():
                if parent.name == "..":
                    path = _without_dots(path)
                return open_folder(path) if path.is_dir() else requested_table([path], {}, name)
    raise InputError(
        f"The formula uses the table {quoted(name, 80)}, which is no file in {here} "
        "and no folder under data/."
    )


def _without_dots(path: Path) -> Path:
    """Relative where it can be, as the pipeline's other inputs are."""
    whole = path.resolve()
    return whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole


def _named_tables(folder: TableFolder) -> list[str]:
    if folder.settings.formula is None:
        return []
    model = model_of(folder.settings)
    formulas = model.by_heading.values() if isinstance(model, FormulaSet) else [model]
    named = (name for one in formulas if isinstance(one, Formula) for name in one.other_tables)
    return [name for name in named if isinstance(name, str)]


def related_files(folder: TableFolder) -> list[Path]:
    """Every description and witness that the formulas reach, directly or through one another."""
    found: dict[Path, Path] = {}
    seen, waiting = set(), [folder]
    while waiting:
        current = waiting.pop()
        for other in map(partial(_locate, current), _named_tables(current)):
            files = [other.path, *other.files] if _is_described(other) else other.files
            if (key := files[0].resolve()) not in seen:
                seen.add(key)
                waiting.append(other)
                found |= {file.resolve(): file for file in files}
    return list(found.values())


def _is_described(folder: TableFolder) -> bool:
    """False for a bare transcription, whose description is made up on the spot."""
    return folder.path.is_file() and open_folder(folder.path).settings == folder.settings


class Relatives:
    """Opens the other tables for one `witness` of the table in `folder`."""

    def __init__(self, folder: TableFolder, witness: Witness) -> None:
        self.folder, self.witness = folder, witness

    def __call__(self, name: str | Fraction) -> Relative:
        if isinstance(name, Fraction):
            return self._in_the_same_file(name)
        other = _locate(self.folder, name)
        # An edition's tables are checked against that edition's, where we hold it.
        namesakes = (one for one in other.witnesses if one.name == self.witness.name)
        chosen = next(namesakes, other.witnesses[0])
        return Relative(
            (other.path.resolve(), chosen.file.resolve(), chosen.name),
            quoted(name, 80),
            partial(read_witness, chosen.file, chosen.name, chosen.options),
            model_of(other.settings),
            other.settings.labels or {},
            Relatives(other, chosen),
        )

    def _in_the_same_file(self, number: Fraction) -> Relative:
        own = self.witness
        read = partial(read_witness, own.file, own.name, own.options.for_table(int(number)))
        return Relative((own.file.resolve(), number), f"table {number}", read, None, {}, self)
