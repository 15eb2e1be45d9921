"""Seeded tables computed in the old ways, with planted slips.

Nothing here uses the package's arithmetic: values come from `math`, cleaned to 13 figures, and
every rounding is done on fractions. An entry is a whole number of units of its last place.
"""

import math
import random
from dataclasses import dataclass, field, replace
from fractions import Fraction as F
from itertools import chain

CLEAR = 10  # a planted slip is at least so many times the scatter


def clean(x):
    """So that sin 30° is a half, and is not cut to 0.4999."""
    return F(f"{x:.12e}") if isinstance(x, float) else F(x)


def nearest(x):
    return math.floor(x + F(1, 2))


def keep(x, scale, rule):
    return F(rule(clean(x) * scale), scale)


def sine(degrees):
    return math.sin(math.radians(degrees))


def decimals(places):
    return 10**places, lambda n: f"{n // 10**places}.{n % 10**places:0{places}d}"


SECONDS = 3600, lambda n: f"{n // 3600};{n // 60 % 60:02d},{n % 60:02d}"
WHOLES = 1, str
PENCE = 240, lambda n: f"£{n // 240} {n // 12 % 20}s {n % 12}d"


@dataclass
class OldTable:
    kind: str
    formula: str
    rows: list
    columns: list
    notation: tuple  # units in a whole, and how to write a number of them
    truth: list  # by column, in units
    entries: list  # likewise
    rule: object
    story: str
    scatter: list | None = None  # by column and row, where the errors are random
    slips: dict = field(default_factory=dict)  # (row, column) indices: the sort of slip

    @property
    def size(self):
        return len(self.rows) * len(self.columns)

    @property
    def changed(self):
        """How many cells differ from those of a direct computation."""
        pairs = zip(chain(*self.entries), chain(*self.truth), strict=True)
        return sum(entry != self.rule(true) for entry, true in pairs)

    def scatter_at(self, i, j):
        """Of the author's own results about the truth; never less than that of rounding."""
        if self.scatter:
            return math.hypot(self.scatter[j][i], 12**-0.5)
        return 12**-0.5

    def text(self):
        lines = [["n", *(f"{float(c):g}" if c else "Value" for c in self.columns)]]
        for i, row in enumerate(self.rows):
            lines.append([f"{float(row):g}", *(self.notation[1](one[i]) for one in self.entries)])
        return "".join("\t".join(line) + "\n" for line in lines)


def _table(kind, formula, rows, columns, notation, true, entry, rule, story):
    """`true(row, column)` is in wholes; `entry(column)` lists a column's results, in wholes."""
    scale = notation[0]
    truth = [[clean(true(r, c)) * scale for r in rows] for c in columns]
    entries = [[rule(clean(x) * scale) for x in entry(c)] for c in columns]
    story = f"{story}; {rule.__name__}, 1/{scale}, {len(rows)}x{len(columns)}"
    return OldTable(kind, formula, list(rows), columns, notation, truth, entries, rule, story)


def _rule(rng):
    return rng.choice([nearest, nearest, math.floor])


def _rates(rng):
    rates = [F(n, 2) for n in (5, 6, 7, 8, 9, 10, 12)]
    return sorted(rng.sample(rates, rng.choice([1, 1, 2, 3, 5])))


def _from(first, count, step=1):
    return [first + k * step for k in range(count)]


def _subject(rng):
    """A formula with its function, rows, columns and notation."""
    count = rng.choice([20, 30, 45, 60, 89])
    many = rng.choice([25, 50, 100, 200, 500])
    first = rng.choice([100, 250, 1000])
    places = decimals(rng.randint(4, 6))
    years, rates, one = _from(1, count), _rates(rng), [None]
    halves = _from(F(1, 2), 2 * count, F(1, 2))
    return rng.choice(
        [
            ("sin(radians(row))", lambda r, c: sine(r), years, one, places),
            (
                "tan(radians(row/2))",
                lambda r, c: sine(r / 2) / sine(90 - r / 2),
                years,
                one,
                places,
            ),
            ("60*sin(radians(row))", lambda r, c: 60 * sine(r), halves, one, SECONDS),
            ("120*sin(radians(row/2))", lambda r, c: 120 * sine(r / 2), halves, one, SECONDS),
            ("69.2*cos(radians(row))", lambda r, c: 69.2 * sine(90 - r), years, one, decimals(3)),
            ("log10(row)", lambda r, c: math.log10(r), _from(first, many), one, places),
            ("log(row)", lambda r, c: math.log(r), _from(first, many), one, places),
            ("sqrt(row)", lambda r, c: math.sqrt(r), _from(first, many), one, places),
            ("cbrt(row)", lambda r, c: r ** (1 / 3), _from(first, many), one, places),
            ("1000/row", lambda r, c: F(1000, r), _from(first, many), one, places),
            ("pi*row**2/4", lambda r, c: math.pi * r * r / 4, years, one, decimals(3)),
            ("(1+col/100)**row", lambda r, c: (1 + c / 100) ** r, years, rates, places),
            ("(1+col/100)**-row", lambda r, c: (1 + c / 100) ** -r, years, rates, places),
            ("100*(1+col/100)**row", lambda r, c: 100 * (1 + c / 100) ** r, years, rates, PENCE),
            (ANNUITY, _annuity, years, rates, places),
        ]
    )


ANNUITY = "(1-(1+col/100)**-row)/(col/100)"


def _annuity(years, rate):
    return (1 - (1 + rate / 100) ** -years) / (rate / 100)


def direct(rng):
    formula, f, rows, columns, notation = _subject(rng)

    def entry(column):
        return [f(row, column) for row in rows]

    return _table("direct", formula, rows, columns, notation, f, entry, _rule(rng), "direct")


def rounded_step(rng):
    """A value is taken from a shorter table, and worked on."""
    factor = F(rng.randint(150, 990), 10)
    k, places = f"{float(factor):g}", rng.randint(3, 5)
    rows, rates, one = _from(2, rng.choice([20, 30, 45, 60, 87])), _rates(rng), [None]
    # The formula, the step, what is done with it, the columns, the notation, the step's places.
    choices = [
        (f"{k}*sin(radians(row))", lambda r, c: sine(r), lambda s, r, c: factor * s, one),
        (f"{k}*log10(row)", lambda r, c: math.log10(r), lambda s, r, c: factor * s, one),
        ("(sqrt(row)-1)**2", lambda r, c: math.sqrt(r), lambda s, r, c: (s - 1) ** 2, one),
        ("row*sqrt(row)", lambda r, c: math.sqrt(r), lambda s, r, c: r * s, one),
        (
            f"{k}/cos(radians(row/2))",
            lambda r, c: sine(90 - r / 2),
            lambda s, r, c: factor / s,
            one,
        ),
        (ANNUITY, lambda r, c: (1 + c / 100) ** -r, lambda s, r, c: (1 - s) * 100 / c, rates),
        (
            "((1+col/100)**row-1)/(col/100)",
            lambda r, c: (1 + c / 100) ** r,
            lambda s, r, c: (s - 1) * 100 / c,
            rates,
        ),
    ]
    notation, scale = decimals(places - rng.choice([0, 1, 1])), 10**places
    formula, step, rest, columns = rng.choice(choices)
    style = rng.random()
    if style < 0.12:
        formula, step = "1000*(1+col/100)**-row", lambda r, c: (1 + c / 100) ** -r
        rest, columns, notation, scale = lambda s, r, c: 1000 * s, rates, PENCE, 10**5
    elif style < 0.24:
        formula, step = f"{k}*sin(radians(row))", lambda r, c: sine(r)
        rest, columns, notation, scale = lambda s, r, c: factor * s, one, SECONDS, 60**3
    inner = _rule(rng)
    return _table(
        *("rounded_step", formula, rows, columns, notation),
        lambda r, c: rest(step(r, c), r, c),
        lambda c: [rest(keep(step(r, c), scale, inner), r, c) for r in rows],
        _rule(rng),
        f"step to 1/{scale} by {inner.__name__}",
    )


def constant(rng):
    rows = _from(2, rng.choice([20, 50, 100, 200, 400]))
    pis = ["3.1416", "3.14159", "22/7", "3.1415", "3.142", "355/113", "3.14195"]
    formula, f, true, used = rng.choice(
        [
            ("pi*row", lambda k, r: k * r, math.pi, pis),
            ("pi*row**2/4", lambda k, r: k * r * r / 4, math.pi, pis),
            ("pi*row**2/4", lambda k, r: k * r * r, math.pi / 4, ["0.7854", "0.785"]),
            ("pi*row**3/6", lambda k, r: k * r**3, math.pi / 6, ["0.5236"]),
            ("row/pi", lambda k, r: r / k, math.pi, pis[:5]),
            ("row*sqrt(2)", lambda k, r: k * r, 2**0.5, ["1.414", "1.4142", "99/70", "1.41412"]),
            (
                "log(10)*log10(row)",
                lambda k, r: k * math.log10(r),
                math.log(10),
                ["2.3026", "2.303"],
            ),
            ("16.0833*row**2", lambda k, r: k * r * r, 16.0833, ["16.08", "16.1", "16"]),
            ("0.3048*row", lambda k, r: k * r, 0.3048, ["0.305", "0.3084"]),
            ("e**(row/100)", lambda k, r: float(k) ** (r / 100), math.e, ["2.718", "2.7183"]),
        ]
    )
    short = rng.choice(used)
    return _table(
        *("constant", formula, rows, [None], decimals(rng.randint(3, 5))),
        lambda r, c: f(true, r),
        lambda c: [f(F(short), r) for r in rows],
        _rule(rng),
        f"constant {short}",
    )


def interpolation(rng):
    """Straight lines between entries, which are taken as printed or with guard digits."""
    every = rng.choice([2, 3, 4, 5, 5, 6, 10, 10])
    count = every * rng.randint(max(4, 20 // every), min(40, 84 // every + 4))
    count += rng.choice([1, 1, 0])  # the table may stop short of its last node
    first, places = every * rng.choice([10, 20, 30]), decimals(rng.randint(4, 6))
    arcs, one = _from(0, count, F(1, 2)), [None]
    formula, f, rows, columns, notation = rng.choice(
        [
            ("log10(row)", lambda r, c: math.log10(r), _from(first, count), one, places),
            ("sqrt(row)", lambda r, c: math.sqrt(r), _from(first, count), one, places),
            ("100/row", lambda r, c: F(100, r), _from(first, count), one, places),
            ("sin(radians(row))", lambda r, c: sine(r), arcs, one, places),
            ("60*sin(radians(row))", lambda r, c: 60 * sine(r), arcs, one, SECONDS),
            (ANNUITY, _annuity, _from(every, count), _rates(rng), decimals(3)),
        ]
    )
    rule, guard, gap = _rule(rng), rng.choice([0, 0, 2]), every * (rows[1] - rows[0])
    scale = notation[0] * 10**guard

    def entry(column):
        for i, row in enumerate(rows):
            node = rows[i - i % every]
            low, high = (keep(f(x, column), scale, rule) for x in (node, node + gap))
            yield low + (high - low) * (row - node) / gap

    story = f"every {every}, {guard} guard digits"
    return _table("interpolation", formula, rows, columns, notation, f, entry, rule, story)


def recurrence(rng, authors_slip=False):
    """Each entry from the one before. The author's slip, if any, runs on down its column."""
    rows, columns = _from(1, rng.choice([20, 30, 40, 50, 70, 100])), _rates(rng)
    places = decimals(rng.randint(4, 6))

    def rate(c):
        return 1 + c / 100

    # `step(last, row, column, kept)`, where `kept` shortens a term to the working places.
    formula, f, start, step, notation = rng.choice(
        [
            (
                "(1+col/100)**row",
                lambda r, c: rate(c) ** r,
                1,
                lambda x, r, c, _: x * rate(c),
                places,
            ),
            (
                "(1+col/100)**-row",
                lambda r, c: rate(c) ** -r,
                1,
                lambda x, r, c, _: x / rate(c),
                places,
            ),
            (
                "100*(1+col/100)**row",
                *(lambda r, c: 100 * rate(c) ** r, 100, lambda x, r, c, _: x * rate(c), PENCE),
            ),
            (ANNUITY, _annuity, 0, lambda x, r, c, kept: x + kept(rate(c) ** -r), places),
            (
                "((1+col/100)**row-1)/(col/100)",
                lambda r, c: (rate(c) ** r - 1) * 100 / c,
                *(0, lambda x, r, c, kept: x + kept(rate(c) ** (r - 1)), places),
            ),
        ]
    )
    rule, guard = _rule(rng), rng.choice([0, 0, 1, 2])
    scale = notation[0] * (4 ** min(guard, 1) if notation is PENCE else 10**guard)  # farthings
    place = rng.randrange(4, len(rows) - 6), rng.randrange(len(columns))
    size = F(rng.choice([-1, 1]) * rng.choice([10, 20, 30, 90, 100]), notation[0])

    def entry(column):
        last = F(start)
        for i, row in enumerate(rows):
            last = keep(step(last, row, column, lambda x: keep(x, scale, rule)), scale, rule)
            if authors_slip and (i, columns.index(column)) == place:
                last += size
            yield max(last, 0)

    story = f"working in 1/{scale}"
    table = _table("recurrence", formula, rows, columns, notation, f, entry, rule, story)
    if authors_slip:
        table.slips[place] = "author"
    return table


def scattered(rng):
    """No method at all: random errors, perhaps with a bias, a trend or a growing spread."""
    table = direct(rng)
    spread, shape = rng.choice([0.5, 1, 2, 5]), rng.choice(["normal", "uniform"])
    manner = rng.choice(["plain", "plain", "bias", "trend", "growth"])
    lean, count = rng.choice([-2, -1, 1, 2]) * spread, len(table.rows)
    spreads = [spread * (1 + 3 * i / count if manner == "growth" else 1) for i in range(count)]

    def error(i):
        unit = rng.gauss(0, 1) if shape == "normal" else rng.uniform(-(3**0.5), 3**0.5)
        return F(unit * spreads[i] + {"bias": lean, "trend": 2 * lean * i / count}.get(manner, 0))

    entries = [[max(0, nearest(x + error(i))) for i, x in enumerate(one)] for one in table.truth]
    return replace(
        table,
        kind="unknown",
        entries=entries,
        rule=nearest,
        scatter=[spreads] * len(entries),
        story=f"{manner} {shape} scatter of {spread}; {count}x{len(entries)}",
    )


def short(rng):
    """The first 8 to 20 rows of one column: mostly of a direct table, or else of any other."""
    table = rng.choice([direct, rng.choice(list(MAKERS.values()))])(rng)
    count = rng.randint(8, 20)
    head = replace(
        table,
        kind="short",
        rows=table.rows[:count],
        columns=table.columns[:1],
        truth=[table.truth[0][:count]],
        entries=[table.entries[0][:count]],
        story=f"{count} rows of: {table.story}",
    )
    return with_its_errors_as_scatter(head)


def whole_numbers(rng):
    """Of one to three figures, exact or rounded."""
    k = rng.choice([12, 24, 60, 100, 144, 360])
    formula, f = rng.choice(
        [
            (f"{k}/row", lambda r, c: F(k, r)),
            ("row**2", lambda r, c: r * r),
            ("row*(row+1)/2", lambda r, c: F(r * (r + 1), 2)),
            (f"{k}*row/7", lambda r, c: F(k * r, 7)),
            (f"{k}*sin(radians(3*row))", lambda r, c: k * sine(3 * r)),
            (f"sqrt({k}*row)", lambda r, c: math.sqrt(k * r)),
            ("7*row+3", lambda r, c: 7 * r + 3),
        ]
    )
    rows = _from(1, rng.randint(8, 30))
    return _table(
        *("whole_numbers", formula, rows, [None], WHOLES, f),
        *(lambda c: [f(r, c) for r in rows], _rule(rng), "whole numbers"),
    )


def two_departures(rng):
    """A short constant, and with it a step from a shorter table or interpolation."""
    used, places = F(rng.choice(["3.1416", "3.142", "22/7", "3.1415"])), rng.randint(3, 5)
    rows, every = _from(10, rng.choice([21, 41, 61, 81])), rng.choice([0, 0, 2, 5])
    formula, step = rng.choice(
        [("pi*sqrt(row)", math.sqrt), ("pi*log(row)", math.log), ("pi*sin(radians(row))", sine)]
    )

    def entry(row):
        if not every:
            return used * keep(step(row), 10**places, nearest)
        node = row - row % every
        low, high = (keep(used * clean(step(x)), 10**places, nearest) for x in (node, node + every))
        return low + (high - low) * (row - node) / every

    table = _table(
        *("two_departures", formula, rows, [None], decimals(places)),
        *(lambda r, c: math.pi * step(r), lambda c: map(entry, rows), _rule(rng)),
        f"constant {used}, and {f'every {every}' if every else 'a rounded step'}",
    )
    return with_its_errors_as_scatter(table)


def with_its_errors_as_scatter(table):
    """For a table that can't be expected to show its method: a slip must stand clear of its errors."""
    if table.scatter or not table.changed:
        return table
    errors = [float(e - t) for e, t in zip(table.entries[0], table.truth[0], strict=True)]
    size = math.sqrt(sum(error**2 for error in errors) / len(errors))
    return replace(table, scatter=[[max(size, abs(error)) for error in errors]])


MAKERS = {
    "direct": direct,
    "rounded_step": rounded_step,
    "constant": constant,
    "interpolation": interpolation,
    "recurrence": recurrence,
    "unknown": scattered,
}


# Tables that need not show their method. `many_slips` is for the benchmark to damage.
HARDER = {
    "short": short,
    "whole_numbers": whole_numbers,
    "two_departures": two_departures,
    "many_slips": lambda rng: replace(direct(rng), kind="many_slips"),
}


def make(kind, seed):
    return (MAKERS | HARDER)[kind](random.Random(f"{kind} {seed}"))


def with_authors_slip(seed):
    return recurrence(random.Random(f"author {seed}"), authors_slip=True)


def _slipped(rng, entry, sort, least):
    digits = list(str(entry))
    at = rng.randrange(len(digits))
    if sort == "digit":
        digits[at] = rng.choice("0123456789")
    elif sort == "transposition":
        digits[at : at + 2] = reversed(digits[at : at + 2])
    else:
        return entry + rng.choice([-1, 1]) * math.ceil(least * 30 ** rng.random())
    return int("".join(digits))


def with_slips(table, seed, share=0.03):
    """A copy with a printer's slips in a `share` of the cells, each CLEAR times the scatter or more.

    A `random` one is an error of no particular form, from the least size to 30 times that.
    """
    rng = random.Random(f"slips {seed}")
    entries, slips = [list(one) for one in table.entries], dict(table.slips)
    is_decimal = table.notation not in (SECONDS, PENCE)
    while len(slips) < len(table.slips) + max(1, int(share * table.size + 0.4)):
        i, j = rng.randrange(len(table.rows)), rng.randrange(len(table.columns))
        sort = rng.choice(["digit", "transposition", "random"]) if is_decimal else "random"
        least = CLEAR * table.scatter_at(i, j)
        wrong = _slipped(rng, entries[j][i], sort, least)
        if (i, j) not in slips and wrong > 0 and abs(wrong - entries[j][i]) >= least:
            entries[j][i], slips[i, j] = wrong, sort
    return replace(table, entries=entries, slips=slips)


def with_shifted_rows(table, seed):
    """The copyist skips a line, and finds his place again some rows on."""
    rng = random.Random(f"shift {seed}")
    length = rng.randint(5, 10)
    first = rng.randrange(2, len(table.rows) - length - 1)
    end = first + length
    return replace(
        table,
        entries=[[*one[:first], *one[first + 1 : end + 1], *one[end:]] for one in table.entries],
    )


def with_swapped_columns(table):
    return replace(table, entries=[table.entries[1], table.entries[0], *table.entries[2:]])


def with_wrong_formula(table, seed):
    """Another function altogether, which no constant, short or wrong, would mend."""
    wrong = ["sqrt(F)+1", "(F)**2+1", "(F)*(1+sin(row/7)/5)", "log(2+F)", "(F)+row**2/50"]
    return replace(table, formula=random.Random(seed).choice(wrong).replace("F", table.formula))
