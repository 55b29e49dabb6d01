"""Problems and their parts as the page reads them; web/practice/globals.d.ts has the fields."""

import json
import re
from html import escape
from typing import Any

import numpy as np
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursework.problems import Part, Problem

from .lsq_kernel.tex import as_html

_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin)
_MARKDOWN.add_render_rule(
    "math_inline",
    lambda _, tokens, n, *rest: rf'<span class="math">\({escape(tokens[n].content)}\)</span>',
)
_MARKDOWN.add_render_rule(
    "math_block",
    lambda _, tokens, n, *rest: f'<div class="lsq-display">{as_html(tokens[n].content)}</div>',
)
_SPOKEN = {r"^\top": "ᵀ", "^2": "²", "_0": "₀", "_1": "₁"}
_SPOKEN |= {r"\partial": "∂", r"\delta": "δ", r"\mu": "μ"}


def part(source: Part) -> dict[str, Any]:
    def entries(value: Any) -> list[Any]:
        if source.choices:
            return [value]
        return [round(float(x), 12) for x in np.ravel(value)]

    return {
        "label": _MARKDOWN.renderInline(source.label),
        "name": _plain(source.label),
        "answer": entries(source.answer),
        "slips": [{"hint": hint, "gives": entries(slip)} for hint, slip in source.slips.items()],
        "choices": source.choices,
        "hint": source.hint,
        "width": np.atleast_1d(source.answer).shape[-1],
        "columns": source.columns,
        "within": source.within,
    }


def problem(family: str, source: Problem) -> dict[str, Any]:
    derivation = None
    if steps := source.derivation:
        task = {"given": steps.given, "start": steps.start, "goal": steps.goal}
        task["milestones"] = "\n".join(steps.milestones)
        derivation = {"task": task, "hint": steps.hint, "lines": steps.lines}
    return {
        "key": f"{family}/{source.id}",
        "question": _MARKDOWN.render(source.question),
        "solution": _MARKDOWN.render(source.solution),
        "parts": [part(each) for each in source.parts],
        "derivation": derivation,
    }


def script(name: str, value: Any) -> str:
    """``value`` as an element of a page. With no "<" in it, nothing can end the element early."""
    text = json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{text}</script>'


def _plain(label: str) -> str:
    """A label for a screen reader, and for the text of a saved answer."""
    for tex, sign in _SPOKEN.items():
        label = label.replace(tex, sign)
    return re.sub(r"\\[a-z]+|[${}]", "", label)
