"""From image files and PDFs to a reading. The optional libraries are imported only from here on."""

from collections.abc import Callable, Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bassette.errors import InputError
from bassette.scan.options import ScanOptions, scan_format
from bassette.scan.reading import ScannedTable, ScanReading
from bassette.support.files import digest
from bassette.table.sightings import Page

if TYPE_CHECKING:
    from bassette.scan.image_files import ImageFile
    from bassette.scan.pdf_files import PdfFile

Progress = Callable[[int, int], object]  # told how many more pages are done, and of how many

_LIBRARIES = ("cv2", "onnxruntime", "PIL", "pypdfium2", "rapidocr")
_MOST_REMEMBERED = 32
_PAGES_NAMED = 12
_OWN_TEXT = "The PDF's own text is used, and not its pixels (--pdf-text ignore reads those)."
_LAYER_PASSED_OVER = (
    "The PDF has a hidden text, which is some program's reading and not the print, "
    "so the pixels are read instead (--pdf-text use takes that text)."
)
_LAYER_USED = (
    "The PDF's hidden text is used, as asked. It is some program's reading and not the print, "
    "so look at the page before you cite a fault."
)

_remembered: dict[tuple[str, str, ScanOptions], ScanReading] = {}


def _opened(path: Path) -> "ImageFile | PdfFile":
    kind = scan_format(path)
    if kind is None:
        if not path.exists():
            raise InputError(f"{path} doesn't exist.")
        raise InputError(f"{path} is no PNG, JPEG, TIFF or PDF file.")
    if not all(map(find_spec, _LIBRARIES)):
        raise InputError(
            f"{path} is {'a PDF' if kind == 'PDF' else 'an image'}, and reading one needs the extra "
            "`scan`: in bassette's folder, run `pip install '.[scan]'`."
        )
    from bassette.scan.image_files import ImageFile
    from bassette.scan.pdf_files import PdfFile

    return PdfFile(path) if kind == "PDF" else ImageFile(path, kind)


def _read(
    file: Any, number: int, pixels: Any, options: ScanOptions, where: str
) -> tuple[list[ScannedTable], str]:
    """A page's tables, and a note on what they were read from if there was a choice."""
    height, width = pixels.shape
    region, note = options.box_on(width, height, where), ""
    if hasattr(file, "characters") and options.pdf_text != "ignore":
        from bassette.scan.pdf_text import tables_of

        is_hidden = file.has_hidden_text(number)
        if is_hidden and options.pdf_text == "auto":
            note = _LAYER_PASSED_OVER
        elif tables := tables_of(
            file.characters(number, width, height, only_visible=not is_hidden),
            file.strokes(number, width, height),
            region,
            options.rotate,
        ):
            return tables, _LAYER_USED if is_hidden else _OWN_TEXT
        elif options.pdf_text == "use":
            return [], ""
    if pixels.min() == pixels.max():
        return [], ""
    from bassette.scan.image_files import is_negative
    from bassette.scan.page import read_page

    if is_negative(pixels, region):
        pixels = 255 - pixels
    return [table for table in read_page(pixels, region, options.rotate) if table.cells], note


def _on_pages(note: str, numbers: list[int], total: int) -> str:
    if len(numbers) == total:
        return note
    listed = ", ".join(map(str, numbers[:_PAGES_NAMED]))
    if len(numbers) > _PAGES_NAMED:
        listed += f" and {len(numbers) - _PAGES_NAMED} more"
    return f"Page{'s' if len(numbers) > 1 else ''} {listed}: {note}"


def scan_files(
    paths: Sequence[Path], options: ScanOptions | None = None, progress: Progress | None = None
) -> ScanReading:
    """One reading of the chosen pages of all these files, in their order."""
    options = options or ScanOptions()
    chosen = []
    for path in paths:  # so that a bad file is refused before any page is read
        with closing(_opened(path)) as file:
            chosen.append(options.pages_of(file.count, path))
    from bassette.scan.image_files import picture_of

    reading, total, done = ScanReading(), sum(map(len, chosen)), 0
    notes: dict[str, list[int]] = {}
    if progress:
        progress(0, total)
    for path, numbers in zip(paths, chosen, strict=True):
        with closing(_opened(path)) as file:
            for own_number in numbers:
                done += 1
                number = own_number if len(paths) == 1 else done
                leaf = f", page {own_number}" if file.count > 1 else ""
                pixels = file.pixels(own_number)
                tables, note = _read(file, own_number, pixels, options, f"{path}{leaf}")
                for table in tables:
                    reading.add(table, number, has_opinions=note != _LAYER_USED)
                said = [note, *(one for table in tables for one in table.notes)]
                for one in dict.fromkeys(filter(None, said if tables else ["No table was found."])):
                    notes.setdefault(one, []).append(number)
                if tables:
                    size, turn = pixels.shape[::-1], round(float(tables[0].turn), 2) % 360
                    page = Page(
                        number, path.name + leaf, size[0], size[1], turn, picture_of(pixels)
                    )
                    reading.pages.append(page)
                if progress:
                    progress(1, total)
    if not reading.pages:
        raise _no_table(paths, options)
    reading.notes = [_on_pages(note, numbers, total) for note, numbers in notes.items()]
    return reading


def _no_table(paths: Sequence[Path], options: ScanOptions) -> InputError:
    where = f"{paths[0]}{' and the other files' if len(paths) > 1 else ''}"
    if options.pdf_text == "use" and scan_format(paths[0]) == "PDF":
        return InputError(f"{where}: no table was found in the PDF's text: leave out --pdf-text.")
    return InputError(
        f"{where}: no table of printed figures was found "
        "(if there is one, give its --region, or --rotate)."
    )


def scan_once(path: Path, options: ScanOptions, progress: Progress | None = None) -> ScanReading:
    """As `scan_files`, but a process reads the same pixels only once. Don't change the result."""
    key = path.name, digest(path), options
    if key not in _remembered:
        if len(_remembered) >= _MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        _remembered[key] = scan_files([path], options, progress)
    return _remembered[key]
