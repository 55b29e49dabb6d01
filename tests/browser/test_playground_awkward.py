"""Awkward data give the right fit or a plain message, and ties and crowds can be read."""

import csv
from urllib.request import urlopen

import numpy as np
import pytest
from PIL import Image, ImageColor
from playground_driver import Driver, eventually
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier

from lsq_helpers import logistic, model, palette
from lsq_helpers.live import Playground

LABELS = np.arange(30) % 2
CLOUD = np.random.default_rng(0).normal(size=(30, 2)) + LABELS[:, None]
SQUARE = [[0.1, 0.1], [0.7, 0.7], [0.1, 0.7], [0.7, 0.1]]

# The points, their labels, the options, the message, and whether there is a boundary.
CASES = {
    "one line": (CLOUD[:, [0, 0]] * [1, 0.3], LABELS, {}, "lie on one line", True),
    "one spot": (CLOUD * 0 + 0.1, LABELS, {}, "on one spot", False),
    "no slope": (SQUARE, [0, 0, 1, 1], {}, "no boundary for least squares", False),
    "empty class": (CLOUD, 2 * LABELS, {}, "No point is in class 2", True),
    "separable": (CLOUD + 9 * LABELS[:, None], LABELS, {"ridge_logistic": 0}, "separable", True),
    "far point": (np.vstack([[-1e7, -3e6], CLOUD[1:]]), LABELS, {"ridge_logistic": 0}, "", True),
    "scales": (CLOUD * [1e-9, 1e9], LABELS, {}, "", True),
    "offset": (CLOUD + [1e6, -1e6], LABELS, {}, "", True),
}


def downloaded(figure):
    with figure.page.expect_download() as download:
        figure.press("Download CSV")
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("name", CASES)
def test_awkward_points(show, name):
    X, labels, options, message, has_boundary = CASES[name]
    figure = Driver(show(Playground(X, labels, controls=["losses", "probe"], **options)))
    figure.check_fits()
    if message:
        expect(figure.message).to_contain_text(message)
    else:
        expect(figure.message).to_be_empty()
    assert bool(len(figure.boundary("leastSquares"))) == has_boundary
    figure.drag(figure.position(0), (15, -10))
    assert not np.array_equal(figure.check_fits()["points"], X)
    assert not any(word in figure.root.inner_html() for word in ("NaN", "Infinity", "undefined"))


def test_deleting_down_to_one_point_leaves_a_message_and_no_boundary(show):
    figure = Driver(show(Playground(SQUARE[:2], ["a", "b"], controls="all")))
    figure.press("Delete")
    figure.page.mouse.click(*figure.position(1))
    assert figure.snapshot()["weights"] == {"leastSquares": None, "logistic": None}
    expect(figure.message).to_contain_text("Every point is in one class")
    assert len(figure.boundary("leastSquares")) == 0
    figure.page.mouse.click(*figure.position(0))
    expect(figure.message).to_contain_text("last point")


def test_numbers_that_overflow_get_a_message(show):
    figure = Driver(show(Playground(CLOUD * 1e99, LABELS, features="quadratic")))
    expect(figure.message).to_contain_text("too large")


def test_the_most_points_allowed(show):
    labels = np.arange(20_000) % 5
    X = np.random.default_rng(1).normal(size=(20_000, 2)) + labels[:, None]
    figure = Driver(show(Playground(X, labels)))
    figure.drag(figure.position(0), (20, 20))
    figure.check_fits()
    figure.press("Add class 1")
    figure.area.click(position={"x": 30, "y": 40})
    expect(figure.message).to_contain_text("at most 20,000")


def test_text_stays_text_in_the_page_and_in_the_csv(show):
    names = ["</script><img src=x onerror=alert(1)>", '=1+1;@A1,"$x$"']
    figure = Driver(show(Playground(SQUARE, [*names, *names], axis_names=["<b>é", "-2+3"])))
    expect(figure.root.locator(".lsq-legend > span")).to_have_text(names)
    expect(figure.root.locator(".lsq-x-name").first).to_have_text("<b>é")
    assert figure.page.locator("img").count() == 0
    head, *rows = downloaded(figure)
    assert head == ["<b>é", "'-2+3", "label", "outlier"]
    assert [[float(x), float(y)] for x, y, *_ in rows] == SQUARE
    assert [row[2] for row in rows[:2]] == [names[0], "'=1+1;'@A1,\"$x$\""]


def test_without_a_kernel_an_edit_removes_the_classifiers_boundary(show):
    figure = Driver(show(Playground(CLOUD, LABELS, classifier=DecisionTreeClassifier())))
    expect(figure.root).to_contain_text("DecisionTreeClassifier: 0 of 30 misclassified")
    assert figure.root.locator(".lsq-overlay").get_attribute("d")
    figure.drag(figure.position(0), (20, 20))
    expect(figure.root).to_contain_text("needs a kernel")
    assert not figure.root.locator(".lsq-overlay").get_attribute("d")


def test_the_csv_numbers_the_classes_as_the_legend_does(show):
    figure = Driver(show(Playground(SQUARE, [0, 1, 2, 1])))
    expect(figure.root.locator(".lsq-legend > span")).to_have_text([f"class {k}" for k in "123"])
    assert [row[2] for row in downloaded(figure)] == ["label", "1", "2", "3", "2"]


def test_points_on_one_spot_are_marked_and_counted(show):
    X = [[0.0, 1], [-0.0, 1], [0, 1], [2, 2], [3, 0], [1, 3]]
    figure = Driver(show(Playground(X, list("aabbab"))))
    count, key = figure.root.locator(".lsq-count"), figure.root.get_by_text("points on one spot")
    expect(key).to_be_visible()
    figure.page.mouse.move(*figure.position(0))
    expect(count).to_have_text("3 points here: 2 in a, 1 in b")
    figure.drag(figure.position(0), (40, 0))
    figure.page.mouse.move(*figure.position(0))
    expect(count).to_have_text("2 points here")
    figure.drag(figure.position(0), (0, 40))
    expect(key).to_be_hidden()


def test_rings_leave_most_of_a_misclassified_crowd_showing(show):
    labels = np.arange(4000) % 3
    X = np.random.default_rng(2).normal(size=(4000, 2)) + np.outer(labels, [6, 0])
    figure = Driver(show(Playground(X, labels)))
    W = figure.check_fits()["weights"]["leastSquares"]
    assert np.mean(model.classify(X, W)[labels == 1] != 1) > 0.6
    markers, rings = (
        np.asarray(Image.open(urlopen(canvas.evaluate("canvas => canvas.toDataURL()"))))
        for canvas in figure.area.locator("canvas").all()
    )
    colour = ImageColor.getrgb(palette.CLASS_COLOURS[1])
    masked = np.abs(markers[..., :3] - np.array(colour)).max(axis=2) < 10
    assert 0.05 < np.mean(rings[masked, 3] / 255) < 0.25


def test_a_fit_that_trails_is_exact_once_the_hand_rests(show):
    labels = np.arange(20_000) % 2
    X = np.random.default_rng(1).normal(size=(20_000, 2)) + labels[:, None]
    X[0] = 4, -3
    figure = Driver(show(Playground(X, labels)))
    start, to_data = figure.position(0), figure.to_data(X)
    figure.drag(start, (9000, 0), release=False)
    X[0] = to_data(figure.position(0))
    W = logistic.fit(X, model.one_hot(labels))

    # A snapshot would finish the fit itself, so read what is drawn.
    def is_exact():
        ends = to_data(figure.boundary("logistic"))
        return np.abs(model.outputs(ends, W) @ [1, -1]).max() < 1e-3

    eventually(is_exact, True)


@pytest.mark.parametrize("distance", [0, 2.2, 4])
def test_neither_the_tab_nor_the_help_covers_anything(show, distance):
    figure = Driver(show(Playground.from_scene("outliers", distance=distance)))
    figure.snapshot()
    tab = figure.root.locator(".lsq-tab").bounding_box()
    everywhere = "root => root.lsq.snapshot().points.map((_, n) => root.lsq.screenPosition(n))"
    offsets = np.array(figure.root.evaluate(everywhere)) - (tab["x"], tab["y"])
    assert not ((offsets > 0) & (offsets < (tab["width"], tab["height"]))).all(axis=1).any()
    assert float(figure.root.get_by_role("slider", name="distance").get_attribute("max")) >= 8

    figure.area.focus()
    name, keys = (figure.root.locator(s).bounding_box() for s in (".lsq-x-name", ".lsq-keys"))
    assert keys["y"] >= name["y"] + name["height"] - 1


def test_squares_of_timestamps_get_advice_and_no_wrong_boundary(show):
    X = np.column_stack([1.7e9 + 60 * np.arange(6), [0, 3, 1, 4, 2, 0]])
    figure = Driver(show(Playground(X, [0, 0, 1, 1, 0, 0], features="quadratic")))
    expect(figure.message).to_contain_text("Subtract an offset")
    assert figure.snapshot()["weights"]["leastSquares"] is None
