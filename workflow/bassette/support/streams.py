"""Random numbers addressed by position, so that any split of the work sees the same ones."""

import zlib

import numpy as np

from bassette.support.exact import check_whole
from bassette.support.kernels import inlined

MAX_SEED = 2**63 - 1


def stream_key(seed: int, *labels: int | str) -> np.uint64:
    """Where the stream of one experiment starts."""
    check_whole(seed, "The seed", 0, MAX_SEED)
    numbers = [zlib.crc32(label.encode()) if isinstance(label, str) else label for label in labels]
    return np.random.SeedSequence(seed, spawn_key=numbers).generate_state(1, np.uint64)[0]


@inlined
def random_word(key: np.uint64, position: np.uint64) -> np.uint64:
    """The 64 bits at a position of the SplitMix64 stream (Steele, Lea and Flood, 2014)."""
    word = key + position * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inlined
def below(word: np.uint64, bound: int) -> np.int64:
    """A number from 0 to bound - 1, from the word's low half. Each chance is within 2**-32."""
    return np.int64(((word & np.uint64(0xFFFFFFFF)) * np.uint64(bound)) >> np.uint64(32))
