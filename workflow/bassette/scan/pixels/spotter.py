"""Finds each glyph and rule on a page, with a small network that was trained on drawn type.

`workflow/training` makes it. It sees a few figures to each side of a glyph, so that neither the run
of a column nor any formula can sway it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.special import expit, logit, softmax

from bassette.scan import signs
from bassette.scan.glyphs import Glyph, Level, Numbers, Rules, Type
from bassette.scan.pixels.recogniser import FULL_INK, Ink, in_threads, session_of

MODEL = Path(__file__).with_name("spotter.onnx")
PRESENT = 0.5  # the chance from which a glyph or a rule counts as there
_GLIMPSED = 0.08  # from which a glyph is kept, for the other reader to confirm
_TILE, _TILE_MARGIN = 640, 48  # pixels, at the nominal size: they bound the memory
_GRAIN = 8  # pixels: the network takes whole multiples
_BLANK = 0.2  # of full ink
_SAME_CENTRE = 0.17, 0.3  # nominal sizes, across and down
_ZOOMS, _CLOSER = [0.85, 1.2], 1.6  # the last is for small type, as in headings
_SMALL_TYPE, _SMALL_PLACES = 0.75, 12  # of the nominal size; about three figures' worth
_ZOOM_PLAY = 0.35  # in its logarithm
_OVERLAID = 0.66  # of the smaller glyph, if that is more
_OWN_PLACE = 0.6  # places
_RULE_STEP = 4  # places


@dataclass(frozen=True, eq=False)
class Spotted(Glyph):
    presence: float = 1.0  # the chance that there is a glyph here at all
    chances: Any = None  # if it is there, of each of `SIGNS`
    levels: Any = None  # and of each `Level`
    is_odd: bool = False  # unlike all the page's figures


def spotted(glyphs: Iterable[Glyph]) -> list[Spotted]:
    """The finder hands back the glyphs that it was given."""
    return cast(list[Spotted], list(glyphs))


@dataclass(frozen=True)
class Spotting:
    type: Type
    glimpsed: list[Spotted]  # with those too uncertain to be in `type`
    ruled: NDArray[np.uint8]  # 1 on a rule, on a coarser grid than the page's

    def with_changes(self, changed: Mapping[Spotted, Spotted | None]) -> "Spotting":
        """A glyph that is changed to None goes."""
        glimpsed = [new for glyph in self.glimpsed if (new := changed.get(glyph, glyph))]
        printed = replace(self.type, glyphs=[g for g in glimpsed if g.presence >= PRESENT])
        return Spotting(printed, glimpsed, self.ruled)


@cache
def _network() -> Any:
    return session_of(MODEL)


def _answer(tile: Ink, zoom: float) -> NDArray[np.float32]:
    size = [max(_GRAIN, round(side * zoom / _GRAIN) * _GRAIN) for side in tile.shape[::-1]]
    seen = cv2.resize(tile, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    return _network().run(None, {"ink": seen[None, None].astype(np.float32) / FULL_INK})[0][0]


def _centres(answer: NDArray[np.float32]) -> Numbers:
    """The x and y of each, as shares of the tile. A centre is a place that points at itself."""
    across, down = answer[signs.MEASURES][:2] * signs.NOMINAL_SIZE / signs.STRIDE
    is_centre = (np.maximum(abs(across), abs(down)) < _OWN_PLACE) & (
        answer[signs.PRESENT] > logit(_GLIMPSED)
    )
    rows, columns = np.nonzero(is_centre)
    x, y = columns + 0.5 + across[is_centre], rows + 0.5 + down[is_centre]
    return np.array([x / answer.shape[2], y / answer.shape[1]])


def _votes(answer: NDArray[np.float32], x: Numbers, y: Numbers, shape: tuple[int, ...]) -> Numbers:
    """For each centre, from the place that best bears it out: the chances, and measures in pixels."""
    _, height, width = answer.shape
    shifts = np.array(list(product((0, -1, 1), repeat=2)))
    rows = ((y * height).astype(int)[:, None] + shifts[:, 0]).clip(0, height - 1)
    columns = ((x * width).astype(int)[:, None] + shifts[:, 1]).clip(0, width - 1)
    to_x, to_y = answer[signs.MEASURES][:2, rows, columns] * signs.NOMINAL_SIZE / signs.STRIDE
    off = np.hypot(
        columns + 0.5 + to_x - x[:, None] * width, rows + 0.5 + to_y - y[:, None] * height
    )
    best = (
        np.arange(len(x)),
        (expit(answer[signs.PRESENT, rows, columns]) - off**2 / 4).argmax(axis=1),
    )
    rows, columns = rows[best], columns[best]
    votes = answer[:, rows, columns].T.astype(float)
    votes[:, signs.PRESENT] = expit(votes[:, signs.PRESENT])
    for planes in signs.SIGN, signs.LEVEL:
        votes[:, planes] = softmax(votes[:, planes], axis=1)
    across, down = shape[1] / width, shape[0] / height
    measures = votes[:, signs.MEASURES]
    measures[:, 3:] = np.exp(measures[:, 3:])
    measures *= (
        np.array([across, down, down, across, down, down]) * signs.NOMINAL_SIZE / signs.STRIDE
    )
    measures[:, :3] += np.transpose([(columns + 0.5) * across, *[(rows + 0.5) * down] * 2])
    return votes


def _in_tile(tile: Ink, scale: float, is_careful: bool) -> tuple[Numbers, NDArray[np.float32]]:
    """The glyphs' votes and the rules' maps. `scale` is the size of its type over the nominal."""
    zooms, answers = [1.0], [_answer(tile, 1 / scale)]
    seen = answers[0][:, answers[0][signs.PRESENT] > 0]
    figures = seen[:, seen[signs.SIGN].argmax(axis=0) < len(signs.FIGURES)]
    if is_careful and figures.size:
        is_small = np.exp(figures[signs.MEASURES][-1]) < _SMALL_TYPE
        zooms += _ZOOMS + [_CLOSER] * bool(is_small.sum() >= _SMALL_PLACES)
        answers += [_answer(tile, zoom / scale) for zoom in zooms[1:]]
    size = answers[0].shape[:0:-1]
    maps = np.mean(
        [
            cv2.resize(expit(np.dstack(list(one[signs.RULE_DOWN : signs.RULE_ACROSS + 1]))), size)
            for one in answers
        ],
        axis=0,
    )
    x, y = np.hstack([_centres(answer) for answer in answers])
    votes = np.array([_votes(answer, x, y, tile.shape) for answer in answers])
    presence = votes[..., signs.PRESENT] + 1e-6
    # A zoom counts for most where it brings the glyph's own type to the nominal size.
    own = np.average(votes[..., signs.MEASURES][..., -1], axis=0, weights=presence)
    off = np.log(np.outer(zooms, own) / scale / signs.NOMINAL_SIZE)
    fitness = np.exp(-((off / _ZOOM_PLAY) ** 2)) + 1e-3
    weights = (fitness * presence)[..., None]
    mean = (votes * weights).sum(axis=0) / weights.sum(axis=0)
    mean[:, signs.PRESENT] = np.average(presence, axis=0, weights=fitness)
    return mean[mean[:, signs.PRESENT] >= _GLIMPSED], maps


def _distinct(votes: Numbers, size: float) -> Numbers:
    """Each zoom finds the same glyph again, and may see one more between two that are close."""
    certainty = votes[:, signs.PRESENT] * votes[:, signs.SIGN].max(axis=1)
    votes = votes[np.argsort(-certainty, kind="stable")]
    x, y, _, width, height, _ = votes[:, signs.MEASURES].T
    pairs = KDTree(np.transpose([x, y])).query_pairs(size / 2, output_type="ndarray")
    surer, other = pairs[np.argsort(pairs[:, 0], kind="stable")].T
    is_same = np.ones(len(pairs), bool)
    for place, length, least in zip((x, y), (width, height), _SAME_CENTRE, strict=True):
        reach = np.maximum(least * size, _OVERLAID * np.minimum(length[surer], length[other]))
        is_same &= abs(place[surer] - place[other]) < reach
    owners = np.arange(len(votes))
    for one, again in zip(surer[is_same].tolist(), other[is_same].tolist(), strict=True):
        if owners[one] == one and owners[again] == again:
            owners[again] = one
    # The surest of several would be too sure, so it takes the mean of their chances.
    totals = np.zeros_like(votes)
    np.add.at(totals, owners, votes * votes[:, [signs.PRESENT]])
    weights = np.bincount(owners, votes[:, signs.PRESENT], len(votes))
    kept = np.unique(owners)
    votes[kept, signs.SIGN] = totals[kept, signs.SIGN] / weights[kept, None]
    return votes[kept]


def _glyph(vote: Numbers) -> Spotted:
    x, y, line, width, height, size = vote[signs.MEASURES].tolist()
    one_or_l = sum(vote[signs.SIGN][signs.SIGNS.index(sign)] for sign in ("1", signs.LETTER))
    return Spotted(
        *(x - width / 2, y - height / 2, x + width / 2, y + height / 2),
        sign=signs.SIGNS[vote[signs.SIGN].argmax()],
        line=line,
        size=size,
        level=Level(int(vote[signs.LEVEL].argmax())),
        certainty=float(vote[signs.PRESENT] * max(vote[signs.SIGN].max(), one_or_l)),
        presence=float(vote[signs.PRESENT]),
        chances=vote[signs.SIGN],
        levels=vote[signs.LEVEL],
    )


def _rules(chances: NDArray[np.float32], place: float) -> Rules:
    """Of those that run down `chances`. `place` is the pixels to each of its own."""
    steps = len(chances) // _RULE_STEP
    mean = chances[: steps * _RULE_STEP].reshape(steps, _RULE_STEP, chances.shape[1]).mean(axis=1)
    beside = np.pad(mean, ((0, 0), (1, 1)))
    along, at = np.nonzero((mean >= PRESENT) & (mean >= beside[:, :-2]) & (mean > beside[:, 2:]))
    return Rules((along + 0.5) * _RULE_STEP * place, (at + 0.5) * place, _RULE_STEP * place)


def spot(ink: Ink, size: float, is_careful: bool = False) -> Spotting:
    """`size` is about that of the type, in pixels. A careful look is the mean of several zooms."""
    scale = size / signs.NOMINAL_SIZE
    place = scale * signs.STRIDE
    rules = np.zeros((*(max(1, round(side / place)) for side in ink.shape), 2), np.float32)
    counts = [int(np.ceil(side / scale / _TILE)) for side in ink.shape]
    ys, xs = (np.linspace(0, side, n + 1) for side, n in zip(ink.shape, counts, strict=True))

    def work(corner: tuple[int, ...]) -> Numbers:
        (top, bottom), (left, right) = ys[corner[0] :][:2], xs[corner[1] :][:2]
        margin = _TILE_MARGIN * scale
        y0, x0 = (max(0, round(edge - margin)) for edge in (top, left))
        tile = ink[y0 : round(bottom + margin), x0 : round(right + margin)]
        if tile.max() < _BLANK * FULL_INK:
            return np.zeros((0, signs.PLANES))
        votes, maps = _in_tile(tile, scale, is_careful)
        rows, columns = (
            np.arange(round(start / place), round(stop / place))
            for start, stop in ((top, bottom), (left, right))
        )
        own_rows, own_columns = (
            (((places + 0.5) * place - origin) / side * length).astype(int).clip(0, length - 1)
            for places, origin, side, length in zip(
                (rows, columns), (y0, x0), tile.shape, maps.shape, strict=False
            )
        )
        rules[np.ix_(rows, columns)] = maps[np.ix_(own_rows, own_columns)]
        votes[:, signs.MEASURES][:, :3] += x0, y0, y0
        x, y = votes[:, signs.MEASURES][:, :2].T
        play = size / 2  # a glyph on the border is kept by both tiles, rather than by neither
        return votes[
            (left - play <= x) & (x < right + play) & (top - play <= y) & (y < bottom + play)
        ]

    _network()  # it is loaded once, before the threads ask for it
    votes = np.concatenate(in_threads(work, product(*map(range, counts))))
    glimpsed = [_glyph(vote) for vote in _distinct(votes, size)]
    glyphs: list[Glyph] = [glyph for glyph in glimpsed if glyph.presence >= PRESENT]
    found = Type(glyphs, _rules(rules[..., 0], place), _rules(rules[..., 1].T, place))
    return Spotting(found, glimpsed, (rules.max(axis=2) >= PRESENT).astype(np.uint8))
