"""Lay out displayed equations so that they can wrap, and keep their number in sight.

MathJax 3 cannot break a line, and puts the number inside the box that scrolls.
"""

import re
from html import escape

TAG = re.compile(r"\\tag\{([^{}]+)\}")
# Where a line may break, from the best place to the worst.
_BREAKS = ({r"\quad", r"\qquad"}, {"="}, {"+", "-"})
_SHORT = 40  # characters of TeX, which fit any screen
_TOKEN = re.compile(
    r"\\(?:left|right|[bB]igg?[lr])(?![a-z])\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\?.", re.S
)
_OPENS = re.compile(r"\\?[{(\[]|\\(begin|lVert|lvert|langle)|\\(left|[bB]igg?l)\W.*", re.S)
_CLOSES = re.compile(r"\\?[})\]]|\\(end|rVert|rvert|rangle)|\\(right|[bB]igg?r)\W.*", re.S)


def as_html(tex: str) -> str:
    """A display, for MathJax to typeset."""
    tags = TAG.findall(tex)
    number = ""
    if len(tags) == 1:
        tex, number = TAG.sub("", tex), f'<span class="lsq-number">({escape(tags[0])})</span>'
    tex = tex.strip()
    body = _pieces(tex, 0) if len(tags) < 2 else ""
    if "<span" not in body:
        body = rf"\[{escape(tex)}\]"
    return f'<div class="math notranslate nohighlight">{body}</div>{number}'


def _pieces(tex: str, level: int) -> str:
    """Nested boxes, each of which wraps only if it cannot fit on a line of its own."""
    if level == len(_BREAKS) or len(tex) < _SHORT:
        return rf"\(\displaystyle {escape(tex)} \)"
    parts = _split(tex, _BREAKS[level])
    if len(parts) == 1:
        return _pieces(tex, level + 1)
    kind, between = ("lsq-formula", " ") if level == 0 else ("lsq-term", "<wbr>")
    return between.join(f'<span class="{kind}">{_pieces(p, level + 1)}</span>' for p in parts)


def _split(tex: str, breaks: set[str]) -> list[str]:
    """Cut before each of ``breaks`` that stands outside all brackets."""
    parts, depth, bars, last = [""], 0, 0, "="
    for token in _TOKEN.findall(tex):
        depth += bool(_OPENS.fullmatch(token)) - bool(_CLOSES.fullmatch(token))
        bars += token in ("|", r"\|")
        if depth < 0 or (not depth and token in ("\\\\", r"\over", r"\color", "%")):
            return [tex]
        # After one of these, a minus is a sign and an equals is part of something else.
        bound = last in ("=", "<", ">", "^", "_", ",", ":", r"\le", r"\ge", r"\approx", r"\not")
        if token in breaks and not depth and not bars % 2 and ("quad" in token or not bound):
            parts.append("" if "quad" in token else "{}" + token)
        else:
            parts[-1] += token
        if token.strip():
            last = token
    return [part.strip() for part in parts if part.strip()] or [tex]
