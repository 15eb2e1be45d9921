"""Audit the tables under data/."""

from fractions import Fraction
from pathlib import Path

from bassette.audit import compare, records
from bassette.audit.cells import Audit
from bassette.audit.folder import TableFolder, open_folder
from bassette.audit.read import read_table
from bassette.audit.sensitivity import COLUMNS, plant_every_slip
from bassette.games.catalogue import game_named
from bassette.models import DenominatorModel
from bassette.store import write_table


def _audits(folder: TableFolder) -> list[Audit]:
    face = Fraction(folder.settings.get("parameters", {}).get("y", "1/2"))
    model = DenominatorModel(game_named(folder.settings["model"], face))
    names = [witness.get("name") for witness in folder.settings["witnesses"]]
    return [
        compare.audit(read_table(*pair, folder.settings.get("layout", "grid")), model)
        for pair in zip(folder.files, names, strict=True)
    ]


def audit(description: Path, table: Path) -> None:
    folder = open_folder(description)
    audits = _audits(folder)
    about = {key: folder.settings.get(key, "") for key in ("title", "citation", "provenance")}
    about["witnesses"] = [records.summary(one) for one in audits]
    rows = (row for one in audits for row in records.cell_records(one))
    write_table(table, rows, about, records.COLUMNS)


def sensitivity(description: Path, table: Path) -> None:
    write_table(table, plant_every_slip(_audits(open_folder(description))[0]), columns=COLUMNS)
