"""Editing and running cells. Python takes seconds to start, so each test goes a long way."""

import json
import math
import re

import numpy as np
import pytest
from cells_driver import (
    MARGINS,
    PATIENCE,
    accessibility_faults,
    button,
    cell_with,
    download,
    fill_the_blank,
    in_the_book,
    in_the_editor,
    run,
    shows,
    visit,
)
from playwright.sync_api import expect

from lsq_helpers import least_squares, model
from lsq_helpers.exercises import check

EDITED = "[data-lsq-cell]:has(.lsq-editor), .lsq-work"


@pytest.fixture
def plain_page(page):
    """A page that typesets no mathematics, which is most of the cost of opening a chapter."""
    page.context.route("**/mathjax/*.js*", lambda r: r.fulfill(content_type="text/javascript"))
    return page


def test_an_exercise_from_the_first_key_to_the_notebook(new_page, hosted, axe):
    page = new_page(viewport={"width": 360, "height": 740}, color_scheme="dark")
    fetched = set()
    page.context.on("request", lambda r: fetched.update(re.findall(r"/cells/([^?]+)", r.url)))
    cell = cell_with(visit(page, hosted, "06-outliers"), 'check("margins"')
    blank, output = in_the_book(cell), cell.locator(".cell_output")
    done = cell.get_by_text("✓ Exercise done")
    expect(button(cell, "Run")).to_be_visible()
    assert not [name for name in fetched if not name.endswith((".js", ".css")) or "worker" in name]

    fill_the_blank(cell, "return abs(np.diff(W[0] + X @ W[1:])[:, 0])")
    page.keyboard.press("Shift+Enter")
    expect(cell.get_by_role("progressbar")).to_be_visible()
    shows(output, "Not yet")
    in_jupyter = check("margins", lambda X, labels, W: abs(np.diff(W[0] + X @ W[1:])[:, 0]))
    assert output.text_content().strip() == in_jupyter.message
    expect(done).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert accessibility_faults(page, axe, EDITED) == []

    answer = blank.replace("...", MARGINS)
    cell.get_by_role("textbox").fill(answer)
    page.keyboard.press("Tab")
    expect(button(cell, "Run")).to_be_focused()
    page.keyboard.press("Enter")
    shows(output, "✓ Right on all")
    expect(done).to_be_visible()
    assert "numpy.zip" in fetched and not {"sympy.zip", "widgets.zip"} & fetched
    page.evaluate("document.documentElement.dataset.theme = 'light'")
    assert accessibility_faults(page, axe, EDITED) == []

    page.emulate_media(media="print")
    shows(cell, "Your turn")
    assert cell.inner_text().split() == f"{blank} {check('margins', lambda *_: None)}".split()
    page.emulate_media(media="screen")

    page.reload()
    assert in_the_editor(cell) == answer
    shows(output, "✓ Right on all")
    expect(done).to_be_visible()
    sources = [each.source for each in download(page).cells if each.cell_type == "code"]
    assert answer in sources and blank not in sources and len(sources) > 10

    cell.get_by_role("textbox").fill(blank.replace("...", "return 0"))
    shows(cell, "Out of date")
    expect(done).to_be_hidden()
    page.reload()
    button(cell, "Back to my right answer").click()
    expect(cell.get_by_role("textbox")).to_contain_text(MARGINS)
    expect(cell.locator(".lsq-stale")).to_be_hidden()

    button(cell, "Reset").click()
    assert in_the_editor(cell) == blank
    expect(done).to_be_hidden()
    button(cell, "Undo reset").click()
    assert in_the_editor(cell) == answer
    expect(done).to_be_visible()
    button(cell, "Reset").click()
    assert page.evaluate("Object.keys(localStorage).filter((key) => /^lsq-cells/.test(key))") == []


def test_floods_loops_errors_and_figures(page, hosted):
    visit(page, hosted, "02-trace")
    earlier, cell = (cell_with(page, f'check("{n}"') for n in ("trace-of-product", "paid-by-class"))
    output = cell.locator(".cell_output")

    flood = "while True:\n    print('and on ' * 9)"
    cell.evaluate("(cell, source) => { cell.lsq.run(source) }", flood)
    shows(output, "the rest is cut")
    assert 10_000 < len(output.text_content()) < 21_000
    button(cell, "Stop").click()
    shows(output, "Stopped.")
    expect(button(cell, "Run")).to_be_focused()
    assert in_the_editor(cell) == flood

    markup = r"<img src=x onerror=alert(1)> \(x\) $y$"
    assert run(cell, f"print({markup!r})\nraise ValueError({markup!r})")["text"].count(markup) == 2
    assert output.locator("img, mjx-container").count() == 0

    for source, words in {
        "def f(x):\n    return np.eye(2)[x]\nf(5)": (
            "Line 3: f(5)\nLine 2: return np.eye(2)[x]\nIndexError: index 5 is out of bounds"
        ),
        "x = 1\nif x\n    x": "Line 2: if x\nSyntaxError: expected ':'",
        "def f(): f()\nf()": "RecursionError",
        "import pandas": "pandas is not available in the page. Do without it",
        "import sklearn.svm": "sklearn is not available in the page",
        "raise SystemExit": "SystemExit",
    }.items():
        result = run(cell, source)
        assert not result["ok"] and words in result["text"] and len(result["text"]) < 250, result

    assert run(cell, "from IPython.display import display\ndisplay(3)")["text"] == "3\n"
    whole = "print(np.arange(100000).sum(), np.prod(range(1, 20)), np.power(10, 12))"
    assert run(cell, whole)["text"] == f"4999950000 {math.factorial(19)} {10**12}\n"
    assert run(cell, "print(np.array([3e9]).astype(int))")["text"] == "[3000000000]\n"
    shows(cell, "limit of numpy's int in the page")

    # This check measures memory, which Python in the page must be able to do too.
    wasteful = run(earlier, in_the_book(earlier).replace("...", "return np.trace(B @ C)"))
    assert "whole product" in wasteful["text"]

    assert run(earlier, "mine = 6\nprint('unseen')") == {"ok": True, "text": "unseen\n"}
    assert run(cell, "mine * 7") == {"ok": True, "text": "42\n"}
    run(earlier, "for row in R: row -= 1")
    shows(cell, "a cell above has been edited")
    assert run(cell, "print(np.sum(R**2))")["text"] == "18.0\n"
    expect(cell.locator(".lsq-stale")).to_be_hidden()
    run(earlier, "mine = 1 / 0")
    assert "ZeroDivisionError" in run(cell)["text"]
    button(cell, "Go to that cell").click()
    expect(earlier.get_by_role("textbox")).to_be_focused()

    points, labels = [[0, 0], [1, 2], [3, 1], [4, 4]], [0, 0, 1, 1]
    source = f"from lsq_helpers import live\nmine = live.Playground({points}, {labels})\nmine"
    assert run(earlier, source)["ok"]
    figure = earlier.locator("[data-lsq-figure]")
    figure.scroll_into_view_if_needed()
    x, y = figure.evaluate("figure => figure.lsq.screenPosition(1)")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 20, y + 20, steps=3)
    page.mouse.up()
    page.evaluate("new Promise(requestAnimationFrame)")
    now = figure.evaluate("figure => figure.lsq.snapshot()")
    assert [new == old for new, old in zip(now["points"], points, strict=True)] == [1, 0, 1, 1]
    fitted = least_squares.fit(now["points"], model.one_hot(labels))
    np.testing.assert_allclose(now["weights"]["leastSquares"], fitted, atol=1e-9)
    assert json.loads(run(cell, "np.asarray(mine.points).tolist()")["text"]) == now["points"]


def test_a_failed_download_is_reported_and_tried_again(plain_page, hosted, faults):
    asked = []
    plain_page.context.route("**/numpy.zip*", lambda route: asked.append(route.abort()))
    cell = cell_with(visit(plain_page, hosted, "01-model"), 'check("lead"')
    for attempt in (1, 2):
        result = run(cell)
        assert not result["ok"] and "Could not fetch numpy.zip" in result["text"]
        assert len(asked) == attempt
    faults[:] = [fault for fault in faults if "numpy.zip" not in fault]


def test_from_disk_run_says_to_serve_and_a_second_tab_follows(plain_page, site):
    folder = f"{site.as_uri()}/"
    cell = cell_with(visit(plain_page, folder, "01-model"), 'check("lead"')
    twin = cell_with(visit(plain_page.context.new_page(), folder, "01-model"), 'check("lead"')
    fill_the_blank(cell, "return 1 / 2")
    button(cell, "Run").click()
    shows(cell.locator(".cell_output"), "python tasks.py serve")
    expect(twin.get_by_role("textbox")).to_contain_text("return 1 / 2", timeout=PATIENCE)
    assert in_the_editor(cell) in [each.source for each in download(plain_page).cells]


def test_a_host_or_a_frame_that_rules_python_out_is_named(plain_page, hosted, faults):
    as_text = {"content_type": "text/plain", "body": ""}
    plain_page.context.route("**/cells/worker.js*", lambda route: route.fulfill(**as_text))
    cell = cell_with(visit(plain_page, hosted, "01-model"), 'check("lead"')
    assert "sends .js files as text/plain" in run(cell)["text"]

    plain_page.set_content(f'<iframe sandbox="allow-scripts" src="{plain_page.url}"></iframe>')
    cell = cell_with(plain_page.frame_locator("iframe"), 'check("lead"')
    button(cell, "Run").dispatch_event("click")
    shows(cell, "Open it in a tab of its own")
    faults.clear()  # The theme's scripts and fonts fail in such a frame.


def test_the_download_has_predictions_and_runs_none_of_the_solutions(plain_page, hosted):
    visit(plain_page, hosted, "02-trace")
    exercise = plain_page.locator(".lsq-exercise", has_text="Exercise 2.1")
    exercise.get_by_role("textbox").first.fill("6")
    exercise.get_by_text("Solution", exact=True).click()
    solution = exercise.locator("[data-lsq-cell]").first
    button(solution, "Edit").click()
    solution.get_by_role("textbox").fill("print(only_mine)")
    (cell,) = (each for each in download(plain_page).cells if "only_mine" in each.source)
    said = exercise.locator("[data-lsq-answer*='6']").get_attribute("data-lsq-answer")
    assert cell.cell_type == "markdown" and said in cell.source


def test_cells_that_cannot_run_point_to_the_notebook(plain_page, hosted):
    visit(plain_page, hosted, "04-outputs")
    cell = plain_page.locator(".cell:not([data-lsq-cell])", has_text="plots.show").first
    expect(cell.locator(".lsq-cell-bar")).to_have_text(
        "Needs matplotlib, so it runs in the notebook."
    )
    assert cell.locator(".lsq-cell-bar button").count() == 0
    assert plain_page.request.get(cell.locator(".lsq-cell-bar a").get_attribute("href")).ok


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Blocked') } })",
        "Storage.prototype.setItem = () => { throw new Error('Full') }",
    ],
)
def test_the_reader_is_told_if_work_is_not_saved(fault, plain_page, hosted, faults):
    plain_page.add_init_script(fault)
    plain_page.context.route("**/worker.js*", lambda r: r.fulfill(content_type="text/javascript"))
    cell = cell_with(visit(plain_page, hosted, "01-model"), 'check("lead"')
    fill_the_blank(cell, "return 0")
    shows(cell, "not saving your work")
    assert in_the_editor(cell) in [each.source for each in download(plain_page).cells]
    faults[:] = [fault for fault in faults if "/cells/" in fault]  # The theme's scripts do fail.
