"""Respell LaTeX, numpy and Unicode in one plain way. Nothing moves, so an error keeps its place."""

import re

_GREEK = (
    "alpha beta gamma delta epsilon theta lambda mu pi rho sigma phi Gamma Delta Lambda Sigma Phi"
)
_CHARACTERS = str.maketrans("−–’′·⋅×∗⊤∂µ∆\u0303₀₁₂₃₄₅₆₇₈₉", "--''****TdμΔ~0123456789")
_SPELLINGS = {
    r"#.*|\\\\|\\[,;! ]|\\q?quad|\\(left|right|[bB]igg?[lr]?)|[$&]|np\.(linalg\.)?": "",
    r"\\(?:math[a-z]+|boldsymbol|bm|operatorname|text)\s*(?:\{\s*(\\?\w+)\s*\}|(?=[\\\w]))": r"\1",
    r"\\top|\top|\\intercal": "T",  # The second is what Python makes of the first, without an r.
    r"\\cdot|\\times": "*",
    r"\*\*": "^",
    r"\\partial": "d",
    r"\\nabla": "∇",
    r"\\\{": "(",
    r"\\\}": ")",
    r"\\(?=tr|Tr|det|exp|ln|log|sqrt|sum)": "",
    r"(_\{\s*[a-z]\s*)=": r"\1:",
    **{rf"\\?{word}": x for word, x in zip(_GREEK.split(), "αβγδεθλμπρσφΓΔΛΣΦ", strict=True)},
    r"\\(?:wide)?tilde\s*(?:\{\s*(\w)\s*\}|(\w))": r"\1\2~",
    r"\\[td]frac": r"\\frac",
    r"\\frac\s*([0-9])([0-9])": r"{\1/\2}",
    r"\\frac\{\s*d\s*([^{}]*)\}\{\s*d(?!et)((?:[^{}]|\{[^{}]*\})*)\}": r"d\1/d{\2}",
    r"(?<![a-z])d( *(?:\w~?|\([^=\n]*?\)) *)/ *d(?!et)": r"∂\1÷",
    r"(?:\|\||\\\||‖|\\lVert)(.+?)(?:\|\||\\\||‖|\\rVert)(?:_\s*F|_\{\s*F\})?": r"⟦\1⟧",
}


def respelt(text: str) -> str:
    text = text.translate(_CHARACTERS)
    for pattern, plain in _SPELLINGS.items():
        for found in list(re.finditer(pattern, text)):
            new = found.expand(plain).rjust(len(found[0]))
            text = text[: found.start()] + new + text[found.end() :]
    return text
