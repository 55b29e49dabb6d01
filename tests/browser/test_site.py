"""The built book, as a reader meets it: from disk, from a sub-path, on a phone, without scripts."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import numpy as np
import pytest
from playwright.sync_api import expect
from site_driver import settle, visit

from lsq_helpers import least_squares, logistic, model
from tools import notebooks

PAGES = [page.stem for page in notebooks.pages()]
# axe is slow, and between them these pages hold every kind of element.
AUDITED = {"00-welcome", "bishop", "02-trace", "03-solution", "playground", "algebra", "api"}
AUDITED |= {"practice", "assignment"}
PLAYGROUND = '[data-lsq-figure="playground"]'
# An equation's number that is cut, notation that scrolls, or anything that scrolls unmarked.
OUT_OF_SIGHT = """all => all.filter((box) => {
    if (box.matches(".lsq-number")) return box.getBoundingClientRect().right > innerWidth;
    const scrolls = box.scrollWidth > box.clientWidth + 1;
    if (!scrolls || !/auto|scroll/.test(getComputedStyle(box).overflowX)) return false;
    return box.closest("#notation-and-matrix-rules") || !box.matches(".lsq-more-right");
}).map((box) => box.outerHTML.slice(0, 200))"""
# They are hidden from assistive technology, yet half of axe's time goes on walking them.
EMPTY_THE_GLYPHS = """all => all.map((math) => [math, math.getBoundingClientRect()])
    .forEach(([math, {width, height}]) => {
        math.replaceChildren();
        Object.assign(math.style, {width: `${width}px`, height: `${height}px`});
    })"""
VIOLATIONS = "axe.run({preload: false, resultTypes: ['violations']}).then(all => all.violations)"


def snapshot(page):
    return page.locator(PLAYGROUND).first.evaluate("figure => figure.lsq.snapshot()")


def drag_an_outlier(page, pixels=(-20, -150)):
    before = snapshot(page)
    far = before["outliers"].index(True)
    x, y = page.locator(PLAYGROUND).first.evaluate("(f, i) => f.lsq.screenPosition(i)", far)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels[0], y + pixels[1], steps=5)
    page.mouse.up()
    page.evaluate("new Promise(requestAnimationFrame)")
    after = snapshot(page)
    assert after["points"][far] != before["points"][far]
    return before, after


@pytest.fixture(params=["disk", "sub-path"])
def front_page(request, page, site):
    disk = request.param == "disk"
    page.goto((site / "index.html").as_uri() if disk else request.getfixturevalue("hosted"))
    page.wait_for_url("**/00-welcome.html")
    return page


def test_least_squares_swings_and_logistic_regression_holds(front_page):
    before, after = drag_an_outlier(front_page)
    distance = front_page.get_by_role("slider", name=re.compile("distance", re.I))
    box = distance.bounding_box()
    front_page.mouse.click(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    front_page.evaluate("new Promise(requestAnimationFrame)")
    slid = snapshot(front_page)

    def turn(name, state):
        return model.turn(before["weights"][name], state["weights"][name])

    assert turn("leastSquares", after) > 0.5 and turn("leastSquares", slid) > 5
    assert turn("logistic", after) < 0.1 and turn("logistic", slid) < 2
    X, T = slid["points"], model.one_hot(slid["labels"])
    for name, fit in (("leastSquares", least_squares.fit), ("logistic", logistic.fit)):
        np.testing.assert_allclose(slid["weights"][name], fit(X, T, slid["ridge"][name]), atol=1e-4)


def test_the_drawers_and_back_to_top_on_a_phone(new_page, site):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True)
    visit(page, site, "00-welcome")
    page.locator(".primary-toggle:visible").tap()
    page.locator(".bd-links").get_by_role("link", name="7. Masking").tap()
    page.wait_for_url("**/07-masking.html")
    settle(page)
    page.locator(".secondary-toggle:visible").tap()
    page.locator("dialog[open]").get_by_role("link", name="What to remember").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#what-to-remember h2")).to_be_in_viewport()

    page.mouse.wheel(0, -200)
    button = page.get_by_role("button", name="Back to top")
    expect(button).to_be_visible()
    box, bar = button.bounding_box(), page.locator(".bd-header-article").bounding_box()
    left = page.locator(".primary-toggle:visible").bounding_box()
    right = page.locator(".article-header-buttons").bounding_box()
    assert left["x"] + left["width"] <= box["x"] <= right["x"] - box["width"]
    assert box["y"] + box["height"] <= bar["y"] + bar["height"]


def test_this_notebook_downloads(front_page, site):
    front_page.locator(".dropdown-download-buttons > button").click()
    with front_page.expect_download() as started:
        front_page.get_by_role("link", name="This notebook").click()
    assert started.value.suggested_filename == "00-welcome.ipynb"
    saved, built = Path(started.value.path()), site / "notebooks" / "00-welcome.ipynb"
    assert saved.read_text(encoding="utf-8") == built.read_text(encoding="utf-8")


def test_the_front_page_is_light(page, site):
    asked = set()
    page.on("request", lambda request: asked.add(request.url))
    visit(page, site, "00-welcome")
    files = [Path(url2pathname(urlsplit(url).path)) for url in asked if url.startswith("file:")]
    size = sum(file.stat().st_size for file in files)
    print(f"front page: {size:,} bytes in {len(files)} files")
    assert len(files) > 5 and size <= 1_100_000
    assert not any("mathjax" in url for url in asked)


def test_the_figures_script_is_loaded_once_and_only_where_needed(site):
    for name in PAGES:
        text = (site / "chapters" / f"{name}.html").read_text(encoding="utf-8")
        assert "var lsqFigures" not in text
        assert text.count("_static/figures.js") == ('class="lsq-picture"' in text)


def test_a_figure_drags_while_the_mathematics_is_still_loading(page, hosted):
    held = []
    page.route("**/mathjax/*.js*", lambda route: held.append(route))
    page.goto(f"{hosted}chapters/06-outliers.html", wait_until="commit")
    page.locator(PLAYGROUND).first.scroll_into_view_if_needed()
    drag_an_outlier(page)
    assert held and page.locator("mjx-container").count() == 0
    held[0].fulfill(body="", content_type="text/javascript")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_drawn_fits_a_phone_and_is_accessible(name, new_page, site, axe):
    page = new_page(viewport={"width": 360, "height": 740}, color_scheme="dark")
    visit(page, site, name, unfold=True)
    assert page.locator("article .math:not(:has(mjx-container)), mjx-merror").count() == 0
    assert page.locator('mjx-mtext[style*="red"]').count() == 0, "an unknown TeX command"
    assert page.locator(".lsq-host").count() == page.locator("[data-lsq-figure]").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("article *:not(svg *, mjx-container *)").evaluate_all(OUT_OF_SIGHT) == []
    if name not in AUDITED:
        return

    page.locator("mjx-math").evaluate_all(EMPTY_THE_GLYPHS)
    page.add_script_tag(path=axe)
    for theme, width in (("dark", 360), ("light", 1280)):
        page.set_viewport_size({"width": width, "height": 740})
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        settle(page)
        page.evaluate("document.getAnimations().forEach(change => change.finish())")
        found = page.evaluate(VIOLATIONS)
        grave = [
            (fault["id"], node["html"][:150], node["failureSummary"])
            for fault in found
            if fault["impact"] in ("serious", "critical")
            for node in fault["nodes"][:3]
        ]
        assert not grave, f"{theme}, {width} px: {grave}"


def test_without_javascript_every_figure_leaves_a_still(new_page, site):
    page = new_page(java_script_enabled=False)
    for name in PAGES[: PAGES.index("playground") + 1]:
        page.goto((site / "chapters" / f"{name}.html").as_uri())
        figures = page.locator(".lsq-host").all()
        assert figures or name in ("03b-rank", "practice", "assignment"), name
        for figure in figures:
            expect(figure.locator(".lsq-picture").first).to_be_visible()
