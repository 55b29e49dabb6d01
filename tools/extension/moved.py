"""Keep released anchors: each that has gone becomes a link, which arrival.js follows."""

from typing import Any

from sphinx.application import Sphinx

_RANK = [
    "when-the-inverse-does-not-exist",
    "why-code-never-forms-the-inverse",
    "ridge",
    "equation-3-7",
    "figure-3-3",
    "exercise-3-6-build-the-pseudo-inverse",
    "exercise-3-7-units-do-not-matter",
    "exercise-3-8-the-shortest-solution",
]
_MOVED = {
    "chapters/01-model": {"let-the-computer-check": "02-trace.html#check-it"},
    "chapters/03-solution": {anchor: f"03b-rank.html#{anchor}" for anchor in _RANK},
    "chapters/06-outliers": {
        "figure-6-5": "#take-the-cause-away",
        "figure-6-6": "#driving-it-from-python",
    },
}


def _leave_links(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for anchor, address in _MOVED.get(page, {}).items():
        context["metatags"] += f'<link id="{anchor}" rel="alternate" href="{address}">'


def connect(app: Sphinx) -> None:
    app.connect("html-page-context", _leave_links)
