"""Where on a page the tables are: wherever numbers stand one under another, and no prose between."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from bassette.scan.glyphs import Area, Rules, hull
from bassette.scan.layout.words import (
    SAME_LINE,
    Word,
    is_sure,
    joined,
    lines_of,
    phrases_of,
    runs_along,
)

FEWEST_ROWS = 3
_STACK_STEP = 6.5  # sizes of the type, at most, from a number to the one under it
_PROSE_SHARE = 0.3  # of a table's lines, that may have a long phrase among its numbers


def _numbers(words: Sequence[Word], down: Rules) -> set[Word]:
    """But for those in running text."""
    found = set()
    for run in runs_along(words, down):
        lettered = [k for k, word in enumerate(run) if word.letters > 1 and not word.is_number]
        within = range(lettered[0], lettered[-1]) if lettered and joined(run).is_prose else ()
        found |= {word for k, word in enumerate(run) if word.is_number and k not in within}
    return found


def _stacks(words: Sequence[Word], numbers: set[Word]) -> list[list[Word]]:
    """Of numbers, each the next thing under the one before."""
    # A lone letter is often a worn figure, and ends no stack.
    ordered = sorted(
        (w for w in words if w in numbers or w.letters > 1), key=lambda word: word.line
    )
    start, stop, line = np.array([(word.start, word.stop, word.line) for word in ordered]).T
    links = []
    for k, word in enumerate(ordered):
        if word in numbers:
            first, last = np.searchsorted(
                line, word.line + np.array([SAME_LINE, _STACK_STEP]) * word.size
            )
            under = first + np.flatnonzero(
                (start[first:last] < word.stop) & (stop[first:last] > word.start)
            )
            nearest = (
                under[line[under] <= line[under[:1]] + SAME_LINE * word.size] if len(under) else []
            )
            links += [(k, other) for other in nearest if ordered[other] in numbers]
    pairs = np.array(links, int).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(pairs)), shape=(len(ordered),) * 2)
    count, labels = connected_components(graph, directed=False)
    stacks: list[list[Word]] = [[] for _ in range(count)]
    for word, label in zip(ordered, labels, strict=True):
        stacks[label].append(word)
    return [stack for stack in stacks if len(lines_of(filter(is_sure, stack))) >= FEWEST_ROWS]


def _blocks(stacks: list[list[Word]], prose: Sequence[Word]) -> list[Area]:
    """Stacks that stand side by side, the nearest joined first."""

    def prose_in(area: Area) -> set[Word]:
        return {p for p in prose if area.top < p.y < area.bottom and area.overlap(p) > p.width / 2}

    def belong_together(one: Area, other: Area) -> bool:
        shared = min(one.bottom, other.bottom) - max(one.top, other.top)
        if shared < min(one.height, other.height) / 3:
            return False
        both = hull([one, other])
        between = prose_in(both) - prose_in(one) - prose_in(other)
        return sum(phrase.size for phrase in between) * 2 <= _PROSE_SHARE * both.height

    blocks = [hull(stack) for stack in stacks]
    while True:
        pairs = sorted(combinations(blocks, 2), key=lambda pair: -pair[0].overlap(pair[1]))
        gone: list[Area] = []
        for one, other in pairs:
            if one not in gone and other not in gone and belong_together(one, other):
                gone += one, other
                blocks.append(hull([one, other]))
        if not gone:
            return blocks
        blocks = [block for block in blocks if block not in gone]


def _interrupts(line: list[Word], stacked: Sequence[Word], down: Rules) -> bool:
    """Whether it is a title or a heading, in the place of a line of numbers."""
    level, size = line[0].line, line[0].size
    near = [word for word in stacked if abs(word.line - level) <= _STACK_STEP * size]
    lettered = [phrase for phrase in phrases_of(line, down) if phrase.letters > 2 * phrase.figures]
    over = [phrase for phrase in lettered if any(phrase.overlap(word) > 0 for word in near)]
    letters, figures = sum(phrase.letters for phrase in over), sum(word.figures for word in line)
    return letters > max(2, 2 * figures)


def find_bodies(words: Sequence[Word], down: Rules) -> Iterator[list[Word]]:
    """The numbers of each table, from the top down. Its first lines may yet prove to be headings."""
    solid = [word for word in words if word.solid]
    numbers = _numbers(solid, down)
    if not numbers:
        return
    stacks = _stacks(solid, numbers)
    stacked = {word for stack in stacks for word in stack}
    prose = [phrase for phrase in phrases_of(solid, down) if phrase.is_prose]
    for block in sorted(_blocks(stacks, prose), key=lambda block: (block.top, block.left)):
        inside = [word for word in solid if block.holds(word)]
        own = [word for word in inside if word in stacked]
        runs: list[list[Word]] = [[]]
        for line in lines_of(inside):
            if _interrupts(line, own, down):
                runs.append([])
            else:
                runs[-1] += [word for word in line if word in stacked]
        yield from (run for run in runs if len(lines_of(run)) >= FEWEST_ROWS)
