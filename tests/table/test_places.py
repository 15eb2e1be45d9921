import pytest

from bassette.table.places import MarkupPlace, PagePlace, SheetPlace, TextPlace


@pytest.mark.parametrize(
    ("place", "words"),
    [
        (TextPlace(7, 6), "line 7, field 6"),
        (MarkupPlace(7, 2), "line 7, cell 2"),
        (MarkupPlace(7, 2, row=3), "line 7, row 3, cell 2"),
        (SheetPlace("Sines", 12, 27), 'sheet "Sines", cell AA12'),
        (SheetPlace(None, 1, 26), "cell Z1"),
        (PagePlace(2, (1, 2, 30, 40)), "page 2, box 1,2,30,40"),
        (PagePlace(2, (1, 2, 30, 40), TextPlace(9, 3)), "page 2, box 1,2,30,40; line 9, field 3"),
    ],
)
def test_a_place_is_worded_when_it_is_shown(place, words):
    assert f"{place}" == words


def test_places_of_different_kinds_are_different_keys():
    assert len({TextPlace(7, 2), TextPlace(7, 2), MarkupPlace(7, 2)}) == 2
