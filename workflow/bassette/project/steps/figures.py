"""Draw one chapter's figures."""

import importlib
from pathlib import Path

from bassette.report.results import Results
from bassette.report.style import save, styled


def draw(chapter: str, results: Path, studies: dict[str, str | None], vectors: list[Path]) -> None:
    """Each of the `vectors` gets its picture beside it. `studies` says which table each is about."""
    subject = "blackjack" if chapter in ("blackjack", "counting") else "games"
    module = importlib.import_module(f"bassette.{subject}.figures.{chapter}")
    folder = Results(results, studies)
    with styled():
        for vector in vectors:
            save(getattr(module, vector.stem)(folder), vector.with_suffix(""))
