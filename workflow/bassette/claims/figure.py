"""The check of a printed figure against the value of an expression."""

from fractions import Fraction

from bassette.claims.checks import check
from bassette.claims.evaluation import Evaluator
from bassette.claims.parsing import Vocabulary, validate_expressions
from bassette.claims.printed import ROUNDINGS, Exact, Figure, is_odds, read_figure
from bassette.claims.record import Outcome, Record
from bassette.claims.shapes import Keys, at_key, flag, mapping_of, one_of, text
from bassette.errors import InputError
from bassette.support.expressions import Operation
from bassette.table.cells import Uncomputable


def _printed_figure(record: Record) -> Figure:
    about = flag(record.text("about", "false"), "about")
    with at_key("printed"):
        return read_figure(record.text("printed"), about, odds=True)


def _is_coherent(record: Record) -> None:
    if isinstance(_printed_figure(record), Exact) and "rounding" in record:
        raise InputError("rounding: a fraction or odds are exact, unless you add about: true.")
    if "against" in record and not is_odds(record.text("printed")):
        raise InputError("against goes only with printed odds, such as 244 to 251.")
    given = [key for key in ("expression", "against") if key in record]
    validate_expressions(record, [(key, record.text(key)) for key in given])


@check(
    Keys(
        {"expression": text, "printed": text},
        {"where": mapping_of(text), "rounding": one_of(ROUNDINGS), "about": flag, "against": text},
        together=_is_coherent,
    )
)
def figure(record: Record) -> Outcome:
    """Against odds, the expression is one side's chance and `against` the other's."""
    vocabulary = Vocabulary((), record.texts("where"))
    printed, expression = record.text("printed"), record.text("expression")
    tree, claimed = vocabulary.read(expression), _printed_figure(record)
    if is_odds(printed) and "against" in record:
        tree = Operation("/", (tree, vocabulary.read(record.text("against"))))
        expression += f" against {record.text('against')}"
    try:
        evaluator = Evaluator()
        if is_odds(printed) and "against" not in record:
            if not 0 <= evaluator.value(tree, {}).number < 1:
                raise InputError(
                    "expression: beside odds it must be a chance, from 0 to below 1. "
                    "For a ratio, add against: 1."
                )
            tree = Operation("/", (tree, Operation("-", (Fraction(1), tree))))
            expression = f"the odds for a chance of {expression}"
        true = evaluator.value(tree, {}, claimed.grid)
    except Uncomputable as error:
        raise InputError(f"expression has no value: {error}.") from None
    rounding = record.text("rounding", "nearest")
    found = claimed.compare(true.number, rounding, true.exact)
    if isinstance(claimed, Exact):
        manner = "exactly"
    elif rounding == "truncate":
        manner = "truncated to the printed precision"
    else:
        manner = "to nearest at the printed precision"
    outcome = Outcome(printed, found.in_full, f"{expression}, {manner}")
    if not found.agrees:
        outcome.refute_figure(f"the value itself, which is {found.in_full}", found.should_be)
    return outcome
