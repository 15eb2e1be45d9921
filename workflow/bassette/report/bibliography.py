"""The works that a report cites, for the page and as BibTeX."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from bassette import __version__
from bassette.report.outline import CitedWork, Outline, joined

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


class Work(NamedTuple):
    cited: CitedWork
    provenance: str  # what we read of it
    second_hand: bool


def _with_author(cited: CitedWork) -> CitedWork:
    """A list of `authors` becomes one phrase, in which only the first has the surname first."""
    if not cited.authors:
        return cited
    first, *others = cited.authors
    names = [first, *(" ".join(reversed(name.split(", ", 1))) for name in others)]
    return replace(cited, author=joined(names))


def _ascii_words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z0-9]+", plain.lower())


def _name(cited: CitedWork) -> str:
    """What it is filed under."""
    return cited.author or cited.title or cited.within or cited.text


def _identity(cited: CitedWork) -> tuple[str, ...]:
    """Enough to know a work that we examine when another source cites it in its own spelling."""
    parts = _name(cited).split(",")[0], cited.title or str(cited), cited.year
    return tuple(re.sub(r"\W", "", part.casefold()) for part in parts)


def works(outline: Outline) -> list[Work]:
    """In alphabetical order. A work that is examined is not listed again as one reported."""
    own = [
        Work(_with_author(source.citation), source.provenance, source.second_hand)
        for source in outline.sources
    ]
    listed = [work for index, work in enumerate(own) if work not in own[:index]]
    known = {_identity(work.cited) for work in listed}
    for cited in (_with_author(one) for source in outline.sources for one in source.cites):
        if _identity(cited) not in known:
            known.add(_identity(cited))
            listed.append(Work(cited, "", True))
    return sorted(listed, key=lambda work: _ascii_words(_name(work.cited)))


def _latex(text: object) -> str:
    return " ".join(str(text).split()).translate(_LATEX)


def _authors(cited: CitedWork) -> str:
    """A phrase that BibTeX would split wrongly is braced, and so printed as it stands."""
    names = filter(None, cited.authors or [cited.author])
    return " and ".join(
        f"{{{_latex(name)}}}" if name.count(",") > 1 or " and " in name else _latex(name)
        for name in names
    )


def _kind(cited: CitedWork) -> str:
    has_imprint = cited.publisher or cited.place
    if cited.within and cited.title:
        return "incollection" if has_imprint else "article"
    if not has_imprint:
        return "misc"
    return "inbook" if cited.pages else "book"


def _entry(work: Work, key: str, how_published: str = "") -> str:
    cited, kind = work.cited, _kind(work.cited)
    title = cited.title or cited.within or cited.text
    remarks = [cited.part, cited.text != title and cited.text, work.provenance]
    if work.second_hand:
        remarks.append("Known only at second hand")
    container = {"article": "journal", "incollection": "booktitle"}.get(kind)
    plain = {
        **({container: cited.within} if container else {}),
        "volume": cited.volume,
        "number": cited.number,
        "edition": cited.edition,
        "publisher": cited.publisher,
        "address": cited.place,
        "year": cited.year,
        "pages": cited.pages,
        "howpublished": how_published,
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


def bibtex(title: str, listed: list[Work]) -> str:
    """An entry for the report, which has this `title`, and then one for each of the works."""
    report = Work(CitedWork(title=title), "", False)
    entries = [_entry(report, "bassette-report", f"Report computed by bassette {__version__}")]
    used = Counter[str]()
    for work in listed:
        surname = "".join(_ascii_words(_name(work.cited).split(",")[0])[:2]) or "work"
        year = _YEAR.search(work.cited.year)
        key = surname + (year[0] if year else "")
        used[key] += 1
        entries.append(_entry(work, key if used[key] == 1 else f"{key}-{used[key]}"))
    return "\n".join(entries)
