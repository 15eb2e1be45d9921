"""The other tables that a table's formulas use: where they are, and what is in them."""

from fractions import Fraction
from functools import partial
from pathlib import Path

from bassette.audit.formulas.formula import Formula, FormulaSet
from bassette.audit.reading.witness import read_witness
from bassette.audit.stages import Relative
from bassette.errors import InputError, quoted
from bassette.sources import places
from bassette.sources.folder import TableFolder, open_folder
from bassette.sources.request import requested_table
from bassette.sources.table_model import model_of
from bassette.sources.witnesses import witnesses_of
from bassette.table.settings import ReadingOptions

Witness = tuple[Path, str, ReadingOptions]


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
    if "formula" not in folder.settings:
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
        file, witness_name, reading = self.witness
        if isinstance(name, Fraction):
            read = partial(read_witness, file, witness_name, reading.for_table(int(name)))
            return Relative((file.resolve(), name), f"table {name}", read, None, {}, self)
        other = _locate(self.folder, name)
        # An edition's tables are checked against that edition's, where we hold it.
        witnesses = witnesses_of(other)
        chosen = next((w for w in witnesses if w[1] == witness_name), witnesses[0])
        return Relative(
            (other.path.resolve(), chosen[0].resolve(), chosen[1]),
            quoted(name, 80),
            partial(read_witness, *chosen),
            model_of(other.settings),
            other.settings.get("labels", {}),
            Relatives(other, chosen),
        )
