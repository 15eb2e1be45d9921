"""Read a transcription."""

from pathlib import Path

from bassette.audit.transcription import Transcription
from bassette.errors import InputError


def read_table(path: Path, witness: str | None = None, layout: str = "grid") -> Transcription:
    header, *body = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    for number, line in enumerate(body, start=2):
        if len(line) != len(header):
            raise InputError(f"{path}, line {number}: {len(line)} cells under {len(header)} heads.")
    if layout == "list":
        listed = {(row, column): text for row, column, text in body}
        rows, columns = ([*dict.fromkeys(axis)] for axis in zip(*listed, strict=True))
        grid = [[listed.get((row, column)) for column in columns] for row in rows]
        return Transcription(witness or path.stem, header[0], columns, rows, grid)
    rows = [line[0] for line in body]
    cells: list[list[str | None]] = [[*line[1:]] for line in body]
    return Transcription(witness or path.stem, header[0], header[1:], rows, cells)
