"""The banking games as models for the audit, which itself knows no game."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from bassette.audit.formulas.model import require
from bassette.errors import InputError, quoted
from bassette.games.banking import BankingGame
from bassette.games.bassette import D_ALEMBERT, DE_MOIVRE
from bassette.games.pharaon import PHARAON
from bassette.sources.registry import model
from bassette.support.exact import to_share
from bassette.table.cells import Uncomputable, Value


@dataclass(frozen=True)
class DenominatorModel:
    """Rows are n and columns are k. A cell holds d where the loss is one part in d of the stake."""

    game: BankingGame

    @property
    def description(self) -> str:
        return f"1 / loss at {type(self.game).__name__}, with y = {self.game.face}"

    @property
    def parameters(self) -> Mapping[str, Fraction | None]:
        return {"y": self.game.face}

    def value(self, row: Fraction | None, col: Fraction | None, grid: int) -> Value | None:
        n, k = require(row, "row"), require(col, "column")
        if n not in self.game.stocks():
            raise Uncomputable(self.game.describe_stocks())
        if k not in self.game.copies_possible(int(n)):
            return None
        loss = self.game.loss(int(n), int(k))
        return Value(1 / loss) if loss else None

    def with_parameter(self, name: str, value: Fraction) -> "DenominatorModel":
        return replace(self, game=self.game.with_face(value))


def _denominators(game: BankingGame, parameters: Mapping[str, Fraction]) -> DenominatorModel:
    """`parameters` may give the face, y."""
    if stray := [name for name in parameters if name != "y"]:
        raise InputError(f"A game's one parameter is y, not {quoted(stray[0])}.")
    if "y" in parameters:
        game = game.with_face(to_share(parameters["y"], "y"))
    return DenominatorModel(game)


@model("bassette")
def bassette(parameters: Mapping[str, Fraction]) -> DenominatorModel:
    return _denominators(DE_MOIVRE, parameters)


@model("dalembert")
def dalembert(parameters: Mapping[str, Fraction]) -> DenominatorModel:
    return _denominators(D_ALEMBERT, parameters)


@model("pharaon")
def pharaon(parameters: Mapping[str, Fraction]) -> DenominatorModel:
    return _denominators(PHARAON, parameters)
