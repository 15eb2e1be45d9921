"""The sections of the config for Bassette and Pharaon. workflow/config.yaml explains each key."""

from dataclasses import dataclass
from typing import Annotated

from bassette.project.config import Distinct, Shards
from bassette.support.exact import to_share
from bassette.support.validation import Between, Length, ReadBy, Real, Settings, Whole

# In lowest terms, so that 0.5 for 1/2 reruns nothing.
_Share = Annotated[str, ReadBy(lambda given: str(to_share(given, "")))]


@dataclass(frozen=True)
class DealingConfig(Settings):
    face: _Share
    smallest_stock: Annotated[Whole, Between(3, 52)]
    precision: Annotated[Real, Between(0.0001, 1)]
    min_deals: Annotated[Whole, Between(10_000, 10**12)]
    shards: Shards


@dataclass(frozen=True)
class CountingConfig(Settings):
    face: _Share
    shuffles: Annotated[Whole, Between(100, 10**9)]


@dataclass(frozen=True)
class BassetteConfig(Settings):
    faces: Annotated[Distinct[_Share], Length(0, 1000)]
    simulation: DealingConfig
    counting: CountingConfig


@dataclass(frozen=True)
class PharaonConfig(Settings):
    simulation: DealingConfig


SECTIONS = {"bassette": BassetteConfig, "pharaon": PharaonConfig}
