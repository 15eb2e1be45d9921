"""The printed edition's mathematics in LaTeX."""

from bassette.edition.exports.latex_text import latex
from bassette.edition.exports.printed.mathematics import is_tall
from bassette.edition.exports.printed.records import Math

_SIGNS = {
    **{"−": "-", "⋅": r"\cdot", "°": r"^\circ", "mod": r"\bmod", "∑": r"\sum", "∏": r"\prod"},
    **{"⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil"},
}
_FORMS = {
    "mfrac": r"\dfrac{{{0}}}{{{1}}}",
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msqrt": r"\sqrt{{{0}}}",
    "mroot": r"\sqrt[{{{1}}}]{{{0}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
    "binomial": r"\binom{{{0}}}{{{1}}}",
}


def latex_math(math: Math) -> str:
    """A name is the user's, and is set as text unless it is one Latin letter."""
    text, children = math.text, [latex_math(child) for child in math.children]
    match math.tag:
        case "mn":
            return text
        case "mo":
            return _SIGNS.get(text, text)
        case "mi":
            is_letter = len(text) == 1 and text.isascii()
            return text if is_letter else rf"\text{{\itshape{latex(text)}}}"
        case "mtext":
            return rf"\text{latex(text)}"
        case "function":
            return rf"\operatorname{{{text}}}"
        case "fenced":
            left, right = (r"\left", r"\right") if is_tall(math) else (r"\mathopen", r"\mathclose")
            opening, closing = (_SIGNS.get(fence, fence) for fence in text)
            return f"{left}{opening} {children[0]} {right}{closing} "
        case "mrow" | "call":
            return " ".join(children)
    return _FORMS[math.tag].format(*children)
