"""How far each pair of witnesses agrees."""

from collections import Counter
from itertools import combinations

from bassette.edition.descent.variation import Group, Survey, VariantVerdict, members
from bassette.edition.records import Agreement


def _by_pair(groups: Counter[Group]) -> Counter[tuple[int, int]]:
    pairs: Counter[tuple[int, int]] = Counter()
    for group, count in groups.items():
        for pair in combinations(members(group), 2):
            pairs[pair] += count
    return pairs


def _shared_and_differing(survey: Survey, is_computed: bool) -> list[Counter[tuple[int, int]]]:
    places = Counter(
        {group: n for (group, kind), n in survey.places.items() if kind == is_computed}
    )
    variations = [one for one in survey.variations if one.is_computed == is_computed]
    varied = _by_pair(Counter(one.extant for one in variations))
    alike = _by_pair(Counter(variant.group for one in variations for variant in one.variants))
    return [_by_pair(places), varied - alike]


def agreements_in(survey: Survey) -> list[Agreement]:
    shared, differ = _shared_and_differing(survey, survey.has_formula)
    other_shared, other_differ = _shared_and_differing(survey, not survey.has_formula)
    variants = (variant for one in survey.variations for variant in one.variants)
    faults = _by_pair(Counter(one.group for one in variants if one.verdict == VariantVerdict.FAULT))
    return [
        Agreement(
            survey.names[pair[0]],
            survey.names[pair[1]],
            shared[pair],
            shared[pair] - differ[pair],
            differ[pair],
            faults[pair],
            other_shared[pair],
            other_differ[pair],
        )
        for pair in combinations(range(len(survey.names)), 2)
    ]
