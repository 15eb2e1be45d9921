"""The fixed terms of an audit. Their values are what files store and users type."""

from enum import StrEnum


class Term(StrEnum):
    def __repr__(self) -> str:
        """As plain text, so that a dict of counts reads well in a notebook."""
        return repr(self.value)


class Status(Term):
    """How a cell stands against its recomputed value."""

    EXACT = "exact"
    ROUNDED = "rounded"
    BLANK = "blank"
    LAST_DIGIT = "last_digit"
    ERROR = "error"
    MISSING = "missing"
    ILLEGIBLE = "illegible"
    UNCHECKED = "unchecked"
    NOISE = "noise"  # given by the author's method, or within the table's scatter


REPRODUCED = (Status.EXACT, Status.ROUNDED)
SOUND = (*REPRODUCED, Status.BLANK)
DEPARTING = (Status.ERROR, Status.MISSING)  # the faults that it takes a formula to see
FAULTS = (*DEPARTING, Status.ILLEGIBLE)
FLAGGED = (*FAULTS, Status.LAST_DIGIT)


class Diagnosis(Term):
    """The slip that would turn the right number into the printed one."""

    NONE = ""
    GLYPH = "glyph"
    TRANSPOSITION = "transposition"
    NEIGHBOUR = "neighbour"
    DIGIT = "digit"
    DROPPED_DIGIT = "dropped_digit"
    EXTRA_DIGIT = "extra_digit"
    MISPLACED_POINT = "misplaced_point"
    OUT_OF_RANGE = "out_of_range"
    UNEXPLAINED = "unexplained"


class Origin(Term):
    """Whose a slip is, where other cells show it."""

    UNKNOWN = ""
    AUTHOR = "author"
    COPYIST = "copyist"


class Rounding(Term):
    """A rounding rule. The kinds of NEAREST differ only on halves, which it sends away from zero."""

    NEAREST = "nearest"
    TRUNCATE = "truncate"
    CEILING = "ceiling"
    HALVES_TO_EVEN = "nearest, halves to even"
    HALVES_DOWN = "nearest, halves down"
    UNDETERMINED = "undetermined"

    @property
    def family(self) -> "Rounding":
        is_nearest = self in (Rounding.HALVES_TO_EVEN, Rounding.HALVES_DOWN)
        return Rounding.NEAREST if is_nearest else self


class MethodKind(Term):
    """A way in which an author computed a table."""

    DIRECT = "direct"
    ROUNDED_STEP = "rounded_step"
    CONSTANT = "constant"
    INTERPOLATION = "interpolation"
    RECURRENCE = "recurrence"
    UNKNOWN = "unknown"


class FindingKind(Term):
    """What may be true of a table, rather than of one cell."""

    # Of how it was read.
    SCAN = "scan"
    NOTATION = "notation"
    LABELS = "labels"
    LOOK_ALIKES = "look_alikes"
    # Of its frame.
    SHIFTED_ROWS = "shifted_rows"
    OMITTED_ROWS = "omitted_rows"
    SWAPPED_COLUMNS = "swapped_columns"
    MISNAMED_COLUMNS = "misnamed_columns"
    # Of its numbers.
    IDENTIFIED = "identified"
    PARAMETER = "parameter"
    METHOD = "method"
    RELATIONS = "relations"
    DIFFERENCES = "differences"
    FORMULA_MISFIT = "formula_misfit"
    LAST_PLACES = "last_places"
    UNCHECKED = "unchecked"
    # Of a table of choices.
    COST = "cost"
    UNPRICED = "unpriced"
    ABSENT_ROWS = "absent_rows"
    NEVER_SURRENDERS = "never_surrenders"
    NO_SURRENDER = "no_surrender"
