"""Keep a results folder to what the present sources give, and destroy nobody's work in it."""

import os
import re
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from bassette.errors import InputError
from bassette.project import manifest, receipts
from bassette.sources.places import RESULTS, ROOT, SET_ASIDE
from bassette.support.files import digest, write_text

# Hours of dealing may lie here, and switching their source off for a while must not cost them.
_KEPT = RESULTS / "shards"
_DICTIONARY = RESULTS / "README.md"
_OPENING_LINES = 3


def _listed_in_the_manifest() -> dict[str, str]:
    """The only record of a run whose receipts are gone."""
    try:
        outputs = manifest.read_manifest(RESULTS).outputs
    except InputError:
        return {}
    paths = {RESULTS / name: digest for name, digest in outputs.items()}
    return {
        str(path): digest
        for path, digest in paths.items()
        if path.is_relative_to(RESULTS) and ".." not in path.parts
    }


def dictionary_for(whole: str, planned: Iterable[str]) -> str:
    """The data dictionary, less each section that names Parquet files of which none is `planned`."""
    paths = [Path(result) for result in planned]

    def applies(section: str) -> bool:
        named = re.findall(r"`([\w/<>]+\.parquet)`", section)
        patterns = [str(RESULTS / name.replace("<table>", "*")) for name in named]
        return not patterns or any(path.match(one) for path in paths for one in patterns)

    kept = "".join(filter(applies, re.split(r"^(?=## )", whole, flags=re.MULTILINE)))
    # The manual does not lie beside a user's results, so a link to it would lead nowhere.
    unlinked = re.sub(r"\[([^]]+)\]\(\.\./(docs/[^)#]+)[^)]*\)", r"\1 (bassette's \2)", kept)
    return unlinked.rstrip() + "\n"


class ResultsFolder:
    """The results as one run finds them. Make it before the run changes anything."""

    def __init__(self) -> None:
        self._listed = _listed_in_the_manifest()
        # Logs have no receipts, so they are taken for ours once a run has been here.
        self._has_our_logs = bool(self._listed) or receipts.FOLDER.is_dir()
        self._began = time.strftime("%Y-%m-%d-%H%M%S")
        receipts.FOLDER.mkdir(parents=True, exist_ok=True)

    def _is_as_we_wrote_it(self, path: Path) -> bool:
        if path.is_symlink() or not path.is_file():
            return False
        if path.parent == RESULTS / "logs":
            return self._has_our_logs or not path.stat().st_size
        receipt = receipts.receipt_for(str(path))
        return digest(path) in (receipt and receipt.digest, self._listed.get(str(path)))

    def make_way(self, path: Path) -> str | None:
        """Move `path` aside unless it is as a run left it. Returns what the user must be told."""
        if not os.path.lexists(path) or self._is_as_we_wrote_it(path):
            return None
        names = (self._began + (f"-{number}" if number > 1 else "") for number in count(1))
        places = (SET_ASIDE / name / path for name in names)
        place = next(place for place in places if not os.path.lexists(place))
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, place)
        return f"{path} was not as a run left it, and is kept as {place}"

    def remove_leftovers(self, planned: Iterable[str]) -> list[str]:
        """Delete and return earlier runs' results that are not `planned`, unless edited since."""
        wanted = {*map(str, planned), str(_DICTIONARY)}

        def is_left_over(result: str) -> bool:
            return result not in wanted and not Path(result).is_relative_to(_KEPT)

        old = [receipt for receipt in receipts.every_receipt() if is_left_over(receipt.result)]
        results = {*filter(is_left_over, self._listed), *(receipt.result for receipt in old)}
        removed = sorted(result for result in results if self._is_as_we_wrote_it(Path(result)))
        for result in removed:
            Path(result).unlink()
            with suppress(OSError):  # unless it holds more
                Path(result).parent.rmdir()
        for receipt in old:
            Path(receipt.log).unlink(missing_ok=True)
            receipts.withdraw(receipt)
        return removed

    def add_data_dictionary(self, planned: Iterable[str]) -> str | None:
        """Not a rule's output, because in a checkout it is the source itself."""
        source = ROOT / _DICTIONARY
        if not source.is_file() or source.resolve() == _DICTIONARY.resolve():
            return None
        ours = dictionary_for(source.read_text("utf-8"), planned).encode("utf-8")
        if _DICTIONARY.is_file():
            theirs = _DICTIONARY.read_bytes()
            # Every release's dictionary opens alike. Any other README is the user's own.
            if (
                theirs == ours
                or theirs.splitlines()[:_OPENING_LINES] != ours.splitlines()[:_OPENING_LINES]
            ):
                return None
        notice = self.make_way(_DICTIONARY)
        write_text(_DICTIONARY, ours.decode("utf-8"))
        receipts.issue(receipts.Receipt(str(_DICTIONARY), digest(_DICTIONARY), log=""))
        return notice
