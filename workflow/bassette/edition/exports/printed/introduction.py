"""What stands before the table: its witnesses, its formula, and the method in a sentence."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from bassette.audit.formulas.formula import FURTHER_LABELS, OTHER_COLUMNS, Formula, FormulaSet
from bassette.audit.formulas.program import parts_of
from bassette.audit.result import Audit, Method
from bassette.edition.exports.printed.mathematics import Setter, recurring_part, row_of, sign
from bassette.edition.exports.printed.records import (
    Block,
    Display,
    Face,
    Item,
    Math,
    Paragraph,
    Small,
    Span,
    Text,
)
from bassette.edition.exports.printed.sheets import column_numbers
from bassette.edition.exports.printed.stemma import stemma_of
from bassette.edition.exports.publication import Publication, Source
from bassette.edition.exports.wording import UNDIRECTED, sentence
from bassette.errors import InputError
from bassette.support.expressions import Expression
from bassette.table.headings import HeadingsAsRead
from bassette.table.terms import MethodKind, Rounding

_COLUMNS_NAMED, _MOST_METHODS = 3, 3  # in the one sentence
# Each variable's letter, that of a recurring part with it, and what it is.
_VARIABLES = {
    "row": ("x", "u", "the row’s argument"),
    "col": ("y", "v", "the column’s argument"),
    FURTHER_LABELS[0]: ("z", "s", "the row’s second argument"),
    FURTHER_LABELS[1]: ("w", "t", "the row’s third argument"),
}
_ROUNDINGS = {
    Rounding.NEAREST: "rounded to nearest",
    Rounding.TRUNCATE: "truncated",
    Rounding.CEILING: "rounded up",
}


def _cited(source: Source) -> Text:
    """Nothing, unless it has a title or a citation."""
    if not (source.title or source.citation):
        return ()
    date = source.date if source.date and source.date not in (source.citation or "") else None
    rest = " ".join(sentence(part, capital=False) for part in (source.citation, date) if part)
    if not source.title:
        return (rest,)
    return Span(Face.ITALIC, sentence(source.title, capital=False)), f" {rest}".rstrip()


def _witness(publication: Publication, name: str) -> Text:
    """By the best that is known: a citation, its printing, its own title, or else its name."""
    source = publication.sources.get(name, Source())
    if cited := _cited(source):
        return cited
    captions = {w: one.transcription.caption for w, one in publication.edition.grid.audits.items()}
    is_its_own = captions[name] and [*captions.values()].count(captions[name]) == 1
    if len(captions) == 1 and publication.citation:
        title = publication.citation
    elif source.printing:
        title = (
            f"The printing {'of' if source.printing.isdecimal() else 'called'} {source.printing}"
        )
    else:
        title = captions[name] if is_its_own and not source.is_named else name
    date = source.date if source.date and source.date not in title else None
    return (" ".join(sentence(part, capital=False) for part in filter(None, [title, date])),)


def witnesses(publication: Publication) -> Iterator[Block]:
    """The readings of one printing together, under the citation that they share."""
    printings: dict[tuple[str, bool], list[str]] = {}
    for name in publication.sigla:
        printing = publication.sources.get(name, Source()).printing
        printings.setdefault((printing or name, bool(printing)), []).append(name)
    for names in printings.values():
        sigla = [Span(Face.ITALIC, publication.sigla[name]) for name in names]
        cited = {name: _cited(publication.sources.get(name, Source())) for name in names}
        if len(names) == 1:
            yield Item((sigla[0],), _witness(publication, names[0]))
        elif len({*filter(None, cited.values())}) <= 1:
            text = _witness(publication, max(names, key=lambda name: bool(cited[name])))
            label = Span(Face.ITALIC, " ".join(siglum.text for siglum in sigla))
            yield Item((label,), (*text, " Readings of one printing."))
        else:
            for name, siglum in zip(names, sigla, strict=True):
                others = " ".join(other.text for other in sigla if other is not siglum)
                shared = " A reading of the same printing as ", Span(Face.ITALIC, others), "."
                yield Item((siglum,), (*_witness(publication, name), *shared))


def descent(publication: Publication) -> Iterator[Block]:
    if tree := publication.edition.descent.tree:
        yield stemma_of(tree, publication.sigla)
        if not tree.is_rooted:
            yield Small((UNDIRECTED,))
    if summary := publication.descent_in_words():
        yield Paragraph((Span(Face.MACHINE, summary),))


def _equation(letter: str, value: Math) -> Math:
    return row_of(Math("mi", letter), sign("="), value)


def _named(publication: Publication, audit: Audit, columns: list[int]) -> str:
    """The witness's `columns` as the edition heads them, or by number if it has to number them."""
    cells = (next((c for c in audit.columns[j] if c.attested), None) for j in columns)
    places = sorted({publication.edition.grid.position(cell)[1] for cell in cells if cell})
    headings = publication.columns
    numbers = column_numbers(headings)
    is_told_by_heading = len(places) == 1 and headings.count(headings[places[0]]) == 1
    if numbers is None or (is_told_by_heading and headings[places[0]]):
        numbers = headings
    names = [numbers[j] for j in places]
    if len(names) > _COLUMNS_NAMED and places[-1] - places[0] == len(places) - 1:
        return f"{names[0]} to {names[-1]}"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _heading_meant(publication: Publication, audit: Audit, key: str) -> str:
    """A formula may be given under a few words of a heading, a position, or a row's label."""
    with suppress(InputError):
        return _named(publication, audit, HeadingsAsRead(audit.transcription)(key)) or key
    return key


def _formulas(
    publication: Publication, audit: Audit, formulas: Mapping[str, Formula]
) -> Iterator[Block]:
    trees = [formula.tree for formula in formulas.values()]
    used = {part for tree in trees for part in parts_of(tree) if isinstance(part, str)}
    parameters: dict[str, Fraction | None] = {}
    for formula in formulas.values():
        parameters |= formula.parameters
    names: dict[Expression, str] = {}
    meanings: list[Text] = []
    for variable, (letter, other, meaning) in _VARIABLES.items():
        if variable not in used or variable in parameters:
            continue
        names[variable] = variable if letter in used else letter
        part = recurring_part(trees[0], variable) if len(trees) == 1 else None
        if part and other not in used:
            meanings.insert(0, (_equation(other, Setter(names, in_a_line=True)(part)),))
            names[part] = other
        meanings.append((Math("mi", names[variable]), f" is {meaning}"))
    known = ((name, value) for name, value in parameters.items() if value is not None)
    meanings[:0] = [(_equation(name, Setter({}, True)(value)),) for name, value in known]
    yield Paragraph(("The entries are compared with",))
    for key, formula in formulas.items():
        if key != OTHER_COLUMNS:
            where = f"under {_heading_meant(publication, audit, key)}"
        else:
            where = "elsewhere" if len(formulas) > 1 else ""
        yield Display((Setter(names)(formula.tree), *([f"\N{EM SPACE}{where}"] if where else [])))
    if meanings:
        joints = ["where ", *[", "] * (len(meanings) - 2), " and "][: len(meanings)]
        pairs = zip(joints, meanings, strict=True)
        yield Paragraph((*(piece for joint, text in pairs for piece in (joint, *text)), "."))


def _notations(publication: Publication, audit: Audit) -> Iterator[Block]:
    """Those that print something else than the formula's values, each with its own columns."""
    notations = audit.transcription.notations
    columns: dict[str, list[int]] = {n.title: [] for n in notations if n and n.alters_values}
    for j, notation in enumerate(notations):
        if notation and notation.title in columns:
            columns[notation.title].append(j)
    clauses = [
        title if len(own) == len(notations) else f"{title} under {_named(publication, audit, own)}"
        for title, own in columns.items()
    ]
    if clauses:
        yield Paragraph((sentence(f"The values are printed as {', and as '.join(clauses)}"),))


def _method(publication: Publication, audit: Audit, alike: list[Method], is_alone: bool) -> str:
    """Of the methods that have one manner."""
    columns = sorted(j for method in alike for j in method.columns)
    rules: dict[Rounding, list[int]] = {}
    for j in columns:
        rule = next(cell.rule.family for cell in audit.columns[j] if cell.comparable)
        rules.setdefault(rule, []).append(j)
    usual, *others = sorted(rules, key=lambda rule: -len(rules[rule]))
    manner = alike[0].manner
    right, cells = sum(one.reproduces for one in alike), sum(one.cells for one in alike)
    text = f"{manner[0].lower()}{manner[1:]} reproduces {right:,} of {cells:,} entries"
    if not is_alone:
        text += f" under {_named(publication, audit, columns)}"
    if usual in _ROUNDINGS:
        exceptions = "; ".join(
            f"{_ROUNDINGS[rule]} under {_named(publication, audit, rules[rule])}"
            for rule in others
            if rule in _ROUNDINGS
        )
        text += f", {_ROUNDINGS[usual]}" + (f" ({exceptions})" if exceptions else "")
    return text


def _method_sentence(publication: Publication, audit: Audit) -> Text:
    methods = [method for method in audit.methods if method.cells]
    manners: dict[str, list[Method]] = {}
    for method in methods:
        manners.setdefault(method.manner, []).append(method)
    if len(manners) > _MOST_METHODS:
        right, cells = sum(one.reproduces for one in methods), sum(one.cells for one in methods)
        clauses = [f"{len(manners)} methods together reproduce {right:,} of {cells:,} entries"]
    else:
        clauses = [_method(publication, audit, own, len(manners) == 1) for own in manners.values()]
    unknown = [method for method in methods if method.kind == MethodKind.UNKNOWN]
    if unknown:
        columns = sorted(j for method in unknown for j in method.columns)
        where = f" under {_named(publication, audit, columns)}" if unknown != methods else ""
        clauses.append(f"the author’s own method is not known{where}")
    text = "; ".join(clauses)
    if not text:
        return ()
    if len(publication.sigla) == 1:
        return (sentence(text),)
    siglum = Span(Face.ITALIC, publication.sigla[audit.transcription.witness])
    return "In ", siglum, f", {sentence(text, capital=False)}"


def computation(publication: Publication) -> Iterator[Block]:
    """As the witness shows it of which most was recomputed."""
    audits = publication.edition.grid.audits.values()
    audit = max(audits, key=lambda one: sum(method.cells for method in one.methods))
    model = audit.model
    if isinstance(model, Formula):
        yield from _formulas(publication, audit, {OTHER_COLUMNS: model})
    elif isinstance(model, FormulaSet):
        yield from _formulas(publication, audit, model.by_heading)
    elif described := (model.description if model else audit.basis):
        yield Paragraph((sentence(f"The entries are compared with {described}"),))
    if audit.is_identified:
        yield Paragraph(("This was found from the table’s numbers, and need not be the author’s.",))
    if model:
        yield from _notations(publication, audit)
    if method := _method_sentence(publication, audit):
        yield Paragraph(method)
