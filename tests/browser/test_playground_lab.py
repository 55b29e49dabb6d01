"""The playground under a kernel, in a running JupyterLab."""

import nbformat
import numpy as np
from playground_driver import Driver, eventually
from playwright.sync_api import expect

WINDOW = {"viewport": {"width": 1300, "height": 1400}}
SET_UP = """\
import gc, weakref, ipywidgets
from lsq_helpers import live
from sklearn.neighbors import KNeighborsClassifier
made = []"""
FIGURE = """\
figure = live.Playground.from_scene("outliers", controls=["outliers", "edit", "share"])
made.append(weakref.ref(figure))
display(figure)"""
SLIDER = """\
slider = ipywidgets.FloatSlider(min=0, max=30)
ipywidgets.link((figure, "distance"), (slider, "value"))
live.needs_kernel(slider, figure.still())"""


def test_the_figure_and_python_keep_in_step(lab, new_page):
    page = new_page(**WINDOW)
    lab.run(page, SET_UP, FIGURE, SLIDER)
    figure = Driver(page)
    expect(figure.area).to_be_visible(timeout=30_000)
    expect(page.get_by_text("This is a still picture")).to_have_count(0)

    def python(expression, before=""):
        return lab.evaluate(page, expression, before)

    def agree():
        eventually(lambda: python("figure.points") == figure.snapshot()["points"], True)
        return figure.check_fits()

    start = figure.points()
    figure.drag(figure.position(110), (50, -30))
    assert agree()["points"][110][0] > start[110, 0]
    figure.slide("distance", 0.6)
    agree()
    assert python("slider.value") == python("figure.distance") > 11

    # Each tick of a linked slider reaches the figure by itself, and one Undo takes back them all.
    before, handle = figure.points(), page.locator(".noUi-handle").bounding_box()
    x, y = handle["x"] + 8, handle["y"] + 8
    page.mouse.move(x, y)
    page.mouse.down()
    for left in (12, 24, 35):
        distance = python("figure.distance")
        page.mouse.move(x - left, y)
        eventually(lambda was=distance: python("figure.distance") < was, True)
        agree()
    page.mouse.up()
    figure.press("Undo")
    np.testing.assert_array_equal(agree()["points"], before)
    python("0", before="figure.number = 3; figure.ridge_least_squares = 2.5")
    shot = agree()
    assert len(shot["points"]) == 103 and shot["ridge"]["leastSquares"] == 2.5

    # JupyterLab would take these keys to add a cell, change its type and move between cells.
    page.mouse.click(*figure.position(0))
    for key in ("ArrowDown", "2", "a", "d", "d"):
        page.keyboard.press(key)
    moved = agree()
    assert moved["points"][0][1] < shot["points"][0][1]
    assert python("[figure.labels[0], len(figure.labels)]") == [1, 104]
    expect(page.locator(".jp-Notebook .jp-CodeCell")).to_have_count(3)

    figure.root.get_by_role("slider", name="Number").press("ArrowUp")
    moved = agree()
    assert python("figure.number") == 4

    link = figure.link()
    assert link.startswith("#lsq-v")
    assert python(f"live.Playground.from_link({link!r}).points") == moved["points"]

    python("0", before="figure.classifier = KNeighborsClassifier(1)")
    overlay = figure.root.locator(".lsq-overlay")
    expect(figure.root).to_contain_text("KNeighborsClassifier: 0 of 105", timeout=20_000)
    outline = overlay.get_attribute("d")
    figure.drag(figure.position(1), (120, 10), release=False)
    expect(figure.root).to_contain_text("refits when you let go")
    assert not overlay.get_attribute("d")
    page.mouse.up()
    expect(figure.root).to_contain_text("KNeighborsClassifier: 0 of 105", timeout=20_000)
    assert overlay.get_attribute("d") not in ("", outline)

    lab.command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(figure.root).to_have_attribute("data-lsq-theme", "dark", timeout=20_000)
    lab.command(page, "apputils:change-theme", theme="JupyterLab Light")
    expect(figure.root).to_have_attribute("data-lsq-theme", "light", timeout=20_000)


def test_after_a_drag_the_notebook_still_saves_runs_and_reloads(lab, new_page):
    page, frames = new_page(**WINDOW), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    lab.run(page, "from lsq_helpers import live; made = []; import weakref", FIGURE, "1 + 1")
    figure = Driver(page)
    expect(figure.area).to_be_visible(timeout=30_000)
    path = lab.folder / page.evaluate("jupyterapp.shell.currentWidget.context.path")

    start = figure.points()
    figure.drag(figure.position(110), (50, -30))
    page.keyboard.press("Control+z")
    np.testing.assert_array_equal(figure.points(), start)
    figure.drag(figure.position(110), (50, -30))
    with page.expect_response(
        lambda response: (
            response.request.method == "PUT"
            and path.name in response.url
            and "/contents/" in response.url
        )
    ):
        page.keyboard.press("Control+s")
    assert nbformat.read(path, 4).cells[1].outputs

    frames.clear()
    page.keyboard.press("Shift+Enter")
    eventually(lambda: lab.evaluate(page, "len(made)"), 2)
    expect(figure.area).to_be_visible(timeout=30_000)
    frames = [frame if isinstance(frame, bytes) else frame.encode() for frame in frames]
    assert sum(frame.count(b"var lsqFigures") for frame in frames) == 1

    lab.command(page, "docmanager:save")
    page.reload()
    expect(figure.area).to_be_visible(timeout=60_000)
    figure.slide("Number", 0)
    eventually(lambda: lab.evaluate(page, "figure.number"), 0)

    # What was saved needs neither the kernel nor any other file.
    alone = new_page()
    alone.set_content(nbformat.read(path, 4).cells[1].outputs[0].data["text/html"])
    Driver(alone).check_fits()


def test_a_figure_survives_any_number_of_saves_with_no_kernel(lab, new_page, faults):
    page = new_page(**WINDOW)
    lab.run(
        page, "from lsq_helpers import live; live.ErrorBowl();", FIGURE.split("\n")[0], "figure"
    )
    figure = Driver(page)
    name = page.evaluate("jupyterapp.shell.currentWidget.context.path")
    for restart in (True, False):
        expect(figure.area).to_be_visible(timeout=60_000)
        figure.drag(figure.position(3), (15, -10))
        left = figure.snapshot()["points"]
        if restart:
            page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        lab.command(page, "docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        lab.open(page, name)
        expect(figure.area).to_be_visible(timeout=60_000)
        assert figure.snapshot()["points"] == left
    assert 'error_bowl",' not in (lab.folder / name).read_text("utf-8")  # It was never shown.
    faults[:] = [fault for fault in faults if "debugger" not in fault]  # It minds a shutdown.


def test_running_a_cell_again_leaks_nothing(lab, new_page):
    page = new_page(**WINDOW)
    lab.run(page, SET_UP, FIGURE)
    figure = Driver(page)
    expect(figure.area).to_be_visible(timeout=30_000)
    widgets = "len(ipywidgets.widgets.widget._instances)"
    count = lab.evaluate(page, widgets, before="first = figure")

    for _ in range(4):
        figure.root.evaluate("root => { (window.old ??= []).push(new WeakRef(root)) }")
        lab.command(page, "notebook:run-cell")
        expect(figure.area).to_be_visible(timeout=30_000)
    expect(page.locator("[data-lsq-figure]")).to_have_count(1)
    # The news that a view has gone may reach Python one run late.
    assert lab.evaluate(page, widgets) <= count + 2
    assert lab.evaluate(page, "[made[i]() is None for i in (1, 2)]", "gc.collect()") == [True] * 2

    def alive():
        page.request_gc()
        return page.evaluate("old.slice(1, -1).filter((ref) => ref.deref()).length")

    eventually(alive, 0)

    # A figure that the reader kept from an earlier run still works when it is shown again.
    page.evaluate(
        "jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource('first')"
    )
    lab.command(page, "notebook:run-cell")
    expect(figure.area).to_be_visible(timeout=30_000)
    figure.slide("Number", 0)
    eventually(lambda: lab.evaluate(page, "first.number"), 0)
