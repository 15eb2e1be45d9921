"""The sheets of an OpenDocument spreadsheet, which stores each cell's shown text by its value."""

import math
import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from bassette.audit.reading.formats.cell_text import TextRun, TextStyle
from bassette.audit.reading.formats.number_formats import (
    NO_NUMBER,
    PART_OF_A_TIME,
    Shown,
    adorned,
    decimal_text,
    fraction_text,
    literal_text,
    scientific_text,
)
from bassette.audit.reading.formats.sheets import UNCOMPUTED, Worksheet
from bassette.audit.reading.lines import check_cell_count, check_size

_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style")
)
_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")
_NUMBERS = ("float", "percentage", "currency")
_DEEPEST_INHERITANCE = 20
_GENERAL_EXPONENT_DIGITS = 3
_FLOAT_ERROR = 1e-12  # relative, with room for a percentage
_FIGURES = re.compile(r"(.*?)((?:(?<![^\W\d])[.,٫])?\d(?:.*\d)?)(.*)", re.S)
_SCIENTIFIC = re.compile(r"\d*(?:[.,٫](\d+))?[Ee]([-+]?)(\d{1,3})")
_FRACTION = re.compile(r"(\d+\s+)?\d+\s*/\s*(\d+)")
_GROUPED = re.compile(r"\d+|\d{1,3}(?:[.,'’٬\s]\d{2,3})*[.,'’٬\s]\d{3}|")
_DURATION = re.compile(r"-?PT(\d+)H(\d+)M(\d+)")
_DISAGREES = "the number that it shows is not the one that it stores"


@dataclass
class _Styles:
    """By their names. A style that says nothing of striking or raising is in neither of those."""

    parents: dict[str, str] = field(default_factory=dict)
    struck: dict[str, bool] = field(default_factory=dict)
    positions: dict[str, TextStyle] = field(default_factory=dict)
    hidden: set[str] = field(default_factory=set)  # those of hidden sheets

    def add(self, root: Element) -> None:
        for style in root.iter(f"{_STYLE}style"):
            name = style.get(f"{_STYLE}name", "")
            self.parents[name] = style.get(f"{_STYLE}parent-style-name", "")
            for properties in style:
                if properties.get(f"{_TABLE}display") == "false":
                    self.hidden.add(name)
                line = [properties.get(f"{_STYLE}text-line-through-{k}") for k in ("style", "type")]
                if any(line):
                    self.struck[name] = "none" not in line
                if position := properties.get(f"{_STYLE}text-position"):
                    self.positions[name] = _position(position)

    def style(self, name: str, outer: TextStyle = TextStyle.PLAIN) -> TextStyle:
        """Of text in the style of this `name`, which lies within text in the `outer` one."""
        line = [name]
        while (parent := self.parents.get(line[-1])) and len(line) < _DEEPEST_INHERITANCE:
            line.append(parent)
        if next(
            (self.struck[one] for one in line if one in self.struck), outer is TextStyle.STRUCK
        ):
            return TextStyle.STRUCK
        position = TextStyle.PLAIN if outer is TextStyle.STRUCK else outer
        return next((self.positions[one] for one in line if one in self.positions), position)


def _position(text: str) -> TextStyle:
    if re.match("super|[1-9]", text):
        return TextStyle.RAISED
    return TextStyle.LOWERED if re.match("sub|-", text) else TextStyle.PLAIN


def ods_sheets(
    path: Path, archive: ZipFile, only: str | None, may_be_list: bool = True
) -> list[Worksheet]:
    """If `only` names a sheet, the others are left empty."""
    content = archive.read("content.xml")
    if only is None:
        rows = content.count(b"</table:table-row>")
        check_cell_count(path, content.count(b"office:value-type="), rows, may_be_list)
    root, styles = fromstring(content), _Styles()
    if "styles.xml" in archive.NameToInfo:
        styles.add(fromstring(archive.read("styles.xml")))
    styles.add(root)
    sheets: list[Worksheet] = []
    for table in root.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"):
        sheet = Worksheet(table.get(f"{_TABLE}name", f"Sheet{len(sheets) + 1}"))
        sheet.is_hidden = table.get(f"{_TABLE}style-name") in styles.hidden
        sheets.append(sheet)
        if only in (None, sheet.name):
            _fill(path, sheet, table, styles)
    return sheets


def _count(element: Element, name: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{name}", 1)), 1)


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _fill(path: Path, sheet: Worksheet, table: Element, styles: _Styles) -> None:
    column, column_starts, column_styles = 0, [], [""]
    for element in table.iter(f"{_TABLE}table-column"):
        columns = range(column, column + _count(element, "columns-repeated"))
        if _is_hidden(element):
            sheet.hidden_columns.append(columns)
        column_starts.append(column)
        column_styles.append(element.get(f"{_TABLE}default-cell-style-name", ""))
        column = columns.stop
    number, filled = 1, 0
    for row in table.iter(f"{_TABLE}table-row"):
        rows = range(number, number + _count(row, "rows-repeated"))
        if _is_hidden(row):
            sheet.hidden_rows.append(rows)
        column = 0
        for cell in (cell for cell in row if cell.tag in _CELLS):
            columns = range(column, column + _count(cell, "columns-repeated"))
            height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if height > 1 or width > 1:
                sheet.merged.append((range(number, number + height), range(column, column + width)))
            if len(cell) or cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula"):
                filled += len(rows) * len(columns)
                check_size(path, max(filled, columns.stop))
                own = cell.get(f"{_TABLE}style-name") or row.get(f"{_TABLE}default-cell-style-name")
                for index in columns:
                    style = styles.style(own or column_styles[bisect(column_starts, index)])
                    runs = _cell_runs(cell, style, styles)
                    shown = _value(cell, "".join(text for text, _ in runs))
                    for row_number in rows:
                        if shown:
                            sheet.put_shown(row_number, index, shown, style)
                        else:
                            sheet.put_runs(row_number, index, runs)
            column = columns.stop
        number = rows.stop


def _cell_runs(cell: Element, style: TextStyle, styles: _Styles) -> list[TextRun]:
    runs: list[TextRun] = []
    for paragraph in cell.findall(f"{_TEXT}p"):  # a comment's paragraphs lie deeper
        if runs:
            runs.append(("\n", TextStyle.PLAIN))
        runs += _runs(paragraph, style, styles)
    if any(text for text, _ in runs):
        return runs
    return [(cell.get(f"{_OFFICE}string-value", ""), style)]


def _runs(parent: Element, style: TextStyle, styles: _Styles) -> Iterator[TextRun]:
    yield parent.text or "", style
    for child in parent:
        if child.tag in _SPACES:
            yield " ", style
        elif child.tag != f"{_OFFICE}annotation":
            yield from _runs(
                child, styles.style(child.get(f"{_TEXT}style-name", ""), style), styles
            )
        yield child.tail or "", style


def _value(cell: Element, shown: str) -> Shown | None:
    """None if the cell holds text."""
    kind, stored = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_OFFICE}value")
    has_text = cell.find(f"{_TEXT}p") is not None
    if kind in _NUMBERS and stored:
        value, is_percent = float(stored), kind == "percentage"
        if not math.isfinite(value):
            return Shown("#NUM!")
        if not has_text:
            return Shown(decimal_text(value, 0, is_percent))
        return _number(value, shown.strip(), is_percent)
    if kind == "date":
        return Shown(shown or cell.get(f"{_OFFICE}date-value", ""), is_date=True)
    if kind == "time" and (duration := _DURATION.match(cell.get(f"{_OFFICE}time-value", ""))):
        return _time(duration, shown)
    if (formula := cell.get(f"{_TABLE}formula")) and not has_text and kind != "string":
        return Shown(f"={formula.partition('=')[2]}", UNCOMPUTED)
    return None


def _time(duration: re.Match[str], shown: str) -> Shown:
    hours, minutes, seconds = map(int, duration.groups())
    if not shown or re.search(r"[ap]\.?m\b", shown, re.I):
        sign = "-" * duration[0].startswith("-")
        has_seconds = seconds or shown.count(":") != 1
        shown = f"{sign}{hours}:{minutes:02}" + (f":{seconds:02}" if has_seconds else "")
    first = re.search(r"\d+", shown)
    # A clock's hours begin again after 24, and its minutes after 60.
    in_minutes = 60 * hours + minutes
    is_whole = not first or int(first[0]) in (hours, in_minutes) or int(first[0]) >= 60 * in_minutes
    return Shown(shown, "" if is_whole else PART_OF_A_TIME)


def _number(value: float, shown: str, is_percent: bool) -> Shown:
    """The stored number in the shape that is shown, whatever the locale."""
    found = _FIGURES.fullmatch(shown)
    if not found:
        is_too_wide = set(shown) == {"#"}
        return (
            Shown(decimal_text(value, 0, is_percent)) if is_too_wide else literal_text(value, shown)
        )
    before, figures, after = found.groups()
    has_minus = bool(re.search("[-−–]", before)) or after.strip() in ("-", "−")
    size, is_negative = abs(value), has_minus or value < 0
    text = None
    if scientific := _SCIENTIFIC.fullmatch(figures):
        places, sign, power = scientific.groups("")
        text = scientific_text(size, len(places), int(sign + power), len(power))
        # So the general format shows a number that is very large or small.
        if not places or len(power) == _GENERAL_EXPONENT_DIGITS:
            text = decimal_text(size)
    elif fraction := _FRACTION.fullmatch(figures):
        text = fraction_text(size, int(fraction[2]), bool(fraction[1])) or decimal_text(size)
    if text := text or _decimal(size, figures, is_percent):
        return adorned(before, text, after, is_negative, is_parted=False)
    # A unit may have a figure of its own, as in 5 m2.
    if text := _decimal(size, re.split(r" (?=[^\W\d]|\()", figures)[0], is_percent):
        return adorned(before, text, "", is_negative, is_parted=False)
    # The format has put figures or marks of its own among the digits, or has moved the point.
    is_parted = not re.fullmatch(r"[\d.]+", figures)
    text, unsure, _ = adorned(before, figures, after, is_negative, is_parted)
    if re.sub(r"\D", "", decimal_text(size)).strip("0") not in re.sub(r"\D", "", figures):
        return Shown(text, _DISAGREES)
    return Shown(text, NO_NUMBER if "," in figures else unsure)  # the comma may be a point


def _decimal(size: float, figures: str, is_percent: bool) -> str | None:
    """With the zeros that `figures` shows, if it is this number at all. 1,000 has two readings."""
    readings = [(figures, "")]
    if parted := re.fullmatch(r"(.*)[.,٫](\d+(?: \d+)*)", figures):
        readings.insert(0, (parted[1], parted[2].replace(" ", "")))
    for whole, tail in readings:
        if not _GROUPED.fullmatch(whole):
            continue
        digits = re.sub(r"\D", "", whole)
        miss = abs(float(f"0{digits}.{tail}") - size * (100 if is_percent else 1))
        if miss <= 0.5 * 10.0 ** -len(tail) + _FLOAT_ERROR * size:
            text = decimal_text(size, len(tail), is_percent)
            stored_whole = re.split("[.%]", text)[0]
            return "0" * (len(digits) - len(stored_whole)) * digits.startswith("0") + text
    return None
