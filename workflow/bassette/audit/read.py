"""Read a transcription."""

from pathlib import Path

from bassette.audit.transcription import Transcription
from bassette.errors import InputError


def read_table(path: Path, witness: str | None = None) -> Transcription:
    header, *body = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    for number, line in enumerate(body, start=2):
        if len(line) != len(header):
            raise InputError(f"{path}, line {number}: {len(line)} cells under {len(header)} heads.")
    rows, cells = [line[0] for line in body], [line[1:] for line in body]
    return Transcription(witness or path.stem, header[0], header[1:], rows, cells)
