"""Books of our own making: prose, with computed and empirical tables in it."""

import math
import random

PROSE = (
    "<p>"
    + "Of the nature and use of the following tables, and how they were made. " * 12
    + "</p>\n"
)


def html_table(title, heads, rows):
    lines = [f"<tr>{''.join(f'<th>{head}</th>' for head in heads)}</tr>"] if heads else []
    lines += [f"<tr>{''.join(f'<td>{text}</td>' for text in row)}</tr>" for row in rows]
    return f"<p>{title}</p>\n<table>\n" + "\n".join(lines) + "\n</table>\n"


def _computed(draw):
    rate, radius = draw.randrange(4, 21) / 2, draw.randrange(20, 400)
    head, function = draw.choice(
        [
            ("Amount", lambda n: (1 + rate / 100) ** n),
            ("Sine", lambda n: radius * math.sin(math.radians(n))),
            ("Root", lambda n: radius * math.sqrt(n)),
        ]
    )
    rows = [[n, f"{function(n):.4f}"] for n in range(1, draw.randrange(30, 90))]
    slipped = draw.choice(rows)
    slipped[1] = f"{float(slipped[1]) + 0.03:.4f}"
    return ["Number", head], rows


def _empirical(draw):
    names = (f"Parish of {''.join(draw.sample('abcdeilmnorst', 6))}" for _ in range(20))
    return ["Parish", "In 1755", "In 1798"], [[x, *draw.sample(range(200, 9000), 2)] for x in names]


def made_book(seed, tables=60, paragraphs=55):
    """By default as a volume of an encyclopaedia is: 3 MB, with one table in five computed."""
    draw = random.Random(seed)
    parts = (
        PROSE * paragraphs + html_table(f"Table {n}.", *(_empirical if n % 5 else _computed)(draw))
        for n in range(1, tables + 1)
    )
    return f"<!doctype html>\n<html><body>\n{''.join(parts)}</body></html>\n"
