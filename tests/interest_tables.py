"""Small tables of compound interest, with rows and columns out of place."""

from bassette.sources.decision_file import decisions_in
from bassette.sources.folder import open_folder
from bassette.sources.tables import Witnesses

FORMULA = "(1+col/100)**row"
RATES, YEARS = (3, 4, 5), range(1, 21)


def amounts(place=lambda n, r: (n, r), years=YEARS, **lines):
    def entry(n, r):
        n, r = place(n, r)
        return f"{(1 + r / 100) ** n:.4f}"

    rows = (",".join([str(n), *(entry(n, r) for r in RATES)]) for n in years)
    rows = (lines.get(f"row{n}", row) for n, row in zip(years, rows, strict=True))
    return "\n".join(["Years,3,4,5", *rows, ""])


def folder_of(path, *texts, formula=FORMULA):
    path.mkdir(parents=True, exist_ok=True)
    names = [f"{name}.csv" for name in "AB"[: len(texts)]]
    for name, text in zip(names, texts, strict=True):
        (path / name).write_text(text)
    description = f"format_version: 1\nwitnesses: [{', '.join(names)}]\n"
    (path / "table.yaml").write_text(description + (f"formula: {formula}\n" if formula else ""))
    return path


def edition_of(path, texts, *decisions, **settings):
    witnesses = Witnesses(open_folder(folder_of(path, *texts, **settings)))
    document = {"format_version": 1, "decisions": list(decisions)}
    return witnesses.under(decisions_in(document, "test")).edition


LATE = amounts(lambda n, r: (n - (r == 4 and 7 <= n <= 12), r))
SWAPPED = amounts(lambda n, r: (n, {4: 5, 5: 4}.get(r, r)))
SWAPPED_AWHILE = amounts(lambda n, r: (n, {4: 5, 5: 4}.get(r, r) if 7 <= n <= 12 else r))
MISNAMED = amounts(lambda n, r: (n, 6 if r == 5 else r))
MISLABELLED = amounts(years=range(1, 41), row13="31,1.4685,1.6651,1.8856")
