"""On the Playground page a reader's work comes back. In a chapter, figures open as captioned."""

import json
from pathlib import Path

import numpy as np
import pytest
from playground_driver import Driver, eventually
from playwright.sync_api import expect

from lsq_helpers import datasets
from lsq_helpers.live import Playground

FROZEN = Path(__file__).parents[1] / "data" / "playground-storage-v1.json"
TALL = {"viewport": {"width": 900, "height": 1200}}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "remembers.html"
    Playground.from_scene("outliers", controls=["all", "remember"]).save_html(path)
    return path.as_uri()


@pytest.fixture
def figure(new_page, address):
    page = new_page(**TALL)
    page.goto(address)
    return Driver(page)


def in_a_new_tab(figure, address):
    page = figure.page.context.new_page()
    page.goto(address)
    return Driver(page)


def edit(figure):
    before = figure.snapshot()["points"]
    figure.drag(figure.position(0), (20, -15))
    assert (after := figure.snapshot()["points"]) != before
    return after


def test_work_survives_a_change_of_scene_a_reload_and_back(figure):
    outliers = edit(figure)
    figure.choose("Scene", "Unequal classes")
    figure.choose("Compare with", "LDA")
    figure.press("Quadratic")
    figure.root.get_by_label("Probe").check()
    unequal = edit(figure)

    def leave_and_go_back():
        figure.page.goto("about:blank")
        figure.page.go_back()

    for come_back in (figure.page.reload, leave_and_go_back):
        come_back()
        expect(figure.scene).to_have_text("Unequal classes")
        expect(figure.message).to_contain_text("as you left it")
        expect(figure.root.get_by_label("Probe")).to_be_checked()
        shot = figure.check_fits(degree=2)
        assert (shot["points"], shot["compare"]) == (unequal, "lda")

    figure.choose("Scene", "Outliers")
    assert figure.snapshot()["points"] == outliers
    figure.press("Reset")
    figure.page.reload()
    np.testing.assert_array_equal(figure.points(), datasets.outliers().X)
    expect(figure.message).to_be_empty()


def test_a_figure_that_was_not_asked_to_remember_stores_nothing(show):
    figure = Driver(show(Playground.from_scene("outliers", controls="all"), **TALL))
    edit(figure)
    figure.page.reload()
    np.testing.assert_array_equal(figure.points(), datasets.outliers().X)
    assert figure.page.evaluate("localStorage.length") == 0


def test_a_link_is_a_scene_of_its_own_and_overwrites_nothing(figure):
    figure.choose("Scene", "Penguins")
    link, shared = figure.link(), figure.snapshot()["points"]
    own = edit(figure)

    opened = in_a_new_tab(figure, link)
    expect(opened.scene).to_have_text("Penguins (shared)")
    assert opened.snapshot()["points"] == shared
    opened.press("Quadratic")
    later = edit(opened)
    opened.page.reload()
    for tab in (opened, in_a_new_tab(figure, link)):
        expect(tab.message).to_contain_text("as you left it")
        assert tab.check_fits(degree=2)["points"] == later
    tab.press("Reset")
    assert tab.check_fits()["points"] == shared

    tab.choose("Scene", "Penguins")
    tab.page.reload()
    assert tab.snapshot()["points"] == own
    tab.choose("Scene", "Penguins (shared)")
    tab.press("Remove from menu")
    tab.page.reload()
    expect(tab.scene).to_have_text("Outliers")
    expect(tab.root.get_by_role("option", name="shared")).to_have_count(0)


def test_an_older_tab_does_not_wipe_what_a_newer_one_did(figure, address):
    newer = in_a_new_tab(figure, address)
    newer.choose("Scene", "Masking")
    work = edit(newer)
    figure.choose("Scene", "Masking")
    figure.page.reload()
    assert figure.snapshot()["points"] == work


def test_two_tabs_on_one_scene_keep_each_others_work(figure, address):
    other = in_a_new_tab(figure, address)
    edit(other)
    eventually(lambda: figure.snapshot()["points"], other.snapshot()["points"])
    work = edit(figure)
    eventually(lambda: other.snapshot()["points"], work)
    other.choose("Compare with", "LDA")
    other.page.keyboard.press("Control+z")
    other.page.keyboard.press("Control+z")
    figure.page.reload()
    assert figure.snapshot()["points"] == work


@pytest.mark.parametrize("controls", [["edit", "remember"], ["all", "remember"]])
def test_new_data_are_drawn_and_work_on_the_old_is_kept(new_page, tmp_path, controls):
    def draw(X):
        Playground(X, [0, 1, 1], controls=controls).save_html(tmp_path / "page.html")
        figure.page.goto((tmp_path / "page.html").as_uri())
        return figure.snapshot()["points"]

    figure, old, new = Driver(new_page(**TALL)), [[0, 0], [1, 2], [3, 1]], [[1, 1], [4, 2], [3, 5]]
    draw(old)
    work = edit(figure)
    assert draw(new) == new
    figure.choose("Scene", "Earlier work")
    assert figure.snapshot()["points"] == work
    assert draw(old) == work


def test_damaged_work_is_reported_and_the_rest_comes_back(figure):
    work = edit(figure)
    figure.choose("Scene", "Masking")
    edit(figure)
    figure.page.evaluate(
        """const key = Object.keys(localStorage).find((key) => key.endsWith(" masking"));
        localStorage[key] = localStorage[key].slice(0, -9);"""
    )
    figure.page.reload()
    expect(figure.message).to_contain_text("damaged")
    np.testing.assert_array_equal(figure.points(), datasets.masking().X)
    figure.choose("Scene", "Outliers")
    assert figure.snapshot()["points"] == work


def test_the_reader_is_told_while_the_storage_is_full(figure):
    figure.page.evaluate(
        """for (let size = 2 ** 23; size > 1; size /= 2) {
            try { localStorage[size] = "x".repeat(size) } catch {}
        }"""
    )
    edit(figure)
    expect(figure.message).to_contain_text("storage is full")
    figure.page.evaluate("localStorage.clear()")
    edit(figure)
    expect(figure.message).to_be_empty()


def test_work_stored_in_version_1_opens_for_ever(page, hosted):
    page.add_init_script(f"Object.assign(localStorage, {FROZEN.read_text('utf-8')})")
    page.goto(f"{hosted}chapters/playground.html")
    figure = Driver(page)
    expect(figure.scene).to_have_text("fruit.csv")
    expect(figure.root.get_by_label("Losses")).not_to_be_checked()
    expect(figure.root.locator(".lsq-legend")).to_contain_text("pêche")
    shot = figure.check_fits()
    assert (shot["points"], shot["labels"]) == ([[1, 2], [2, 1.5], [4, 5], [5, 3]], [0, 1, 0, 0])
    assert shot["compare"] == "hinge"
    figure.press("Reset")
    assert figure.snapshot()["labels"] == [1, 1, 0, 0]

    figure.choose("Scene", "Outliers")
    records = json.loads(FROZEN.read_text("utf-8"))
    stored = next(json.loads(text) for key, text in records.items() if key.endswith(" outliers"))
    shot = figure.check_fits(degree=2)
    assert shot["points"] == stored["work"]["points"] and sum(shot["outliers"]) == 0
