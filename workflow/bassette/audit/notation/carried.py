"""Restore what a printer left out because it stands above: dittos, degrees and leading digits."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress, pairwise, takewhile

from bassette.audit.notation.joining import GAP
from bassette.audit.notation.signs import MOST, STOP_FOR_A_SPACE
from bassette.table.notation.column import with_signs_carried
from bassette.table.notation.declared import Notation
from bassette.table.notation.numbers import DITTO, is_ditto, read_in
from bassette.table.notation.parts import PartsSpelling, cut, read_parts
from bassette.table.notation.plain import is_blank

_TAIL = re.compile(rf"(?:{DITTO} ?)?(\*?) ?(\d*[.,·]?\d+)")
_FULL = re.compile(r"-?[\d .,·\u0304\u0305]*\d")
_POINT = re.compile(r"(?<!,)[.,·]\d")
_WHOLE = re.compile(r"[0-9]{1,9}")
_IN_GROUPS, _ANY_GROUPS = re.compile(r"\d{1,5}(?:,\d{5})+,\d{1,5}"), re.compile(r"\d[\d .,]*")
_LEAST_SHORTENED = 5
_LONGEST_DITTO = 24  # characters, for a ditto under each part


def without_dittos(texts: Sequence[str]) -> list[str]:
    """A ditto under nothing is left as it is."""
    dittos = {
        text
        for text in texts
        if not text[-1:].isdecimal() and len(text) <= _LONGEST_DITTO and is_ditto(text)
    }
    if not dittos:
        return list(texts)
    restored, above = [], None
    for text in texts:
        if text not in dittos and not is_blank(text):
            above = text
        restored.append(above or text if text in dittos else text)
    return restored


def with_every_part(texts: Sequence[str], notation: Notation) -> list[str]:
    """Fill the gaps and dittos of joined cells, and the leading parts of short ones."""
    # With no count of parts no cell is short, and most columns have no gap or ditto either.
    distinct = set(" ".join(texts).split(" "))
    if not notation.count and GAP not in distinct and not any(map(is_ditto, distinct)):
        return list(texts)
    restored: list[str] = []
    above: list[str] = []
    for text in texts:
        if notation.count == 2 and text[:1] == "." and STOP_FOR_A_SPACE.fullmatch(text):
            text = f"0{text}"  # .52 under 1.12
        tokens = text.split(" ")
        if len(tokens) == notation.count and not is_blank(text):
            tokens = [GAP if is_blank(token) else token for token in tokens]
        if not is_blank(text) and any(token == GAP or is_ditto(token) for token in tokens):
            tokens = _filled(tokens, above, notation)
        elif (pieces := cut(text)) and not any(pieces.marks) and not notation.counts_from_the_end:
            missing = (notation.count or 0) - len(pieces.digits)
            lacks = notation.short_lacks or ("first" if len(pieces.digits) > 1 else "last")
            if missing > 0 and lacks == "first":
                sign = "-" if pieces.negative else ""
                tokens = _filled([GAP] * missing + text.lstrip("-−").split(" "), above, notation)
                tokens[0] = sign + tokens[0]
        restored.append(" ".join(tokens))
        if not is_blank(text):
            above = tokens
    return restored


def _filled(tokens: list[str], above: list[str], notation: Notation) -> list[str]:
    leading = next((i for i, token in enumerate(tokens) if token != GAP), 0)
    tokens = [
        above[i] if is_ditto(token) and i < len(above) else token for i, token in enumerate(tokens)
    ]
    zeros = ["0" if token == GAP else token for token in tokens]
    if not (notation.carried and leading and len(above) == len(tokens)):
        return zeros
    # Under 1° 2′, a bare 58′ has lost its degree. Under 1° 56′ it keeps it.
    carried = above[:leading] + zeros[leading:]
    before, *options = (read_parts(" ".join(parts), notation) for parts in (above, carried, zeros))
    if not (before and options[0] and options[1]):
        return zeros
    nearer = abs(options[0].value - before.value) <= abs(options[1].value - before.value)
    return carried if nearer else zeros


def label_values(labels: Sequence[str], notation: Notation, decimal: str) -> list[Fraction | None]:
    """Labels in a notation. One that has only minutes keeps the degree of the label above."""
    labels = without_dittos(labels)
    if notation.abridged:
        labels = with_leading_digits(between_full_ones(labels))
    if notation.sign_carried:
        labels = with_signs_carried(labels)
    if not notation.radices:
        numbers = (read_in(label, notation, decimal) for label in labels)
        return [number.value if number else None for number in numbers]
    if any(GAP in label for label in labels) and notation.carried:
        labels = [label.replace(GAP, '"') if label[:1] == GAP else label for label in labels]
        labels = [re.sub(r'(?<=\d) "', " 0", label) for label in labels]
    if any(GAP in label or is_ditto(label.split(" ")[0]) for label in labels):
        labels = with_every_part(labels, notation)
    values: list[Fraction | None] = []
    above: Fraction | None = None
    sizes = notation.sizes
    for label in labels:
        number = read_in(label, notation, decimal)
        spelling = number and number.spelt and number.spelt.spelling
        value = number.value if number else None
        if number and above is not None and notation.carried:
            assert value is not None
            part = spelling.first if isinstance(spelling, PartsSpelling) else 0
            if label.isdecimal() and (notation.count or 0) > 1:
                part = notation.first + 1
                value = int(label) * sizes[part]
            if part and value < sizes[part - 1] + sizes[part]:
                value += above // sizes[part - 1] * sizes[part - 1]
        values.append(value)
        above = above if value is None else value
    return values


def between_full_ones(labels: Sequence[str]) -> list[str]:
    """Restore 41, 2, 43, 4, 45. Done only once or twice, it is a slip and not the printer's way."""
    restored = list(labels)
    for i, three in enumerate(zip(labels, labels[1:], labels[2:], strict=False), 1):
        above, own, below = three
        if len(own) < len(above) and above != below and all(map(_WHOLE.fullmatch, three)):
            mean, odd = divmod(int(above) + int(below), 2)
            if not odd and str(mean).endswith(own):
                restored[i] = str(mean)
    count = sum(a != b for a, b in zip(labels, restored, strict=True))
    return restored if count >= _LEAST_SHORTENED else list(labels)


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def _tail_length(texts: Sequence[str]) -> int | None:
    """How many digits the shortened entries have, if the first entry has more."""
    lengths = Counter(len(_digits(found[2])) for text in texts if (found := _TAIL.fullmatch(text)))
    first = next((text for text in texts if not is_blank(text)), "")
    shorter = [n for n, _ in lengths.most_common() if n < len(_digits(first))]
    return shorter[0] if shorter and _FULL.fullmatch(first) else None


def with_leading_digits(texts: Sequence[str]) -> list[str]:
    """Entries in reading order. A short one takes the leading digits of the last full one.

    They go up by one, or down, at a star, or where the short entries start again from the bottom.
    """
    length = _tail_length(texts)
    if length is None:
        return list(texts)
    entries = [
        (i, bool(short and short[1]), bool(short) and len(_digits(text)) <= length, _digits(text))
        for i, text in enumerate(texts)
        if (short := _TAIL.fullmatch(text)) or _FULL.fullmatch(text)
    ]
    tails = [int(digits[-length:]) for *_, digits in entries]
    rising = sum((b > a) - (b < a) for a, b in pairwise(tails)) >= 0
    direction = 1 if rising else -1
    # Readings that rise and fall, as a barometer's do, show each change of their whole part.
    may_wrap = not _POINT.search(texts[entries[-1][0]]) or _run_one_way(tails)
    restored, model, leading, starred_before = list(texts), "", 0, False
    for k, (i, starred, is_short, digits) in enumerate(entries):
        if not is_short:
            if len(digits) > length:
                model, leading, starred_before = texts[i], int(digits[:-length]), False
            continue
        if not model:
            continue
        if (starred and not starred_before) or (
            may_wrap and _starts_again(tails, k, direction, length)
        ):
            leading = max(0, leading + direction)
        starred_before = starred
        full = _in_the_shape_of(model, f"{leading}{digits}")
        # One that has its point has all its places too, or else it has lost a digit.
        printed = texts[i].lstrip("* ")
        if len(digits) == length and (not _POINT.search(printed) or full.endswith(printed)):
            restored[i] = full
    return restored


def with_points(texts: list[str], decimal: str) -> list[str]:
    """005 and 492 above 1.107 are thousandths: the printer began the point with the first unit."""
    first = texts[0] if texts else ""
    if not (first.isdecimal() and first[0] == "0" and first[1:]):
        return texts
    bare = [*takewhile(lambda text: text.isdecimal() and len(text) == len(first), texts)]
    full, rest = re.compile(rf"[1-9]\d*[.,·]\d{{{len(first)}}}"), texts[len(bare) :]
    if not any(rest) or not all(map(full.fullmatch, filter(None, rest))):
        return texts
    return [f"0{decimal}{text}" for text in bare] + rest


def with_groups_alike(texts: list[str]) -> list[str]:
    """Among 04771,21254,71966 and its like, a comma that is lost or reads as a stop changes no value."""
    models = {len(_digits(text)): text for text in texts if _IN_GROUPS.fullmatch(text)}
    if 2 * sum(bool(_IN_GROUPS.fullmatch(text)) for text in texts) <= sum(map(bool, texts)):
        return texts
    return [
        _in_the_shape_of(models[len(_digits(text))], _digits(text))
        if _ANY_GROUPS.fullmatch(text) and len(_digits(text)) in models
        else text
        for text in texts
    ]


def may_be_abridged(labels: Sequence[str]) -> bool:
    """Whether most labels are short enough to take leading digits from the first, or every other is."""
    if between_full_ones(labels) != list(labels):
        return True
    restored = with_leading_digits(labels)
    return 2 * sum(a != b for a, b in zip(labels, restored, strict=True)) >= len(labels) > 0


def _run_one_way(values: Sequence[int]) -> bool:
    rises = [b > a for a, b in pairwise(values) if a != b]
    return max(rises.count(True), rises.count(False)) >= MOST * len(rises)


def _starts_again(tails: Sequence[int], k: int, direction: int, length: int) -> bool:
    """One slip makes a fall too, but the entry before it or after it gives that away."""
    before, last, this, following = (
        direction * tails[min(max(i, 0), len(tails) - 1)] for i in range(k - 2, k + 2)
    )
    steep = 2 * (last - this) > 10**length
    return steep and following < last and (this < before or before > last)


def _in_the_shape_of(model: str, digits: str) -> str:
    """The model's points and spaces, with these digits."""
    room = len(_digits(model))
    digits = digits.zfill(room)
    remaining = iter([digits[: len(digits) - room + 1], *digits[len(digits) - room + 1 :]])
    return re.sub(r"\d", lambda _: next(remaining), model)


def looks_abridged(texts: Sequence[str]) -> bool:
    """Most entries are short, full ones recur or alone have a point, and together they run one way."""
    length = _tail_length(texts)
    if length is None:
        return False
    entries = [text for text in texts if not is_blank(text)]
    # Only a formula can show that 9.50 under 10.25 has lost a digit.
    tails = (m[2].lstrip(".,·") if (m := _TAIL.fullmatch(text)) else "" for text in entries)
    short = [tail.isdecimal() and len(tail) == length for tail in tails]
    if sum(short) < _LEAST_SHORTENED or 2 * sum(short) < len(entries):
        return False
    full = [text for text, is_short in zip(entries, short, strict=True) if not is_short]
    recurs = any(before and not after for before, after in pairwise(short))
    # 10.129 and 9.997 are of one kind, by their places.
    if len({len(_digits(re.sub(r"^\d+[.·]", "", text))) for text in full}) > 1:
        return False
    if all(len(text) > length + 2 for text in full) and all(
        map(_POINT.match, compress(entries, short))
    ):
        return True  # .57 under 29.53
    if not recurs and all(text.isdecimal() for text in full):
        return False
    restored = [text for text in with_leading_digits(entries) if _FULL.fullmatch(text)]
    values = [int(_digits(text)) for text in restored]
    steps = [b - a for a, b in pairwise(values)]
    # Restored rightly, no step is as large as the digits that were left out.
    small = [step for step in steps if 2 * abs(step) < 10**length]
    one_way = max(sum(step > 0 for step in small), sum(step < 0 for step in small))
    at_full = [s for s, is_short in zip(steps, short[1:], strict=False) if not is_short]
    joins_up = sum(2 * abs(step) < 10**length for step in at_full) >= MOST * len(at_full)
    return one_way >= MOST * len(steps) and joins_up
