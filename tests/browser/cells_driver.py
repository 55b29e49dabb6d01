"""Reaching the cells of a page as a reader does."""

import nbformat
from playwright.sync_api import expect

PATIENCE = 180_000  # milliseconds; a busy machine starts Python slowly
MARGINS = "return (2 * labels - 1) * np.diff(W[0] + X @ W[1:])[:, 0]"


def visit(page, hosted, name):
    page.set_default_timeout(PATIENCE)
    page.goto(f"{hosted}chapters/{name}.html")
    return page


def cell_with(page, code):
    """The first cell that offers Run and has ``code`` in the book's version of it."""
    listing = page.locator(".cell_input pre", has_text=code)
    return page.locator("[data-lsq-cell]", has=listing).first


def in_the_book(cell):
    return cell.locator(".cell_input pre").text_content().strip()


def in_the_editor(cell):
    expect(cell.get_by_role("textbox")).to_be_visible(timeout=PATIENCE)
    return "\n".join(cell.locator(".cm-line").all_text_contents())


def fill_the_blank(cell, keys):
    """Click on an exercise's three dots, and type."""
    cell.locator(".cell_input pre").get_by_text("...").click()
    expect(cell.get_by_role("textbox")).to_be_focused(timeout=PATIENCE)
    cell.page.keyboard.type(keys)


def run(cell, source=None):
    return cell.evaluate("(cell, source) => cell.lsq.run(source ?? undefined)", source)


def button(cell, name):
    return cell.get_by_role("button", name=name, exact=True)


def shows(place, words):
    expect(place).to_contain_text(words, timeout=PATIENCE, use_inner_text=True)


def download(page):
    with page.expect_download() as started:
        button(page, "Download this chapter with my work").click()
    notebook = nbformat.read(started.value.path(), as_version=4)
    nbformat.validate(notebook)
    return notebook


def accessibility_faults(page, axe, selector):
    page.add_script_tag(path=axe)
    found = page.evaluate("selector => axe.run(selector, {preload: false})", selector)
    assert found["passes"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found["violations"]]
