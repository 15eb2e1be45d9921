"""Which files a survey must read, and in which jobs. Paths of results are within its work folder.

A file's result is named for its content and the user's catalogue, and has a receipt of its own.
So batches are made afresh in each run, of just the files that have no current result.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import chdir
from dataclasses import asdict, dataclass
from pathlib import Path

from bassette.identify import OWN_CATALOGUE
from bassette.project import receipts
from bassette.scan.options import scan_format
from bassette.support.files import write_text
from bassette.survey.inputs import belongs_to

_PLAN, _RESULTS = Path("plan.json"), Path("files")
_FORMAT_VERSION = 1
# A job takes a second or two to start, and about as long to survey a megabyte of text.
_BYTES_IN_A_BATCH = 1 << 20
_LEAST_BYTES = _BYTES_IN_A_BATCH // 50  # that a file counts for
_LEAST_BYTES_OF_A_SCAN = _BYTES_IN_A_BATCH // 4
_START_UP_MINUTES, _MINUTES_FOR_A_MEGABYTE = 10, 10


@dataclass(frozen=True)
class Batch:
    files: list[str]  # as the user named them
    results: list[str]
    minutes: int  # a limit, for a cluster

    @property
    def name(self) -> str:
        first, *others = (Path(file).name for file in self.files)
        return f"{first} and {len(others)} more" if others else first


@dataclass(frozen=True)
class Plan:
    project: str  # the folder that the files are named from
    results: list[str]  # of every file
    batches: list[Batch]
    dates: dict[str, str]  # of some files


def _result_of(file: Path) -> str:
    contents = map(receipts.digest_if_there, [file, *belongs_to(file), OWN_CATALOGUE])
    # A scan that was refused for want of the extra must be read once that is installed.
    recogniser = scan_format(file) and receipts.installed_version("rapidocr")
    key = json.dumps([str(file), *contents, recogniser])
    return str(_RESULTS / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.parquet")


def numbers_beside(result: str) -> str:
    """Where the numbers of that file's tables are kept, for finding parallels."""
    return str(Path(result).with_suffix(".numbers.parquet"))


def _weight(file: Path) -> int:
    size = file.stat().st_size if file.is_file() else 0
    return max(size, _LEAST_BYTES_OF_A_SCAN if scan_format(file) else _LEAST_BYTES)


def _batches(results: dict[Path, str]) -> Iterator[Batch]:
    groups: list[list[Path]] = []
    weights: list[int] = []
    for file in results:
        weight = _weight(file)
        if not groups or weights[-1] + weight > _BYTES_IN_A_BATCH:
            groups.append([])
            weights.append(0)
        groups[-1].append(file)
        weights[-1] += weight
    for files, weight in zip(groups, weights, strict=True):
        minutes = _START_UP_MINUTES + (_MINUTES_FOR_A_MEGABYTE * weight >> 20)
        yield Batch([*map(str, files)], [results[file] for file in files], minutes)


def write_plan(files: Sequence[Path], work: Path, dates: dict[str, str]) -> Plan:
    """It is stored, so that a cluster's nodes find the same jobs as those that were sent."""
    results = {file: _result_of(file) for file in files}
    with chdir(work):
        present = receipts.Present()
        waiting = {
            file: result
            for file, result in results.items()
            if not all(map(present.is_current, (result, numbers_beside(result))))
        }
    plan = Plan(str(Path.cwd()), list(results.values()), list(_batches(waiting)), dates)
    write_text(work / _PLAN, json.dumps(asdict(plan) | {"format_version": _FORMAT_VERSION}))
    return plan


def read_plan() -> Plan:
    stored = json.loads(_PLAN.read_bytes())
    return Plan(
        stored["project"],
        stored["results"],
        [Batch(**one) for one in stored["batches"]],
        stored["dates"],
    )


def remove_leftovers(plan: Plan, work: Path) -> None:
    """The results of files that have changed or gone."""
    wanted = {*plan.results, *map(numbers_beside, plan.results)}
    with chdir(work):
        for result in {*map(str, _RESULTS.glob("*.parquet"))} - wanted:
            Path(result).unlink()
            if receipt := receipts.receipt_for(result):
                receipts.withdraw(receipt)
