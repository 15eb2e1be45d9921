"""A formula as a mathematician writes it: with fractions, powers, and only the brackets it needs."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from bassette.audit.formulas.program import parts_of
from bassette.edition.exports.printed.records import Math
from bassette.support.expressions import Expression, Operation, Text, write_number

# How tightly each form holds together.
_SUM, _SERIES, _PRODUCT, _FUNCTION, _FRACTION, _POWER, _ATOM = range(7)
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
_SERIES_SIGNS = {"sum": "∑", "product": "∏"}
_BASES = {"log10": Fraction(10), "log2": Fraction(2)}
_USUAL_NAMES = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "log": "ln"}
_WITHOUT_BRACKETS = {"sin", "cos", "tan", "cot", "sec", "csc", "ln", "log", *_BASES}
_HALF_TURN = Fraction(180)

Names = Mapping[Expression, str]  # the letter that stands for a variable, or for a part with one


def row_of(*children: Math) -> Math:
    return Math("mrow", children=children)


def sign(text: str) -> Math:
    return Math("mo", text)


def _fenced(inner: Math, fences: str = "()") -> Math:
    return Math("fenced", fences, (inner,))


def is_tall(math: Math) -> bool:
    return math.tag in ("mfrac", "munderover", "binomial") or any(map(is_tall, math.children))


def _begins_with_a_figure(math: Math) -> bool:
    """Or with a fraction, which after a number would read as a part of it."""
    if math.tag in ("mrow", "msup"):
        return _begins_with_a_figure(math.children[0])
    return math.tag in ("mn", "mfrac")


def recurring_part(tree: Expression, variable: str) -> Expression | None:
    """Such as col/100, if the variable is met only so, and more than once."""
    parts = list(parts_of(tree))
    simple = Counter(
        part
        for part in parts
        if isinstance(part, Operation)
        and part.name in ("+", "-", "*", "/")
        and variable in part.operands
        and any(isinstance(operand, Fraction) for operand in part.operands)
    )
    return next((p for p, times in simple.items() if 1 < times == parts.count(variable)), None)


class Setter:
    def __init__(self, names: Names, in_a_line: bool = False) -> None:
        """`in_a_line`, as in an exponent, a fraction has a stroke and isn't stacked."""
        self.names, self.in_a_line = names, in_a_line

    def __call__(self, tree: Expression, least: int = _SUM) -> Math:
        math, binding = self._form(tree)
        return _fenced(math) if binding < least else math

    def _small(self, tree: Expression) -> Math:
        return Setter(self.names, in_a_line=True)(tree)

    def _form(self, tree: Expression) -> tuple[Math, int]:
        if tree in self.names:
            return Math("mi", self.names[tree]), _ATOM
        if isinstance(tree, str):
            return Math("mi", "π" if tree == "pi" else tree), _ATOM
        if isinstance(tree, Text):
            return Math("mtext", f"“{tree.text}”"), _ATOM
        if isinstance(tree, Operation):
            return self._operation(tree)
        if tree < 0:
            return self._form(Operation("neg", (-tree,)))
        if "/" in (figures := write_number(tree)):
            return self._form(Operation("/", tuple(map(Fraction, tree.as_integer_ratio()))))
        return Math("mn", figures), _ATOM

    def _operation(self, tree: Operation) -> tuple[Math, int]:
        match tree.name, tree.operands:
            case "+", (left, right):
                return row_of(self(left), sign("+"), self(right, _SERIES)), _SUM
            case "-", (left, right):
                return row_of(self(left), sign("−"), self(right, _SERIES)), _SUM
            case "neg", (operand,):
                return row_of(sign("−"), self(operand, _SERIES)), _SUM
            case "*", (left, right):
                return self._product(left, right), _PRODUCT
            case "%", (left, right):
                return row_of(self(left, _PRODUCT), sign("mod"), self(right, _POWER)), _SUM
            case "/", (above, below) if self.in_a_line:
                return row_of(self(above, _FRACTION), sign("/"), self(below, _POWER)), _SERIES
            case "/", (Operation("/", (above, first)) as left, second) if left not in self.names:
                return self._form(Operation("/", (above, Operation("*", (first, second)))))
            case "/", (above, below):
                return Math("mfrac", children=(self(above), self(below))), _FRACTION
            case "**", (base, power):
                return Math("msup", children=(self(base, _ATOM), self._small(power))), _POWER
            case "exp", (power,):
                return self._form(Operation("**", ("e", power)))
            case "radians", (angle,):
                in_a_line = Setter(self.names, in_a_line=True)
                return row_of(in_a_line(angle, _ATOM), sign("°")), _POWER
            case "degrees", (angle,):
                return self._product(Operation("/", (_HALF_TURN, "pi")), angle), _PRODUCT
            case "factorial", (count,):
                return row_of(self(count, _ATOM), sign("!")), _POWER
            case "sqrt", (operand,):
                return Math("msqrt", children=(self(operand),)), _POWER
            case "cbrt", (operand,):
                return self._form(Operation("root", (operand, Fraction(3))))
            case "root", (operand, degree):
                return Math("mroot", children=(self(operand), self._small(degree))), _POWER
            case "binomial" | "comb", (above, below):
                return Math("binomial", children=(self(above), self(below))), _ATOM
            case name, (operand,) if name in _FENCES:
                return _fenced(self(operand), _FENCES[name]), _ATOM
            case name, (term, index, first, last) if name in _SERIES_SIGNS:
                start = row_of(self(index), sign("="), self._small(first))
                limits = sign(_SERIES_SIGNS[name]), start, self._small(last)
                return row_of(Math("munderover", children=limits), self(term, _PRODUCT)), _SERIES
        return self._call(tree), _FUNCTION

    def _product(self, left: Expression, right: Expression) -> Math:
        first, second = self(left, _PRODUCT), self(right, _PRODUCT)
        # Or sin x · y would be read as the sine of xy, and two names as one.
        needs_a_dot = _begins_with_a_figure(second) or _ends_in_a_word(first)
        needs_a_dot |= second.tag == "mi" and len(second.text) > 1
        return row_of(first, *([sign("⋅")] if needs_a_dot else []), second)

    def _call(self, tree: Operation) -> Math:
        name, operands = Math("function", _USUAL_NAMES.get(tree.name, tree.name)), tree.operands
        base = operands[1] if tree.name == "log" and operands[1:] else _BASES.get(tree.name)
        if base is not None:
            name = Math("msub", children=(Math("function", "log"), self._small(base)))
            operands = operands[:1]
        if tree.name in _WITHOUT_BRACKETS:
            return Math("call", children=(name, self(operands[0], _POWER)))
        listed = [piece for operand in operands for piece in (sign(","), self(operand))][1:]
        return row_of(name, _fenced(row_of(*listed)))


def _ends_in_a_word(math: Math) -> bool:
    if math.tag == "mrow" and math.children:
        return _ends_in_a_word(math.children[-1])
    return math.tag == "call" or (math.tag == "mi" and len(math.text) > 1)
