from pathlib import Path

import pytest

from bassette import audit_files
from bassette.audit.reading.formats.detect import read_blocks
from bassette.errors import InputError
from bassette.support.files import decode

CASES = Path(__file__).parent / "standard_cases"
NUMBERS = "".join(f"\n{n},{1.03**n:.4f},{1.035**n:.4f}" for n in range(1, 40))
WESTERN = [
    "n,3,3½",
    "Année,£,3°",
    "n,¼,½,¾",
    "Jahre;Zinsfuß 3½ %;Größe",
    "n,3,4\n1,—,—",
    "n,a\n1,1·03\n2,1·06",
    "n;a\n1;1\xa0000",
    "x,x²,x³",
    "£,s,d",
    "3¼,3½,3¾,4¼",
    "Âge,Décès",
    "n,\x1b[1m½\x07",
    'decisions:\n  - {row: "3½", by: Zoë}',
]
RUSSIAN = ["Годы,Стоимость,Цена", "Таблица сложных процентов\nЛет,3,4", "Возраст;Число живущих"]
PAGE = "<table><tr><td>n<td>3 ž<tr><td>1<td>2</table>"
TEI = "<table><row><cell>n</cell><cell>3 ž</cell></row></table>"


@pytest.mark.parametrize("numbers", ["", NUMBERS], ids=["alone", "over numbers"])
@pytest.mark.parametrize(
    "encoding, headings",
    [
        *((name, WESTERN + RUSSIAN) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        ("utf-16-le", WESTERN),
        ("utf-16-be", WESTERN),
        ("cp1252", WESTERN),
        *((name, RUSSIAN) for name in ("cp1251", "koi8-u", "cp866")),
    ],
)
def test_text_is_read_as_it_was_written(encoding, headings, numbers):
    texts = [f"{heading}{numbers}\n1,2\n" for heading in headings]
    code_page = None if encoding.startswith("utf") else encoding
    assert [decode(text.encode(encoding), Path()) for text in texts] == [
        (text, code_page) for text in texts
    ]


@pytest.mark.parametrize("label", ["{}°", "{}° 30'", "{}½", "{}¼", "£{}", "±{}"])
@pytest.mark.parametrize("heading", ["Grad;Größe", "Preço;Função", "Määrä;Pääoma"])
def test_a_sign_in_every_row_makes_no_other_script_of_a_western_table(heading, label):
    text = heading + "".join(f"\n{label.format(n)};{n**0.5:.4f}" for n in range(1, 91))
    assert decode(text.encode("cp1252"), Path()) == (text, "cp1252")


@pytest.mark.parametrize("end", ["½", "é"])
def test_a_lone_sign_at_the_end_of_a_long_file_counts(end):
    text = NUMBERS * 500 + end
    assert decode(text.encode("cp1252"), Path()) == (text, "cp1252")


def test_the_marks_of_dos_are_no_part_of_the_text():
    assert decode(b"n,a\r\n1,2\r\n\x1a", Path()) == ("n,a\n1,2\n", None)


def test_a_named_code_page_holds_only_for_what_is_not_unicode():
    assert decode("3½".encode("cp850"), Path(), "IBM850") == ("3½", "cp850")
    assert decode("3½".encode(), Path(), "cp850") == ("3½", None)


@pytest.mark.parametrize(
    "content, encoding, cause",
    [
        (b"a\nb\n\xbd\n", "utf-8", "line 3: this is not text in utf-8"),
        (b"a", "hex", "is unknown"),
        (b"a", "unicode_escape", "is unknown"),
        (b"a", "undefined", "is unknown"),
        (b"a", "no\0such", "is unknown"),
        (bytes(range(256)), None, "is not text"),
    ],
)
def test_what_cannot_be_decoded_is_named(content, encoding, cause):
    with pytest.raises(InputError, match=cause):
        decode(content, Path(), encoding)


@pytest.mark.parametrize(
    "text, written, named, said",
    [
        ("<meta charset=iso-8859-2>" + PAGE, "latin2", None, "iso-8859-2"),
        (
            '<meta http-equiv="Content-Type" content="text/html; charset=windows-1250">' + PAGE,
            "cp1250",
            None,
            "windows-1250",
        ),
        ("<meta charset=iso-8859-1>" + PAGE, "cp1252", None, "cp1252"),
        ("<meta charset=iso-8859-1>" + PAGE, "latin2", "latin2", "iso8859-2"),
        ("<meta charset=iso-8859-2>" + PAGE, "utf-8", None, None),
        ("<meta charset=utf-8>" + PAGE, "cp1252", None, "cp1252"),
        (PAGE, "cp1252", None, "cp1252"),
        ('<?xml version="1.0" encoding="ISO-8859-2"?>' + TEI, "latin2", None, "ISO-8859-2"),
        ('<?xml version="1.0" encoding="ISO-8859-2"?>' + TEI, "utf-8", None, None),
        ('<?xml version="1.0" encoding="UTF-8"?>' + TEI, "latin2", "latin2", "iso8859-2"),
        ('<?xml version="1.0" encoding="UTF-16"?>' + TEI, "utf-16", None, None),
        (TEI, "cp1252", None, "cp1252"),
    ],
)
def test_a_declared_charset_is_honoured_and_named(tmp_path, text, written, named, said):
    (path := tmp_path / "page").write_bytes(text.encode(written))
    (block,) = read_blocks(path, encoding=named)
    assert (block.lines[0].fields, block.encoding) == (["n", "3 ž"], said)
    assert [said in note and "--encoding" in note for note in block.notes] == [True] * bool(said)


@pytest.mark.parametrize("declared", ["UTF-8", "Shift_JIS", "nonesuch", "hex"])
def test_xml_that_its_parser_cannot_decode_asks_for_the_encoding(tmp_path, declared):
    text = f'<?xml version="1.0" encoding="{declared}"?>{TEI}'
    (path := tmp_path / "page").write_bytes(text.encode("latin2"))
    with pytest.raises(InputError, match="--encoding"):
        read_blocks(path)


def test_a_dos_file_is_audited_whole_once_its_code_page_is_named():
    options = {"formula": "(1+col/100)**row", "encoding": "cp850"}
    result = audit_files(CASES / "dos_encoding.csv", **options)
    assert "3½ per c." in set(result.cells["column"])
    assert sorted(result.faults["row"], key=int) == ["7", "12"]
