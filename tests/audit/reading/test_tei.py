from pathlib import Path

import pytest

from bassette import audit_files
from bassette.audit.reading.formats.tei import tei_blocks

CASES = Path(__file__).parent / "standard_cases"
HEADER = """<teiHeader>
<rendition xml:id="r1" scheme="css">vertical-align: super</rendition>
<rendition xml:id="r2" scheme="css">text-decoration: line-through</rendition>
<rendition xml:id="sub" scheme="css">font-weight: bold</rendition>
<rendition selector="seg[type='mark'], c">vertical-align: super</rendition>
<char xml:id="half"><mapping type="PUA">&#xE000;</mapping><mapping type="standard">½</mapping></char>
</teiHeader>"""


def document(table):
    return f"<TEI>{HEADER}<text>{table}</text></TEI>"


def read(cell):
    (block,) = tei_blocks(Path(), document(f"<table><row><cell>{cell}</cell></row></table>"))
    return block.lines[0].fields[0], "".join(block.unsure.values())


@pytest.mark.parametrize(
    "cell, text",
    [
        ('1<supplied reason="omitted-in-original">4</supplied>4', "14"),
        ('1<supplied reason="lost">4</supplied>4', "1[?]4"),
        ("<supplied>144</supplied>", "[?]"),
        ("1<damage><supplied>4</supplied></damage>4", "1[?]4"),
        ("1<damage>4</damage><unclear>4</unclear>", "144"),
        ("1<damage/>4", "1[?]4"),
        ("14<surplus>9</surplus><secl>4</secl>", "1494"),
        ('1<subst>\n <del>9</del>\n <add rend="sup">4</add>\n</subst>4', "144"),
        ('1<del><gap/><hi rend="sup">o</hi></del>44', "144"),
        ("1<restore><del>4</del></restore>4", "144"),
        ("1<del>9<restore>4</restore></del>4", "144"),
        ("1<del><restore><del>9</del></restore></del>44", "144"),
        ('1<restore><hi rend="strikethrough">4</hi></restore>4', "144"),
        ('14<mod rend="strikethrough">9</mod>4', "144"),
        ('14<hi rendition="#r2">9</hi>4', "144"),
        ('14<hi rendition="simple:strikethrough">9</hi>4', "144"),
        ('14<hi style="text-decoration: line-through">9</hi>4', "144"),
        ('144<hi rendition="#sub #r1">2</hi>', "144"),
        ('144<seg type="mark">2</seg>', "144"),
        ('14<hi rendition="#sub">4</hi>', "144"),
        ('14<hi rend="subdued">4</hi>', "144"),
        ('<hi rend="overline">1</hi>.44', "1\u0305.44"),
        ('14\n <lb break="no"/>\n 4', "144"),
        ('3<g ref="#half"/>', "3½"),
        ("5 <expan>s<ex>hillings</ex></expan>", "5 s"),
        ("<choice><reg>4</reg><orig>iiii</orig></choice>", "iiii"),
        ("<choice><corr>144</corr><sic/></choice>", ""),
        ("<app><rdg>1</rdg><rdgGrp><rdgGrp><lem>144</lem></rdgGrp></rdgGrp></app>", "144"),
        ("<app><rdgGrp><lem>1</lem></rdgGrp><lem>144</lem></app>", "144"),
        ('<app><lem resp="#ed">144</lem><rdg wit="#A">145</rdg></app>', "145"),
        ('<anchor xml:id="a"/>144<app from="#a"><rdg>145</rdg></app>', "144"),
        ('1<del>9</del><add place="margin">4</add>4', "144"),
        ('<add place="margin">144</add>', "144"),
        ("144<note>read <corr>145</corr></note>", "144"),
        ('<hi rend="italic">144</hi><ref target="#n1">1</ref>', "144"),
        ('<num>144</num><hi rend="italic"><ref target="#n1">1</ref></hi>', "144"),
        ('<ref target="#page">144</ref><ref target="#n1">1</ref>', "144"),
    ],
)
def test_a_cell_is_read_as_the_page_has_it(cell, text):
    assert read(cell) == (text, "")


@pytest.mark.parametrize(
    "cell, reason",
    [
        ("1<corr>4</corr>4", "the editor's"),
        ('144<add place="margin" hand="#later">145</add>', "in the margin"),
        ("<choice><reg>144</reg><corr>144</corr></choice>", "the editor's"),
        ('<app><lem resp="#ed">144</lem></app>', "the editor's"),
        ("<choice><unclear>1</unclear><unclear>7</unclear></choice>", "several readings"),
        ('<app><rdg wit="#A">1</rdg><rdg wit="#B">7</rdg></app>', "several readings"),
        ('<seg xml:id="a" exclude="#b">1</seg><seg xml:id="b">7</seg>', "several readings"),
        ("<del>144</del>", "struck out"),
        ('1<delSpan spanTo="#a"/>9<anchor xml:id="a"/>44', "struck out"),
        ('1<del xml:id="a">4</del>4<undo target="#a"/>', "revisions"),
        ("<restore><subst><del>1</del><add>7</add></subst></restore>", "revisions"),
        (
            '<seg xml:id="a">1</seg><listTranspose><transpose><ptr target="#a"/></transpose>'
            "</listTranspose>",
            "transposed",
        ),
        ('3<g ref="#other"/>', "<g>"),
        ('<figure><graphic url="a.png"/></figure>', "<graphic>"),
        ('<seg copyOf="#a"/>', "<seg>"),
        ('<gap reason="sampling"/>', "left it out"),
        ('144<hi rendition="#r9">2</hi>', "not declared"),
        ("<formula><mfrac><mn>1</mn><mn>2</mn></mfrac></formula>", "formula"),
    ],
)
def test_what_cannot_be_read_faithfully_says_why(cell, reason):
    assert reason in read(cell)[1]


def verdicts(path):
    cells = audit_files(path, formula="row**2").cells
    return {int(c.row): c.status for c in cells.itertuples() if c.status != "exact"}


def test_what_an_editor_supplied_is_not_certified():
    expected = {12: "error", 13: "error", 14: "illegible", 15: "unchecked"}
    assert verdicts(CASES / "editorial.xml") == expected


def test_what_the_scribe_settled_is_sound():
    assert verdicts(CASES / "markup.xml") == {}


def test_a_doubt_reaches_the_cells_that_it_covers_and_no_others(tmp_path):
    rows = {n: f"<row><cell>{n}</cell><cell>{n * n}</cell></row>" for n in range(10, 24)}
    rows[11] = f'<delSpan spanTo="#end"/>{rows[11]}'
    rows[12] += '<anchor xml:id="end"/>'
    rows[14] = rows[14].replace("<row>", '<row rend="strikethrough">')
    rows[16] = f"<supplied>{rows[16]}</supplied>"
    rows[18] = rows[18].replace("324", '<gap reason="sampling"/>')
    heading = '<row role="label"><cell><supplied>n</supplied></cell><cell>square</cell></row>'
    path = tmp_path / "table.xml"
    path.write_text(document(f"<table>{heading}{''.join(rows.values())}</table>"), "utf-8")
    assert verdicts(path) == dict.fromkeys([11, 12, 14, 16, 18], "unchecked")
