"""What the small figures owe to every reader and host."""

import pytest
from playwright.sync_api import expect
from small_figure_driver import PHONE, Driver, middle, show_together

from lsq_helpers import live


def all_three():
    curves = live.OutputCurves([0, 1, 3, 2, 4, 5], [0, 0, 0, 1, 1, 2], model="both", controls="all")
    return [live.TraceExplorer(), live.ErrorBowl(), curves]


@pytest.mark.parametrize(("scheme", "width"), [("light", 690), ("dark", 360)])
def test_they_fit_speak_and_satisfy_axe(axe, new_page, tmp_path, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 3000})
    scenes = [live.OutputPlanes.from_scene("outliers"), live.Projection()]
    figures = show_together(page, tmp_path, [*all_three(), *scenes])
    page.locator("[data-lsq-matrix=R] [role=gridcell]").nth(4).hover()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    kinds = ("trace-explorer", "error-bowl", "output-curves", "output_planes", "projection")
    spoken = ("The error is 2.", "The error is 2.92", "of 6 wrong", "6 of 120 wrong", "0.88")
    for figure, kind, words in zip(figures, kinds, spoken, strict=True):
        expect(figure.root).to_have_attribute("data-lsq-figure", kind)
        expect(figure.root).to_have_attribute("data-lsq-theme", scheme)
        expect(figure.root.locator("[data-lsq-say]")).to_contain_text(words)
    page.add_script_tag(path=axe)
    found = page.evaluate("axe.run('.lsq', {rules: {'target-size': {enabled: true}}})")
    assert [(v["id"], v["nodes"][0]["html"]) for v in found["violations"]] == []


def test_a_finger_drags_the_handles_and_otherwise_scrolls(new_page, tmp_path):
    page = new_page(**PHONE)
    trace, bowl, curves, twin = show_together(page, tmp_path, [*all_three(), live.TraceExplorer()])
    first = twin.state
    trace.root.locator("[data-lsq-matrix=R] [role=gridcell]").nth(4).tap()
    assert trace.text(".lsq-trace-sum").startswith("r22 =")
    x, y = middle(trace.root.get_by_role("spinbutton").first)
    trace.swipe((x, y), (x + 42, y))
    assert trace.state["weights"][0][0] == 1
    assert twin.state == first

    bowl.root.evaluate("root => root.scrollIntoView()")
    bowl.swipe(bowl.position(), bowl.position(-1, 1.5))
    assert bowl.state["weights"] == pytest.approx([-1, 1.5], abs=0.03)
    curves.root.evaluate("root => root.scrollIntoView()")
    curves.swipe(curves.position(2), curves.position(2, 1.5))
    assert curves.state["x"][2] == pytest.approx(1.5, abs=0.03)

    for figure, part in [(trace, "input"), (bowl, ".lsq-area"), (curves, ".lsq-area >> nth=1")]:
        target = figure.root.locator(part).first
        target.evaluate("element => element.scrollIntoView({block: 'center'})")
        before, top, (x, y) = figure.state, page.evaluate("scrollY"), middle(target)
        figure.swipe((x, y), (x, y - 60))
        page.wait_for_function("top => scrollY > top", arg=top)
        assert figure.state == before
        page.evaluate("""async () => {
            for (let last = -1; last !== scrollY;) {
                last = scrollY;
                await new Promise(done => setTimeout(done, 100));
            }
        }""")


def test_traits_go_both_ways_in_jupyterlab(lab, new_page):
    page = new_page(viewport={"width": 1280, "height": 2400})
    lab.run(
        page,
        "from lsq_helpers import live\ntrace = live.TraceExplorer(); trace",
        "bowl = live.ErrorBowl(); bowl",
        "curves = live.OutputCurves([0, 1, 2, 3], list('aabb')); curves",
    )
    expect(page.locator("[data-lsq-figure]")).to_have_count(3, timeout=60_000)
    trace, bowl, curves = (Driver(page, index) for index in range(3))
    cells = page.locator(".jp-Cell").count()

    trace.root.get_by_role("spinbutton").first.click()
    page.keyboard.type("3")
    page.keyboard.press("ArrowUp")
    trace.root.get_by_role("gridcell").first.click()
    page.keyboard.type("dda")
    bowl.drag(bowl.position(), bowl.position(0, 1))
    page.keyboard.press("ArrowDown")
    curves.drag(curves.position(1), curves.position(1, 2.5))
    curves.root.get_by_role("slider").press("ArrowRight")
    assert page.locator(".jp-Cell").count() == cells
    assert trace.state["weights"][0][0] == 3.1
    assert 0.8 < bowl.state["weights"][1] < 1
    assert curves.state["x"][1] == pytest.approx(2.5, abs=0.02)

    # The widgets send one change at a time, so the last may still be on its way.
    shown = [trace.state["weights"], bowl.state["weights"], curves.state["x"], 2]
    traits = "[trace.weights, bowl.weights, curves.x, curves.degree]"
    assert any(lab.evaluate(page, traits) == shown for _ in range(50))

    changes = """import numpy as np
trace.weights = np.zeros((3, 3))
bowl.weights, bowl.spread = (50, -20), 0
curves.x, curves.labels, curves.model = np.array([5, 6, 7, 9]), list("abab"), "both"
"""
    lab.evaluate(page, "0", before=changes)
    expect(curves.root.locator("[data-lsq-model=logistic]")).to_be_visible()
    assert trace.state["error"] == 2
    assert (bowl.state["weights"], bowl.state["unique"]) == ([50, -20], False)
    assert (curves.state["x"], curves.state["labels"]) == ([5, 6, 7, 9], [0, 1, 0, 1])
