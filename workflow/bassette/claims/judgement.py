"""A judged statement, with its erratum, and its row in the table of verdicts."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from bassette.claims.amendment import mend_formula
from bassette.claims.edits import Amendment, Edit, Wording, on_one_line
from bassette.claims.record import CheckedFormula, Outcome, Record, Verdict, WeighedReading

# Keys of a statement that are stored as they are given.
_AS_GIVEN = ("title", "context", "quotation", "see_also")
COLUMNS = {
    **dict.fromkeys(("id", "source", "statement", "printed", "computed", "verdict", "detail"), str),
    **dict.fromkeys(("domain", "counterexample", "correction", "parts"), str),
    "result_survives": bool,
    "place": str,
    "no_pages": bool,
    "retells": str,
    "readings": str,
    "change": str,
    "amendments": str,
    "approximate": bool,
    **dict.fromkeys(("conclusion", *_AS_GIVEN), str),
}


@dataclass(frozen=True)
class Judgement:
    source: str
    no_pages: bool  # the witness shows no page numbers
    record: Record
    outcome: Outcome
    result: Record  # the statement that it leads to, or else itself
    conclusion: Verdict  # on that result

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict

    @property
    def is_erratum(self) -> bool:
        return self.verdict is Verdict.WRONG and not self.record.approximate

    @property
    def result_survives(self) -> bool | None:
        """Whether the result that rests on an erratum stands. None if unasked or unknown."""
        if not self.is_erratum or self.conclusion is Verdict.NOT_CHECKABLE:
            return None
        return self.conclusion is not Verdict.WRONG

    @cached_property
    def amendments(self) -> list[Amendment]:
        """One for each fault of an erratum that is in a formula or a figure."""
        if not self.is_erratum:
            return []
        if self.outcome.amendment:
            return [self.outcome.amendment]
        wrong = [part for part in self.outcome.parts if not part.holds]
        return [replace(_amendment_of(part), part=part.name) for part in wrong]

    def _fate_of_the_result(self) -> str:
        if self.result is self.record:
            return "It is itself a result."
        fate = {
            Verdict.HOLDS: "holds",
            Verdict.HOLDS_WITH_EXCEPTIONS: "holds with exceptions",
            Verdict.WRONG: "is wrong too",
            Verdict.NOT_CHECKABLE: "cannot be checked",
        }[self.conclusion]
        return f"The result that it leads to {fate}: {self.result.text('statement')}"

    def _sentences(self) -> Iterator[str]:
        outcome = self.outcome
        if outcome.domain:
            yield f"Checked: {outcome.domain}."
        if self.verdict is Verdict.WRONG and self.record.approximate:
            yield f"It was offered as an approximation, and is no misprint: {outcome.refuted_by}."
        elif outcome.refuted_by:
            yield f"Smallest counter-example: {outcome.refuted_by}. Corrected: {outcome.correction}."
        yield from (part.caveat for part in outcome.parts if part.caveat)
        if self.is_erratum:
            yield self._fate_of_the_result()
        if outcome.exceptions:
            yield f"Exceptions: {'; '.join(outcome.exceptions)}."
        yield from filter(None, (outcome.remark, self.record.text("remark", "")))

    def row(self) -> dict[str, object]:
        """As it is stored, with COLUMNS."""
        record, outcome = self.record, self.outcome
        return {
            "id": record.text("id"),
            "source": self.source,
            "statement": record.text("statement"),
            "printed": outcome.printed or record.text("statement"),
            "computed": outcome.computed,
            "verdict": self.verdict.value,
            "detail": " ".join(self._sentences()),
            "domain": outcome.domain,
            "counterexample": outcome.refuted_by or None,
            "correction": None if record.approximate else outcome.correction or None,
            "result_survives": self.result_survives,
            "parts": _json(map(asdict, outcome.parts)),
            "place": record.text("place", "") or None,
            "no_pages": self.no_pages,
            "retells": record.text("retells", "") or None,
            "readings": _json(map(_stored_reading, outcome.readings)),
            "change": "; ".join(change.edit.words for change in self.amendments) or None,
            "amendments": _json(map(_stored_amendment, self.amendments)),
            "approximate": record.approximate,
            "conclusion": None if self.result is record else self.result.text("id"),
            **{key: record.text(key, "") or None for key in _AS_GIVEN},
        }


def _edit_of_words(part: CheckedFormula) -> Edit:
    """The run of words after a formula that differs."""
    old, new = part.printed_words.split(" "), part.derived_words.split(" ")
    before, after = [], []
    while min(len(old), len(new)) > 1 and old[0] == new[0]:
        before.append(old.pop(0) + " ")
        new.pop(0)
    while min(len(old), len(new)) > 1 and old[-1] == new[-1]:
        after.append(" " + old.pop())
        new.pop()
    wrong, right = " ".join(old), " ".join(new)
    opening, closing = part.printed + "".join(before), "".join(reversed(after))
    return Edit(opening, wrong, right, closing, f"for {wrong} read {right}")


def _amendment_of(part: CheckedFormula) -> Amendment:
    if part.printed_words == part.derived_words:
        found = mend_formula(part.printed, part.reading, part.derived, part.given, part.termwise)
        if found:
            return found
    elif part.reading == part.derived:
        return Amendment(_edit_of_words(part), Wording.PRINTED)
    old, new = part.printed + part.printed_words, part.derived + part.derived_words
    return Amendment(Edit("", old, new, "", f"for {on_one_line(old)} read {new}"), Wording.DERIVED)


def _json(entries: Iterable[object]) -> str:
    return json.dumps(list(entries), ensure_ascii=False)


def _stored_reading(weighed: WeighedReading) -> dict[str, object]:
    return {
        "part": weighed.part,
        **weighed.reading.fields,
        "supported": weighed.supported,
        **weighed.grounds,
    }


def _stored_amendment(amendment: Amendment) -> dict[str, str]:
    edit = amendment.edit
    return {
        "part": amendment.part,
        "notation": amendment.wording,
        "before": edit.before,
        "old": edit.old,
        "new": edit.new,
        "after": edit.after,
        "words": edit.words,
    }
