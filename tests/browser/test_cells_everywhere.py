"""Every Run on every page succeeds, and shows what the build showed; the checker works too."""

import pytest
from cells_driver import PATIENCE, cell_with, in_the_book, run, shows

from tools import cells, notebooks

CHAPTERS = {name: cells.survey(name, text) for name, text in notebooks.chapters().items()}
OFFERED = {name: [e for e in found if e.shown and not e.lacks] for name, found in CHAPTERS.items()}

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


def test_most_cells_and_every_exercise_offer_run():
    assert sum(not e.solution for found in OFFERED.values() for e in found) >= 85
    exercises = [e for found in CHAPTERS.values() for e in found if e.exercise]
    assert len(exercises) >= 16
    assert [e.exercise for e in exercises if e.lacks or not e.shown] == []


def differences(frame, name):
    results = frame.evaluate(RUN_ALL)
    assert len(results) == len(OFFERED[name]) and any(r["built"] for r in results), name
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


def test_every_run_shows_what_the_build_showed(frame, hosted):
    wrong = []
    for name in filter(OFFERED.get, OFFERED):
        frame.goto(f"{hosted}chapters/{name}.html")
        wrong += differences(frame, name)
    assert not wrong, "\n\n=======\n".join(wrong)


def test_wrong_algebra_is_refused_and_a_derivation_counts_as_done(frame, hosted):
    frame.goto(f"{hosted}chapters/02-trace.html")
    cell = cell_with(frame, "check_equal(")
    result = run(cell, in_the_book(cell).replace("check_equal(", "check_equal(2 * "))
    assert not result["ok"] and "The two sides differ" in result["text"]
    assert cell.locator(".lsq-checked").count() == 0

    frame.goto(f"{hosted}chapters/algebra.html")
    cell = frame.locator("[data-lsq-cell]").nth(1)
    typed = "(XW)'T\n= W'X'T\n= 2W'X'T\n= <img src=x>"
    assert run(cell, f'check_steps(r"""\n\n{typed}\n""")')["ok"]
    shows(cell.locator(".cell_output"), "Line 3 is the first to mend")
    assert cell.locator("img").count() == 0 and cell.locator("mjx-math").count() >= 3
    three = cell.locator(".cm-gutterElement:visible").get_by_text("3", exact=True)
    wrong = cell.locator(".cm-line", has_text="2W'X'T")
    three.scroll_into_view_if_needed()
    # The editor measures its lines only once they are on the screen.
    level = "([a, b]) => Math.abs(a.getBoundingClientRect().y - b.getBoundingClientRect().y) < 3"
    frame.wait_for_function(level, arg=[three.element_handle(), wrong.element_handle()])

    frame.goto(f"{hosted}chapters/06-outliers.html")
    cell, solution = frame.locator("#exercises [data-lsq-cell]", has_text="goal=").all()[:2]
    imports = "from lsq_helpers.proofs import check_steps\n"
    easier = run(cell, imports + """check_steps("(XW)' = W'X'")""")
    assert "Every step is proved" in easier["text"]
    assert "✓ Derived" in run(solution)["text"] and "Exercise done" not in solution.text_content()
    shows(frame.locator(".lsq-work"), "0 of")
    assert "✓ Derived" in run(cell, imports + in_the_book(solution))["text"]
    shows(frame.locator(".lsq-work"), "1 of")
