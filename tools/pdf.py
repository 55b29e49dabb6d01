"""Print the book: the site's pages joined into one, then typeset and paginated by Chromium."""

import html
import io
import sys
import tempfile
from pathlib import Path
from string import Template
from typing import Any

from bs4 import BeautifulSoup
from playwright.sync_api import Page, sync_playwright
from pypdf import PdfReader

from . import book, chromium, notebooks

_ONLINE_ONLY = {"download", "practice", "progress"}
# Folded code, and with it the equation that a folded check would say again.
_UNPRINTED = (
    "script, .headerlink, section:has(> [data-lsq-practice]),"
    " .cell details.hide, .tag_hide-input .lsq-display:has(+ .lsq-checked)"
)


def print_book(tab: Page, site: Path) -> bytes:
    """The PDF of the built ``site``, made in a browser ``tab``."""
    with tempfile.TemporaryDirectory() as scratch:
        joined = Path(scratch, "book.html")
        joined.write_text(_join(site), encoding="utf-8")
        tab.emulate_media(media="print")
        tab.goto(joined.as_uri(), timeout=300_000)
        tab.evaluate("window.typeset()")

    def pdf() -> bytes:
        return tab.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)

    # Only a first printing can tell on which page each heading falls.
    draft = PdfReader(io.BytesIO(pdf()))
    pages = {
        name.lstrip("/"): (draft.get_destination_page_number(place) or 0) + 1
        for name, place in draft.named_destinations.items()
    }
    tab.evaluate("pages => window.numberContents(pages)", pages)
    return pdf()


def print_slides(tab: Page, site: Path) -> bytes:
    """The PDF of the slides in the built ``site``, one to a page."""
    tab.goto(f"{(site / 'lecture' / 'index.html').as_uri()}?print-pdf")
    tab.wait_for_selector(".pdf-page .lsq-area")
    tab.evaluate(
        "async () => { await document.fonts.ready; await new Promise(requestAnimationFrame) }"
    )
    return tab.pdf(prefer_css_page_size=True, print_background=True)


def _join(site: Path) -> str:
    names = [page.stem for page in notebooks.pages() if page.stem not in _ONLINE_ONLY]
    articles = [_article(site, name) for name in names]
    _relink(articles)
    # Paper cannot fold, so the solutions go to the back, ahead of the reference pages.
    solved = [_take_solutions(article) for article in articles]
    solutions = f'<article><section id="solutions"><h1>Solutions</h1>{"".join(solved)}</section>'
    articles.insert(names.index("notation"), BeautifulSoup(solutions, "html.parser").article)
    contents = "".join(
        f'<a class="{heading.name}" href="#{heading.parent["id"]}">'
        f"<span>{html.escape(heading.get_text())}</span><span>000</span></a>"
        for article in articles
        for heading in article.select("h1, h2" if article.select("h3") else "h1")
    )
    template = Path(__file__).with_name("print.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        static=(site / "_static").as_uri(), contents=contents, body="".join(map(str, articles))
    )


def _article(site: Path, name: str) -> Any:
    """A page's text, with its sections named so as to be unique in the book."""
    text = (site / "chapters" / f"{name}.html").read_text(encoding="utf-8")
    article: Any = BeautifulSoup(text, "html.parser").select("article")[0]
    for unprinted in article.select(_UNPRINTED):
        unprinted.extract()
    for section in article.select("section[id]"):
        section["id"] = f"{name}-{section['id']}"
    article.section["id"] = name
    return article


def _relink(articles: list[Any]) -> None:
    """Lead each link to its section, equation or figure, or failing that to its chapter."""
    anchors = {place["id"] for article in articles for place in article.select("[id]")}
    for article in articles:
        for link in article.select("a[href]:not([href^=http])"):
            file, _, anchor = link["href"].partition("#")
            name = file.removesuffix(".html") or article.section["id"]
            if found := [to for to in (f"{name}-{anchor}", anchor, name) if to in anchors]:
                link["href"] = f"#{found[0]}"
            else:
                link.unwrap()


def _take_solutions(article: Any) -> str:
    taken = []
    for solution in article.select("details.solution"):
        title = html.escape(solution.find_previous(["h2", "h3"]).get_text())
        solution.summary.extract()
        if hint := solution.find_previous_sibling("details", class_="hint"):
            hint.summary.extract()
            hint.p.insert(0, "Hint. ")
            solution.insert(0, hint.extract())
            hint.unwrap()
        taken.append(f"<h3>{title}</h3>{solution.extract().decode_contents()}")
    return "".join(taken)


if __name__ == "__main__":
    built, folder = book.build(), book.ROOT / "_build" / "pdf"
    jobs = {"least-squares-for-classification.pdf": print_book, "slides.pdf": print_slides}
    print("Printing ...", flush=True)
    folder.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        try:
            browser = chromium.launch(playwright)
        except chromium.NoBrowserError as error:
            sys.exit(f"Printing needs a browser. {error}")
        for name, job in jobs.items():
            (folder / name).write_bytes(job(browser.new_page(), built))
            print(f"Ready: {folder / name}")
