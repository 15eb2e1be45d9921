"""The check of an order, such as a < b <= c, in every case of stated ranges."""

import operator
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise

from bassette.claims.checks import check
from bassette.claims.evaluation import Evaluator, Values, describe
from bassette.claims.parsing import Vocabulary, validate_expressions
from bassette.claims.printed import shown
from bassette.claims.record import Outcome, Record, over_cases
from bassette.claims.shapes import Keys, at_key, list_of, mapping_of, number, positive, text
from bassette.errors import InputError, quoted
from bassette.support.expressions import Expression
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
_RELATION = re.compile("(<=|>=|!=|==|[<>=≤≥≠])")
_RELATION_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "="}
_RANGE = Keys({"from": text, "to": text}, {"step": positive})

# The values of a symbol, as the file has them: one, a list, or from, to and step.
Span = str | list[str] | dict[str, str]


def _split_chain(chain: str) -> tuple[list[str], list[str]]:
    """The expressions of `a < b <= c`, and the relations between them."""
    parts = [part.strip() for part in _RELATION.split(chain)]
    if len(parts) == 1 or not all(parts):
        raise InputError(f"write expressions joined by <, <=, =, !=, >= or >, not {quoted(chain)}.")
    return parts[::2], [_RELATION_SPELLINGS.get(sign, sign) for sign in parts[1::2]]


def _span(value: object, key: str) -> None:
    if isinstance(value, dict):
        _RANGE(value, key)
    elif isinstance(value, list):
        list_of(number, distinct=True)(value, key)
    else:
        number(value, key)


def _chain_is_readable(record: Record) -> None:
    with at_key("chain"):
        expressions, _ = _split_chain(record.text("chain"))
    validate_expressions(record, [("chain", one) for one in expressions], "over")


def _span_in_words(name: str, span: Span) -> str:
    if isinstance(span, dict):
        steps = f" in steps of {span['step']}" if "step" in span else ""
        return f"{name} from {span['from']} to {span['to']}{steps}"
    return f"{name} = {span if isinstance(span, str) else ' or '.join(span)}"


class _Cases:
    """Every choice of values from the ranges, smallest first. The first symbol changes slowest."""

    def __init__(self, vocabulary: Vocabulary, evaluator: Evaluator) -> None:
        self.vocabulary, self.evaluator = vocabulary, evaluator

    def _values(self, name: str, span: Span, earlier: Values) -> Iterator[Fraction]:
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

    def over(self, ranges: Mapping[str, Span]) -> list[Values]:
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


@check(
    Keys(
        {"chain": text},
        {"where": mapping_of(text), "over": mapping_of(_span), "printed": text},
        together=_chain_is_readable,
    )
)
def inequality(record: Record) -> Outcome:
    ranges, evaluator = record.fields.get("over", {}), Evaluator()
    vocabulary = Vocabulary(ranges, record.texts("where"))
    expressions, relations = _split_chain(record.text("chain"))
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
