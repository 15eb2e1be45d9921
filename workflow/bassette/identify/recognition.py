"""Identify a witness."""

from collections.abc import Mapping

from bassette.audit.reading.witness import Reading
from bassette.identify.result import Identification, Kind
from bassette.support.exact import Rational
from bassette.table.transcription import Transcription


def identify(
    table: Transcription | Reading, labels: Mapping[str, Rational] | None = None
) -> Identification:
    return Identification(Kind.EMPIRICAL)
