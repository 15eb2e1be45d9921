"""The section of the config for blackjack. workflow/config.yaml explains each key."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from bassette.project.config import Distinct, Shards
from bassette.support.validation import Settings, Whole


@dataclass(frozen=True)
class RoundsConfig(Settings):
    rounds: Annotated[Whole, Interval(ge=100_000, le=10**13)]
    shards: Shards


@dataclass(frozen=True)
class CeilingConfig(Settings):
    shoes: Annotated[Whole, Interval(ge=100, le=20_000)]


@dataclass(frozen=True)
class BlackjackConfig(Settings):
    search_decks: Distinct[Annotated[Whole, Interval(ge=1, le=8)]]
    simulation: RoundsConfig
    ceiling: CeilingConfig


SECTIONS = {"blackjack": BlackjackConfig}
