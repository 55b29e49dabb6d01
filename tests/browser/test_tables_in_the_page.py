"""A reader opens a table of their own on the Playground page, from disk."""

import csv
import io

import numpy as np
import pytest
from playground_driver import Driver
from playwright.sync_api import expect

PATIENCE = 60_000  # milliseconds; a busy machine reads a large table slowly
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


def reload_once_kept(figure):
    expect(figure.root.locator(".lsq-table")).to_have_attribute(
        "aria-busy", "false", timeout=PATIENCE
    )
    figure.page.reload()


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


def test_the_panel_always_describes_what_is_drawn(figure):
    def shows(up):
        expect(figure.root.get_by_label("Up", exact=True).first).to_have_value(str(up))
        expect(report(figure)).to_contain_text("trial.csv: 23 points")
        assert figure.snapshot()["points"] == [[row[0], row[up]] for row in ROWS]

    choose(figure, TEXT.encode())
    shows(1)
    expect(figure.root.get_by_label("Across")).to_be_in_viewport()
    figure.choose("Compare with", "LDA")
    figure.press("Quadratic")
    figure.choose("Up", "area")
    shows(2)
    assert figure.check_fits(degree=2)["compare"] == "lda"
    figure.press("Undo")
    shows(1)

    # Edits wait for their columns, and all of it is one scene of the menu.
    figure.area.scroll_into_view_if_needed()
    figure.drag(figure.position(3), (20, -15))
    edited = figure.snapshot()["points"]
    figure.choose("Up", "area")
    reload_once_kept(figure)
    shows(2)
    figure.choose("Up", "mass")
    assert figure.snapshot()["points"] == edited != [row[:2] for row in ROWS]
    expect(figure.root.get_by_role("option", name="trial.csv")).to_have_count(1)
    figure.choose("Up", "area")

    figure.choose("Scene", "Masking")
    expect(report(figure)).to_be_empty()
    expect(figure.root.get_by_label("Across")).to_have_count(0)
    figure.choose("Scene", "trial.csv")
    choose(figure, b"a,b\n1,2\n3,4\n", "narrow.csv")
    expect(report(figure)).to_contain_text("narrow.csv is not drawn")
    figure.choose("Up", "area")
    shows(2)

    figure.press("Remove from menu")
    expect(figure.root.locator(".lsq-stage .lsq-message")).to_contain_text("Undo brings it back")
    expect(report(figure)).to_be_empty()
    figure.press("Undo")
    shows(2)
    reload_once_kept(figure)
    shows(2)


def test_large_tables_keep_every_column_and_leave_room_for_other_work(figure):
    X = np.random.default_rng(0).normal(size=(3000, 60)).round(6)
    lines = [",".join(map(str, row)) + f",{'ab'[n % 2]}" for n, row in enumerate(X.tolist())]
    choose(figure, "\n".join(lines).encode(), "wide.csv")
    expect(report(figure)).to_contain_text("wide.csv: 3,000 points", timeout=PATIENCE)
    reload_once_kept(figure)
    figure.choose("Up", "column 57")
    assert figure.snapshot()["points"] == X[:, [0, 56]].tolist()

    # Room for another such scene, but then for little else.
    figure.page.evaluate(
        """localStorage.room = "x".repeat(150_000);
        for (let size = 2 ** 23; size > 1; size /= 2) {
            try { localStorage[size] = "x".repeat(size) } catch {}
        }
        delete localStorage.room"""
    )
    choose(figure, "\n".join(lines[1:]).encode(), "more.csv")
    expect(figure.root).to_contain_text("storage is full", timeout=PATIENCE)
    figure.page.evaluate("void localStorage.setItem('answer', 'x'.repeat(100_000))")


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
    for stray in ("a word", "two lines\nof prose"):
        figure.page.evaluate("text => navigator.clipboard.writeText(text)", stray)
        figure.page.keyboard.press("Control+v")
    expect(report(figure)).to_contain_text("is not drawn")
    figure.press("Dismiss")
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
