"""Rule on the decisions: which cell each is about, and whether it still holds.

An editor makes thousands, one at a time, so only those that change are ruled on again.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count
from operator import is_not

from bassette.edition.addresses import Addresses
from bassette.edition.collation.grid import Position
from bassette.edition.decisions import Decision, Ruling
from bassette.edition.following import Follower, what_it_weighed
from bassette.edition.namesakes import why_a_namesake
from bassette.edition.records import Action, Part, State
from bassette.edition.sites import Sites
from bassette.errors import quoted

_ID_LENGTH = 12


@dataclass(eq=False)
class _Case:
    decision: Decision  # as it is written
    own: Ruling  # if no later decision were on its cell
    ruling: Ruling


def _first_difference(one: Sequence[Decision], other: Sequence[Decision]) -> int:
    return next(compress(count(), map(is_not, one, other)), min(len(one), len(other)))


def _subject(ruling: Ruling) -> tuple[bool, str | None]:
    return ruling.decision.part == Part.RUN, ruling.decision.witness


class Rulings:
    """On the decisions that it was last given. The result is the same by whatever steps they came."""

    def __init__(self, sites: Sites) -> None:
        self.sites, self.addresses = sites, Addresses(sites)
        self._follower = Follower(self.addresses)
        self._decisions: list[Decision] = []
        self._cases: list[_Case] = []
        self._by_id: dict[str, _Case] = {}
        self._at: dict[Position, list[_Case]] = {}
        self._adrift: set[_Case] = set()
        self._stale: set[_Case] = set()
        self._retranscribing: set[_Case] = set()

    def all(self) -> list[Ruling]:
        """In the file's order."""
        return [case.ruling for case in self._cases]

    def stale(self) -> list[Ruling]:
        return [case.ruling for case in self._in_order(self._stale)]

    def at(self, position: Position) -> list[Ruling]:
        return [case.ruling for case in self._at.get(position, ())]

    def number_of(self, decision_id: str) -> int | None:
        """Its place in the file, from 0."""
        case = self._by_id.get(decision_id)
        return None if case is None else self._cases.index(case)

    def __getitem__(self, number: int) -> Ruling:
        return self._cases[number].ruling

    def retranscriptions(self) -> dict[str, dict[Position, str]]:
        """The new texts, by witness and then by its own row and column."""
        texts: dict[str, dict[Position, str]] = {}
        for ruling in (case.ruling for case in self._in_order(self._retranscribing)):
            witness, read = ruling.decision.witness, ruling.decision.read
            assert ruling.position and witness and read is not None
            own = self.sites.own_places(ruling.position)[witness]
            texts.setdefault(witness, {})[own] = read.strip()
        return texts

    def _in_order(self, cases: set[_Case]) -> list[_Case]:
        return list(filter(cases.__contains__, self._cases)) if cases else []

    def update(self, decisions: Sequence[Decision]) -> set[Position]:
        """Returns the places whose rulings have changed."""
        start = _first_difference(self._decisions, decisions)
        kept = _first_difference(self._decisions[start:][::-1], decisions[start:][::-1])
        old = self._cases[start : len(self._cases) - kept]
        touched: set[Position] = set()
        for case in old:
            del self._by_id[case.own.id]
            self._lift(case, touched)
        new = [self._case(decision) for decision in decisions[start : len(decisions) - kept]]
        self._cases[start : start + len(old)] = new
        self._decisions = list(decisions)
        was_any_adrift = not self._adrift.isdisjoint(old)
        self._adrift.difference_update(old)
        return self._rule(new, touched, was_any_adrift)

    def take_over(self, other: "Rulings", changed: Iterable[Position]) -> set[Position]:
        """The rulings on a like table, in which only these places read otherwise. As `update`."""
        own = {case: _Case(case.decision, case.own, case.ruling) for case in other._cases}
        self._decisions, self._cases = other._decisions, list(own.values())
        self._by_id = dict(
            zip(other._by_id, map(own.__getitem__, other._by_id.values()), strict=True)
        )
        self._at = {at: [own[case] for case in cases] for at, cases in other._at.items()}
        self._stale = {own[case] for case in other._stale}
        self._retranscribing = {own[case] for case in other._retranscribing}
        again = {own[case] for case in other._adrift}
        again.update(case for position in changed for case in self._at.get(position, ()))
        touched: set[Position] = set()
        for case in again:
            self._lift(case, touched)
        return self._rule(self._in_order(again), touched, False)

    def _rule(self, cases: list[_Case], touched: set[Position], follow: bool) -> set[Position]:
        """These `cases` have no place yet. `follow` says that those adrift must be followed anew."""
        placed = []
        for case in cases:
            position = self._follower.in_place(case.decision)
            case.own = case.ruling = self._ruling(case.own.id, case.decision, position)
            if position is None:
                self._adrift.add(case)
            else:
                placed.append(case)
        if follow or len(placed) < len(cases):
            placed += self._follow(touched)
        for case in placed:
            if case.own.position is None:
                self._stale.add(case)
            else:
                self._at.setdefault(case.own.position, []).append(case)
                touched.add(case.own.position)
        self._settle(touched)
        return touched

    def _lift(self, case: _Case, touched: set[Position]) -> None:
        self._stale.discard(case)
        self._retranscribing.discard(case)
        if (position := case.own.position) and case in self._at.get(position, ()):
            self._at[position].remove(case)
            touched.add(position)

    def _case(self, decision: Decision) -> _Case:
        text = repr(decision).encode(errors="replace")
        names = (hashlib.sha256(b"%d%b" % (n, text)).hexdigest()[:_ID_LENGTH] for n in count())
        name = next(name for name in names if name not in self._by_id)
        unheard = Ruling(name, decision, None, State.STALE)
        case = self._by_id[name] = _Case(decision, unheard, unheard)
        return case

    def _follow(self, touched: set[Position]) -> list[_Case]:
        """Returns those that must be put in their places anew."""
        adrift, moved = self._in_order(self._adrift), []
        found = self._follower.follow([case.decision for case in adrift])
        for case, (decision, position) in zip(adrift, found, strict=True):
            ruling = self._ruling(case.own.id, decision, position)
            if _differs(ruling, case.own):
                self._lift(case, touched)
                case.own = case.ruling = ruling
                moved.append(case)
            elif position is None and case not in self._stale:
                moved.append(case)
        return moved

    def _settle(self, positions: set[Position]) -> None:
        """Of the decisions on one cell the last counts, and so for each witness's text."""
        order: dict[_Case, int] = {}
        for position in positions:
            cases = self._at[position]
            if len(cases) > 1:
                order = order or dict(zip(self._cases, count()))
                cases.sort(key=order.__getitem__)
            last = {_subject(case.own): case for case in cases}
            for case in cases:
                case.ruling = ruling = case.own
                if last[_subject(ruling)] is not case:
                    case.ruling = ruling = replace(ruling, state=State.SUPERSEDED, why="")
                self._stale.discard(case)
                self._retranscribing.discard(case)
                if ruling.state == State.STALE:
                    self._stale.add(case)
                elif ruling.state == State.APPLIED and ruling.decision.witness:
                    self._retranscribing.add(case)

    def _ruling(self, name: str, decision: Decision, position: Position | None) -> Ruling:
        if position is None:
            named = self.addresses.named(decision)
            at = named.position
            why = why_a_namesake(self.sites, decision, at) if at else named.why_not
            why = why or f"the one row labelled {quoted(decision.row or '')} isn't as it saw"
            return Ruling(name, decision, None, State.STALE, why)
        if decision.part == Part.RUN and (run := self.sites.run_at(position)):
            position = run.positions[0]
        why = self._what_changed(decision, position)
        return Ruling(name, decision, position, State.STALE if why else State.APPLIED, why)

    def _what_changed(self, decision: Decision, position: Position) -> str:
        """Why the decision no longer holds, or nothing."""
        sites, part, saw = self.sites, decision.is_about, what_it_weighed(decision)
        if part == Part.RUN:
            run = sites.run_at(position)
            if run is None:
                return "nothing is out of place there"
            if decision.action == Action.EMEND and not run.record.can_be_restored:
                return "the edition has no value there that could go back to its place"
        files, texts = sites.in_the_files(part, position), sites.texts(part, position)
        for name in (*saw, *filter(None, [decision.witness])):
            if name not in sites.grid.audits:
                return f"there is no witness {quoted(name, 80)}"
            if name not in files and (saw.get(name) or name == decision.witness):
                return f"{name} no longer has this cell"
        for name, now in files.items():
            # The editor may have seen the file's text, or a retranscription of it.
            if name in saw:
                if not sites.reads_alike(part, position, name, saw[name], now, texts[name]):
                    return f"{name} read {quoted(saw[name])}, and now reads {quoted(now)}"
            elif saw and decision.action != Action.RETRANSCRIBE:
                weighed = [*saw.values(), *filter(None, [decision.read])]
                is_new = not sites.reads_alike(part, position, name, texts[name], *weighed)
                # A witness's wording of a label is no rival to a correction of another's.
                if is_new and not self._is_the_editions(part, position, texts[name]):
                    return f"{name}, which it didn't see, reads {quoted(texts[name])}"
        if decision.action != Action.KEEP or part == Part.RUN:
            return ""
        if decision.read is None and not saw:
            readings = " or ".join(dict.fromkeys(map(quoted, texts.values())))
            return f"it doesn't say which reading it keeps, so add `read` with {readings}"
        read = decision.read
        if read is None or self._is_the_editions(part, position, read):
            return ""
        if any(sites.reads_alike(part, position, w, read, text) for w, text in texts.items()):
            return ""
        return f"no witness reads {quoted(read)}, so it can't be kept"

    def _is_the_editions(self, part: Part, position: Position, text: str) -> bool:
        return part in (Part.LABEL, Part.HEADING) and text == self.sites.margins.shown(position)


def _differs(one: Ruling, other: Ruling) -> bool:
    return (one.decision, one.position, one.why) != (other.decision, other.position, other.why)
