"""Turn "(3.3)", "Figure 3.1" and "Exercise 6.2" into links. The sources keep them as plain text.

A number that follows "his" or "Bishop's" is Bishop's. It leads only to a display tagged as his.
"""

import re
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from tools.lsq_kernel.tex import TAG, as_html

_NUMBER = r"(?:\d+|[A-Z])\.\d+(?!\w|\.\d)"
_EQUATION = rf"\((?:Bishop\s)?(?!0\.){_NUMBER}\)"
_AND = r"(?:,?\s+(?:and|or|to)\s+|,\s+|\s*[–-]\s*)"
_REFERENCES = re.compile(
    rf"""(?P<his>\b(?:[Hh]is|Bishop['’]s)\s+(?:equations?\s+)?)?
    (?: (?<![\w)])(?P<equation>{_EQUATION}(?(his)(?:{_AND}{_EQUATION})*))
      | \b(?P<figure>Figure\s+{_NUMBER}|Figures\s+{_NUMBER}(?:{_AND}{_NUMBER})*)
      | \b(?P<exercise>Exercise\s+{_NUMBER}|Exercises\s+{_NUMBER}(?:{_AND}{_NUMBER})*)
      | \b(?P<chapter>[Cc]hapter\s+\d+|[Cc]hapters\s+\d+(?:{_AND}\d+)*)(?!\w|\.\d|\s+of\b)
    )""",
    re.X,
)
_ONE = re.compile(rf"\((Bishop\s)?({_NUMBER})\)|(?:[A-Za-z]{{6,}}\s+)?({_NUMBER}|\d+)")
_OTHER_BOOKS = "chapters/references"  # Its chapters are not ours.
_log = logging.getLogger(__name__)


class Target(NamedTuple):
    page: str
    anchor: str
    tex: str = ""


def references(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each reference starts and ends, and its name, such as "figure 3.1"."""
    for run in _REFERENCES.finditer(text):
        kind = str(run.lastgroup)
        for one in _ONE.finditer(text, *run.span(kind)):
            whose = "Bishop " if run["his"] or one[1] else ""
            yield *one.span(), f"{kind} {whose}{one[2] or one[3]}"


def _find_targets(app: Sphinx, tree: nodes.document) -> None:
    page = app.env.docname
    found: list[tuple[str, Target]] = []

    def add(name: str, node: nodes.Element, tex: str = "") -> None:
        node["ids"].append(nodes.make_id(name))
        found.append((name, Target(page, node["ids"][-1], tex)))

    for display in tree.findall(nodes.math_block):
        for tag in TAG.findall(display.astext()):
            add(f"equation {tag}", display, display.astext())
    for paragraph in tree.findall(nodes.paragraph):
        if label := _label(paragraph):
            add(f"figure {label}", _anchor(paragraph))
    for section in tree.findall(nodes.section):
        if title := re.match(rf"Exercise ({_NUMBER})", section[0].astext()):
            section["classes"].append("lsq-exercise")
            found.append((f"exercise {title[1]}", Target(page, section["ids"][0])))
        elif section.parent is tree and (title := re.match(r"(\d+)\. ", section[0].astext())):
            found.append((f"chapter {title[1]}", Target(page, section["ids"][0])))
    app.env.metadata[page]["lsq_targets"] = found


def _label(paragraph: nodes.Element) -> str | None:
    """The number of the figure, if this is a caption."""
    first = next((child for child in paragraph.children if child.astext()), None)
    found = isinstance(first, nodes.strong) and re.match(rf"Figure ({_NUMBER})\.", first.astext())
    return found[1] if found else None


def _anchor(caption: nodes.Element) -> nodes.Element:
    """A mark above the picture, or failing that the caption. Run replaces the output itself."""
    above = caption.parent.children[: caption.parent.index(caption)]
    for cell in [node for node in above if not isinstance(node, nodes.comment)][-1:]:
        for box in cell.findall(nodes.container):
            if "cell_output" in box["classes"]:
                mark = nodes.target()
                box.parent.insert(box.parent.index(box), mark)
                return mark
    return caption


def _gather(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Pool the pages' targets. If they have changed, every page must be written again."""
    targets: dict[str, Target] = {}
    for page in sorted(env.found_docs):
        for name, target in env.metadata[page].get("lsq_targets", []):
            if name in targets:
                _log.warning(f"There is already {name}, in {targets[name].page}.", location=page)
            targets[name] = target
    book = env.metadata[app.config.root_doc]
    changed, book["lsq_pool"] = book.get("lsq_pool") != targets, targets
    return list(env.found_docs) if changed else []


def _link(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.format != "html":
        return
    targets = app.env.metadata[app.config.root_doc]["lsq_pool"]
    for paragraph in list(tree.findall(nodes.paragraph)):
        _join_lines(paragraph)
        words = list(paragraph.findall(nodes.Text))
        texts = ["\0" * len(w) if _inside(w, nodes.math, nodes.literal) else w for w in words]
        found = []
        for start, end, name in references("".join(texts)):
            if name.startswith("chapter"):
                if name in targets and page not in (targets[name].page, _OTHER_BOOKS):
                    found.append((start, end, _opening(app, page, name, targets[name])))
            elif name not in targets and "Bishop" not in name:
                advice = 'Put "his" before a number of Bishop\'s, and $ $ around a plain one.'
                _log.warning(f"There is no {name} to refer to. {advice}", location=paragraph)
            elif name in targets and (start or not _label(paragraph)):
                found.append((start, end, _opening(app, page, name, targets[name])))
        offset = 0
        for word in words:
            here = [(a - offset, b - offset, tag) for a, b, tag in found]
            if not _inside(word, nodes.reference):
                _wrap(word, [(max(a, 0), b, tag) for a, b, tag in here if 0 < b <= len(word)])
            offset += len(word)


def _join_lines(paragraph: nodes.Element) -> None:
    """The parser starts a new text at each line of the source."""
    for parent in paragraph.findall(nodes.Element):
        joined: list[Any] = []
        for child in parent.children:
            if joined and isinstance(child, nodes.Text) and isinstance(joined[-1], nodes.Text):
                child = nodes.Text(joined.pop() + child)
            joined.append(child)
        parent[:] = joined


def _inside(node: nodes.Node, *kinds: type) -> bool:
    parent = node.parent
    return parent is not None and (isinstance(parent, kinds) or _inside(parent, *kinds))


def _opening(app: Sphinx, page: str, name: str, target: Target) -> str:
    address = f"{app.builder.get_relative_uri(page, target.page)}#{target.anchor}"
    preview = f' data-preview="{escape(as_html(target.tex))}"' if target.tex else ""
    return f'<a class="lsq-reference" href="{escape(address)}" data-to="{escape(name)}"{preview}>'


def _wrap(word: nodes.Text, links: list[tuple[int, int, str]]) -> None:
    parts: list[nodes.Node] = []
    done = 0
    for start, end, opening in links:
        link = f"{opening}{escape(word[start:end])}</a>"
        parts += [nodes.Text(word[done:start]), nodes.raw("", link, format="html")]
        done = end
    # Not replace(), which would find the first text that is equal to this one.
    at = next(i for i, child in enumerate(word.parent.children) if child is word)
    word.parent[at : at + 1] = [*parts, nodes.Text(word[done:])]


def connect(app: Sphinx) -> None:
    app.connect("doctree-read", _find_targets, priority=600)
    app.connect("env-updated", _gather)
    app.connect("doctree-resolved", _link, priority=400)
    app.add_js_file("previews.js", loading_method="defer")
