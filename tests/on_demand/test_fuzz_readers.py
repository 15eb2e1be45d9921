"""Any input gives a table or one InputError. FUZZ_ROUNDS sets the damaged copies of each sample."""

import io
import json
import os
import random
import zipfile

import pytest

from bassette.audit.reading.witness import read_table
from bassette.errors import InputError
from format_writers import WRITERS
from support import ROOT

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 500))
ROWS = [["n", "3", "4"], *([str(n), f"{1.03**n:.4f}", f"{1.04**n:.4f}"] for n in range(1, 7))]
VALUES = [{"value": [str(n), "30"]} for n in range(4)]
DISHAS = {"source_value_original": {"args": {"argument1": VALUES}, "entry": VALUES}}
SAMPLES = {kind: write(ROWS) for kind, write in WRITERS.items()}
SAMPLES["dishas"] = json.dumps(DISHAS).encode()
SAMPLES |= {
    path.name: path.read_bytes() for path in (ROOT / "tests/audit/reading/format_cases").iterdir()
}
PIECES = [
    *'|\n\t,;"<>&*[]{}-0 ½²\\',
    *("<table>", "</table>", "<tr>", "<td rowspan=0>", "<td colspan=99>", "<sup>", "<pre>", "\n\n"),
    *(
        "<gap/>",
        "```\n",
        "|---|\n",
        "> ",
        "[^1]",
        "null",
        "1e999",
        "99999999",
        "<meta charset=hex>",
    ),
]


def damaged(content, rng):
    if content.startswith(b"PK") and rng.random() < 0.9:
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed, "w") as new:
            victim = rng.choice([name for name in old.namelist() if name.endswith(".xml")])
            for name in old.namelist():
                new.writestr(
                    name, damaged(old.read(name), rng) if name == victim else old.read(name)
                )
        return packed.getvalue()
    for _ in range(rng.randint(1, 6)):
        at, origin = rng.randint(0, len(content)), rng.randint(0, len(content))
        pieces = [b"", rng.randbytes(1), rng.choice(PIECES).encode(), content[origin : origin + 40]]
        content = content[:at] + rng.choice(pieces) + content[at + rng.choice([0, 1, 1, 20]) :]
    return content


@pytest.mark.parametrize("name", sorted(SAMPLES))
def test_damage_gives_a_table_or_a_message(name, tmp_path):
    path = tmp_path / "damaged"
    for seed in range(ROUNDS):
        path.write_bytes(damaged(SAMPLES[name], random.Random(f"{name} {seed}")))
        try:
            table = read_table(path)
        except InputError as error:
            assert "damaged" in str(error), seed
        else:
            assert all(len(row) == len(table.columns) for row in table.cells), seed
