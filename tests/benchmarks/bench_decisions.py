"""One decision in `bassette review`, with few decisions saved and with many."""

import time
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import yaml
from timing import report

from bassette.review.access import Access
from bassette.review.server import review_app
from bassette.review.session import ReviewSession

FEW, MANY = 100, 5000
ROWS, COLUMNS, TURNS = 1000, 10, 25
APART = 71  # cells, so that each is judged alone
HEADERS = {"X-Token": "token"}


def _entry(i, j):
    return f"{(1 + (j + 1) / 1000) ** (i + 1):.5f}"


class _Editor:
    def __init__(self, folder, saved):
        lines = [["n", *range(1, COLUMNS + 1)]]
        lines += [[i + 1, *(_entry(i, j) for j in range(COLUMNS))] for i in range(ROWS)]
        (folder / "one.csv").write_text("".join(",".join(map(str, x)) + "\n" for x in lines))
        description = "format_version: 1\nformula: (1 + col/1000)**row\nwitnesses: [one.csv]\n"
        (folder / "table.yaml").write_text(description)
        decisions = [
            {"row": str(i + 1), "column": str(j + 1), "action": "keep", "read": _entry(i, j)}
            | {"saw": {"one": _entry(i, j)}, "reason": "Compared with the page."}
            for i, j in (divmod(k, COLUMNS) for k in range(saved))
        ]
        document = {"format_version": 1, "decisions": decisions}
        (folder / "decisions.yaml").write_text(yaml.safe_dump(document))
        self.client = review_app(ReviewSession(folder), Access("token")).test_client()
        self.audit = self.client.get("/state", headers=HEADERS).json["audit"]
        self.free = count(MANY, APART)

    def seconds(self, **decision):
        i, j = divmod(next(self.free), COLUMNS)
        body = {"audit": self.audit, "row_index": i, "column_index": j} | decision
        body.setdefault("read", _entry(i, j)[:-3] + "007")
        start = time.perf_counter()
        answer = self.client.post("/decide", json=body, headers=HEADERS)
        elapsed = time.perf_counter() - start
        assert answer.status_code == 200, answer.text
        self.audit = answer.json["audit"]
        return elapsed


def run():
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        editors = _Editor(Path(first), FEW), _Editor(Path(second), MANY)
        kinds = {
            "An emendation": {"action": "emend", "read": "1.5"},
            "A retranscription": {"action": "retranscribe", "witness": "one"},
        }
        for name, decision in kinds.items():
            turns = [[one.seconds(**decision) for one in editors] for _ in range(TURNS)]
            few, many = map(median, zip(*turns, strict=True))
            title = f"{name} with {MANY:,} decisions saved, against {FEW}"
            detail = f"{1000 * many:.0f} ms and {1000 * few:.0f} ms"
            yield report(title, f"{many / few:.2f}x", "at most 2x", many <= 2 * few, detail)
