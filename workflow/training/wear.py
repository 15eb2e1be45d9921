"""What a press, some centuries and a camera do to a sheet."""

import random

import cv2
import numpy as np
from founts import Picture


def _noise(side: int, grain: float) -> Picture:
    """Smooth over `grain` pixels, with a deviation of about 1."""
    coarse = np.empty((max(2, round(side / grain)),) * 2, np.float32)
    cv2.randn(coarse, np.zeros(1), np.ones(1))
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def _pressed(ink: Picture, size: float, rng: random.Random) -> Picture:
    """Ink spreads here and fails there."""
    side = len(ink)
    soft = cv2.GaussianBlur(ink, (0, 0), size * rng.uniform(0.015, 0.05))
    rough = rng.uniform(0, 0.16) * _noise(side, rng.uniform(2, 6))
    uneven = rng.uniform(0, 0.09) * _noise(side, size * rng.uniform(0.5, 3))
    # From a level of about 0.6 the hairlines go, and leave a 4 much like a 1.
    level = rng.choice([rng.uniform(0.2, 0.58)] * 3 + [rng.uniform(0.55, 0.76)]) * np.percentile(
        np.append(soft[ink > 0.3][::7], 1), 75
    )
    inked = ((soft - level + (rough + uneven) * (soft > 0.06)) * rng.uniform(2.5, 7) + 0.5).clip(
        0, 1
    )
    inked *= soft > 0.04
    if rng.random() < 0.25:
        inked *= ((rng.uniform(1.3, 2) - _noise(side, size * rng.uniform(0.1, 0.25))) * 2).clip(
            0, 1
        )
    return inked.astype(np.float32)


def _soiled(ink: Picture, size: float, rng: random.Random) -> Picture:
    side, dirt = len(ink), np.zeros_like(ink)
    for _ in range(rng.choice([0, 2, 6, 20, 60])):
        radius = size * rng.choice([0.02, 0.02, 0.02, 0.04, 0.04, 0.07]) * rng.uniform(0.6, 1.4)
        axes = round(radius * rng.uniform(0.6, 1.6)), round(radius)
        centre = rng.randrange(side), rng.randrange(side)
        cv2.ellipse(dirt, centre, axes, rng.uniform(0, 180), 0, 360, (rng.uniform(0.3, 1),), -1)
    if rng.random() < 0.15:  # a scratch, or a reader's pen
        points = np.cumsum([[rng.gauss(0, size / 2) for _ in "xy"] for _ in range(5)], axis=0)
        points += rng.randrange(side), rng.randrange(side)
        cv2.polylines(dirt, [points.astype(np.int32)], False, (rng.uniform(0.2, 0.8),), 2)
    if rng.random() < 0.2:  # foxing, damp or mould
        patches = _noise(side, size * rng.uniform(0.6, 4)) - rng.uniform(0.5, 1.8)
        patches += rng.uniform(0, 0.6) * _noise(side, rng.uniform(2, 8))
        dirt = np.maximum(
            dirt, (patches * rng.uniform(0.7, 6)).clip(0, 1) * rng.uniform(0.15, 0.55)
        )
    if rng.random() < 0.08:  # a blot
        blots = _noise(side, size * rng.uniform(0.4, 1)) + 0.2 * _noise(side, 5)
        dirt = np.maximum(dirt, ((blots - 2.4) * 6).clip(0, 1) * (cv2.blur(ink, (15, 15)) < 0.1))
    if ink.max() < 0.1:  # a bare sheet stands for the book's edges, the table under it, or a plate
        texture = _noise(side, rng.uniform(3, 25))
        if rng.random() < 0.6:
            texture = cv2.resize(texture[: rng.randint(8, 90)], (side, side))
            texture = texture.T if rng.random() < 0.4 else texture
        return ((texture - rng.uniform(0, 1.5)) * rng.uniform(0.3, 3)).clip(0, 1)
    return np.maximum(ink, dirt)


def _photographed(ink: Picture, size: float, rng: random.Random) -> Picture:
    side = len(ink)
    if rng.random() < 0.4:
        verso = np.roll(ink[:, ::-1], (rng.randrange(side), rng.randrange(side)), (0, 1))
        verso = cv2.GaussianBlur(verso, (0, 0), rng.uniform(0.5, 1.6))
        ink = np.maximum(ink, verso * rng.uniform(0.08, 0.42))
    ink = ink * (1 + rng.uniform(0, 0.14) * _noise(side, size * rng.uniform(1, 6)))
    coarse = round(side * min(1, rng.uniform(7.5, 26) / size))
    seen: Picture = cv2.resize(ink, (coarse, coarse), interpolation=cv2.INTER_AREA)
    sharpness = size * coarse / side
    seen = cv2.GaussianBlur(seen, (0, 0), max(0.2, sharpness * rng.uniform(0, 0.065)))
    seen = seen + rng.uniform(0, 0.07) * rng.random() * 2 * _noise(coarse, rng.choice([1, 1, 2]))
    if sharpness > 10 and rng.random() < 0.3:
        seen = (seen > rng.uniform(0.33, 0.58) * np.percentile(seen, 99.5)).astype(np.float32)
    else:
        seen += rng.uniform(0, 0.06) * (1 + _noise(coarse, coarse / rng.uniform(2, 12)))
        if rng.random() < 0.4:
            quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(25, 85)]
            jpeg = cv2.imencode(".jpg", (200 * seen.clip(0, 1.2)).astype(np.uint8), quality)[1]
            seen = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), np.float32) / 200
    seen = cv2.resize(seen, (side, side), interpolation=cv2.INTER_CUBIC)
    # The scanner stretches a page's shades so that its usual dark ink is about 1.
    return (seen * rng.uniform(0.55, 1.15) / max(0.4, np.percentile(seen, 98))).clip(0, 1.25)


def worn(ink: Picture, size: float, side: int, rng: random.Random) -> Picture:
    """Scanned down to `side` pixels. `size` is that of its type before."""
    cv2.setRNGSeed(rng.getrandbits(31))
    soiled = _soiled(_pressed(ink, size, rng), size, rng)
    small = cv2.resize(soiled, (side, side), interpolation=cv2.INTER_AREA)
    return _photographed(small, size * side / len(ink), rng).astype(np.float32)
