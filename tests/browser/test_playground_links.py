"""A copied link carries a scene exactly, and a bad one does no harm."""

import base64
import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from playground_driver import Driver
from playwright.sync_api import expect

from lsq_helpers.live import Playground

FROZEN = (Path(__file__).parents[1] / "data" / "playground-link-v1.txt").read_text("utf-8").strip()


@pytest.fixture(scope="module")
def two_figures(tmp_path_factory):
    figures = [Playground.from_scene("outliers", controls=c) for c in (["outliers"], "all")]
    pieces = [figure._repr_mimebundle_()[0]["text/html"] for figure in figures]
    path = tmp_path_factory.mktemp("page") / "two.html"
    path.write_text(f'<!doctype html><meta charset="utf-8">{"".join(pieces)}', encoding="utf-8")
    return path.as_uri()


def test_a_link_restores_the_exact_scene_in_its_own_figure(new_page, two_figures):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(two_figures)
    first, second = Driver(page, 0), Driver(page, 1)
    untouched = first.snapshot()
    second.root.get_by_label("Scene", exact=True).select_option("penguins")
    second.slide("Number", 0.2)
    second.slide("Ridge for least squares", 0.5)
    second.press("Quadratic")
    second.area.scroll_into_view_if_needed()
    second.drag(second.position(5), (13, 7))
    link, shot = second.link(), second.snapshot()
    expect(second.root.locator(".lsq-link")).to_have_text("Link copied.")
    assert page.evaluate("navigator.clipboard.readText()") == link
    assert first.snapshot() == untouched
    assert Playground.from_link(link).points == shot["points"]

    other = new_page()
    other.goto(link)
    expect(Driver(other, 1).scene).to_have_text("Shared link")
    restored = Driver(other, 1).check_fits(degree=2)
    assert restored | {"weights": None} == shot | {"weights": None}
    expect(Driver(other, 1).area).to_be_in_viewport()
    assert Driver(other, 1).link() == link
    assert Driver(other, 0).snapshot() == untouched


def test_a_version_1_link_opens_for_ever(page, two_figures):
    page.goto(two_figures + FROZEN)
    expect(Driver(page).scene).to_have_text("Shared link")
    shot = Driver(page).snapshot()
    assert shot["points"] == [[0.1, 2], [1 / 3, -1e-7], [5, 5]]
    assert (shot["labels"], shot["outliers"]) == ([1, 0, 0], [False, False, True])
    assert shot["ridge"] == {"leastSquares": 0.5, "logistic": 0.01}


def test_a_bad_link_gives_a_message_and_leaves_the_scene_alone(page, two_figures):
    settings = Playground([[0, 0], [1, 1]], [0, 1]).get_state()["_scene"]

    def made(record=(0, 0, 1), place=0, **changes):
        data = json.dumps(settings | changes).encode() + b"\0" + struct.pack("<ddB", *record)
        payload = base64.urlsafe_b64encode(data).decode().rstrip("=")
        return f"#lsq-v1-{place}-{zlib.crc32(f'v1-{place}-{payload}'.encode()):08x}-{payload}"

    page.goto(two_figures)
    figure = Driver(page)
    invalid = [made((np.nan, 0, 0)), made((0, 0, 2)), made(classes=[1, 1]), made(classes="ab")]
    invalid += [made(ridge=None), made(features=3), made(axisNames=[1, 2]), made(distance=-1)]
    for fragment, message in {
        FROZEN[:-4]: "cut or altered",
        FROZEN[:7]: "cut or altered",
        FROZEN[:-9] + "x" + FROZEN[-8:]: "cut or altered",
        FROZEN.replace("v1", "v9", 1): "version 9",
        made(place=7): "this page lacks",
        **dict.fromkeys(invalid, "valid scene"),
    }.items():
        page.goto(two_figures + made())
        expect(figure.message).to_contain_text("one class")
        page.goto(two_figures + fragment)
        expect(figure.message).to_contain_text(message)
        expect(figure.message).to_be_in_viewport()
        assert figure.snapshot()["points"] == [[0, 0]]


def test_a_long_link_comes_with_a_warning(show):
    X = np.random.default_rng(0).normal(size=(200, 2))
    figure = Driver(show(Playground(X, X[:, 0] > 0)))
    length = len(figure.link())
    expect(figure.root).to_contain_text(f"It is {length:,} characters long, and chat tools may cut")
