"""Index the site passage by passage, so that a search can quote the place and lead to it.

Sphinx's own index knows only pages, and fetches its excerpts, which a page on disk may not do.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx

from tools import notebooks

_INDEX = "search-index.js"
_PASSAGES = "h1, h2, h3, h4, dt[id], [id^=passage-], [id^=equation-], .lsq-caption"
_PICTURES = re.compile(r"<(svg|script|style)\b.*?</\1>", re.S)


def _name_passages(app: Sphinx, tree: nodes.document) -> None:
    def is_passage(node: nodes.Node) -> bool:
        if isinstance(node, nodes.paragraph):
            return not isinstance(node.parent, nodes.entry)
        cell = isinstance(node, nodes.container) and "cell" in node["classes"]
        return cell or isinstance(node, nodes.row | nodes.literal_block) and not _in_cell(node)

    passages: list[Any] = list(tree.findall(is_passage))
    for number, passage in enumerate(passages):
        passage["ids"].append(f"passage-{number}")


def _in_cell(node: Any) -> bool:
    return node is not None and ("cell" in node["classes"] or _in_cell(node.parent))


def _passages(article: Any) -> Iterator[dict[str, Any]]:
    """Each has an anchor, a section's title, text with $TeX$, and the terms that it introduces."""
    for unread in article.select(".headerlink, details.hide > summary, .text_html, thead"):
        unread.extract()
    # An excerpt must not give away what the reader is asked to predict.
    for solution in article.select(".lsq-exercise > details.solution"):
        if solution.parent.p.get_text().startswith("Predict"):
            solution.extract()
    for passage in article.select(_PASSAGES):
        section = passage.find_parent("section")
        heading, anchor = passage.name.startswith("h"), passage.get("id")
        keys = [term.get_text() for term in passage.select("strong, p em, .descname")]
        code = "cell" in passage.get("class", [])
        if heading:
            keys, anchor = _names(passage.get_text()), section["id"]
            text = _text(*[p for p in section("p") if "★" not in p.get_text()][:1])
        elif number := passage.select_one(":scope > .lsq-number"):
            keys = [f"Equation {number.get_text()}"]
            text = [f"{keys[0]} ", *_text(passage.div)[1:]]
        elif passage.name == "dt":
            keys.append(anchor.removeprefix("lsq_helpers."))
            text = _text(passage, passage.find_next_sibling("dd").p)
        elif code:
            text = [" ".join(" ".join(pre.get_text() for pre in passage.select("pre")).split())]
        else:
            text = _text(passage)
            if figure := re.match(r"Figure (\w+)\.(\d+)\.", text[0]):
                anchor = f"figure-{figure[1].lower()}-{figure[2]}"
        yield {
            "anchor": anchor,
            "section": section.find(re.compile(r"h\d")).get_text(),
            "keys": keys,
            "text": text,
            "heading": heading,
            "minor": code or bool(passage.find_parent(["details", "dl"])),
        }


def _names(title: str) -> list[str]:
    """A numbered heading answers to its number, and to the words after it."""
    return re.sub(r"^(\d+)\. ", r"Chapter \1: ", title).split(": ", 1)


def _text(*elements: Any) -> list[str]:
    """Prose and TeX by turns, starting with prose."""
    text = " ".join(word for one in filter(None, elements) for word in one.get_text().split())
    return re.split(r"\\[(\[](.*?)(?<!\\)\\[)\]]", text)


def _slides() -> dict[str, Any]:
    """One entry for the whole lecture, since each slide says less than its chapter does."""
    title, text = "Slides for one lecture", notebooks.SLIDES.read_text(encoding="utf-8-sig")
    topics = re.findall(r"^## ([^$\n]+)$", text, flags=re.M)
    passage = {
        "anchor": "",
        "section": title,
        "keys": [title, "Lecture", "Slides", "Teaching"],
        "text": [" · ".join(topics)],
        "heading": True,
        "minor": False,
    }
    return {"address": "lecture/index.html", "title": title, "passages": [passage]}


def _write(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    pages = []
    for name in app.env.collect_relations():
        text = Path(app.outdir, f"{name}.html").read_text(encoding="utf-8")
        body = _PICTURES.sub("", text[text.index("<article") : text.rindex("</article>")])
        passages = list(_passages(BeautifulSoup(body, "html.parser")))
        title = app.env.titles[name].astext()
        pages.append({"address": f"{name}.html", "title": title, "passages": passages})
    pages.append(_slides())
    script = f"var lsqSearchIndex = {json.dumps(pages, separators=(',', ':'))};"
    Path(app.outdir, _INDEX).write_text(script, encoding="utf-8")


def _load(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if page == "search":
        # MathJax comes last, and so finds the excerpts in place.
        for script in ("language_data.js", f"../{_INDEX}", "search.js", app.config.mathjax_path):
            app.add_js_file(script, loading_method="defer")


def connect(app: Sphinx) -> None:
    app.config.templates_path.append(str(Path(__file__).with_name("templates")))
    app.connect("doctree-read", _name_passages, priority=700)
    app.connect("html-page-context", _load)
    app.connect("build-finished", _write)
    app.add_js_file("arrival.js", loading_method="defer")
