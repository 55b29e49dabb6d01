"""The lecture, projected from disk."""

import io
import re

import numpy as np
import pytest
from playground_driver import Driver
from playwright.sync_api import expect
from pypdf import PdfReader

from tools import pdf

SCREENS = [{"width": 1280, "height": 720}, {"width": 1920, "height": 1080}]
# What is cut off, and a figure's smallest type and its area, as shares of the screen's.
MEASURE = """async slide => {
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    const shown = ":not(.lsq-area *, .lsq-unseen, mjx-math *, mjx-assistive-mml *)";
    const parts = [...slide.querySelectorAll(shown)].filter(part => part.checkVisibility());
    const cut = parts.filter(part => {
        const { left, right, top, bottom, width } = part.getBoundingClientRect();
        const short = getComputedStyle(part).textOverflow === "ellipsis"
            && part.scrollWidth > part.clientWidth;
        const inside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
        return short || (width && !inside);
    });
    const zoom = slide.getBoundingClientRect().width / slide.offsetWidth;
    const sizes = [...slide.querySelectorAll(".lsq-axes text, .lsq-label, .lsq-button")]
        .map(part => zoom * parseFloat(getComputedStyle(part).fontSize) / innerHeight);
    const figure = slide.querySelector(".lsq")?.getBoundingClientRect();
    return {
        cut: cut.map(part => part.outerHTML.slice(0, 80)),
        smallest: Math.min(...sizes),
        filled: figure && (figure.width * figure.height) / (innerWidth * innerHeight),
    };
}"""


@pytest.fixture
def project(new_page, site):
    def start(title=None, screen=SCREENS[0]):
        page = new_page(viewport=screen)
        page.goto((site / "lecture" / "index.html").as_uri())
        page.wait_for_selector(".reveal.ready")
        if title:
            page.evaluate("n => location.hash = `/${n}`", titles(page).index(title))
            expect(page.locator("section.present h2")).to_have_text(title)
        return page

    return start


def titles(page):
    return page.locator("section > :is(h1, h2)").all_text_contents()


@pytest.mark.parametrize("screen", SCREENS, ids=["720", "1080"])
def test_every_slide_fits_and_its_figure_fills_the_screen(project, screen):
    page, figures = project(screen=screen), 0
    assert page.locator("mjx-merror").count() == 0
    for title in titles(page):
        slide = page.locator("section.present")
        expect(slide.locator("h1, h2")).to_have_text(title)
        for _ in range(slide.locator(".fragment").count()):
            page.keyboard.press("PageDown")
        found = slide.evaluate(MEASURE)
        assert found["cut"] == [], title
        assert not re.search(r"\{eval\}|\\\(|\$", slide.text_content()), title
        if found["filled"]:
            figures += 1
            assert found["filled"] > 0.85 and found["smallest"] > 1 / 42, title
        page.keyboard.press("PageDown")
    assert figures >= 5


@pytest.mark.parametrize("screen", [*SCREENS, {"width": 1024, "height": 768}], ids=str)
def test_a_point_stays_under_the_pointer_and_the_clicker_still_works(project, screen):
    page = project("Drag the outliers away", screen)
    figure = Driver(page)
    start = figure.position(0)
    figure.drag(start, np.array([83, 41]))
    np.testing.assert_allclose(figure.position(0), start + [83, 41], atol=0.5)
    moved = figure.check_fits()["points"]

    heading = page.locator("section.present h2")
    page.keyboard.press("PageDown")
    expect(heading).to_have_text("The model")
    page.keyboard.press("PageUp")
    figure.area.focus()
    page.keyboard.press("PageUp")
    expect(heading).to_have_text("A vote")
    page.keyboard.press("Space")
    figure.slide("Outlier direction", 0.3)
    figure.press("Undo")
    page.keyboard.press("ArrowRight")
    expect(heading).to_have_text("The model")
    assert figure.snapshot()["points"] == moved


def test_the_class_votes_before_it_sees_the_answer(project):
    page = project("Drag the outliers away")
    shot = Driver(page).snapshot()
    slopes = [np.diff(shot["weights"][key])[1:, 0] for key in ("leastSquares", "logistic")]
    assert np.ptp([np.degrees(np.arctan2(*w)) for w in slopes]) < 3

    questions = page.locator("section:has(> h2:text-matches('^Question'))")
    assert questions.count() == 3
    for title in questions.locator("h2").all_text_contents():
        page.evaluate("n => location.hash = `/${n}`", titles(page).index(title))
        expect(page.locator("section.present h2")).to_have_text(title)
        answer = page.locator("section.present .fragment")
        expect(answer).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(answer).to_be_visible()


def test_the_notes_fill_fifty_minutes_and_open_from_disk(project):
    page = project("A vote")
    notes = page.locator("aside.notes").all_text_contents()[1:]
    assert all("Likely misconception" in note for note in notes)
    spans = [re.search(r"Minutes (\d+) to (\d+)", note).groups() for note in notes]
    assert ["0", *(end for _, end in spans)] == [*(start for start, _ in spans), "50"]
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    expect(opened.value.locator(".speaker-controls-notes")).to_contain_text(
        "show of hands", timeout=60_000
    )


def test_the_site_leads_to_the_slides_and_back(page, hosted, axe):
    page.goto(f"{hosted}chapters/03-solution.html")
    page.get_by_role("link", name="Slides for one lecture").click()
    page.wait_for_selector(".reveal.ready")
    page.add_script_tag(path=axe)
    found = page.evaluate("axe.run().then(result => result.violations)")
    assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == []
    page.get_by_role("link", name="The book").click()
    page.wait_for_url("**/00-welcome.html")


def test_they_print_one_to_a_page_with_their_figures(page, site):
    printed = PdfReader(io.BytesIO(pdf.print_slides(page, site)))
    texts = [re.sub(r"\s", "", sheet.extract_text()).replace("ﬁ", "fi") for sheet in printed.pages]
    for title, text in zip(titles(page), texts, strict=True):
        assert title.replace(" ", "") in text
    assert "sheetscross" in texts[titles(page).index("First failure: outliers")]
