"""Every Run on every page succeeds, and shows what the build showed; the checker works too."""

import json
import re

import pytest
from cells_driver import PATIENCE, cell_with, in_the_book, run

from tools import notebooks

HOST = """<link rel="icon" href="data:,"><iframe width="1200" height="750"></iframe>
<script>let worker; window.lend = (...given) => worker ??= new Worker(...given)</script>"""
# Last first, so that no cell can lean on having been run after those above it.
RUN_ALL = """async () => {
    await window.MathJax?.startup?.promise;
    const shown = (cell) => {
        const copy = cell.querySelector(".cell_output")?.cloneNode(true);
        if (!copy) return "";
        for (const host of copy.querySelectorAll(".lsq-host")) {
            host.replaceWith(`[${host.querySelector("[data-lsq-figure]").dataset.lsqFigure}]`);
        }
        for (const part of copy.querySelectorAll("mjx-math, .copybtn, style")) part.remove();
        for (const block of copy.querySelectorAll("p, div, mjx-container")) block.after(" ");
        return copy.textContent.replace(/\\s+/g, " ").trim();
    };
    const results = [];
    for (const cell of [...document.querySelectorAll("[data-lsq-cell]")].reverse()) {
        const [code, built] = [cell.querySelector("pre").textContent, shown(cell)];
        const { ok, text } = await cell.lsq.run();
        const fresh = cell.querySelector(".cell_output").matches(".lsq-result");
        results.push({ code, ok: ok && fresh, text, built, now: shown(cell) });
    }
    return results;
}"""


def entries(site, name):
    found = re.search(
        r'id="lsq-cells">(.*?)</script>', (site / f"chapters/{name}.html").read_text("utf-8")
    )
    return json.loads(found[1])["entries"] if found else []


def test_most_cells_and_every_exercise_offer_run(site):
    shown = [e for name in notebooks.chapters() for e in entries(site, name) if e["shown"]]
    assert sum(not e["lacks"] for e in shown) >= 0.8 * len(shown)
    exercises = [e for e in shown if e["exercise"]]
    assert len(exercises) >= 16
    assert [e["exercise"] for e in exercises if e["lacks"]] == []


def differences(frame, name):
    results = frame.evaluate(RUN_ALL)
    assert any(r["built"] for r in results), name
    not_typeset = ".lsq-result mjx-merror, .lsq-result .math:not(:has(mjx-math))"
    assert frame.locator(not_typeset).count() == 0, name
    return [
        f"{name}:\n{r['code']}--- built:\n{r['built']}\n--- now:\n{r['now']}"
        for r in results
        if not r["ok"] or r["now"] != r["built"]
    ]


@pytest.fixture
def frame(page, hosted):
    """A frame whose pages all get the same Python, since starting one for each takes minutes."""
    page.set_default_timeout(PATIENCE)
    page.route(f"{hosted}frame", lambda r: r.fulfill(body=HOST, content_type="text/html"))
    page.goto(f"{hosted}frame")
    page.add_init_script("Worker = function (...given) { return top.lend(...given) }")
    return page.frames[1]


def test_every_run_shows_what_the_build_showed(frame, hosted, site):
    wrong = []
    for name in notebooks.chapters():
        if not any(e["shown"] and not e["lacks"] and not e["pad"] for e in entries(site, name)):
            continue
        frame.goto(f"{hosted}chapters/{name}.html")
        wrong += differences(frame, name)
    assert not wrong, "\n\n=======\n".join(wrong)


def test_wrong_algebra_is_refused(frame, hosted):
    frame.goto(f"{hosted}chapters/02-trace.html")
    cell = cell_with(frame, "check_equal(")
    result = run(cell, in_the_book(cell).replace("check_equal(", "check_equal(2 * "))
    assert not result["ok"] and "The two sides differ" in result["text"]
    assert cell.locator(".lsq-checked").count() == 0
