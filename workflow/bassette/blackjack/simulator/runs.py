"""Run the kernel over blocks of rounds.

A block starts from a new shoe and its own stretch of the random stream, and its tally is integers.
So neither threads nor shards can change a total.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bassette.blackjack.cards import RANKS, full_shoe
from bassette.blackjack.player.setup import Setup
from bassette.blackjack.player.systems import COUNTS
from bassette.blackjack.simulator.kernel import SCRATCH_SHAPE, STARTS, Integers, play_rounds
from bassette.blackjack.simulator.playbook import Playbook, Strategy, compile_playbook
from bassette.support.parallel import in_parallel, share_of
from bassette.support.streams import stream_key

MAX_ROUNDS = 10**13
BATCHES = 64
# A block's last shoe is cut short, so blocks hold many shoes. They also end soon after Ctrl-C.
_SMALLEST_BLOCK, _LARGEST_BLOCK = 1 << 12, 1 << 20
_STREAM_PER_BLOCK = 1 << 32
# A block's squared winnings must fit a word. Each round adds far less than so many squared top bets.
_LARGEST_SUM, _MOST_SQUARED_BETS = 2**63 - 1, 128


@dataclass
class Tally:
    """Blocks fall into independent batches in turn, which gives errors for any ratio of sums."""

    by_count: Integers = field(
        default_factory=lambda: np.zeros((BATCHES, len(COUNTS), 3), np.int64)
    )
    by_shoe: list[int] = field(default_factory=lambda: [0] * 4)

    def add(self, batch: int | slice, by_count: Integers, by_shoe: Iterable[int]) -> None:
        self.by_count[batch] += by_count
        self.by_shoe = [
            total + int(more) for total, more in zip(self.by_shoe, by_shoe, strict=True)
        ]


def _play(
    book: Playbook, cards: Sequence[int], stacked: bool, key: np.uint64, block: int, rounds: int
) -> tuple[Integers, Integers]:
    by_count, by_shoe = np.zeros((len(COUNTS), 3), np.int64), np.zeros(4, np.int64)
    scratch = np.zeros(SCRATCH_SHAPE, np.int64)
    play_rounds(
        book,
        np.array(cards, np.uint8),
        stacked,
        key,
        block * _STREAM_PER_BLOCK,
        rounds,
        scratch,
        by_count,
        by_shoe,
    )
    return by_count, by_shoe


def _new_cards(setup: Setup) -> list[int]:
    return np.repeat(RANKS, full_shoe(setup.rules.decks)).tolist()


def _block_size(book: Playbook, rounds: int) -> int:
    size = min(max(-(-rounds // BATCHES), _SMALLEST_BLOCK), _LARGEST_BLOCK)
    top_bet = max(int(book.bets.max()), 1) * book.chips
    return min(size, _LARGEST_SUM // (_MOST_SQUARED_BETS * top_bet**2))


def play(
    setup: Setup,
    strategy: Strategy,
    rounds: int,
    seed: int,
    threads: int | None = None,
    *,
    stream: str = "rounds",
    shard: tuple[int, int] = (0, 1),
    progress: Callable[[int], object] | None = None,
) -> Tally:
    """`shard` is which part of how many to play, from 0."""
    book, cards, key = (
        compile_playbook(setup, strategy),
        _new_cards(setup),
        stream_key(seed, stream),
    )
    size = _block_size(book, rounds)
    blocks, tally = share_of(-(-rounds // size), *shard), Tally()
    played = in_parallel(
        lambda b: _play(book, cards, False, key, b, min(size, rounds - b * size)), blocks, threads
    )
    for block, (by_count, by_shoe) in zip(blocks, played, strict=True):
        tally.add(block % BATCHES, by_count, by_shoe)
        if progress:
            progress(int(by_count[:, 0].sum()))
    return tally


def _units_won(setup: Setup, book: Playbook, by_count: Integers) -> float:
    return float((by_count[:, 1] * book.bets).sum()) / (book.chips * setup.bet_parts)


def sessions(
    setup: Setup, strategy: Strategy, count: int, rounds: int, seed: int
) -> Iterator[float]:
    """The units won in each of so many sittings, each at a new shoe."""
    book, cards, key = (
        compile_playbook(setup, strategy),
        _new_cards(setup),
        stream_key(seed, "sessions"),
    )
    return (
        _units_won(setup, book, _play(book, cards, False, key, block, rounds)[0])
        for block in range(count)
    )


def shoes_before_rounds(setup: Setup, strategy: Strategy, shoes: int, seed: int) -> list[Integers]:
    """For each of so many shoes that are dealt out, the cards unseen by rank as each round starts."""
    book, cards = compile_playbook(setup, strategy), np.array(_new_cards(setup), np.uint8)
    key, whole = stream_key(seed, "shoes"), np.array(full_shoe(setup.rules.decks))
    by_count, scratch = np.zeros((len(COUNTS), 3), np.int64), np.zeros(SCRATCH_SHAPE, np.int64)
    generator, unseen = np.random.default_rng(int(key)), []
    # A stacked shoe is dealt again and again, so this many rounds reach its end at least once.
    rounds, by_shoe = setup.cut // (2 * setup.seats + 2) + 1, np.zeros(4, np.int64)
    one_card, seen = (
        np.eye(len(RANKS), dtype=np.int64),
        np.zeros((len(cards) + 1, len(RANKS)), np.int64),
    )
    for _ in range(shoes):
        generator.shuffle(cards)
        scratch[STARTS] = -1
        play_rounds(book, cards.copy(), True, key, 0, rounds, scratch, by_count, by_shoe)
        one_card[cards[setup.burn :]].cumsum(axis=0, out=seen[setup.burn + 1 :])
        unseen.append(whole - seen[scratch[STARTS, scratch[STARTS] >= 0]])
    return unseen
