"""The two figures in three dimensions: the outputs as planes, and the projection."""

import numpy as np
import pytest
from playwright.sync_api import expect
from small_figure_driver import PHONE, Driver, show_together

from lsq_helpers import datasets, live, model
from lsq_helpers.models import MODELS

TALL = {"viewport": {"width": 760, "height": 900}}
KEYS = {"least squares": "least_squares", "logistic": "logistic", "squared hinge": "hinge"}


def python_outputs(state, labels):
    row, X = MODELS[state["model"]], np.array(state["points"])
    return row.shown(model.outputs(X, row.fit_present(X, model.one_hot(labels))))


def bare_spot(figure, right=0, down=0):
    box = figure.root.locator(".lsq-area").first.bounding_box()
    return [box["x"] + 30 + right, box["y"] + 30 + down]


def labels_of(figure):
    assert figure.state
    return " | ".join(figure.root.locator(".lsq-callouts > div:visible").all_text_contents())


def test_outliers_lever_least_squares_alone(new_page, tmp_path):
    X, labels, far, _ = datasets.outliers()
    page = new_page(**TALL)
    (planes,) = show_together(page, tmp_path, [live.OutputPlanes(X, labels, far)])
    assert "6 of 120 wrong (ringed). The outliers turn the boundary by 40°" in planes.text("p")
    assert "would be 3.0 here" in labels_of(planes)

    planes.drag(planes.position(110), planes.position(110, list(X[110] + [-2, -1.5])))
    shift = np.array(planes.state["points"]) - X
    assert shift[far] == pytest.approx(np.tile([-2, -1.5], (20, 1)), abs=0.15)
    assert not shift[~far].any()
    for name, key in KEYS.items():
        planes.press(name)
        assert planes.state["model"] == key
        assert planes.state["outputs"] == pytest.approx(
            python_outputs(planes.state, labels), abs=1e-8 if key == "least_squares" else 1e-4
        )
        assert ("by 0°" in planes.text("p")) == (key != "least_squares")
        planes.assert_sound()
    assert "slack" in labels_of(planes)

    # The drawn boundary is the fitted one: a place on it, found in Python, lies on the stroke.
    planes.press("least squares")
    bias, across, away = np.array(planes.state["weights"]) @ [-1, 1]
    on_line = """(line, [x, y]) => line.isPointInStroke(
        new DOMPoint(x, y).matrixTransform(line.getScreenCTM().inverse()))"""
    line = planes.root.locator(".lsq-planes-boundary")
    for off, expected in (0, True), (0.7, False):
        place = planes.position(0, [1, -(bias + across) / away + off])
        assert line.evaluate(on_line, place) == expected

    slider = planes.root.get_by_role("slider")
    slider.press("Home")
    slider.press("End")
    reach = np.array(planes.state["points"])[far].mean(axis=0) - X[~far].mean(axis=0)
    assert reach[0] > 0 > reach[1] and np.hypot(*reach) == pytest.approx(12, abs=0.1)


def test_the_view_turns_and_comes_back(new_page, tmp_path):
    X, labels, _, _ = datasets.masking()
    means = np.array([X[labels == k].mean(axis=0) for k in range(3)])
    X = X + (np.outer([-1, 0, 1], [2.2, -2.2]) - means)[labels]
    page = new_page(**TALL)
    (planes,) = show_together(page, tmp_path, [live.OutputPlanes(X, labels)])
    first = planes.state
    assert np.array(first["outputs"])[:, 1] == pytest.approx(np.full(180, 1 / 3))
    assert "class 2:\nnever on top" in labels_of(planes)
    assert "level,\nat 0.33" in labels_of(planes) and "cross\nat 0.33" in labels_of(planes)
    assert "No part of the floor goes to class 2" in planes.text("p")

    planes.drag(bare_spot(planes), bare_spot(planes, 50, 20))
    page.keyboard.press("s")
    turned = planes.state
    assert turned["azimuth"] - first["azimuth"] == pytest.approx(-20)
    assert turned["elevation"] - first["elevation"] == pytest.approx(11)
    assert turned["points"] == first["points"]

    elevation = "() => document.querySelector('.lsq').lsq.snapshot().elevation"
    planes.press("View from above")
    page.wait_for_function(f"({elevation})() === 90")
    origin, right, up = (np.array(planes.position(0, at)) for at in ([0, 0], [1, 0], [0, 1]))
    assert right - origin == pytest.approx([(origin - up)[1], 0], abs=1e-3)
    planes.drag(planes.position(70), planes.position(70, list(X[70] + 1)))
    assert "No part of the floor" not in planes.text("p")
    planes.press("Reset")
    page.wait_for_function(f"({elevation})() === {first['elevation']}")
    assert np.array(planes.state["points"]) == pytest.approx(X)


def test_the_residual_ends_at_right_angles(new_page, tmp_path):
    page = new_page(**TALL)
    (figure,) = show_together(page, tmp_path, [live.Projection([-1, 0.5, 1], [0, 1, 0.5])])
    X, t = np.array([[1, -1], [1, 0.5], [1, 1]]), np.array([0, 1, 0.5])
    figure.drag(figure.position(), figure.position([0.2, 0.8]))
    state = figure.state
    assert state["weights"] == pytest.approx([0.2, 0.8], abs=0.02)
    assert state["gradient"] == pytest.approx(X.T @ (X @ state["weights"] - t))
    assert "Not at right angles" in figure.text(".lsq-projection-numbers")

    best = np.linalg.lstsq(X, t)[0]
    figure.drag(figure.position(), [v + 3 for v in figure.position(list(best))])
    assert figure.state["weights"] == pytest.approx(best)
    assert "(0.00, 0.00)At right angles to the plane" in figure.text(".lsq-projection-numbers")
    page.keyboard.press("ArrowLeft")
    assert figure.state["weights"] != pytest.approx(best)

    figure.root.get_by_role("slider", name="Spread of x").press("Home")
    assert "column space: a line" in labels_of(figure)
    figure.press("Jump to the nearest")
    assert figure.state["outputs"] == pytest.approx([t.mean()] * 3)
    assert figure.state["gradient"] == pytest.approx([0, 0], abs=1e-12)
    figure.drag(figure.position(), bare_spot(figure))
    figure.assert_sound()


def test_a_finger_drags_turns_or_scrolls(new_page, tmp_path):
    page = new_page(**PHONE)
    figures = [live.OutputPlanes.from_scene("outliers"), live.Projection()]
    planes, _ = show_together(page, tmp_path, figures)
    first, start = planes.state, np.array(planes.position(110))
    planes.swipe(start, start - [40, 0])
    moved = planes.state
    assert moved["points"][110] != first["points"][110] and moved["azimuth"] == first["azimuth"]
    planes.swipe(bare_spot(planes), bare_spot(planes, 90))
    turned = planes.state
    assert turned["azimuth"] < first["azimuth"] - 20 and turned["points"] == moved["points"]
    planes.swipe(bare_spot(planes, 0, 90), bare_spot(planes))
    page.wait_for_function("scrollY > 0")
    assert planes.state == turned


def test_awkward_data_are_drawn_soundly(new_page, tmp_path):
    rng = np.random.default_rng(0)
    figures = [
        live.OutputPlanes(np.ones((4, 2)), [0, 0, 1, 1]),
        live.OutputPlanes([[0, 5], [1, 5], [2, 5]], [0, 1, 2], [0, 0, 1]),
        live.OutputPlanes([[0, 0], [1, 1]], ["<b>$a$", "<b>$a$"], [1, 1]),
        live.OutputPlanes(rng.normal(size=(40, 2)) * [1e-3, 1e6] + 1e4, np.arange(40) % 5),
        live.Projection([2, 2, 2], [0, 0, 0], weights=(0, 0)),
    ]
    for figure in figures:
        figure.still()
    for driver in show_together(new_page(**TALL), tmp_path, figures):
        driver.assert_sound()
        for name in KEYS if "model" in driver.state else []:
            driver.press(name)
            driver.assert_sound()


def test_they_are_widgets_with_sliders(lab, new_page):
    page = new_page(viewport={"width": 1280, "height": 2000})
    lab.run(
        page,
        "from lsq_helpers import live\nplanes = live.OutputPlanes.from_scene('outliers'); planes",
        "projection = live.Projection(); projection",
    )
    expect(page.locator("[data-lsq-figure]")).to_have_count(2, timeout=60_000)
    planes, projection = Driver(page, 0), Driver(page, 1)
    planes.root.get_by_role("slider").press("Home")
    projection.press("Jump to the nearest")
    traits = "[round(planes.distance, 6), [round(w, 3) for w in projection.weights]]"
    assert any(lab.evaluate(page, traits) == [0, [0.667, 0.5]] for _ in range(50))

    changes = "planes.distance, planes.azimuth, planes.model = 5, 10, 'hinge'"
    lab.evaluate(page, "0", before=f"{changes}; projection.spread = 0")
    expect(projection.root).to_contain_text("column space: a line")
    expect(planes.root.get_by_role("slider")).to_have_attribute("aria-valuetext", "5")
    assert (planes.state["azimuth"], planes.state["model"]) == (10, "hinge")
