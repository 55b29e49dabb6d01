"""A figure in hosts that are neither the book nor JupyterLab."""

import json

from playground_driver import Driver
from playwright.sync_api import expect

from lsq_helpers.live import Playground
from tools import web


def mount(page, style=""):
    """Draw a playground inside a shadow root, as marimo does."""
    page.set_content(f"<style>{style}</style><div></div>")
    page.add_script_tag(path=web.SCRIPT)
    figure = Playground.from_scene("outliers")
    page.evaluate(
        """(state) => {
            const shadow = document.querySelector("div").attachShadow({ mode: "open" });
            lsqFigures.start(JSON.parse(state), shadow.appendChild(document.createElement("div")));
        }""",
        json.dumps(figure.page_state()),
    )
    return Driver(page)


def test_a_dark_system_with_the_widgets_light_style_sheet_stays_readable(new_page):
    figure = mount(new_page(color_scheme="dark"), ":root { --jp-layout-color0: white }")
    expect(figure.root).to_have_css("color", "rgb(230, 234, 238)")
    expect(figure.root).to_have_css("background-color", "rgb(20, 24, 30)")


def test_in_a_shadow_root_the_chosen_point_survives_a_visit_to_the_controls(page):
    figure = mount(page)
    start = figure.points()
    page.mouse.click(*figure.position(7))
    figure.root.get_by_role("button", name="Copy link").focus()
    page.evaluate("new Promise((done) => setTimeout(done, 20))")
    figure.area.focus()
    page.keyboard.press("ArrowUp")
    assert (figure.points() != start).any(axis=1).nonzero()[0].tolist() == [7]
