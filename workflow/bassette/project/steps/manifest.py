"""Write the manifest, last of all."""

from pathlib import Path
from typing import Any

from bassette.project.manifest import manifest_text
from bassette.support.files import write_text


def record(
    results: list[Path],
    rules: list[Path],
    settings: dict[str, Any],
    configured: dict[str, Any],
    manifest: Path,
) -> None:
    write_text(manifest, manifest_text(results, rules, settings, configured))
