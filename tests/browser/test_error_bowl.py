import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from small_figure_driver import show_together

from lsq_helpers import least_squares, live


@pytest.fixture
def bowl(page, tmp_path):
    figure = live.ErrorBowl([0, 2, 0, 2], [1, 0, 0, 0], weights=(0.5, 0.4))
    return show_together(page, tmp_path, [figure])[0]


def pixels(figure, selector):
    data = figure.root.locator(selector).first.get_attribute("d")
    return np.array(re.findall(r"[ML](\S+) ([^MLz]+)", data), dtype=float)


def test_numbers_contours_and_arrow_match_python(page, tmp_path):
    rng = np.random.default_rng(1)
    cases = [(np.full(5, 2.0), rng.normal(size=5)), (np.zeros(3), np.ones(3)), ([4.0], [1.0])]
    cases.append((np.append(rng.normal(size=9), 1e9), rng.normal(size=10)))
    for scale, offset, N in [(1, 0, 5), (1, 3, 50), (1e-6, 0, 9), (1e6, 0, 9), (2, 1, 20_000)]:
        cases.append((offset + scale * rng.normal(size=N), rng.normal(size=N)))
    figures = show_together(page, tmp_path, [live.ErrorBowl(*case) for case in cases])
    for figure, (x, t) in zip(figures, cases, strict=True):
        data, state = (np.c_[x], np.c_[t]), figure.state
        w = np.array(state["weights"], dtype=float)
        gradient = least_squares.gradient(*data, np.c_[w])[:, 0]
        assert state["error"] == pytest.approx(least_squares.error(*data, np.c_[w]), rel=1e-10)
        assert_allclose(state["gradient"], gradient, rtol=1e-8)
        assert_allclose(state["optimum"], least_squares.fit(*data)[:, 0], rtol=1e-8)
        assert state["unique"] == (np.ptp(x) > 0) == ("trough" not in figure.message)
        figure.assert_sound()

        # Read the drawing back into weights. The arrow starts at the point.
        start, tip = pixels(figure, ".lsq-bowl-arrow")[:2]
        per_unit = np.subtract(figure.position(*(w + 1).tolist()), figure.position())
        along = gradient * per_unit
        assert (tip - start) @ along / np.hypot(*(tip - start)) / np.hypot(*along) > 0.9999
        square = per_unit[0] == pytest.approx(-per_unit[1])
        assert square == ("different scales" not in figure.message)
        for point in w + (pixels(figure, ".lsq-bowl-level")[::12] - start) / per_unit:
            height = least_squares.error(*data, np.c_[point])
            assert height == pytest.approx(state["error"], rel=2e-3)


def test_dragging_fills_in_the_sums_before_release(bowl):
    bowl.drag(bowl.position(), bowl.position(0, 0), release=False)
    assert bowl.state["weights"] == [0, 0]
    sums = bowl.text(".lsq-bowl-sums")
    assert "[(−1)2 + 02 + 02 + 02] = 0.5" in sums
    assert "= −1 + 0 + 0 + 0 = −1" in sums


def test_steps_go_downhill_to_the_minimum_and_reset_returns(bowl):
    first = before = bowl.state
    for _ in range(3):
        bowl.press("Step downhill")
        after = bowl.state
        assert after["error"] < before["error"]
        assert np.dot(after["gradient"], before["gradient"]) == pytest.approx(0, abs=1e-12)
        before = after
    bowl.press("Jump to the minimum")
    assert_allclose(bowl.state["weights"], [0.5, -0.25])
    assert bowl.root.locator(".lsq-bowl-arrow").get_attribute("d") == ""
    bowl.press("Reset")
    assert bowl.state == first


def test_arrow_keys_move_one_weight_at_a_time(bowl):
    for key in ("Tab", "ArrowLeft"):
        bowl.page.keyboard.press(key)
    w0, w1 = bowl.state["weights"]
    assert w0 < 0.5 and w1 == 0.4


def test_no_spread_makes_a_valley_whose_floor_is_level(bowl):
    bowl.root.get_by_role("slider").press("Home")
    assert "trough" in bowl.message
    for w1 in (0.6, -0.5):
        bowl.drag(bowl.position(), bowl.position(0.26 - w1, w1))
        assert bowl.state["weights"][1] == pytest.approx(w1, abs=0.03)
        assert bowl.state["error"] == pytest.approx(0.375, abs=1e-12)
    bowl.assert_sound()


def test_on_a_phone_the_slider_shares_a_screen_with_either_plot(bowl):
    bowl.page.set_viewport_size({"width": 360, "height": 640})
    assert bowl.state
    slider = bowl.root.get_by_role("slider").bounding_box()
    for area in bowl.root.locator(".lsq-area").all():
        boxes = (slider, area.bounding_box())
        assert max(b["y"] + b["height"] for b in boxes) - min(b["y"] for b in boxes) < 450


def test_enlarged_the_troughs_message_is_all_on_the_screen(show):
    page = show(live.ErrorBowl(), viewport={"width": 1280, "height": 720})
    page.get_by_role("slider", name="Spread of x").fill("0")
    page.get_by_role("button", name="Enlarge").click()
    expect(page.get_by_text("now a trough")).to_be_in_viewport(ratio=1)
