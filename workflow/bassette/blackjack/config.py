"""The section of the config for blackjack. workflow/config.yaml explains each key."""

from dataclasses import dataclass
from typing import Annotated

from bassette.project.config import Distinct, Shards
from bassette.support.validation import Between, Settings, Whole


@dataclass(frozen=True)
class RoundsConfig(Settings):
    rounds: Annotated[Whole, Between(100_000, 10**13)]
    shards: Shards


@dataclass(frozen=True)
class CeilingConfig(Settings):
    shoes: Annotated[Whole, Between(100, 20_000)]


@dataclass(frozen=True)
class BlackjackConfig(Settings):
    search_decks: Distinct[Annotated[Whole, Between(1, 8)]]
    simulation: RoundsConfig
    ceiling: CeilingConfig


SECTIONS = {"blackjack": BlackjackConfig}
