"""A printed figure, and whether a true value agrees with it at the precision it was printed with."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from bassette.audit.method.rounding import round_to
from bassette.errors import InputError, quoted
from bassette.table.notation.numbers import read_number
from bassette.table.notation.plain import Number, Style, precision_of, write_decimal
from bassette.table.terms import Rounding

ROUNDINGS = ("nearest", "truncate")
_EXTRA_PLACES = 2  # the true value is shown with so many more than were printed
_FIGURES_SHOWN = 8
_LARGEST_TERM_SHOWN = 10**15
_FLOAT_ERROR = Fraction(1, 10**13)  # what enumeration in double precision can lose
_PER_CENT = re.compile(r"\s*(?:%|per ?cent\.?)$")
_ODDS = re.compile(r"(.+?)(?: to |:)(.+)")
_PLAIN_FRACTION = re.compile(r"(\d+) ?/ ?(\d+)")


def shown(value: Fraction, exact: bool = True) -> str:
    """A short fraction as it is, and any other number by its leading figures."""
    if exact and max(abs(value.numerator), value.denominator) < _LARGEST_TERM_SHOWN:
        return str(value)
    if not value:
        return "0"
    power = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))
    if abs(power) < _FIGURES_SHOWN:
        return f"about {float(value):.{_FIGURES_SHOWN}g}"
    return f"about {float(value / Fraction(10) ** power):.{_FIGURES_SHOWN}g}e{power}"


@dataclass(frozen=True)
class FigureComparison:
    agrees: bool
    should_be: str  # the true value, written as the figure is
    in_full: str


@dataclass(frozen=True)
class Positional:
    """A decimal, a percentage or a sexagesimal. It is good to its last place."""

    number: Number
    sign: str = ""  # "%" or nothing

    @property
    def _scale(self) -> int:
        return 100 if self.sign else 1

    @property
    def value(self) -> Fraction:
        return self.number.value / self._scale

    @property
    def grid(self) -> int:
        """Every boundary that matters in `compare` is a multiple of 1/grid."""
        finest = precision_of(self.number.style, self.number.places + _EXTRA_PLACES)
        return 2 * self._scale * finest.unit.denominator

    def compare(
        self, true: Fraction, rounding: str = "nearest", exact: bool = True
    ) -> FigureComparison:
        short, long = (
            precision_of(self.number.style, self.number.places + more)
            for more in (0, _EXTRA_PLACES)
        )
        scaled = true * self._scale
        rounded = round_to(scaled, short.unit, Rounding(rounding))
        # Printers differ on which way an exact half goes, and neither is a misprint.
        halfway = rounding == "nearest" and 2 * abs(scaled - self.number.value) == short.unit
        return FigureComparison(
            rounded == self.number.value or halfway,
            short.write(rounded) + self.sign,
            long.write(round_to(scaled, long.unit, Rounding.NEAREST)) + self.sign,
        )


@dataclass(frozen=True)
class Exact:
    """A fraction or odds, meant exactly."""

    value: Fraction
    odds: bool = False
    sign: str = ""

    @property
    def grid(self) -> int:
        return self.value.denominator

    def compare(
        self, true: Fraction, rounding: str = "nearest", exact: bool = True
    ) -> FigureComparison:
        written = shown(true * 100 if self.sign else true, exact) + self.sign
        if self.odds:
            above, _, below = written.partition("/")
            written = f"{above} to {below or 1}"
        return FigureComparison(true == self.value, written, written)


@dataclass(frozen=True)
class Approximate:
    """A fraction or odds of which one term was rounded: that with more places, or the larger."""

    first: Number
    second: Number
    odds: bool

    @property
    def value(self) -> Fraction:
        return self.first.value / self.second.value

    @property
    def _first_is_rounded(self) -> bool:
        return (self.first.places, self.first.value) >= (self.second.places, self.second.value)

    @property
    def grid(self) -> int:
        if self._first_is_rounded:
            return Positional(self.first).grid * self.second.value.numerator
        half = precision_of(Style.DECIMAL, self.second.places).unit / 2
        ends = (self.first.value / (self.second.value + n * half) for n in (-1, 0, 1, 2))
        return math.lcm(*(end.denominator for end in ends))

    def compare(
        self, true: Fraction, rounding: str = "nearest", exact: bool = True
    ) -> FigureComparison:
        joint = " to " if self.odds else "/"
        if true <= 0:
            return Exact(self.value, self.odds).compare(true, rounding, exact)
        if self._first_is_rounded:
            term = Positional(self.first).compare(true * self.second.value, rounding)
            form = "{}" + joint + write_decimal(self.second.value, self.second.places)
        else:
            term = Positional(self.second).compare(self.first.value / true, rounding)
            form = write_decimal(self.first.value, self.first.places) + joint + "{}"
        return FigureComparison(term.agrees, form.format(term.should_be), form.format(term.in_full))


Figure = Positional | Exact | Approximate


def is_odds(printed: str) -> bool:
    return bool(_ODDS.fullmatch(printed.strip()))


def _number(part: str, printed: str) -> Number:
    number = read_number(part)
    if number and number.spelt:
        number = None  # a claim's figure has no notation to give its last place
    # The audit's reader passes over signs such as % and °, which here would change the value.
    if number is None or number.glyph or re.search("[%°]", part):
        raise InputError(
            f"{quoted(printed)} is not a figure such as 0.493, 49.3%, 244/495 or 244 to 251."
        )
    return number


def _terms(found: re.Match[str], printed: str) -> tuple[Number, Number]:
    first, second = (_number(term, printed) for term in found.groups())
    if min(first.value, second.value) <= 0:
        raise InputError(f"both terms of {quoted(printed)} must be above 0.")
    return first, second


def read_figure(printed: str, about: bool = False, odds: bool = False) -> Figure:
    """`about` says that a fraction or odds are rounded. `odds` allows such as 244 to 251."""
    bare = _PER_CENT.sub("", printed.strip())
    sign = "%" if bare != printed.strip() else ""
    if found := _ODDS.fullmatch(printed.strip()):
        if not odds:
            raise InputError(f"this check takes no odds, such as {quoted(printed)}.")
        first, second = _terms(found, printed)
        if not (about or first.places or second.places):
            return Exact(first.value / second.value, odds=True)
        if {first.style, second.style} != {Style.DECIMAL}:
            raise InputError(f"the terms of rounded odds must be decimals, not {quoted(printed)}.")
        return Approximate(first, second, odds=True)
    number = _number(bare, printed)
    if about:
        if not (found := _PLAIN_FRACTION.fullmatch(printed.strip())):
            raise InputError(f"about goes with odds or a plain fraction, not {quoted(printed)}.")
        return Approximate(*_terms(found, printed), odds=False)
    if number.style == Style.FRACTION:
        return Exact(number.value / 100 if sign else number.value, sign=sign)
    return Positional(number, sign)


def compare(printed: str, true: float | Fraction) -> FigureComparison:
    """Against the nearest figure. A float is not blamed for its own rounding error."""
    figure = read_figure(printed)
    if isinstance(true, Fraction | int):
        return figure.compare(Fraction(true))
    boundary = Fraction(round(Fraction(true) * figure.grid), figure.grid)
    if abs(boundary - Fraction(true)) <= _FLOAT_ERROR:
        return figure.compare(boundary)
    return figure.compare(Fraction(true), exact=False)
