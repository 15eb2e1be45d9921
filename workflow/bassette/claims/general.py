"""Checks that need no code for the subject: a printed figure, and an order over stated ranges."""

import operator
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

from bassette.claims.evaluation import Evaluator, Values, describe
from bassette.claims.figures import Exact, is_odds, shown
from bassette.claims.keys_general import figure_of
from bassette.claims.record import Outcome, Record, over_cases
from bassette.claims.shapes import number
from bassette.claims.terms import Vocabulary, split_chain
from bassette.errors import InputError
from bassette.support.expressions import Expression, Operation
from bassette.table.cells import Uncomputable, Undefined

MAX_CASES = 10_000
_MOST_EXCEPTIONS_LISTED = 20
_RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def figure(record: Record) -> Outcome:
    """Against odds, the expression is one side's chance and `against` the other's."""
    vocabulary = Vocabulary((), record.fields.get("where", {}))
    printed, expression = record.text("printed"), record.text("expression")
    tree, claimed = vocabulary.read(expression), figure_of(record.fields)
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
        outcome.refuted_by = f"the value itself, which is {found.in_full}"
        outcome.correction = f"for {printed} read {found.should_be}"
    return outcome


def _span_in_words(name: str, span: Any) -> str:
    if isinstance(span, dict):
        steps = f" in steps of {span['step']}" if "step" in span else ""
        return f"{name} from {span['from']} to {span['to']}{steps}"
    return f"{name} = {span if isinstance(span, str) else ' or '.join(span)}"


class _Cases:
    """Every choice of values from the ranges, smallest first. The first symbol changes slowest."""

    def __init__(self, vocabulary: Vocabulary, evaluator: Evaluator) -> None:
        self.vocabulary, self.evaluator = vocabulary, evaluator

    def _values(self, name: str, span: Any, earlier: Values) -> Iterator[Fraction]:
        if not isinstance(span, dict):
            listed = [span] if isinstance(span, str) else span
            return iter(sorted({number(value, name) for value in listed}))
        try:
            first, last = (
                self.evaluator.exactly(self.vocabulary.read(span[end]), earlier)
                for end in ("from", "to")
            )
        except Uncomputable as error:
            raise InputError(f"over.{name} has an end with no value: {error}.") from None
        step = number(span.get("step", "1"), "step")
        return (first + steps * step for steps in range((last - first) // step + 1))

    def over(self, ranges: Mapping[str, Any]) -> list[Values]:
        cases: list[Values] = [{}]
        for name, span in ranges.items():
            earlier_cases, cases = cases, []
            for earlier in earlier_cases:
                for value in self._values(name, span, earlier):
                    cases.append({**earlier, name: value})
                    if len(cases) > MAX_CASES:
                        raise InputError(f"over has more than the limit of {MAX_CASES:,} cases.")
        if not cases:
            raise InputError("over holds no case: a range must end at its start or after it.")
        return cases


def _failure(evaluator: Evaluator, trees: list[Expression], values: Values) -> str:
    listed = ", ".join(shown(*evaluator.value(tree, values)) for tree in trees)
    if values:
        return f"{describe(values)}, where the terms are {listed}"
    return f"the terms themselves, which are {listed}"


def inequality(record: Record) -> Outcome:
    ranges, evaluator = record.fields.get("over", {}), Evaluator()
    vocabulary = Vocabulary(ranges, record.fields.get("where", {}))
    expressions, relations = split_chain(record.text("chain"))
    trees = [vocabulary.read(expression) for expression in expressions]
    cases, left_out = [], []
    for values in _Cases(vocabulary, evaluator).over(ranges):
        try:
            gaps = [evaluator.gap(left, right, values) for left, right in pairwise(trees)]
            if all(_RELATIONS[sign](gap, 0) for sign, gap in zip(relations, gaps, strict=True)):
                cases.append((True, ""))
            else:
                cases.append((False, _failure(evaluator, trees, values)))
        except Undefined as error:
            left_out.append(f"{describe(values) or 'the only case'} ({error})")
        except Uncomputable as error:
            raise InputError(f"chain, at {describe(values) or 'its only case'}: {error}.") from None
    domain = record.text("chain")
    if ranges:
        domain += ", for " + " and ".join(_span_in_words(*item) for item in ranges.items())
    remark = ""
    if left_out:
        remark = f"Cases left out, as a term has no value: {len(left_out)}, from {left_out[0]}."
    outcome = over_cases(record.text("printed", record.text("chain")), domain, cases, remark)
    if (more := len(outcome.exceptions) - _MOST_EXCEPTIONS_LISTED) > 0:
        outcome.exceptions[_MOST_EXCEPTIONS_LISTED:] = [f"and {more:,} more"]
    return outcome
