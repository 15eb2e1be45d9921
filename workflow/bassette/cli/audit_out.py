"""The `--out` folder of `audit` and `edition`, which replace only what either of them wrote."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from bassette.edition.exports.dishas import dishas_json
from bassette.edition.exports.file_names import EDITION_FILES
from bassette.edition.exports.latex import apparatus_latex
from bassette.edition.exports.tei import apparatus_tei
from bassette.edition.exports.workbooks import write_apparatus_workbook
from bassette.errors import InputError
from bassette.sources.edition_files import publication_of, write_edition, write_page
from bassette.sources.folder import TableFolder
from bassette.sources.tables import AuditedTable
from bassette.support.files import digest, locked, replacing_together, write_text

RECORD = ".bassette-audit.json"
_LOCK = "bassette-audit"
_FORMAT_VERSION = 1
_CELLS, _PAGE = "audit.parquet", "report.html"
_APPARATUS = ("apparatus.xlsx", "apparatus.tex", "apparatus.xml")
_DISHAS = "table.dishas.json"  # written only for a table that suits it
_EDITION_OUTPUTS = (_CELLS, _PAGE, *EDITION_FILES)
_ALL_OUTPUTS = (*_EDITION_OUTPUTS, *_APPARATUS, _DISHAS)

Digests = dict[str, list[str]]  # a file's name -> the SHA-256 of each content that is ours


def _read_record(path: Path) -> Digests | None:
    """None if it is no record that this release reads."""
    try:
        record = json.loads(path.read_bytes())
        if record["format_version"] == _FORMAT_VERSION:
            return {name: list(digests) for name, digests in record["sha256"].items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    return None


def _write_record(out: Path, digests: Digests) -> None:
    record = {"format_version": _FORMAT_VERSION, "sha256": digests}
    write_text(out / RECORD, json.dumps(record, indent=1) + "\n")


def _ours(out: Path) -> list[Path]:
    """The files in `out` that are as an audit left them. No audit writes a link."""
    record = out / RECORD
    paths = [out / name for name in _ALL_OUTPUTS]
    present = [path for path in paths if path.is_file() and not path.is_symlink()]
    if not record.is_file():
        return []
    digests = _read_record(record)
    if digests is None:
        return []
    return [record, *(path for path in present if digest(path) in digests.get(path.name, []))]


def _is_among(path: Path, files: list[Path]) -> bool:
    return path.exists() and any(path.samefile(file) for file in files if file.exists())


def inputs_of(folder: TableFolder) -> list[Path]:
    return [folder.path, *folder.files, *filter(None, [folder.decisions])]


def check_out_folder(
    out: Path, inputs: list[Path], force: bool, *, edition_only: bool = False
) -> None:
    """Refuse `out` if writing there would lose something.

    `force` gives up any file that is in the way, except the `inputs`. With `edition_only`, the
    files that only an audit writes are in nobody's way.
    """
    nearest = next(path for path in (out, *out.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder: choose another --out.")
    if out.is_dir():
        with locked(out, _LOCK):  # or another audit's half-written folder would seem a stranger's
            _replaceable(out, inputs, force, edition_only)


def _replaceable(out: Path, inputs: list[Path], force: bool, edition_only: bool) -> list[Path]:
    """The files in `out` that are ours, unless another is in the way."""
    names = _EDITION_OUTPUTS if edition_only else _ALL_OUTPUTS
    taken = [out / name for name in (*names, RECORD) if os.path.lexists(out / name)]
    for path in taken:
        if path.is_dir():
            raise InputError(f"{path} is a folder and would be overwritten: choose another --out.")
        if _is_among(path, inputs):
            raise InputError(f"{path} is an input and would be overwritten: choose another --out.")
    ours = [path for path in _ours(out) if not _is_among(path, inputs)] if taken else []
    if not force and (strangers := [path.name for path in taken if path not in ours]):
        raise InputError(
            f"{out} holds {', '.join(strangers)}, not known to be as an earlier audit wrote it: "
            "choose another --out, or give --force to overwrite."
        )
    return ours


def _export_apparatus(result: AuditedTable, folder: Path) -> None:
    """What an audit writes beyond the edition's files."""
    workbook, latex, tei = (folder / name for name in _APPARATUS)
    whole = publication_of(result)
    write_apparatus_workbook(workbook, whole)
    write_text(latex, apparatus_latex(whole))
    write_text(tei, apparatus_tei(whole))
    if dishas := dishas_json(result.title, result.audits[0]):
        write_text(folder / _DISHAS, dishas)


def write_out_folder(
    out: Path,
    result: AuditedTable,
    force: bool,
    *,
    edition_only: bool = False,
    machine_notes: bool = False,
) -> None:
    """Write the cells, the report, the edition and the apparatus, and a record of their checksums.

    `edition_only` leaves out the files that only an audit writes. Any that an earlier audit left
    untouched are written again all the same, or they would contradict the new ones.
    """
    with TemporaryDirectory() as temporary:
        drafts = Path(temporary)
        result.write(drafts / _CELLS)
        printed = write_edition(result, drafts, machine_notes)
        # Last, since its records stay in memory.
        write_page(drafts / _CELLS, drafts / _PAGE, printed)
        out.mkdir(parents=True, exist_ok=True)
        with locked(out, _LOCK):
            # Asked again, since a file may have been edited while the audit ran.
            ours = _replaceable(out, inputs_of(result.folder), force, edition_only)
            old = {path.name: [digest(path)] for path in ours}
            wanted = {*old, *(_EDITION_OUTPUTS if edition_only else _ALL_OUTPUTS)}
            if not wanted.isdisjoint([*_APPARATUS, _DISHAS]):
                _export_apparatus(result, drafts)
            names = [name for name in _ALL_OUTPUTS if name in wanted and (drafts / name).exists()]
            new = {name: [digest(drafts / name)] for name in names}
            with replacing_together({out / name: (drafts / name).read_bytes() for name in names}):
                # The record allows both, so an interruption leaves no file unaccounted for.
                _write_record(
                    out, {name: old.get(name, []) + new.get(name, []) for name in _ALL_OUTPUTS}
                )
                if _DISHAS in old and _DISHAS not in new:  # an earlier table's
                    (out / _DISHAS).unlink()
            _write_record(out, new)
