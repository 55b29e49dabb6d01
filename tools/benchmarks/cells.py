"""Time the marking of an answer in the page, beside a bare start of Pyodide and numpy.

Run from the project's folder, on an idle machine: python -m tools.benchmarks.cells
"""

import argparse
import os
import platform
import threading
from collections import defaultdict
from collections.abc import Callable
from statistics import median

from playwright.sync_api import Page, sync_playwright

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
        python.runPython(`import ${packages}`);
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


def first_proof(page: Page, site: str) -> float:
    page.goto(f"{site}chapters/02-trace.html")
    return float(page.evaluate(RUN, ["check_equal(", None]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats

    trials: list[Callable[[Page, str], dict[str, float]]] = [
        lambda page, site: {"bare Pyodide and numpy": bare(page, site, "numpy")},
        first_answers,
        lambda page, site: {"bare Pyodide, numpy and sympy": bare(page, site, "numpy", "sympy")},
        lambda page, site: {"first sympy check": first_proof(page, site)},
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
    ratio = median(times["first answer"]) / median(times["bare Pyodide and numpy"])
    print(f"\nFirst answer over the bare start: {ratio:.2f} times (target: 1.5 or less)")
    print(f"Next answer: {median(times['next answer']):.3f} s (target: under 0.3)")


if __name__ == "__main__":
    main()
