"""Draw one chapter's figures."""

from pathlib import Path

from bassette.report.results import Results
from bassette.report.style import save, styled
from bassette.support import subjects


def draw(subject: str, results: Path, studies: dict[str, str | None], vectors: list[Path]) -> None:
    """Each of the `vectors` gets its picture beside it. `studies` says which table each is about."""
    figures = next(subjects.parts("figures", first=subject))
    folder = Results(results, studies)
    with styled():
        for vector in vectors:
            save(getattr(figures, vector.stem)(folder), vector.with_suffix(""))
