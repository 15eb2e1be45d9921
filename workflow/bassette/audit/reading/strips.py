"""Rows of equal width under one heading, each of which knows where it came from."""

from dataclasses import dataclass

from bassette.audit.reading.heading_lines import Tiers
from bassette.audit.reading.line_kinds import heading_key
from bassette.audit.reading.parts import Part


@dataclass(slots=True)
class Row:
    fields: list[str]
    part: Part
    line: int
    start: int = 0  # the index in its line of its first field
    doubt: str = ""  # why its cells can't be trusted to stand under their headings
    left_over: tuple[str, ...] = ()  # the fields of its line that no row took

    def place(self, field_index: int) -> str:
        return self.part.place(self.line, self.start + field_index)

    def why_unsure(self, field_index: int) -> str:
        return self.part.why_unsure(self.line, self.start + field_index)


@dataclass
class Strip:
    heads: list[Tiers]  # of the labels too; all empty where there is no heading
    rows: list[Row]

    @property
    def names(self) -> list[str]:
        return [" ".join(head) for head in self.heads]

    @property
    def keys(self) -> tuple[object, ...]:
        """Equal for strips under the same heading."""
        return tuple(tuple(map(heading_key, head)) for head in self.heads)
