"""Large tables with slips, and what an editor might type into them."""

import math
import random

ROWS, COLUMNS = 210, 5
FORMULA = "sqrt(row*col + 1/2)"


def _decimal(x, i, chance):
    return f"{x:.5f}"


def _truncated(x, i, chance):
    return f"{math.floor(x * 10**4) / 10**4:.4f}"


def _six_figures(x, i, chance):
    return f"{x:#.6g}"


def _sexagesimal(x, i, chance):
    whole, seconds = divmod(round(x * 3600), 3600)
    return f"{whole};{seconds // 60:02},{seconds % 60:02}"


def _with_dittos(x, i, chance):
    return f"{x:.5f}" if i % 7 else '"'


def _abridged(x, i, chance):
    return f"{x:.5f}" if i % 5 == 1 or x < 10 else f"{x:.5f}"[2:]


def _scattered(x, i, chance):
    return f"{x + chance.gauss(0, 3e-5):.5f}"


WRITERS = {
    "decimal": _decimal,
    "truncated": _truncated,
    "sexagesimal": _sexagesimal,
    "figures": _six_figures,
    "dittos": _with_dittos,
    "abridged": _abridged,
    "scattered": _scattered,
}


def clean_cells(kind="decimal", rows=ROWS, columns=COLUMNS):
    chance = random.Random(0)
    return [
        [WRITERS[kind](math.sqrt(i * j + 0.5), i, chance) for j in range(1, columns + 1)]
        for i in range(1, rows + 1)
    ]


def miscopied(text, chance):
    """With a figure changed, lost, added or taken for a letter, or blotted or left out."""
    figures = [k for k, sign in enumerate(text) if sign.isdecimal()]
    if not figures:
        return "?"
    k = chance.choice(figures)
    other = str((int(text[k]) + chance.choice((1, 3, 9))) % 10)
    changed = [text[:k] + sign + text[k + 1 :] for sign in (*[other] * 6, "", other * 2, "O")]
    return chance.choice([*changed, "?x?", ""])


def with_slips(cells, chance, share=0.01):
    return [[miscopied(t, chance) if chance.random() < share else t for t in row] for row in cells]


def write_table(path, cells):
    lines = [["n", *map(str, range(1, len(cells[0]) + 1))]]
    lines += [[str(i), *row] for i, row in enumerate(cells, 1)]
    path.write_text("".join("\t".join(line) + "\n" for line in lines))
    return path


def write_folder(folder, witnesses, formula=FORMULA):
    """`witnesses` has each one's cells, by its name."""
    files = [write_table(folder / f"{name}.tsv", cells).name for name, cells in witnesses.items()]
    listed = "".join(f"  - file: {name}\n" for name in files)
    (folder / "table.yaml").write_text(
        f"format_version: 1\nformula: {formula}\nwitnesses:\n{listed}"
    )
    return folder


def some_text(cells, clean, chance):
    """A place and a text for it, which as often mends a slip as makes one."""
    places = [(i, j) for i, row in enumerate(cells) for j in range(len(row))]
    slips = [(i, j) for i, j in places if cells[i][j] != clean[i][j]]
    i, j = chance.choice(chance.choice([slips, places]))
    is_mended = cells[i][j] != clean[i][j] and chance.random() < 0.8
    return (i, j), clean[i][j] if is_mended else miscopied(clean[i][j], chance)
