"""Entered answers: in a chapter's exercise, on the practice page, and in a test."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from playwright.sync_api import expect
from site_driver import settle, visit

from coursework import problems
from tools.extension.exercises import COUNT

STORED = (Path(__file__).parents[1] / "data" / "answers-storage-v1.json").read_text("utf-8")
PROBLEM = "[data-lsq-problem]"
KEEP = """records => { for (const [key, record] of Object.entries(records))
    localStorage.setItem(key, JSON.stringify(record)) }"""


@cache
def published(family):
    return {f"{family}/{p.id}": p for p in problems.for_practice(family, COUNT)}


def problem_in(element):
    key = element.get_attribute("data-lsq-problem")
    return published(key.split("/")[0])[key]


def enter(group, value):
    if isinstance(value, str):
        group.get_by_role("radio", name=value, exact=True).check()
        return
    for box, entry in zip(group.get_by_role("textbox").all(), np.ravel(value), strict=True):
        box.fill(str(entry))


def solve(element):
    for group, part in zip(
        element.locator(".lsq-part").all(), problem_in(element).parts, strict=True
    ):
        enter(group, part.answer)


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def test_an_exercise_marks_hints_and_keeps_its_answer_in_two_tabs(page, site):
    visit(page, site, "03-solution")
    other = page.context.new_page()
    visit(other, site, "03-solution")
    exercise, twin = (tab.locator("[id$=which-way-is-down]") for tab in (page, other))
    gradient, bottom, straight = exercise.locator(".lsq-part").all()
    enter(gradient, [1, 0])
    enter(bottom, ["0,5", "<b>"])
    page.keyboard.press("Enter")
    expect(gradient).to_contain_text("✗ Not yet. That is the way down")
    expect(bottom).to_contain_text("Write one number")
    expect(straight).to_contain_text("Not answered yet")

    enter(gradient, ["−1", 0])
    expect(gradient.get_by_role("status")).to_be_empty()
    enter(bottom, ["0,5", "-1/4"])
    enter(straight, "no")
    press(exercise, "Check")
    words = r"<b>Not</b> along \(x\) é"
    twin.get_by_label("Your prediction").fill(words)
    expect(twin.get_by_text("✓ Right.")).to_have_count(3)
    page.reload()
    settle(page)
    expect(exercise.get_by_text("✓ Right.")).to_have_count(3)
    expect(exercise.get_by_label("Your prediction")).to_have_value(words)
    offered = exercise.locator("[data-lsq-answer]").evaluate_all(
        "e => e.map(x => x.dataset.lsqAnswer)"
    )
    assert words in offered[0] and "The bottom of the bowl: [0,5, -1/4]" in offered[1]


def test_stored_work_opens_and_failing_storage_is_named(page, site):
    visit(page, site, "practice")
    page.evaluate("localStorage.clear()")
    damaged = {
        "lsq-test:1": {"at": 1, "problems": 7},
        "lsq-practice:x": {"at": 9e15, "page": "practice"},
    }
    page.evaluate(KEEP, json.loads(STORED) | damaged)
    page.reload()
    expect(page.locator(PROBLEM).get_by_text("✓ Right.")).to_have_count(3)
    press(page, "0 of 6")
    expect(page.locator(PROBLEM)).to_have_count(7)

    visit(page, site, "06-outliers")
    exercise = page.locator("[id$=half-as-many]")
    expect(exercise.get_by_label("Your prediction")).to_have_value("It halves")
    expect(exercise.get_by_text("✓ Right.")).to_have_count(2)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    exercise.get_by_label("about half").check()
    expect(exercise).to_contain_text("a reload will lose it")


def test_every_numerical_kind_is_marked_on_a_phone_from_disk(new_page, site, axe):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    visit(page, site, "practice")
    problem = page.locator(PROBLEM)
    problem.get_by_role("textbox").first.tap()
    for key in ("Minus", "Fraction stroke", "Next box"):
        page.get_by_role("button", name=key).tap()
    expect(problem.get_by_role("textbox").first).to_have_value("-/")
    expect(problem.get_by_role("textbox").nth(1)).to_be_focused()

    for name, family in problems.FAMILIES.items():
        if name.startswith("derive"):
            continue
        press(page, family.title)
        expect(problem.get_by_role("heading")).to_have_text(family.title)
        hint, slip = next(iter(problem_in(problem).parts[0].slips.items()))
        enter(problem.locator(".lsq-part").first, slip)
        press(problem, "Check")
        expect(problem).to_contain_text(hint)
        solve(problem)
        press(problem, "Check")
        expect(page.get_by_role("button", name=f"{family.title} ✓1")).to_be_visible()
        problem.get_by_text("Worked solution").click()
        expect(problem.locator("details mjx-container").first).to_be_visible()
        expect(problem.locator("mjx-merror")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.add_script_tag(path=axe)
    assert (
        page.evaluate("axe.run('article', {preload: false}).then(found => found.violations)") == []
    )


def test_no_problem_comes_twice_until_all_have_come(page, site):
    first, *middle, last = published("targets")
    visit(page, site, "practice")
    problem = page.locator(PROBLEM)
    expect(problem).to_be_visible()
    page.evaluate("localStorage.clear()")
    seen = enumerate([first, *middle])
    page.evaluate(KEEP, {f"lsq-shown:{key}": {"page": "practice", "at": at} for at, key in seen})
    press(page, "New numbers")
    expect(problem).to_have_attribute("data-lsq-problem", last)
    page.reload()
    expect(problem).to_have_attribute("data-lsq-problem", last)
    problem.get_by_role("textbox").first.fill("7")
    press(page, "New numbers")
    expect(problem).to_have_attribute("data-lsq-problem", first)
    expect(page.get_by_text("You have met them all")).to_be_visible()
    press(page, "1")
    expect(problem.get_by_role("textbox").first).to_have_value("7")


def test_a_test_survives_a_reload_and_says_what_to_reread(page, hosted):
    page.goto(f"{hosted}chapters/practice.html")
    press(page, "Test me")
    test = page.locator("#test-yourself")
    paper = test.locator(PROBLEM)
    expect(paper).to_have_count(6)
    keys = [each.get_attribute("data-lsq-problem") for each in paper.all()]
    assert len({key.split("/")[0] for key in keys}) == 6
    for each in paper.all()[1:-1]:
        solve(each)
    page.reload()
    expect(paper).to_have_count(6)
    expect(test.get_by_text("Worked solution").first).to_be_hidden()
    expect(test.get_by_text("✓")).to_have_count(0)
    expect(paper.last).not_to_contain_text("Get to")
    paper.last.get_by_role("textbox").fill(problem_in(paper.last).derivation.lines)
    press(page, "Mark my test")  # Before Python can have started.
    result = test.locator(".lsq-test-result")
    expect(result).to_contain_text("5 of 6 right", timeout=300_000)
    expect(result.get_by_role("listitem")).to_have_count(1)
    assert ".html#" in result.get_by_role("link").first.get_attribute("href")
    press(page, "Test me again")
    expect(test.get_by_role("button", name="5 of 6")).to_be_visible()
    assert not {each.get_attribute("data-lsq-problem") for each in paper.all()} & set(keys)


def test_the_bishop_page_ends_with_three_problems(page, site):
    visit(page, site, "bishop")
    three = page.locator(f"article > section > section:last-of-type {PROBLEM}")
    expect(three).to_have_count(3)
    solve(three.last)
    press(three.last, "Check")
    expect(three.last).to_have_attribute("data-solved", "")
