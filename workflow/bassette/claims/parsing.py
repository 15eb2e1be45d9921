"""The expressions of a general statement, parsed into trees with their named parts written out."""

import keyword
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import count

from bassette.audit.formulas.formula import Formula
from bassette.claims.record import Record
from bassette.claims.shapes import Shape, at_key, hint, read_by
from bassette.errors import InputError, quoted
from bassette.support import subjects
from bassette.support.expressions import MAX_DEPTH, Expression, Operation, parse

SERIES = ("sum", "product")
CONSTANTS = ("pi", "e")
OPERATORS = ("+", "-", "*", "/", "**", "%", "neg")
MAX_PIECES = 600  # numbers, names and operations in an expression that has been written out
_LOSS_ARGUMENTS = (2, 3)  # the stock and the copies, and perhaps the face
_ANY_ARGUMENTS = range(1, 50)
_HEADING = re.compile(r"\s*(\w+)\s*(?:\((.*)\))?\s*")
_WHOLE = re.compile(r"whole(?: from (-?\d{1,6}))?")

# A game's exact loss, from the stock, the copies, and the face if it is not the game's own.
Loss = Callable[[int, int, Fraction | None], Fraction]
# The functions that a subject's checks add to those of a formula.
LOSSES: dict[str, Loss] = {}


def least_whole(kind: str) -> int | None:
    """Where a symbol of a kind such as `whole from 3` starts, or None if it needn't be whole."""
    found = _WHOLE.fullmatch(kind)
    return int(found[1] or 0) if found else None


def free_names(tree: Expression) -> set[str]:
    if not isinstance(tree, Operation):
        return {tree} if isinstance(tree, str) else set()
    if tree.name in SERIES:
        term, index, first, last = tree.operands
        return free_names(term) - {index} | free_names(first) | free_names(last)
    return set().union(*map(free_names, tree.operands))


def formula_in(*symbols: str) -> Shape:
    """The shape of a plain formula that has no other symbols."""

    def read(formula: str) -> None:
        if strays := sorted(free_names(parse(formula)) - set(symbols)):
            raise InputError(f"this reading may use {', '.join(symbols)}, not {quoted(strays[0])}.")

    return read_by(read)


def pieces(tree: Expression) -> Iterator[Expression]:
    yield tree
    if isinstance(tree, Operation):
        for operand in tree.operands:
            yield from pieces(operand)


def _check_name(name: str) -> None:
    if not name.isidentifier() or name.startswith("_") or keyword.iskeyword(name):
        raise InputError(f"{quoted(name)} can't be a name: use such as n or first_throw.")


def _parse(text: str) -> Expression:
    # Which functions exist is settled while the named parts are written out.
    return parse(text, dict.fromkeys(re.findall(r"(\w+)\s*\(", text), _ANY_ARGUMENTS))


@cache
def _is_in_formulas(name: str, arguments: int) -> bool:
    try:
        Formula(f"{name}({', '.join(['row'] * arguments)})")
    except InputError:
        return False
    return True


def _is_a_function(name: str, arguments: int) -> bool:
    if name not in LOSSES and _is_in_formulas(name, arguments):
        return True
    is_a_loss = name in LOSSES or any(name in LOSSES for _ in subjects.parts("checks"))
    return is_a_loss and arguments in _LOSS_ARGUMENTS


class Vocabulary:
    """`symbols` are a statement's variables, and `where` its named parts, such as `ways(t)`.

    A part may use the symbols and the other parts, but not itself.
    """

    def __init__(self, symbols: Iterable[str], where: Mapping[str, str]) -> None:
        self.symbols = list(symbols)
        self._parts: dict[str, tuple[list[str], Expression]] = {}
        self._serial = count()
        self._pieces = 0
        for heading, text in where.items():
            with at_key(f"where.{heading}"):
                self._define(heading, text)
        for heading, (name, (arguments, body)) in zip(where, self._parts.items(), strict=True):
            with at_key(f"where.{heading}"):
                self._pieces = 0
                self._expand(body, {argument: argument for argument in arguments}, (name,))

    def _define(self, heading: str, text: str) -> None:
        if not (found := _HEADING.fullmatch(heading)):
            raise InputError("head a part with a name, such as chance or ways(t).")
        name, arguments = found[1], []
        if found[2] is not None:
            arguments = [argument.strip() for argument in found[2].split(",")]
        for word in (name, *arguments):
            _check_name(word)
        if name in (*self._parts, *self.symbols) or len(set(arguments)) < len(arguments):
            raise InputError("a name is given twice.")
        self._parts[name] = arguments, _parse(text)

    def read(self, text: str) -> Expression:
        self._pieces = 0
        return self._expand(_parse(text), {}, ())

    def _spend(self, more: int) -> None:
        self._pieces += more
        if self._pieces > MAX_PIECES:
            raise InputError(f"written out, it is over the limit of {MAX_PIECES} pieces.")

    def _expand(
        self, tree: Expression, local: Mapping[str, Expression], inside: tuple[str, ...]
    ) -> Expression:
        """`local` has the arguments and indices in scope, and `inside` the parts being written."""
        if isinstance(tree, str) and tree in local:
            self._spend(sum(1 for _ in pieces(local[tree])))
            return local[tree]
        self._spend(1)
        if isinstance(tree, str):
            return self._name(tree, inside)
        if not isinstance(tree, Operation):
            return tree
        if tree.name in SERIES and tree.name not in self._parts:
            return self._series(tree, local, inside)
        operands = tuple(self._expand(operand, local, inside) for operand in tree.operands)
        if tree.name in self._parts and self._parts[tree.name][0]:
            return self._part(tree.name, operands, inside)
        is_operator = tree.name in OPERATORS and (tree.name != "neg" or len(operands) == 1)
        if not is_operator and not _is_a_function(tree.name, len(operands)):
            others = [name for name in (*self._parts, *LOSSES) if name != tree.name]
            advice = hint(tree.name, [*others, "the functions of a formula"])
            raise InputError(
                f"there is no function {quoted(tree.name)}, or none that takes this many "
                f"arguments ({advice})."
            )
        return Operation(tree.name, operands)

    def _name(self, name: str, inside: tuple[str, ...]) -> Expression:
        if name in self._parts:
            return self._part(name, (), inside)
        if name not in (*self.symbols, *CONSTANTS):
            advice = hint(name, [*self.symbols, *self._parts, *CONSTANTS])
            raise InputError(f"the name {quoted(name)} is not declared ({advice}).")
        return name

    def _part(
        self, name: str, operands: tuple[Expression, ...], inside: tuple[str, ...]
    ) -> Expression:
        arguments, body = self._parts[name]
        if name in inside:
            raise InputError(f"{name} is defined by itself.")
        if len(inside) > MAX_DEPTH:
            raise InputError(f"the parts are nested more than {MAX_DEPTH} deep.")
        if len(operands) != len(arguments):
            raise InputError(f"write {name} as {name}({', '.join(arguments)}).")
        return self._expand(body, dict(zip(arguments, operands, strict=True)), (*inside, name))

    def _series(
        self, tree: Operation, local: Mapping[str, Expression], inside: tuple[str, ...]
    ) -> Expression:
        match tree.operands:
            case (term, str(index), first, last):
                # No user's name has a dot, so this index captures nothing from a part's argument.
                fresh = f"{index}.{next(self._serial)}"
                limits = (self._expand(limit, local, inside) for limit in (first, last))
                term = self._expand(term, {**local, index: fresh}, inside)
                return Operation(tree.name, (term, fresh, *limits))
        raise InputError(f"write a {tree.name} as {tree.name}(term, k, first, last).")


def validate_expressions(
    record: Record, texts: Iterable[tuple[str, str]], symbols_key: str = ""
) -> None:
    """`texts` has each expression after its key. Every symbol must be declared, and used."""
    symbols = record.fields.get(symbols_key, {})
    with at_key(symbols_key):
        for name in symbols:
            _check_name(name)
    vocabulary = Vocabulary(symbols, record.texts("where"))
    trees: list[Expression] = []
    for key, expression in texts:
        with at_key(key):
            trees.append(vocabulary.read(expression))
    for place, (name, span) in enumerate(symbols.items()):
        for end in ("from", "to") if isinstance(span, dict) else ():
            with at_key(f"{symbols_key}.{name}.{end}"):
                trees.append(vocabulary.read(span[end]))
                if later := sorted(free_names(trees[-1]) & set(list(symbols)[place:])):
                    raise InputError(f"a range may use only earlier symbols, not {later[0]}.")
    used = set().union(*map(free_names, trees))
    if unused := [name for name in symbols if name not in used]:
        raise InputError(f"{symbols_key}.{unused[0]} is used in no expression.")
