"""What the words of a sentence say of its subject: a shape, and traits such as "symmetric"."""

import re
from itertools import pairwise
from typing import NamedTuple

from . import words
from .pieces import SHAPE, SIZE, Piece
from .tokens import Token

_ONE, _ZERO = r"(?:one|1|unity)\b", r"(?:zero|0)\b"
_ADDS_TO = r"(?:sums?|summing|adds?)(?: up)? to"
# In order: each pattern takes its words out of the sentence.
_TRAITS = [
    (
        "singular",
        r"(?:not|n't)(?: \w+){0,3}? (?:invertible|full(?:[- ]\w+)?[- ]rank)|rank[- ]deficient",
    ),
    (
        "",
        r"(?:not|n't|without)(?: necessarily| assumed| be| to)* [\w-]+(?: (?:semi-?)?definite)?",
    ),
    ("invertible", r"invertible|non-?singular"),
    ("singular", r"singular(?! v)|(?<!in)dependent columns|collinear"),
    ("full row rank", r"full[- ]row[- ]rank|(?:linearly )?independent rows"),
    ("full column rank", r"full[- ](?:col\w*[- ])?rank|(?:linearly )?independent columns"),
    ("full column rank", r"columns .*linearly independent"),
    (
        "first column ones",
        r"first column .*?\b(?:ones|1 ?'? s|1)\b|(?:leading|bias) column(?: of ones)?",
    ),
    ("first column ones", r"(?:contains|includes|has|with) a column of (?:all )?(?:ones|1 ?'? s)"),
    ("ones", r"(?:all[- ]?)?ones|of (?:all )?1 ?'? s"),
    ("one-hot", r"one[- ]hot(?: encoded| coded| coding| encoding)?|1 - of-k(?: cod\w+)?"),
    (
        "centred",
        rf"(?:mean-|column-)?cent(?:red|ered)|zero[- ]mean|mean {_ZERO}|{_ADDS_TO} {_ZERO}",
    ),
    ("columns sum to one", rf"columns?\b(?!.*rows?).*?{_ADDS_TO} {_ONE}"),
    ("sums to one", rf"{_ADDS_TO} {_ONE}"),
    ("skew", r"(?:skew|anti)[- ]?symmetric"),
    ("projection", r"orthogonal project(?:ion|or)(?! onto| on)"),
    ("idempotent", r"idempotent|(?<!orthogonal )project(?=ion|or)\w+(?! onto| on)"),
    ("varying", r"depends on|function of|varies with"),
    ("orthonormal rows", r"orthonormal rows|rows .*orthonormal"),
    ("orthonormal", r"orthonormal"),
    ("orthogonal", r"(?<!columns )(?:orthogonal|perpendicular|rotation)(?! to| columns| rows)"),
    ("unit", rf"unit(?:[- ](?:length|norm))?(?! variance)|(?:length|norm) {_ONE}"),
    ("semidefinite", r"(?:positive[- ])?semi[- ]?definite|psd"),
    ("definite", r"positive[- ]definite|\bs?pd\b"),
    ("symmetric", r"symmetric|covariance|scatter"),
    ("diagonal", r"diagonal"),
    ("identity", r"identity"),
    ("binary", r"binary|in [({] 0 , 1 [)}](?= ?$)"),
    ("sign", r"in [({] (?:- 1 , (?:\+ )?1|(?:\+ )?1 , - 1) [)}]"),
    ("chance", r"in \[ 0 , 1 \]|probabilit(?:y|ies)|between 0 and 1"),
    ("nonnegative", r"non-?negative"),
    ("positive", r"(?:strictly )?positive"),
    ("nonzero", r"non-?zero"),
    ("mean", r"(?:is|be) the (?:sample |data )?(?:mean|average)(?: vector)?(?! of class)"),
    ("commute", r"commut\w+"),
    ("square", r"square\b"),
]
_PATTERNS = [
    (trait, re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])")) for trait, pattern in _TRAITS
]
_MENTION = re.compile(
    r"\b(?:show|prove|whether|not true|not the case|(?:false|wrong) that)\b[^:,]*$"
    r"|^(?:is|are)$"
)
# Words before a name which make the sentence about something else, or about only a part of it.
_INDIRECT = re.compile(
    r"(?<!row )(?<!rows )(?<!column )(?<!columns )(?<!entry )(?<!entries )(?<!element )"
    r"(?<!elements )(?<!components )(?<!each )(?<!both )(?<!all )"
    r"\bof(?: the)?(?: matri\w+| vectors?)?$"
    r"|\b(?:some|most|one|two|first|second|last|other|diagonal)(?: of the)? \w+ of$"
    rf"|\b(?:either|unless|n?or|{'|'.join(sorted(words.OPERATIONS))})$"
)
_QUALIFIED = re.compile(r"(?<!, )\bor\b|\b(?:unless|except|only (?:if|when|in|on|for)|in its)\b")
_POINT = r"(?:sample|example|observation|point|input|instance|x [in])s?\b(?! feat| var| dim)"
_FILLER = r"(?: (?:an?|the|one|single|data|training|stored|stacked|arranged|[Nn]))*"
_LAYOUT = re.compile(
    rf"\b(row|column)s?(?: of X)? (?:is|are|as|holds?|per){_FILLER} {_POINT}"
    rf"|\b{_POINT}(?: are| is)?{_FILLER} (?:is|are|as|in|per)(?: an?| the| its)? (row|column)s?\b"
    r"(?! vector| of [^X])"
)
_NOUNS = dict.fromkeys(["gradient", "grad", "derivative", "hessian"], "∇")
_NOUNS |= {"trace": "tr", "determinant": "det", "inverse": "inv"}
_NOUNS |= {noun: noun for noun in ("transpose", "norm", "rank")}
_LENGTH = re.compile(
    rf"({SIZE}) - (?:vector|dim)|(?:length|size|dimension) ({SIZE})"
    rf"|R \^ (?:[{{(] )?({SIZE})|^: ({SIZE})$"
)


class Description(NamedTuple):
    """``form`` is "scalar", "column", "row" or nothing. ``vague``: words were left over.

    ``withheld``: it names traits, but does not plainly give them to the subject.
    """

    shape: tuple[str, str] | None
    form: str
    traits: frozenset[str]
    vague: bool
    withheld: bool


def description(before: str, after: str) -> Description:
    """From the words before the subject and after it, each token with a space after it."""
    is_indirect = bool(after and _INDIRECT.search(before))
    if after and not re.search(r"\b(?:rows?|columns?|entries) of$", before):
        before = " ".join(re.findall(r"\b(?:matrix|vector|scalar)s?$", before))
    text, traits = f"{before} {after}".strip(), set()
    is_hedged = not words.HEDGES.isdisjoint(text.split())
    is_unsure = is_hedged or bool(re.search("(?<!orthogonal )project", text))  # It may be oblique.
    for trait, pattern in _PATTERNS:
        text, count = pattern.subn(" ", text)
        if count and trait and not is_hedged:
            traits.add(trait)
    is_partial = is_indirect and traits != {"first column ones"}
    withheld = bool(traits and (is_partial or _QUALIFIED.search(after)))
    if withheld:
        traits, is_unsure = set(), True
    shape, form = None, ""
    if found := SHAPE.search(re.sub(r"R \^ [({] (.*?) [)}](?! [x×*])", r"\1", text)):
        shape = found[1], found[2]
    elif (
        (found := _LENGTH.search(text))
        and len(size := found[found.lastindex or 0]) < 10
        and not re.search("[a-z]{2}", size)
    ):
        shape = size, "1"
    noun = re.search(
        r"row vector|vector|matri|scalar|number|\bin R$|(?:is|a) (?:real|constant)$", text
    )
    if noun and noun[0] != "matri" and not re.search("(?:rows?|columns?) of", before):
        form = {"row vector": "row", "vector": "column"}.get(noun[0], "scalar")
    if shape and form == "row" and shape[1] == "1":
        shape = "1", shape[0]
    left = [
        word for word in text.split() if len(word) > 1 and word[:2].isalpha() and word.islower()
    ]
    vague = any(word not in words.HARMLESS and word not in words.IS for word in left)
    return Description(shape, form, frozenset(traits), vague or is_unsure, withheld)


def describes(text: str) -> bool:
    found = description("", text)
    return bool(found.shape or found.form or found.traits)


def spoken(lead: list[Piece]) -> list[Token]:
    """The tokens for words such as "the gradient of E with respect to w", or none."""
    said = [piece.word for piece in lead]
    nouns = [word for word in said if word in _NOUNS]
    if not nouns:
        return []
    pairs = [(a.word, b.tokens) for a, b in pairwise(lead) if b.kind == "math"]
    of = next((tokens for word, tokens in pairs if word == "of"), [])
    by = next((tokens for word, tokens in pairs if word in words.BY), [])

    def made(kind: str, text: str = "") -> Token:
        return lead[0].tokens[0]._replace(kind=kind, text=text or kind, column=-1, gap=0)

    operand = [made("("), *of, made(")")] if of else []
    if _NOUNS[nouns[-1]] != "∇":
        return [made("function", _NOUNS[nouns[-1]]), *operand] if of else []
    is_second = "hessian" in said or "second" in said
    nabla = [made("∇"), made("∇")] if is_second else [made("∇")]
    return [*nabla, made("by"), *by, *operand] if by else [*nabla, *operand]


def layout(rows: list[str]) -> str:
    """Whether the points are said to be the "row"s of X or its "column"s, if just one is said."""
    found = (x for row in rows if not re.search(r"not |n't", row) for x in _LAYOUT.finditer(row))
    # That xₙ "is a column" says only that it stands upright.
    upright = re.compile(r"(?:is a|are|as a) columns?\b(?! of X)")
    said = {x[1] or x[2] for x in found if not upright.search(x.string, x.start())}
    return said.pop() if len(said) == 1 else ""


def made_general(text: str) -> set[str]:
    """The matrices of which words such as "for general A" take back what was said before."""
    found = re.findall(
        r"\b(?:general|arbitrary|any|non-?symmetric)(?: square| real| matrix)* ([A-Z])(?! [x×])\b"
        r"|\b([A-Z]) (?:(?:is|be)(?: now)?(?: an?)? (?:general|arbitrary)(?: square| matrix)*$"
        r"|(?:is not|isn't|is no longer|need not be)(?: necessarily)? (?:symm|diag|ortho))",
        text,
    )
    return {before or after for before, after in found}


def only_mentions(lead: str) -> bool:
    """Whether the words before a statement ask, deny or set it as a goal, and do not assert it."""
    return bool(_MENTION.search(lead))


def subject_meant(text: str) -> str:
    """X or T, where a remark such as "the data are centred" states a fact and names neither."""
    traits = description("", text).traits
    if traits & {"one-hot", "sums to one"} and re.search("target|label|one.hot", text):
        return "T"
    if "centred" in traits and re.search("data|feature|input", text):
        return "X"
    return "X" if traits & {"full column rank", "singular"} else ""
