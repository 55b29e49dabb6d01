"""The pad, as a reader uses it. Python takes seconds to start, so each test goes a long way."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from cells_driver import PATIENCE, accessibility_faults, button, download, shows, visit
from playwright.sync_api import expect

from lsq_helpers.proofs import check_steps
from tools import cells, notebooks

LINK = (Path(__file__).parents[1] / "data" / "pad-link-v1.txt").read_text(encoding="utf-8").strip()
RIDGE = r"""d/dW (1/2 ||XW - T||^2 + \lambda/2 ||W||^2)
= X^\top(XW - T) + \lambda W
= X'XW + X'T + λW"""
# Each verdict that the pad gives, with the text that it then holds.
RECORD = """(pad) => {
    window.given = [];
    const text = () => [...pad.querySelectorAll(".cm-line")].map((x) => x.textContent).join("\\n");
    new MutationObserver(() => pad.dataset.verdict && given.push([text(), pad.dataset.verdict]))
        .observe(pad, { attributes: true, childList: true, characterData: true, subtree: true });
}"""


def text_of(pad):
    return "\n".join(pad.locator(".cm-line").all_text_contents())


def says(pad, verdict):
    expect(pad).to_have_attribute("data-verdict", verdict, timeout=PATIENCE)


def test_a_slip_is_found_and_mended_on_a_phone(new_page, hosted, axe):
    page = new_page(
        viewport={"width": 360, "height": 740},
        color_scheme="dark",
        permissions=["clipboard-read", "clipboard-write"],
    )
    fetched, held = set(), []
    page.context.on("request", lambda r: fetched.update(re.findall(r"/cells/([^?]+)", r.url)))
    page.context.route("**/sympy.zip*", lambda route: held.append(route))
    pad = visit(page, hosted, "algebra").locator("[data-lsq-pad]").first
    box, wrong = pad.get_by_role("textbox"), pad.locator("[data-first]")
    expect(box).to_be_visible()
    assert "check_steps(" not in page.locator("article .cell").first.inner_text()
    assert "pyodide.asm.wasm" not in fetched

    pad.evaluate(RECORD)
    box.fill(RIDGE)
    says(pad, "false")  # While sympy is still held back.
    expect(wrong).to_contain_text("Line 3")
    expect(wrong.locator(".lsq-pad-counterexample")).to_be_visible()
    expect(wrong.locator("mjx-math").first).to_be_visible()
    assert "numpy.zip" not in fetched
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert wrong.bounding_box()["y"] > pad.locator(".cm-line").last.bounding_box()["y"]
    assert accessibility_faults(page, axe, "[data-lsq-pad]") == []
    for route in held:
        route.continue_()
    page.context.unroute("**/sympy.zip*")

    box.fill(RIDGE.rpartition("\n")[0])
    page.keyboard.type("\n= (X")
    button(pad, "ᵀ transpose").click()
    page.keyboard.type("X + ")
    expect(pad.locator("li").nth(2)).to_contain_text("Not finished", timeout=PATIENCE)
    expect(wrong).to_have_count(0)
    button(pad, "λ lambda").click()
    page.keyboard.type("I)W - X'T")
    says(pad, "proved")
    mended = text_of(pad)
    assert mended.endswith("= (XᵀX + λI)W - X'T")
    for text, verdict in {tuple(each) for each in page.evaluate("given")}:
        assert check_steps(text).verdict == verdict, text

    button(pad, "Copy as LaTeX").click()
    shows(pad, "Copied")
    assert page.evaluate("navigator.clipboard.readText()") == check_steps(mended).report()["latex"]
    button(pad, "Copy a link").click()
    shows(pad, "Copied a link")
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    says(sent := page.locator(".lsq-sent [data-lsq-pad]"), "proved")
    assert text_of(sent) == mended

    box = sent.get_by_role("textbox")
    box.fill("(A + B)' = A' + B'\n<img src=x> \\(\\href{x}{y}\\)")
    button(sent, "Change the shape of A").click()
    page.keyboard.type("3 x 2")
    shows(sent.locator(".lsq-pad-facts"), "3×2")
    assert text_of(sent).startswith("let A: 3 x 2\n") and sent.locator("img, a").count() == 0


def test_an_exercise_with_help_is_solved_kept_and_downloaded(page, hosted, axe):
    entries = cells.survey("02-trace", notebooks.chapters()["02-trace"])
    entry = next(each for each in entries if each.exercise == "Exercise 2.6")
    section = visit(page, hosted, "02-trace").locator(".lsq-exercise", has_text="Exercise 2.6:")
    pad = section.locator("[data-lsq-pad]").first
    button(pad, "Hint").click()
    expect(pad.locator(".lsq-pad-help p").first).to_be_visible()
    expect(section.locator("details.hint")).to_have_count(0)
    for _ in range(2):
        before = text_of(pad)
        button(pad, "Show the next line").click()
        button(pad, "Put it in").click()
        assert text_of(pad) != before and "..." not in text_of(pad)
    expect(pad.locator("[data-solved]")).to_be_visible(timeout=PATIENCE)
    answer = text_of(pad)
    row, line = pad.locator(".lsq-pad-row").first, pad.locator(".cm-line").first
    assert abs(row.bounding_box()["y"] - line.bounding_box()["y"]) < 2
    assert accessibility_faults(page, axe, "[data-lsq-pad]") == []

    pad.get_by_role("textbox").fill(f'{answer}\n= """ + 1')
    awkward = text_of(pad)
    page.reload()
    (source,) = (
        c.source
        for c in download(page).cells
        if "goal=" in c.source and c.cell_type == "code" and entry.pad["task"]["goal"] in c.source
    )
    assert (
        eval(source[source.rindex("check_steps(") :], {"check_steps": lambda t, **_: t}) == awkward
    )
    button(pad, "Back to my right answer").click()
    assert text_of(pad) == answer
    button(pad, "Reset").click()
    assert text_of(pad) == entry.pad["text"]


def test_links_of_version_1_open_and_a_cut_one_says_so(page, site):
    address = f"{site.as_uri()}/chapters/algebra.html"
    page.goto(address + LINK)
    sent = page.locator(".lsq-sent")
    assert text_of(sent) == "(X'X + λI)ᵀ <b>\n= X'X + λI"
    shows(sent.locator(".lsq-pad-task"), "X'X + λI")
    shows(sent, "python tasks.py serve")
    page.goto(address + LINK[:-9])
    shows(sent, "cut short")


def test_python_saved_before_there_were_pads_appears_in_them(page, site):
    own = 'x = 2\ncheck_steps("""\n    A\\\\top\n      + B\n""", given="let A: N x D")'
    records = {
        "03-solution/Units do not matter": 'check_steps("""\n    moved\n""")',
        "03-solution/7204157f6352": own,
    }
    page.goto(f"{site.as_uri()}/chapters/03b-rank.html")
    prefix = f"lsq-cells:1:{urlsplit(site.as_uri()).path}/:"
    saved = {
        prefix + key: json.dumps({"page": "03-solution", "text": text, "solved": False})
        for key, text in records.items()
    }
    page.evaluate("saved => { Object.assign(localStorage, saved) }", saved)
    page.reload()
    section = page.locator(".lsq-exercise", has_text="Units do not matter")
    section.get_by_text("Solution", exact=True).click()
    answer, solution = section.locator("[data-lsq-pad]").all()
    assert (text_of(answer), text_of(solution)) == ("moved", "A\\top\n  + B")
    solution.get_by_role("textbox").fill("changed")
    page.reload()
    assert page.locator(".lsq-orphans pre").all_text_contents() == [own]
