"""What is proposed for a table, and what is found of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from bassette.table.settings import ReadingOptions

ROW = "the row's number"  # in a name, until the labels' own heading takes its place
_MOST_NAMES = 2


class Kind(StrEnum):
    COMPUTED = "computed"  # some column is a function of the labels
    RELATED = "related"  # there are only relations among the cells
    EMPIRICAL = "empirical"


@dataclass(frozen=True)
class Proposal:
    """A formula that might give some columns."""

    columns: tuple[int, ...]
    formula: str  # as a person would write it, with no heading before it
    name: str
    bits: float  # to write it down: the choice of its form, and the digits of its constants
    # All of it but its scale, and the bits that are spared if another column has that already.
    shape: tuple[str, float] | None = None
    # An exact multiple, or a polynomial that lacks the next term of any other curve. A trend is as short.
    need_not_save: bool = False


@dataclass(frozen=True)
class Candidate:
    """A proposal that earned its bits."""

    columns: tuple[str, ...]  # their headings
    formula: str
    name: str
    reproduces: int
    cells: int


@dataclass(frozen=True)
class Identification:
    kind: Kind
    formulas: Sequence[str] = ()  # as `--formula` takes them
    candidates: Sequence[Candidate] = ()  # those in `formulas` first, and then their rivals
    # The keys under which the formulas hold, where that isn't the plain reading.
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    # A registered model that does as well as the formulas, with the name that `model:` takes.
    model: tuple[str, Candidate] | None = None

    @property
    def adopted(self) -> Sequence[Candidate]:
        """What the audit goes by."""
        return self.model[1:] if self.model else self.candidates[: len(self.formulas)]

    @property
    def reproduces(self) -> int:
        return sum(one.reproduces for one in self.adopted)

    @property
    def name(self) -> str:
        """Of a table with many, the commonest."""
        names = Counter(one.name for one in self.adopted)
        if len(names) <= _MOST_NAMES:
            return "; ".join(names)
        ((name, count),) = names.most_common(1)
        return f"{name}, and {names.total() - count} other formulas"
