"""Time a drag in the playground, beside ipywidgets and matplotlib, and in the two 3D scenes.

Run from the project's folder, on an idle machine: python -m tools.benchmarks.drag
"""

import argparse
import io
import os
import platform
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from itertools import product
from pathlib import Path

import ipywidgets
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from playwright.sync_api import Browser, sync_playwright

from lsq_helpers import least_squares, logistic, model, plots
from lsq_helpers.live import OutputPlanes, Playground, Projection
from lsq_helpers.live._figure import Figure as LiveFigure
from lsq_helpers.models import MODELS
from lsq_helpers.validation import Matrix
from tools import chromium

# A frame that is on time takes 16.7 ms, give or take the timer; the next chance comes at 33.3.
ON_TIME_MS = 20
CASES = ((2_000, "linear"), (2_000, "quadratic"), (20_000, "linear"))
RIVALS = [key for key in MODELS if key != "least_squares"]

# Once a frame: move the pointer, make the figure refit and draw, and note when that frame began.
# A message posted during a frame arrives after its style, layout and paint. Returns the times from
# frame to frame, from each move to the end of its paint, and by which the compared model trails.
DRAG = """async ([x, y, frames]) => {
    const root = document.querySelector("[data-lsq-figure]");
    const area = root.querySelector(".lsq-area");
    const channel = new MessageChannel();
    const [starts, updates, trails] = [[], [], []];
    let next = new Promise(requestAnimationFrame);
    for (let i = 0; i <= frames; i++) {
        starts.push(await next);
        next = new Promise(requestAnimationFrame); // first in its frame, as a real pointer event is
        const start = performance.now();
        const [clientX, clientY] = [x + 60 * Math.sin(i / 15), y + 60 * Math.sin(i / 11)];
        area.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
        const [drawnX] = root.lsq.screenPosition(0);
        if (i > 1 && Math.abs(drawnX - clientX) > 1.5) throw new Error("The point did not follow.");
        const { leastSquares, ...other } = root.lsq.lags();
        if (leastSquares !== 0) throw new Error("Least squares did not follow.");
        // Until the drag began, the positions of the first fit were not old at all.
        trails.push(Math.min(...Object.values(other), performance.now() - starts[0]));
        await new Promise((done) => {
            channel.port1.onmessage = done;
            channel.port2.postMessage(0);
        });
        updates.push(performance.now() - start);
    }
    return [starts.slice(1).map((start, i) => start - starts[i]), updates.slice(1), trails];
}"""


# The same for a scene in three dimensions, whose handle is wherever the mouse went down.
SWAY = """async ([x, y, frames]) => {
    const root = document.querySelector("[data-lsq-figure]");
    const area = root.querySelector(".lsq-area");
    const starts = [];
    let before = "";
    for (let i = 1; i <= frames; i++) {
        starts.push(await new Promise(requestAnimationFrame));
        const [clientX, clientY] = [x - 40 * Math.sin(i / 15), y + 8 * Math.sin(i / 11)];
        area.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
        const now = JSON.stringify(root.lsq.snapshot());
        if (now === before) throw new Error("The scene did not follow.");
        before = now;
    }
    return [starts.slice(1).map((start, i) => start - starts[i])];
}"""
HANDLE = "document.querySelector('[data-lsq-figure]').lsq.screenPosition({})"


def scene(N: int) -> tuple[Matrix, NDArray[np.intp]]:
    """The masking scene with N points. Least squares gets many wrong, so many need rings."""
    labels = np.arange(N) % 3
    axes = np.array([[1.1, 1.1], [0.4, -0.4]]) / np.sqrt(2)
    X = np.outer(labels - 1, [2.2, -2.2]) + np.random.default_rng(0).normal(size=(N, 2)) @ axes
    X[0] = (-4.5, -3.5)  # The point to drag starts clear of the rest.
    return X, labels


def drag(
    browser: Browser, figure: LiveFigure, frames: int, start: str, script: str
) -> list[Matrix]:
    """Press where the expression ``start`` says, and run ``script``. Returns the script's lists of
    milliseconds, and then the page's mean CPU time for a frame."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "figure.html"
        figure.save_html(path)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(path.as_uri())
        x, y = page.evaluate(start)
        page.mouse.move(x, y)
        page.mouse.down()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        times = page.evaluate(script, [x, y, frames])
        metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
        page.close()
    return [np.array(each) for each in (*times, 1000 * metrics["ThreadTime"] / frames)]


def interact(X: Matrix, labels: NDArray[np.intp], updates: int) -> Matrix:
    """Milliseconds from setting a slider to having the PNG. Sending and showing it are left out."""
    T = model.one_hot(labels)

    def redraw(shift: float) -> None:
        moved = np.vstack([X[0] + shift, X[1:]])
        figure = Figure(figsize=(8.6, 3.6), dpi=100)
        for ax, fit in zip(figure.subplots(1, 2), (least_squares.fit, logistic.fit), strict=True):
            W = fit(moved, T)
            plots.scatter(ax, moved, labels, model.classify(moved, W) != labels)
            plots.regions(ax, partial(model.outputs, W=W))
        figure.savefig(io.BytesIO(), format="png")
        drawn.append(shift)

    drawn: list[float] = []
    slider = ipywidgets.FloatSlider(0, min=0, max=1)
    times = []
    with redirect_stdout(io.StringIO()):
        ipywidgets.interactive(redraw, shift=slider).update()
        for shift in np.linspace(0, 1, updates + 1)[1:]:
            start = time.perf_counter()
            slider.value = shift
            times.append(1000 * (time.perf_counter() - start))
    if len(drawn) <= updates:
        raise RuntimeError("The matplotlib version did not redraw.")
    return np.array(times)


def scenes(browser: Browser, frames: int) -> None:
    """Drag a handle, and turn the view, in the planes and the projection."""
    corner = "[400, 40]"
    cases: list[tuple[str, LiveFigure, str]] = [
        (f"planes, {name}, {key}", OutputPlanes.from_scene(name, model=key), HANDLE.format(110))
        for name, key in product(("outliers", "masking"), ("least_squares", "logistic", "hinge"))
    ]
    cases.append(("planes, turning", OutputPlanes.from_scene("masking"), corner))
    cases.append(("projection", Projection(), HANDLE.format("")))
    cases.append(("projection, turning", Projection(), corner))
    print(f"\n{'scene':32} on time   CPU   (target: 97% or more)")
    for name, figure, start in cases:
        gaps, cpu = drag(browser, figure, frames, start, SWAY)
        print(f"{name:32} {np.mean(gaps < ON_TIME_MS):7.1%} {cpu:5.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=300, help="frames in each drag")
    parser.add_argument("--scenes", action="store_true", help="only the planes and the projection")
    options = parser.parse_args()
    frames = options.frames

    medians, on_time, trailing = {}, [], []
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        print(f"{platform.platform()}, {os.cpu_count()} CPUs, Chromium {browser.version}")
        print(f"{frames} frames a drag. Times in ms.")
        print("CPU is the main thread's, a frame. It alone means much on a busy machine.")
        scenes(browser, frames)
        if options.scenes:
            return
        print("\nThe playground: three classes, both models refitted.")
        print(
            "points  features   compared   update: median    95%   on time  trail: 95%  most   CPU"
        )
        for (N, features), rival in product(CASES, RIVALS):
            figure = Playground(*scene(N), features=features, compare=rival)
            gaps, updates, trails, cpu = drag(browser, figure, frames, HANDLE.format(0), DRAG)
            medians[N, features, rival] = np.median(updates)
            on_time.append(np.mean(gaps < ON_TIME_MS))
            trailing.append(trails.max())
            print(
                f"{N:6,}  {features:9}  {rival:9} {np.median(updates):15.1f}"
                f" {np.quantile(updates, 0.95):6.1f} {on_time[-1]:9.1%}"
                f" {np.quantile(trails, 0.95):11.0f} {trails.max():5.0f} {cpu:5.1f}"
            )
        browser.close()

    peer = np.median(interact(*scene(2_000), updates=20))
    ours = medians[2_000, "linear", "logistic"]
    print(f"\ninteract + matplotlib, 2,000 points: median {peer:.0f} ms an update\n")
    print(f"Frames on time in the worst case: {min(on_time):.1%} (target: 95% or more)")
    print(f"Longest trail of an iterative fit: {max(trailing):.0f} ms (target: 100 or less)")
    print(f"Quicker than interact + matplotlib: {peer / ours:.0f} times (target: 10 or more)")
    growth = medians[20_000, "linear", "logistic"] / ours
    print(f"Cost at 20,000 points over 2,000: {growth:.1f} times (target: about 10 or less)")


if __name__ == "__main__":
    main()
