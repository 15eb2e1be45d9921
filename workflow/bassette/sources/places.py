"""Where the pipeline's own files are, and the user's."""

import re
from pathlib import Path

from bassette.support.imports import PACKAGE

# An installed package holds the pipeline, and a checkout holds the package.
ROOT = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]
BUNDLED_DATA = ROOT / "data"
USER_DATA = Path("data")
RESULTS = Path("results")
SET_ASIDE = Path("set-aside")
# What Snakemake would take, in a path, for a wildcard or a variable.
NOT_FOR_SNAKEMAKE = re.compile(r"[{}]|<[a-z][a-z0-9_]*>")


def folders_in(parent: Path) -> dict[str, Path]:
    """By name. One that starts with a dot or an underscore is set aside."""
    found = sorted(parent.iterdir()) if parent.is_dir() else []
    return {f.name: f for f in found if f.is_dir() and not f.name.startswith((".", "_"))}


def data_folders() -> list[Path]:
    """Our sources and the user's. A user's folder replaces ours of the same name."""
    found = folders_in(BUNDLED_DATA) | folders_in(USER_DATA)
    return [found[name] for name in sorted(found)]


def own_folders() -> list[Path]:
    """The user's alone. In a checkout ours lie among them, and a list there tells them apart."""
    folders, listing = folders_in(USER_DATA), BUNDLED_DATA / "bundled.txt"
    if USER_DATA.resolve() == BUNDLED_DATA.resolve() and listing.is_file():
        ours = listing.read_text("utf-8").splitlines()
        return [folder for name, folder in folders.items() if name not in ours]
    return list(folders.values())


def rule_files() -> list[str]:
    return [str(ROOT / "Snakefile"), *map(str, sorted(ROOT.glob("workflow/rules/*.smk")))]
