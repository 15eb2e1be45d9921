"""The critical apparatus: where witnesses differ or are at fault, and what the edition reads there."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from bassette.audit.records import Writer, exact_text
from bassette.edition.collation.grid import Grid, Locus, Position
from bassette.edition.decisions import Ruling, Transcribed, witnesses_reading
from bassette.edition.descent.analysis import Descent
from bassette.edition.descent.variation import VariantVerdict, Variation
from bassette.edition.records import (
    OMITTED,
    Action,
    ApparatusEntry,
    Basis,
    EntryKind,
    Query,
    Reading,
    State,
)
from bassette.table.findings import cells_to_mark
from bassette.table.sightings import Opinion
from bassette.table.terms import FAULTS, SOUND, Diagnosis, Status

Queries = Mapping[Position, list[Query]]
OUT_OF_PLACE = "It stands out of place"


def queries_on(grid: Grid) -> Queries:
    """The one way by which a finding of any kind comes into the edition."""
    found: dict[Position, list[Query]] = {}
    for name, audit in grid.audits.items():
        own, table = audit.queries(), audit.transcription
        for cell in cells_to_mark(grid.displaced_cells(name)):
            row, column = table.rows[cell.row_index], table.columns[cell.column_index]
            own.setdefault(cell, [f"{OUT_OF_PLACE}, in row {row} under {column}."])
        for cell, texts in own.items():
            here = found.setdefault(grid.position(cell), [])
            here += [query for text in texts if (query := Query(name, text)) not in here]
    return found


class Collator:
    def __init__(
        self, grid: Grid, descent: Descent, transcribed: Transcribed, queries: Queries
    ) -> None:
        self.grid, self.descent, self.transcribed = grid, descent, transcribed
        self.queries = queries
        self._writers = {name: Writer(audit) for name, audit in grid.audits.items()}
        self._sizes = {name: len(one.transcription.rows) for name, one in grid.audits.items()}

    def entry(self, locus: Locus, rulings: Sequence[Ruling] = ()) -> ApparatusEntry | None:
        """None where the witnesses agree and are sound, and the editor has said nothing."""
        cells, position, survey = locus.cells, (locus.row, locus.column), self.descent.survey
        variants = known.variants if (known := survey.variations.get(position)) else []
        sharing = sum(one.faulty for one in variants if one.faulty.bit_count() > 1)
        queries = self.queries.get(position, [])
        kinds = {
            EntryKind.VARIANT: len(variants) > 1,
            EntryKind.SHARED_FAULT: bool(sharing),
            EntryKind.OMISSION: bool(locus.omitting),
            EntryKind.FAULT: any(cell.status in FAULTS for cell in cells.values()),
            EntryKind.QUERY: bool(queries),
            EntryKind.LAST_DIGIT: any(cell.status == Status.LAST_DIGIT for cell in cells.values()),
            EntryKind.SUSPECT: any(cell.suspect for cell in cells.values()),
            EntryKind.DECISION: bool(rulings),
        }
        kind = next((name for name, applies in kinds.items() if applies), None)
        if kind is None:
            return None
        variation = survey.at(locus)
        followed, ground = self._followed(variation)
        checked = [name for name, cell in locus.judged.items() if not cell.obstacle]
        sound = survey.named(variation.supported)
        # Two readings may each be right by their own rounding, and the lemma is then the one taken.
        borne_out = [name for name in sound if name in checked]
        taken = [name for name in borne_out if locus.reading(name) == locus.reading(followed)]
        witness = self._best_known(locus, taken or borne_out or checked or list(cells))
        judged = cells[witness]
        text, text_witnesses, basis = self._text(locus, followed, bool(ground), rulings)
        is_doubted = kinds[EntryKind.FAULT] or kinds[EntryKind.SUSPECT] or kinds[EntryKind.QUERY]
        return ApparatusEntry(
            self.grid.rows[locus.row],
            self.grid.columns[locus.column],
            kind,
            None if judged.suspect else self._writers[witness].expected(judged),
            self._readings(locus),
            sound,
            survey.named(sharing),
            survey.named(variation.within_scatter),
            locus.row,
            locus.column,
            text,
            text_witnesses,
            basis,
            ground if basis == Basis.CHOSEN else "",
            None if judged.obstacle else exact_text(judged.value),
            self.descent.placements.get(position, []),
            [ruling.record() for ruling in rulings],
            queries,
            kinds[EntryKind.SUSPECT],
            self._is_astray(locus, witness),
            departs=any(self.grid.audits[name].departs(cell) for name, cell in cells.items()),
            to_review=basis == Basis.CHOSEN or (basis == Basis.AGREED and is_doubted),
        )

    def _is_astray(self, locus: Locus, witness: str) -> bool:
        """With no other witness, a displaced cell stays under its own labels."""
        if len(self.grid.audits) > 1:
            return witness in locus.astray
        return locus.cells[witness] in self.grid.audits[witness].labelled

    def _best_known(self, locus: Locus, witnesses: list[str]) -> str:
        """Whose audit gives the author's value. Where they differ, the fullest shows the method best."""
        if len({locus.cells[name].expected for name in witnesses}) == 1:
            return witnesses[0]
        exact = [name for name in witnesses if not locus.cells[name].residual]
        return max(exact or witnesses, key=self._sizes.__getitem__)

    def _readings(self, locus: Locus) -> list[Reading]:
        readings = []
        for name, cell in locus.cells.items():
            own = cell.row_index, cell.column_index
            table = self.grid.audits[name].transcription
            row, column = table.rows[cell.row_index], table.columns[cell.column_index]
            transcribed = self.transcribed.get(name, {}).get(own)
            readings.append(
                Reading(
                    name,
                    cell.printed,
                    cell.status,
                    cell.diagnosis,
                    str(table.place(*own) or ""),
                    transcribed,
                    None if row == self.grid.rows[locus.row] else row,
                    None if column == self.grid.columns[locus.column] else column,
                    name in locus.displaced,
                    cell.opinion,
                )
            )
        return readings + [Reading(name, "", OMITTED, Diagnosis.NONE) for name in locus.omitting]

    def _followed(self, variation: Variation) -> tuple[str, str]:
        """The witness whose reading the edition takes, and the ground if that is a choice."""
        if len(variation.variants) > 1:
            return choose(variation, self.descent)
        return next(iter(self.descent.survey.named(variation.extant) or variation.locus.cells)), ""

    def _text(
        self, locus: Locus, followed: str, is_chosen: bool, rulings: Sequence[Ruling]
    ) -> tuple[str, list[str], Basis]:
        """What the edition reads, the witnesses that read so, and why."""
        applied = (ruling.decision for ruling in rulings if ruling.state == State.APPLIED)
        decision = next((one for one in applied if one.action != Action.RETRANSCRIBE), None)
        basis = Basis.CHOSEN if is_chosen else Basis.AGREED
        if decision:
            basis = Basis.KEPT if decision.action == Action.KEEP else Basis.EMENDED
            if decision.read is not None:
                text = decision.read.strip()
                # A witness in another unit agrees too, in other figures.
                read = set(map(locus.reading, witnesses_reading(self.grid, locus, text)))
                return text, [w for w in locus.cells if locus.reading(w) in read], basis
        alike = [name for name in locus.cells if locus.reading(name) == locus.reading(followed)]
        return locus.cells[followed].printed, alike, basis


def _truest(locus: Locus) -> tuple[Fraction | None, str]:
    """The value that readings are measured against, in their common unit, and what it is called.

    Where a formula uses printed numbers and a witness scatters about it, the author may have had
    more places of them. The printed ones would then favour whichever witness was worked anew.
    """
    judged, factors = locus.judged, locus.factors or {}
    for name, cell in judged.items():
        if cell.unrounded is not None and cell.leeway is not None:
            return cell.unrounded * factors.get(name, 1), "value computed from unrounded numbers"
    values = (c.basis * factors.get(w, 1) for w, c in judged.items() if c.basis is not None)
    return next(values, None), "computed value"


def choose(variation: Variation, descent: Descent) -> tuple[str, str]:
    """Which witness most probably reads as the author wrote, and on what ground."""
    locus, survey = variation.locus, descent.survey
    cells, judged = locus.cells, locus.judged
    read = {name: one for one in variation.variants for name in survey.named(one.group)}
    witnesses = survey.named(variation.extant)
    placements = descent.placements.get((locus.row, locus.column), [])
    target, target_name = _truest(locus)

    def in_place(left: list[str]) -> list[str]:
        readings = {read.get(w) for w in judged}
        return [w for w in left if read[w] in readings]

    def not_misread(left: list[str]) -> list[str]:
        return [w for w in left if cells[w].opinion != Opinion.MISREAD or cells[w].status in SOUND]

    def not_at_fault(left: list[str]) -> list[str]:
        return [w for w in left if read[w].verdict != VariantVerdict.FAULT]

    def not_copied(left: list[str]) -> list[str]:
        held = {cells[w].printed for w in left}
        later = {
            w for one in placements if one.is_fault and one.ancestor in held for w in one.witnesses
        }
        return [w for w in left if w not in later]

    def by_the_method(left: list[str]) -> list[str]:
        # Where the table scatters, a right value may be a copyist's luck or a later correction.
        if any(read[w].is_within_scatter for w in left):
            return left
        return [w for w in left if read[w].is_supported]

    def oldest(left: list[str]) -> list[str]:
        names = survey.named(descent.oldest(variation))
        return [w for w in left if w in names]

    def legible(left: list[str]) -> list[str]:
        return [w for w in left if cells[w].number or cells[w].choice]

    def unsuspected(left: list[str]) -> list[str]:
        suspects = {read[w] for w in left if cells[w].suspect}
        return [w for w in left if read[w] not in suspects]

    def nearest(left: list[str]) -> list[str]:
        misses: dict[str, Fraction] = {
            w: abs(number - target)
            for w in left
            if isinstance(number := locus.reading(w), Fraction) and target is not None
        }
        return [w for w, miss in misses.items() if miss == min(misses.values())]

    def commonest(left: list[str]) -> list[str]:
        counts = Counter(read[w] for w in left)
        return [w for w in left if counts[read[w]] == max(counts.values())]

    tests: list[tuple[str, Callable[[list[str]], list[str]]]] = [
        ("the other readings belong to another cell", in_place),
        ("the other readings are probably misread", not_misread),
        (f"the other readings are {survey.fault}s", not_at_fault),
        ("the other readings were copied from it", not_copied),
        ("the computation gives it", by_the_method),
        ("the other witnesses have no number", legible),
        ("the stemma supports it", oldest),
        ("it keeps in step with its neighbours", unsuspected),
        (f"it is nearest to the {target_name}", nearest),
        ("most witnesses have it", commonest),
    ]
    for ground, test in tests:
        witnesses = test(witnesses) or witnesses
        if len({read[w] for w in witnesses}) == 1:
            return witnesses[0], ground
    return witnesses[0], "nothing decides, so the first witness is followed"
