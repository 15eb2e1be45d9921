"""The way back from a witness's cells to the pages that they were read from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from bassette.table.places import Box, PagePlace, Place, written_box


class Opinion(StrEnum):
    """Of a reading, from the pixels alone."""

    PRINTED = "printed"  # probably so printed
    MISREAD = "misread"  # probably misread, if there is any other reason to doubt it

    @property
    def words(self) -> str:
        return "probably so printed" if self is Opinion.PRINTED else "probably misread"


@dataclass(frozen=True)
class Sighting:
    """One field on its page."""

    text: str
    page: int  # as `Page.number`
    box: Box
    confidence: float | None = None
    opinion: Opinion | None = None
    alternatives: tuple[str, ...] = ()

    def corrected(self, text: str) -> "Sighting":
        """The machine has no opinion of what a person has read."""
        return Sighting(text, self.page, self.box)

    @property
    def is_doubted(self) -> bool:
        return self.opinion == Opinion.MISREAD

    @property
    def written_box(self) -> str:
        return written_box(self.box)

    @property
    def place(self) -> PagePlace:
        return PagePlace(self.page, self.box)


@dataclass(frozen=True)
class Page:
    number: int  # in its file, or among all the pages where several files were read
    source: str  # the file's name, and its page if it has several
    width: int  # as the boxes count
    height: int
    turn: float  # degrees clockwise, that make it upright
    picture: bytes = field(repr=False)  # PNG or JPEG, and perhaps smaller; empty if it is lost

    @property
    def picture_format(self) -> str:
        return "png" if self.picture.startswith(b"\x89PNG") else "jpeg"


@dataclass(frozen=True)
class Scan:
    """What was seen of a witness, by place, since a place follows its cell through any layout."""

    pages: list[Page]
    sightings: dict[Place, Sighting]
    # For an entry's place: its row's labels, and the numbers that head its column.
    labels: dict[Place, list[Sighting]] = field(default_factory=dict)
    headings: dict[Place, list[Sighting]] = field(default_factory=dict)
    # And all that heads its column, and its labels, in words too.
    whole_headings: dict[Place, list[Sighting]] = field(default_factory=dict)
    corners: dict[Place, list[Sighting]] = field(default_factory=dict)

    def corrected(self, texts: Mapping[Place, str]) -> "Scan":
        """A copy with these `texts`, by place, as an editor has read them."""
        known = self.sightings.keys() & texts.keys()
        changed = {place: self.sightings[place].corrected(texts[place]) for place in known}
        return replace(self, sightings=self.sightings | changed)

    def joined(self, cells: Mapping[Place, Sequence[Place]]) -> "Scan":
        """A copy in which each of these places is one cell with the places of its parts."""
        changed = {
            place: as_one(parts)
            for place, places in cells.items()
            if (parts := [self.sightings[one] for one in places if one in self.sightings])
        }
        return replace(self, sightings=self.sightings | changed)


def as_one(parts: list[Sighting]) -> Sighting:
    lefts, tops, rights, bottoms = zip(*(part.box for part in parts), strict=True)
    opinions = {part.opinion for part in parts}
    return Sighting(
        " ".join(part.text for part in parts),
        parts[0].page,
        (min(lefts), min(tops), max(rights), max(bottoms)),
        min((part.confidence for part in parts if part.confidence is not None), default=None),
        Opinion.MISREAD
        if Opinion.MISREAD in opinions
        else None
        if None in opinions
        else Opinion.PRINTED,
    )
