"""The works that a report cites, for the page and as BibTeX."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from bassette import __version__
from bassette.support.validation import Settings

# BibTeX counts even an escaped brace, so a brace is written by name.
_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "—": "---",
    }
)
_YEAR = re.compile(r"\d{4}")


@dataclass(frozen=True)
class Citation(Settings):
    """A published work, as one text or by its parts."""

    text: str = ""
    author: str = ""
    authors: tuple[str, ...] = ()
    title: str = ""
    in_: str = ""  # the journal or book that holds it
    volume: str = ""
    number: str = ""
    edition: str = ""
    place: str = ""
    publisher: str = ""
    year: str = ""
    part: str = ""
    pages: str = ""


@dataclass(frozen=True)
class Imprint:
    """What tells one report from another in a citation. Any of it may be lacking."""

    authors: tuple[str, ...] = ()
    date: str = ""  # as 2026, 2026-05 or 2026-05-31
    digest: str = ""  # of the inputs and settings

    def citation(self, title: str) -> Citation:
        return _with_author(Citation(title=title, authors=self.authors, year=self.date))


class Work(NamedTuple):
    cited: Citation
    provenance: str  # what we read of it
    second_hand: bool


def joined(items: Iterable[str]) -> str:
    """Each one once: a, b and c."""
    *others, last = [*dict.fromkeys(items)] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _with_author(cited: Citation) -> Citation:
    """A list of `authors` becomes one phrase, in which only the first has the surname first."""
    if not cited.authors:
        return cited
    first, *others = cited.authors
    names = [first, *(" ".join(reversed(name.split(", ", 1))) for name in others)]
    return replace(cited, author=joined(names))


def _ascii_words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z0-9]+", plain.lower())


def _name(cited: Citation) -> str:
    """What it is filed under."""
    return cited.author or cited.title or cited.in_ or cited.text


def _identity(cited: Citation) -> tuple[str, ...]:
    """Enough to know a work that we examine when another source cites it in its own spelling."""
    parts = _name(cited).split(",")[0], cited.title or str(cited), cited.year
    return tuple(re.sub(r"\W", "", part.casefold()) for part in parts)


def works(examined: list[Work], reported: list[Citation]) -> list[Work]:
    """In alphabetical order. A work that is examined is not listed again as one reported."""
    own = [work._replace(cited=_with_author(work.cited)) for work in examined]
    listed = [work for index, work in enumerate(own) if work not in own[:index]]
    known = {_identity(work.cited) for work in listed}
    for cited in map(_with_author, reported):
        if _identity(cited) not in known:
            known.add(_identity(cited))
            listed.append(Work(cited, "", True))
    return sorted(listed, key=lambda work: _ascii_words(_name(work.cited)))


def _latex(text: object) -> str:
    return " ".join(str(text).split()).translate(_LATEX)


def _authors(cited: Citation) -> str:
    """A phrase that BibTeX would split wrongly is braced, and so printed as it stands."""
    names = filter(None, cited.authors or [cited.author])
    return " and ".join(
        f"{{{_latex(name)}}}" if name.count(",") > 1 or " and " in name else _latex(name)
        for name in names
    )


def _kind(cited: Citation) -> str:
    has_imprint = cited.publisher or cited.place
    if cited.in_ and cited.title:
        return "incollection" if has_imprint else "article"
    if not has_imprint:
        return "misc"
    return "inbook" if cited.pages else "book"


def _entry(work: Work, key: str, **further: str) -> str:
    cited, kind = work.cited, _kind(work.cited)
    title = cited.title or cited.in_ or cited.text
    remarks = [cited.part, cited.text != title and cited.text, work.provenance]
    if work.second_hand:
        remarks.append("Known only at second hand")
    container = {"article": "journal", "incollection": "booktitle"}.get(kind)
    plain = {
        **({container: cited.in_} if container else {}),
        "volume": cited.volume,
        "number": cited.number,
        "edition": cited.edition,
        "publisher": cited.publisher,
        "address": cited.place,
        "year": cited.year,
        "pages": cited.pages,
        **further,
        "note": ". ".join(str(remark).strip().rstrip(".") for remark in remarks if remark),
    }
    fields = {
        "author": _authors(cited),
        "key": "" if cited.author else key,  # what a style sorts by, for want of an author
        "title": title and f"{{{_latex(title)}}}",  # braced again, to keep its capitals
        **{name: _latex(value) for name, value in plain.items() if value},
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    return f"@{kind}{{{key},\n{''.join(lines)}}}\n"


def _report_entry(title: str, imprint: Imprint) -> str:
    digest = imprint.digest
    return _entry(
        Work(imprint.citation(title), digest and f"Identifier {digest}", False),
        f"bassette-{digest or 'report'}",
        year=imprint.date.partition("-")[0],
        date=imprint.date,  # for biblatex
        howpublished=f"Report computed by bassette {__version__}",
    )


def bibtex(title: str, imprint: Imprint, listed: list[Work]) -> str:
    """An entry for the report, which has this `title`, and then one for each of the works."""
    entries = [_report_entry(title, imprint)]
    used = Counter[str]()
    for work in listed:
        surname = "".join(_ascii_words(_name(work.cited).split(",")[0])[:2]) or "work"
        year = _YEAR.search(work.cited.year)
        key = surname + (year[0] if year else "")
        used[key] += 1
        entries.append(_entry(work, key if used[key] == 1 else f"{key}-{used[key]}"))
    return "\n".join(entries)
