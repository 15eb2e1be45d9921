"""A job: one call of a step, as a rule describes it to the process that runs it."""

import json
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Setting:
    """A value from the config, with its dotted key, as in `bassette.simulation`."""

    key: str
    value: object


def setting_at(settings: dict[str, object], key: str) -> Setting:
    value: Any = settings
    for part in key.split("."):
        value = value[part]
    return Setting(key, value)


@dataclass(frozen=True)
class Job:
    """All that a rule says about its results. Two equal jobs are the same work."""

    step: str  # MODULE.FUNCTION
    inputs: dict[str, list[str]]  # the files under each of the rule's names
    outputs: dict[str, list[str]]
    arguments: dict[str, object]  # the wildcards, and whatever else the step is given
    settings: dict[str, object]  # those of the arguments that come from the config, by dotted key

    @property
    def input_files(self) -> list[str]:
        return [file for files in self.inputs.values() for file in files]

    @property
    def results(self) -> list[str]:
        return [file for files in self.outputs.values() for file in files]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Job":
        return cls(**json.loads(text))
