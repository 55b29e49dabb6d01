"""A reader opens a table of their own on the Playground page, from disk."""

import csv
import io

import numpy as np
import pytest
from playground_driver import Driver
from playwright.sync_api import expect

ROWS = [
    [n / 4, (7 * n) % 11, n * n, "abcdefg"[n % 7], "<i>é</i>" if n % 2 else "=1+1"]
    for n in range(23)
]
TEXT = "".join(";".join(map(str, row)).replace(".", ",") + "\r\n" for row in ROWS)
TEXT = f"Trial 3\r\nlänge;mass;area;batch;class\r\n{TEXT}NA;1;1;a;=1+1\r\n"


@pytest.fixture
def figure(site, page):
    page.goto((site / "chapters" / "playground.html").as_uri())
    return Driver(page)


def choose(figure, content, name="trial.csv"):
    with figure.page.expect_file_chooser() as chooser:
        figure.root.get_by_text("Open a table").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def report(figure):
    return figure.root.locator(".lsq-table [role=status]")


def test_a_file_is_drawn_at_once_can_be_corrected_and_survives_a_reload(figure, axe):
    choose(figure, TEXT.encode("cp1252"))
    expect(report(figure)).to_contain_text("23 points in 2 classes. 1 row was left out")
    assert figure.check_fits()["points"] == [row[:2] for row in ROWS]
    expect(figure.root.locator(".lsq-preview")).to_contain_text("<i>é</i>")
    expect(figure.root.locator(".lsq-x-name").first).to_have_text("länge")

    figure.root.get_by_label("Up", exact=True).select_option("area")
    figure.root.get_by_label("Labels", exact=True).select_option("batch")
    expect(figure.root.get_by_label("g (3)")).to_be_disabled()
    figure.root.get_by_label("a (4)").click()
    figure.root.get_by_label("g (3)").click()
    expect(figure.root.get_by_label("g (3)")).to_be_focused()
    kept = [[row[0], row[2]] for row in ROWS if row[3] in "bcdeg"]
    assert figure.snapshot()["points"] == kept
    expect(report(figure)).to_contain_text("7 with a class that is not ticked")

    figure.page.add_script_tag(path=axe)
    assert figure.page.evaluate("axe.run('.lsq-table', {preload: false})")["violations"] == []
    figure.page.reload()
    assert figure.snapshot()["points"] == kept


@pytest.mark.parametrize("start", [None, TEXT], ids=["the book's scene", "text labels"])
def test_our_own_download_opens_again_unchanged(figure, start):
    def download():
        with figure.page.expect_download() as waiting:
            figure.press("Download CSV")
        return waiting.value.path().read_bytes()

    if start:
        choose(figure, start.encode())
        expect(report(figure)).to_contain_text("23 points")
    before, saved = figure.snapshot(), download()
    choose(figure, saved, "points.csv")
    expect(report(figure)).to_contain_text("points.csv")
    for key in ("points", "labels", "outliers"):
        assert figure.snapshot()[key] == before[key]
    assert download() == saved
    assert len(list(csv.reader(io.StringIO(saved.decode())))) == len(before["points"]) + 1


def test_cells_can_be_pasted_and_a_file_dropped(figure):
    figure.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    figure.page.evaluate("navigator.clipboard.writeText('1\\t2\\tx\\r\\n3\\t5\\ty\\r\\n4\\t1\\tx')")
    figure.page.keyboard.press("Control+v")
    expect(report(figure)).to_contain_text("Pasted table: 3 points")

    dropped = figure.page.evaluate_handle(
        """(text) => {
            const data = new DataTransfer();
            data.items.add(new File([text], "dropped.csv"));
            return data;
        }""",
        TEXT,
    )
    figure.area.dispatch_event("drop", {"dataTransfer": dropped})
    expect(report(figure)).to_contain_text("dropped.csv: 23 points")


def test_a_refused_table_leaves_the_scene_alone(figure):
    before = figure.points()
    for content, words in (
        (b"1,2,a\n" * 900_000, "over 5 MB"),
        (b"1,2,a\n3,4,b\n" * 10_001, "at most 20,000"),
        (b"1,234\t5\tx\n2,500\t6\ty\n", "Choose the decimal mark"),
    ):
        choose(figure, content)
        expect(report(figure)).to_contain_text(words)
        np.testing.assert_array_equal(figure.points(), before)
    figure.root.get_by_label("Decimal mark").select_option("comma")
    assert figure.snapshot()["points"] == [[1.234, 5], [2.5, 6]]
