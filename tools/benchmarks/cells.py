"""Time a cell's answer and the pad's verdict in the page, beside bare starts of Pyodide.

Run from the project's folder, on an idle machine: python -m tools.benchmarks.cells
"""

import argparse
import os
import platform
import re
import threading
from collections import defaultdict
from collections.abc import Callable
from statistics import median

from playwright.sync_api import Page, expect, sync_playwright

from tools import book, chromium, serve

ANSWER = """\
from lsq_helpers.exercises import check


def margins(X, labels, W):
    Y = W[0] + X @ W[1:]
    return np.where(labels == 1, 1, -1) * (Y[:, 1] - Y[:, 0])


check("margins", margins)"""

# The least that any page could do, with the very files that the site serves.
BARE = """async (packages) => {
    const work = async (home, packages) => {
        const archives = packages.map(async (p) => (await fetch(`${home}${p}.zip`)).arrayBuffer());
        const [{ loadPyodide }, module] = await Promise.all(
            ["pyodide.js", "pyodide.asm.js"].map((name) => import(home + name)));
        const python = await loadPyodide({ indexURL: home, createPyodideModule: module.default });
        for (const archive of archives) python.unpackArchive(await archive, "zip");
        python.runPython(packages.map((name) => `import ${name}`).join("; "));
        postMessage(0);
    };
    const given = JSON.stringify([new URL(".", location).href, packages]);
    const script = new Blob([`await (${work})(...${given})`], { type: "text/javascript" });
    const start = performance.now();
    const worker = new Worker(URL.createObjectURL(script), { type: "module" });
    await new Promise((onmessage, onerror) => Object.assign(worker, { onmessage, onerror }));
    return (performance.now() - start) / 1000;
}"""

# From the press to the verdict, with no head start: a reader's first keystroke starts Python.
RUN = """async ([code, source]) => {
    await MathJax.startup.promise;
    const cell = [...document.querySelectorAll("[data-lsq-cell]")].find((cell) =>
        cell.querySelector(".cell_input pre").textContent.includes(code));
    const start = performance.now();
    const { text } = await cell.lsq.run(source ?? undefined);
    if (!text.includes("✓")) throw new Error(text);
    return (performance.now() - start) / 1000;
}"""

# From the first change of the text to a typeset line of it. The pad starts Python at that change.
FIRST_LINE = """async (pad) => {
    await MathJax.startup.promise;
    window.firstLine = new Promise((resolve) => {
        let start;
        new MutationObserver(() => {
            if (pad.hasAttribute("data-stale")) start ??= performance.now();
            else if (start && pad.querySelector("li mjx-container")) {
                resolve((performance.now() - start) / 1000);
            }
        }).observe(pad, { attributes: true, childList: true, subtree: true });
    });
}"""

# From each line's last key to the verdict on it, and the longest time that the page was busy.
WATCH = """(pad) => {
    let key;
    window.busy = [0];
    pad.addEventListener("keydown", () => { key = performance.now() }, true);
    new MutationObserver(() => {
        if (pad.dataset.verdict) window.waited = (performance.now() - key) / 1000;
    }).observe(pad, { attributeFilter: ["data-verdict"] });
    new PerformanceObserver((list) => busy.push(...list.getEntries().map((x) => x.duration / 1000)))
        .observe({ type: "longtask" });
}"""
RIDGE = [
    "d/dW (1/2 ||XW - T||^2 + lambda/2 ||W||^2)",
    "= d/dW (1/2 tr((XW - T)'(XW - T)) + lambda/2 tr(W'W))",
    "= 1/2 d/dW tr(W'X'XW - 2W'X'T + T'T) + lambda W",
    "= 1/2 d/dW tr(W'X'XW) - X'T + lambda W",
    "= X'XW - X'T + lambda W",
    "= (X'X + lambda I)W - X'T",
    "= X'(XW + T) + lambda W",
]


def bare(page: Page, site: str, *packages: str) -> float:
    """Seconds until Pyodide, in a worker, has imported ``packages``."""
    page.goto(f"{site}_static/cells/LICENSES.txt")
    return float(page.evaluate(BARE, packages))


def first_answers(page: Page, site: str) -> dict[str, float]:
    page.goto(f"{site}chapters/06-outliers.html")
    return {
        name: page.evaluate(RUN, ['check("margins"', f"# My {name}\n{ANSWER}"])
        for name in ("first answer", "next answer")
    }


def pad_verdicts(page: Page, site: str) -> dict[str, float]:
    page.goto(f"{site}chapters/algebra.html")
    pad = page.locator("[data-lsq-pad]").first
    pad.scroll_into_view_if_needed()
    pad.evaluate(FIRST_LINE)
    pad.get_by_role("textbox").fill("\n".join(RIDGE[:2]))
    first = page.evaluate("firstLine")
    expect(pad).to_have_attribute("data-verdict", "proved", timeout=120_000)
    pad.evaluate(WATCH)
    waits = []
    for line in RIDGE[2:]:
        page.keyboard.type(f"\n{line}", delay=60)
        expect(pad).to_have_attribute("data-verdict", re.compile("proved|false"), timeout=60_000)
        waits.append(page.evaluate("waited"))
    return {
        "first typeset line": first,
        "verdict after a pause": median(waits),
        "longest task over 50 ms": max(page.evaluate("busy")),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats

    trials: list[Callable[[Page, str], dict[str, float]]] = [
        lambda page, site: {"bare Pyodide and numpy": bare(page, site, "numpy")},
        first_answers,
        lambda page, site: {"bare Pyodide": bare(page, site)},
        pad_verdicts,
    ]
    times = defaultdict(list)
    with serve.listen(book.build(), 0) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}/"
        for trial in trials * repeats:
            with chromium.launch(playwright) as browser:  # A new one, so that nothing is cached.
                version = browser.version
                for name, seconds in trial(browser.new_page(), site).items():
                    times[name].append(seconds)
        server.shutdown()

    print(f"{platform.platform()}, {os.cpu_count()} CPUs, Chromium {version}")
    print(f"From loopback with an empty cache, {repeats} times each. Times in seconds.\n")
    print(f"{'':30} median  least   most")
    for name, each in times.items():
        print(f"{name:30} {median(each):6.2f} {min(each):6.2f} {max(each):6.2f}")
    typical = {name: median(each) for name, each in times.items()}
    answer = typical["first answer"] / typical["bare Pyodide and numpy"]
    line = typical["first typeset line"] / typical["bare Pyodide"]
    print(f"\nFirst answer over its bare start: {answer:.2f} times (target: 1.3 or less)")
    print(f"First typeset line over its bare start: {line:.2f} times (target: 1.2 or less)")
    print(f"Verdict after a pause: {typical['verdict after a pause']:.2f} s (target: 0.3 or less)")


if __name__ == "__main__":
    main()
