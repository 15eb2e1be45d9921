"""A user's text in LaTeX, and the preamble that lets any engine typeset it."""

import re
import unicodedata
from collections.abc import Iterable

from bassette.table.notation.plain import spell_out_fractions

# How to draw Latin, Greek and Cyrillic letters with the fonts that every LaTeX has.
#
# The smallest installation has no Greek or Cyrillic encoding. It does have the Greek of mathematics,
# and the AMS Cyrillic fonts, whose letters are reached here by their slots.


def _named(signs: str, commands: str, form: str = "\\{}") -> dict[str, str]:
    return {sign: form.format(name) for sign, name in zip(signs, commands.split(), strict=True)}


_LATIN = {
    **_named("ŒœŁłÆæØøßÐðÞþĐđŊŋıĲĳ", "OE oe L l AE ae O o ss DH dh TH th DJ dj NG ng i IJ ij"),
    **_named("£°·¼½¾", "sterling degree periodcentered onequarter onehalf threequarters", r"\text{}"),
    **_named("§¶†‡×÷±", "section paragraph dagger daggerdbl times div pm", r"\text{}"),
    **_named("‘“”¡¿", "quoteleft quotedblleft quotedblright exclamdown questiondown", r"\text{}"),
    **_named("¢€¥ƒ‰•", "cent euro yen florin perthousand bullet", r"\text{}"),
    **_named("©№ªµ", "copyright numero ordfeminine mu", r"\text{}"),
    **_named("„‚«»", "quotedblbase quotesinglbase guillemotleft guillemotright"),
    **_named("‹›", "guilsinglleft guilsinglright"),
    **_named("≤≥≠≈∞→←√∠☉⋅", "leq geq neq approx infty to gets surd angle odot cdot", r"$\{}$"),
    **_named("⁰¹²³⁴⁵⁶⁷⁸⁹", "0 1 2 3 4 5 6 7 8 9", r"\textsuperscript{{{}}}"),
    **_named("₀₁₂₃₄₅₆₇₈₉", "0 1 2 3 4 5 6 7 8 9", r"\textsubscript{{{}}}"),
    **_named("ſ⁄‐‑ʹ͵´ʼ᾽᾿", "s / - - $'$ , ' ' ' '", "{}"),
    "\ufffd": r"\fbox{?}",
}  # fmt: skip
_GREEK = {
    **_named(
        "αβγδεζηθικλμνξπρςστυφχψωϑϕϖϱϵϛϝΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
        "varsigma sigma tau upsilon varphi chi psi omega vartheta phi varpi varrho epsilon "
        "varsigma digamma Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
        r"$\{}$",
    ),
    **_named("οϲΑΒΕΖΗΙΚΜΝΟΡΤΧϹϜ", "$o$ $c$ A B E Z H I K M N O P T X C F", "{}"),
    # The numerals 90 and 900, which mathematics has no use for.
    **dict.fromkeys("ϙϟϘϞ", r"\Accented{\rule[-.5ex]{.04em}{.55ex}}{$o$}"),
    **dict.fromkeys("ϡϠ", r"\rotatebox[origin=c]{-45}{$\ni$}"),
}
_CYRILLIC_SLOTS = {
    **dict(zip("ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя", range(32), strict=True)),
    **dict(zip("АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ", range(65, 91), strict=True)),
    **dict(zip("абцдефгхијклмнопчрстувщшыз", range(97, 123), strict=True)),
    **{"Ѣ": 35, "ѣ": 43, "Ь": 94, "Ъ": 95, "ь": 126, "ъ": 127},
}
_LATIN_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328\u0331",
        "`'^~=u.\"rHvdcckb",
        strict=True,
    )
)
_BELOW = "\u0323\u0326\u0327\u0328\u0331"
# The accents of T1 by slot, and the breathings.
_LOOSE_ACCENTS = {
    **_named("\u0300\u0301\u0342\u0308\u0306\u0304", "0 1 3 4 8 9", r"\Accent{{{}}}"),
    "\u0313": r"\Breathing{1}",
    "\u0314": r"\Breathing{-1}",
}
_IOTA_SUBSCRIPT, _PERISPOMENI = "\u0345", "\u0342"

MACROS = r"""\newcommand\Cyrillic[1]{{\usefont{U}{wncy}{m}{n}\symbol{#1}}}
\DeclareFontFamily{U}{wncy}{}
\DeclareFontShape{U}{wncy}{m}{n}{<->wncyr10}{}
\newcommand\Accent[1]{\makebox[.24em]{\symbol{#1}}}
\newcommand\Breathing[1]{\makebox[.2em]{\raisebox{1.45ex}{\scalebox{#1}[1]{\scalebox{.75}{,}}}}}
\newcommand\Accented[2]{{\ooalign{#2\cr\hidewidth#1\hidewidth\cr}}}"""


def is_greek(character: str) -> bool:
    return unicodedata.name(character, "").startswith("GREEK")


def drawing(letter: str) -> str | None:
    """LaTeX for one character and any combining marks after it. None if the fonts lack it."""
    if letter in _CYRILLIC_SLOTS:
        return rf"\Cyrillic{{{_CYRILLIC_SLOTS[letter]}}}"
    if found := _LATIN.get(letter) or _GREEK.get(letter):
        return found
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if not marks:
        plain = unicodedata.normalize("NFKC", letter)  # a ligature, say
        return plain if plain.isascii() and plain.isalnum() else None
    drawn = drawing(base)
    if drawn is None:
        return None
    if base in _GREEK or base in _CYRILLIC_SLOTS:
        return _with_loose_accents(base, drawn, marks)
    if drawn in ("i", "j") and not set(marks) <= set(_BELOW):
        drawn = "\\" + drawn
    for mark in marks:
        if mark not in _LATIN_ACCENTS:
            return None
        drawn = f"\\{_LATIN_ACCENTS[mark]}{{{drawn}}}"
    return drawn


def _with_loose_accents(base: str, drawn: str, marks: list[str]) -> str | None:
    above = [mark for mark in marks if mark != _IOTA_SUBSCRIPT]
    if not set(above) <= set(_LOOSE_ACCENTS):
        return None
    if base in "іІ":
        drawn = r"\i" if base == "і" else "I"
    if _IOTA_SUBSCRIPT in marks:
        drawn = rf"\Accented{{\raisebox{{-.65ex}}{{$\scriptscriptstyle\iota$}}}}{{{drawn}}}"
    accents = "".join(_LOOSE_ACCENTS[mark] for mark in above)
    if len(above) > 1 and above[-1] == _PERISPOMENI:
        lower = "".join(_LOOSE_ACCENTS[mark] for mark in above[:-1])
        accents = rf"\Accented{{\raisebox{{.4ex}}{{{_LOOSE_ACCENTS[_PERISPOMENI]}}}}}{{{lower}}}"
    if base.isupper():
        if base in _GREEK and above != ["\u0308"]:
            return accents + drawn  # a Greek capital has them before it
        accents = rf"\raisebox{{.55ex}}{{{accents}}}"
    return rf"\Accented{{{accents}}}{{{drawn}}}"


LONGEST_CELL = 200
LONGEST_PROSE = 20_000  # TeX reads a line into a buffer of fixed size
_ESCAPES = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"},
    **{"-": "-{}", "−": "$-$", "–": "--{}", "—": "---", "…": r"\dots{}"},
    **{"〃": r"\textquotedbl{}", "’": "'", "`": r"\textasciigrave{}"},
    **{sign: "$" + "'" * count + "$" for count, sign in enumerate("′″‴⁗", start=1)},
    **{s: rf"\textsuperscript{{{mark}}}" for s, mark in zip("ˢᵈʰᵐᵖº", "sdhmpo", strict=True)},
    **{sign: spell_out_fractions(sign) for sign in "⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"},
}
_SPACES = {"\N{NO-BREAK SPACE}": "~", "\N{EN SPACE}": r"\enskip{}", "\N{EM SPACE}": r"\quad{}"}
_ESCAPES |= _SPACES
_OTHER_SPACE = re.compile(f"[^\\S{''.join(_SPACES)}]+")
_LETTER = re.compile(".[\u0300-\u036f]*")
_PLAIN_NUMBER = re.compile("[0-9.]+")  # as most cells are, and it needs no escaping
_BARS = "\u0304\u0305"
_LONGEST_WORD = 24  # beyond this a word may be broken anywhere
# The letters that the package textalpha knows.
_STANDARD_GREEK = re.compile("[\u0386-\u03ce\u03d8-\u03e1\u1f00-\u1fbc\u1fc2-\u1ffc]")

_PACKAGES = r"""\documentclass{article}
\usepackage{iftex}
\newif\ifGreekFonts
\ifPDFTeX\IfFileExists{lgrcmr.fd}{\IfFileExists{textalpha.sty}{\GreekFontstrue}{}}{}\fi
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{\renewcommand\rmdefault{cmr}}
\usepackage{amsmath,amssymb,array,graphicx,longtable,multicol}
\usepackage[a4paper,margin=2cm]{geometry}"""
_CHARACTERS = r"""% \Spelt{UTF-16}{drawing} can be searched for and copied in the PDF.
% \Character{code point}{drawing} says how a character of the text is drawn.
\ifPDFTeX
  \newcommand\PageCode[1]{\pdfliteral page{#1}}
  \newcommand\Character[2]{\DeclareUnicodeCharacter{#1}{#2}}
\else
  \ifLuaTeX\newcommand\PageCode[1]{\pdfextension literal page{#1}}
  \else\newcommand\PageCode[1]{\special{pdf:literal direct #1}}\fi
  \newcommand\Character[2]{\catcode"#1=\active
    \begingroup\lccode`\~="#1\lowercase{\endgroup\protected\def~}{#2}}
\fi
\ifXeTeX\else\ifpdf\else\renewcommand\PageCode[1]{}\fi\fi
% Symbol 23 is invisible, and shows a PDF reader where the character begins and ends.
\DeclareRobustCommand\Spelt[2]{\mbox{\PageCode{/Span<</ActualText<FEFF#1>>>BDC}%
  \symbol{23}#2\symbol{23}\PageCode{EMC}}}"""


def _code_points(letter: str) -> str:
    return "".join(f"[U+{ord(character):04X}]" for character in letter)


def _spelt(letter: str) -> str | None:
    drawn = drawing(letter)
    return drawn and rf"\Spelt{{{letter.encode('utf-16-be').hex().upper()}}}{{{drawn}}}"


def _letter(letter: str) -> str:
    """`letter` is a character, with any combining marks that Unicode can't join to it."""
    if len(letter) == 1:
        if letter in _ESCAPES:
            return _ESCAPES[letter]
        return letter if letter.isprintable() else _code_points(letter)
    if letter[-1] in _BARS:
        if letter[:-1].isascii() and letter[:-1].isdigit():
            return rf"$\bar{{{letter[:-1]}}}$"
        return rf"$\overline{{\mbox{{{_letter(letter[:-1])}}}}}$"
    return _spelt(letter) or _letter(letter[0]) + _code_points(letter[1:])


def latex(text: str, longest: int = LONGEST_CELL) -> str:
    """In braces, and cut after `longest` characters. Letters stay as they are: see `document`."""
    if len(text) <= min(longest, _LONGEST_WORD) and _PLAIN_NUMBER.fullmatch(text):
        return "{" + text + "}"
    words = []
    for word in _OTHER_SPACE.split(unicodedata.normalize("NFC", text[:longest])):
        joint = r"\allowbreak{}" if max(map(len, ["", *word.split()])) > _LONGEST_WORD else ""
        words.append(joint.join(map(_letter, _LETTER.findall(word))))
    ellipsis = r"\dots" if len(text) > longest else ""
    return "{" + " ".join(words).replace(",,", ",{},") + ellipsis + "}"


def document(definitions: Iterable[str], body: Iterable[str]) -> str:
    """A whole file, which declares each character beyond ASCII that its `body` uses."""
    text = "\n".join(body)
    greek, others = [], []
    for character in sorted(set(text)):
        if not character.isascii():
            drawn = _spelt(character) or _code_points(character)
            is_standard = is_greek(character) and _STANDARD_GREEK.match(character)
            declaration = rf"\Character{{{ord(character):04X}}}{{{drawn}}}"
            if is_standard and character.isalpha():
                greek.append(declaration)
            else:
                others.append(declaration)
    if greek:
        greek = [r"\ifGreekFonts\usepackage{textalpha}\else", *greek, r"\fi"]
    preamble = [_PACKAGES, _CHARACTERS, MACROS, *greek, *others, *definitions]
    return "\n".join([*preamble, r"\begin{document}", text, r"\end{document}", ""])


def characters_not_drawn(source: str) -> list[str]:
    """The code points that this LaTeX shows in place of their characters."""
    return sorted(set(re.findall(r"\[(U\+[0-9A-F]{4,6})\]", source)))
