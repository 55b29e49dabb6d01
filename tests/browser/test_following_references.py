"""Equations show beside their references; an exercise has its figure."""

from playwright.sync_api import expect
from site_driver import settle, visit

EXERCISE = "[id^=exercise-6-1-]"


def centre(element):
    element.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")


def test_an_equation_shows_on_hover_and_focus_and_a_click_goes_there(page, site):
    visit(page, site, "bishop")
    link = page.locator('a[href="#equation-bishop-4-16"]').last
    preview = page.get_by_role("tooltip").filter(has=page.locator("mjx-container"))
    centre(link)
    for arrive in (link.hover, link.focus):
        arrive()
        expect(preview).to_contain_text("(Bishop 4.16)")
        expect(preview).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        expect(preview).to_have_count(0)
    link.click()
    expect(page.locator("#equation-bishop-4-16")).to_be_in_viewport()
    page.go_back()
    expect(link).to_be_in_viewport()


def test_a_tap_shows_an_equation_without_leaving(new_page, site):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True)
    visit(page, site, "bishop")
    link = page.locator('a[href="#equation-bishop-4-15"]').last
    centre(link)
    link.tap()
    expect(page.locator("#lsq-preview .lsq-number")).to_be_in_viewport(ratio=1)
    assert "#" not in page.url
    page.get_by_role("link", name="Go to this equation").tap()
    expect(page.locator("#equation-bishop-4-15")).to_be_in_viewport()


def test_a_figure_comes_to_its_exercise_is_dragged_there_and_goes_home(page, hosted):
    page.goto(f"{hosted}chapters/06-outliers.html")
    settle(page)
    exercise = page.locator(EXERCISE)
    link = exercise.locator('a[href^="#figure-"]').first
    anchor = page.locator(link.get_attribute("href"))
    home = page.locator(".cell", has=anchor)
    centre(link)
    link.click()
    figure = exercise.locator("[data-lsq-figure]")
    expect(figure).to_be_in_viewport()
    expect(exercise.get_by_role("button", name="Hide Figure")).to_be_in_viewport()

    centre(figure)
    settle(page)
    points = "figure => figure.lsq.snapshot().points"
    before = figure.evaluate(points)
    x, y = figure.evaluate("figure => figure.lsq.screenPosition(0)")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y + 20, steps=3)
    page.mouse.up()
    after = figure.evaluate(points)
    assert after != before

    centre(home)
    assert home.locator("[data-lsq-figure]").evaluate(points) == after

    # Running its cell replaces the output. The link must then bring the new one.
    home.locator(".cell_output").evaluate(
        """old => old.replaceWith(Object.assign(old.cloneNode(), {textContent: "Run anew"}))"""
    )
    centre(link)
    link.click()
    expect(exercise.get_by_text("Run anew")).to_be_visible()
