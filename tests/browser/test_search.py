"""A search quotes the place, and leads to it."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from site_driver import settle

BEST = {
    "softmax": "05-logistic.html",
    "masking": "07-masking.html",
    "chapter 7": "07-masking.html",
    "Exercise 3.3": "#exercise-3-3-",
    "(3.3)": "#equation-3-3",
    "regularization": "#ridge",
    "λ": "#ridge",
    "L2": "#ridge",
    "Moore-Penrose": "pseudo-inverse",
    "lecture": "lecture/index.html",
    "4.17": "bishop.html",
    "figure 6.2": "#figure-6-2",
    "least_squares.fit": "#lsq_helpers.least_squares.fit",
}


def search(page, site, query):
    page.goto(f"{(site / 'search.html').as_uri()}?q={quote(query)}")
    return page.locator("#search-results a").evaluate_all("all => all.map(a => a.href)")


@pytest.mark.parametrize("where", ["disk", "sub-path"])
def test_from_the_box_to_the_marked_word(where, page, site, hosted):
    root = f"{site.as_uri()}/" if where == "disk" else hosted
    page.goto(f"{root}chapters/00-welcome.html")
    page.locator(".search-button-field:visible").click()
    page.keyboard.type("softmax\n")
    first = page.locator("#search-results li").first
    expect(first.locator(".context mark").first).to_have_text("softmax")
    icon = page.locator(".bd-search-container .fa-magnifying-glass").bounding_box()
    field = page.locator(".bd-search-container input").bounding_box()
    assert icon["x"] + icon["width"] <= field["x"]

    first.get_by_role("link").click()
    page.wait_for_url("**/05-logistic.html*")
    settle(page)
    expect(page.locator("article mark").first).to_have_text("softmax")
    expect(page.locator("article mark").first).to_be_in_viewport()


def test_the_best_place_comes_first(page, site):
    for query, place in BEST.items():
        assert place in search(page, site, query)[0], query


def test_a_hyphen_makes_no_difference_and_excerpts_are_typeset(page, site):
    spellings = ["pseudo inverse", "pseudo-inverse", "pseudoinverse"]
    for spelling in spellings:
        assert any("03-solution" in place for place in search(page, site, spelling)[:3]), spelling
    settle(page)
    assert page.locator(".context mjx-container").count() > 0
    assert "\\(" not in page.locator("#search-results").inner_text()


def test_a_query_stays_text(page, site):
    query = r"<zqx>\(zqx\) [*"
    assert search(page, site, query) == []
    settle(page)
    expect(page.locator("#search-results")).to_have_text(f"Nothing in the book matches “{query}”.")
