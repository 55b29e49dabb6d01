import numpy as np
import pandas as pd
import pytest
import sympy
from numpy.testing import assert_allclose
from small_figure_driver import PHONE, Driver, show_together

from lsq_helpers import least_squares, live, logistic, model
from lsq_helpers.models import MODELS

LABELS = np.repeat([0, 1, 2], 5)
LINE = 3.0 * (LABELS - 1) + np.tile(np.linspace(-0.8, 0.8, 5), 3)


@pytest.fixture
def line(page, tmp_path):
    return show_together(page, tmp_path, [live.OutputCurves(LINE, LABELS, controls="all")])[0]


def assert_matches_python(state):
    X = model.polynomial(np.c_[state["x"]], state["degree"])
    T = model.one_hot(state["labels"])
    if state["model"] != "logistic":
        Y = model.outputs(X, least_squares.fit(X, T))
        assert_allclose(state["outputs"]["leastSquares"], Y, atol=1e-8, rtol=0)
        assert state["errors"]["leastSquares"] == np.sum(Y.argmax(axis=1) != state["labels"])
        assert state["outside"]["leastSquares"] == np.any(abs(Y - 0.5) > 0.5 + 1e-9, axis=1).sum()
    if state["model"] != "least_squares":
        Y = logistic.probabilities(X, logistic.fit(X, T))
        assert_allclose(state["outputs"]["logistic"], Y, atol=1e-4, rtol=0)


def test_seeded_scenes_match_python(page, tmp_path):
    rng = np.random.default_rng(2)
    scenes = []
    for degree, N in [*((d, 60) for d in range(1, 10)), (9, 25), (5, 200), (2, 20_000)]:
        labels = np.arange(N) % rng.integers(2, 6)
        x = rng.normal(labels - labels.mean(), rng.choice([0.1, 0.5, 1.5]))
        scenes.append(live.OutputCurves(x, labels, model="both", degree=degree))
    for figure in show_together(page, tmp_path, scenes):
        assert_matches_python(figure.state)
        assert figure.message == ""


def test_every_model_in_the_table_is_drawn_as_itself(page, tmp_path):
    x = np.random.default_rng(3).normal(LINE / 3, 0.5)
    scenes = [live.OutputCurves(x, LABELS, model=key, degree=2) for key in MODELS]
    X, T = model.polynomial(np.c_[x], 2), model.one_hot(LABELS)
    for figure, row in zip(show_together(page, tmp_path, scenes), MODELS.values(), strict=True):
        (drawn,) = (Y for Y in figure.state["outputs"].values() if Y is not None)
        assert_allclose(drawn, row.shown(model.outputs(X, row.fit(X, T, row.ridge))), atol=1e-4)
        assert figure.text(".lsq-curves-title").lower().startswith(row.name.lower())


def test_a_far_point_stays_in_view_and_the_lines_flatten_beside_their_first_place(show):
    labels = np.repeat([0, 1], 30)
    x = np.random.default_rng(0).normal(loc=2 * labels - 1)
    figure = Driver(show(live.OutputCurves(x, labels, model="both")))
    panel = figure.root.locator("[data-lsq-model=least_squares]")
    area, far = panel.get_by_role("application").last.bounding_box(), int(x.argmax())
    for _ in range(3):
        start = figure.position(far)
        figure.drag(start, (area["x"] + area["width"], start[1]))
    assert figure.state["outputs"]["leastSquares"][far][1] > 1.9
    for dot in panel.locator(".lsq-curves-dot").all():
        box = dot.bounding_box()
        assert area["y"] < box["y"] + box["height"] / 2 < area["y"] + area["height"]
    rise = "path => path.getBBox().height"
    now, before = (panel.locator(kind).first for kind in (".lsq-line", ".lsq-curves-ghost"))
    assert now.evaluate(rise) < before.evaluate(rise) / 2
    figure.press("Reset")
    assert figure.state
    assert before.evaluate(rise) == 0


def test_on_a_phone_the_slider_is_near_both_plots(show):
    figure = Driver(show(live.OutputCurves(LINE, LABELS, model="both", controls="all"), **PHONE))
    slider = figure.root.get_by_role("slider").bounding_box()["y"]
    for plot in figure.root.get_by_role("application", name="the outputs").all():
        box = plot.bounding_box()
        assert max(box["y"] + box["height"] - slider, slider - box["y"]) < 560


def test_extreme_features_match_exact_arithmetic(page, tmp_path):
    features = [np.append(LINE[:-1], 1e9), LINE + 1e9, LINE * 1e-12, LINE * 1e25]
    scenes = [live.OutputCurves(x, LABELS, model="both", degree=4) for x in features]
    T = sympy.Matrix(model.one_hot(LABELS).astype(int))
    for figure, x in zip(show_together(page, tmp_path, scenes), features, strict=True):
        X = sympy.Matrix([[sympy.Rational(value) ** p for p in range(5)] for value in x])
        exact = np.array(X * (X.T * X).LUsolve(X.T * T), dtype=float)
        assert_allclose(figure.state["outputs"]["leastSquares"], exact, atol=1e-8, rtol=0)
        assert (figure.state["outputs"]["logistic"] is None) == ("extreme" in figure.message)
        figure.assert_sound()


def test_awkward_scenes_are_explained(page, tmp_path):
    cases = [
        ([2, 2, 2], [0, 1, 1], "just one value of x", [1 / 3, 2 / 3]),
        ([0, 0, 1, 1], [0, 1, 1, 1], "only 2 different values", [0.5, 0.5]),
        ([0, 1, 2, 3], [0, 0, 2, 2], "no points in class 2", [1, 0, 0]),
        ([0, 1, 2, 3], [0, 0, 0, 0], "needs points in two classes", [1, 0]),
    ]
    scenes = [live.OutputCurves(x, labels, model="both", degree=3) for x, labels, *_ in cases]
    for figure, (*_, words, first) in zip(
        show_together(page, tmp_path, scenes), cases, strict=True
    ):
        assert words in figure.message
        assert_allclose(figure.state["outputs"]["leastSquares"][0], first, atol=1e-12)
        figure.assert_sound()


def test_masking_and_its_two_cures(line):
    assert "5 of 15 wrong" in line.text(".lsq-curves-title")
    assert "Never the winner on this plot: class 2" in line.text(".lsq-curves-reading")
    assert line.text(".lsq-curves-winner") == "class 1class 3"
    line.press("logistic")
    assert line.text(".lsq-curves-winner") == "class 1class 2class 3"
    line.press("both")
    line.root.get_by_role("slider").press("ArrowRight")
    assert line.state["errors"] == {"leastSquares": 0, "logistic": 0}


def test_dragging_refits_before_release_and_reset_returns(line):
    line.press("both")
    line.drag(line.position(7), line.position(7, 4.5), release=False)
    assert line.state["x"][7] == pytest.approx(4.5, abs=0.05)
    assert_matches_python(line.state)
    line.page.mouse.up()
    line.press("drag its class")
    line.drag(line.position(0), line.position(0, LINE[0] + 1))
    assert_allclose(line.state["x"][:7], LINE[:7] + (LABELS[:7] == 0), atol=0.05)
    line.press("Reset")
    assert (line.state["x"], line.state["model"]) == (LINE.tolist(), "least_squares")


def test_a_point_at_the_edge_gets_room_to_go_further(line):
    for key in ["Tab", "p", *["Shift+ArrowRight"] * 12]:
        line.page.keyboard.press(key)
        line.page.evaluate("new Promise(requestAnimationFrame)")  # The view widens as it is drawn.
    assert line.state["x"][14] > 7
    assert_matches_python(line.state)


def test_the_probe_writes_out_the_outputs_and_marks_strays(line):
    area = line.root.get_by_role("application", name="Least squares: the outputs")
    line.page.mouse.click(line.position(0, 4)[0], area.bounding_box()["y"] + 50)
    W = least_squares.fit(np.c_[LINE], model.one_hot(LABELS))
    y = [f"{value:.2f}".replace("-", "−") for value in model.outputs([[4]], W)[0]]
    assert line.text(".lsq-curves-reading").startswith(f"At 4: {' + '.join(y)} = 1.00")
    assert line.root.locator(".lsq-curves-stray").all_text_contents() == [y[0]]


def test_names_stay_text(show):
    name = "</script><img src=x> $a_b$"
    figure = Driver(show(live.OutputCurves(pd.Series([0, 1, 2], name=name), [name, "b", "b"])))
    assert figure.text(".lsq-x-name") == name
    assert name in figure.text(".lsq-curves-key")
    assert figure.page.locator("img").count() == 0


def test_squares_show_what_a_far_point_and_copies_of_a_class_do(show):
    x, labels = [0, 1, 2, 3, 2.75], [0, 0, 1, 1, 1]
    five = Driver(show(live.OutputCurves(x, labels, controls=["squares"], span=(-1, 11))))
    assert "squares is 0.20.The boundary is at 1.5." in five.text(".lsq-curves-reading")
    five.drag(five.position(4), five.position(4, 10))
    assert "The boundary is at 2.04." in five.text(".lsq-curves-reading")

    four = Driver(show(live.OutputCurves(x[:4], labels[:4], controls=["copies"])))
    four.root.get_by_role("slider").fill("10")
    assert "The boundary is at 0.881." in four.text(".lsq-curves-reading")
    assert "1 of 22 wrong" in four.text(".lsq-curves-title")
