"""`python tasks.py mark` in real browsers."""

import contextlib
import csv
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
PATIENCE = 90_000


@pytest.fixture(autouse=True)
def patient():
    expect.set_options(timeout=PATIENCE)
    yield
    expect.set_options(timeout=None)


@pytest.fixture
def out(tmp_path):
    """A folder from the last release: Ann, Bo, Cy (a PDF) and Zoë sent work, and Di did not."""
    shutil.unpack_archive(DATA / "coursework-folder-1.zip", tmp_path / "out")
    return tmp_path / "out"


def command(*words):
    return [sys.executable, "-m", "coursework", *map(str, words)]


@contextlib.contextmanager
def marking(out, port=0):
    """The running command, and the address that it prints."""
    words = command("mark", out, "--no-browser", "--port", port)
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server, re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.kill()


def sit_down(page, address, name):
    page.goto(address)
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    return page


def is_on(page, name):
    expect(page.locator("main:not([inert]) h1")).to_have_text(name)


def is_saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_question_is_marked_by_keyboard(page, out, axe):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.add_init_script(path=axe)

    def is_accessible():
        assert page.evaluate("async () => (await axe.run()).violations.map((one) => one.id)") == []

    with marking(out) as (_, address):
        sit_down(page, address, "Vi")
        theirs, points = page.locator(".theirs").first, page.get_by_label("Points for q8")
        is_on(page, "Adams, Ann")
        expect(theirs.locator("mjx-container[display]")).to_contain_text("Tr")
        assert theirs.locator("img").evaluate("picture => picture.naturalWidth") > 0
        is_accessible()
        page.keyboard.type("124")
        expect(points).to_have_value("9")
        page.keyboard.type("cWhy convex?\n")

        # Bo wrote HTML, a link in TeX, and a macro that redefines \mathbf.
        is_on(page, "Baker, Bo")
        expect(theirs).to_contain_text("<script>")
        expect(theirs.locator("mjx-container").first).to_contain_text("click")
        assert theirs.locator("a, script").count() == 0
        assert page.evaluate("window.ran") is None and not any("probe" in url for url in asked)
        page.keyboard.type("1p15\n")
        expect(page.locator("aside")).to_contain_text("“15” is not a number from 0 to 12")
        page.keyboard.press("Backspace")
        page.keyboard.type(",5")
        page.get_by_label("Comment for q8").press_sequentially("con")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Comment for q8")).to_have_value("Why convex?")
        page.keyboard.press("Enter")

        is_on(page, "Chen, Cy")
        expect(page.locator("main")).to_contain_text("report.pdf")
        page.keyboard.type("0\n")
        is_on(page, "Ünal, Zoë")
        expect(theirs.locator("math")).to_have_text(re.compile("^[R𝐑]$"))
        page.keyboard.type("n")
        expect(page.get_by_text("def targets(")).to_be_visible()

        page.get_by_role("button", name="Edit the rubric").click()
        page.get_by_label("Points of item 1").fill("2")
        page.keyboard.press("Enter")
        expect(page.locator("aside")).to_contain_text("The items add up to 11")

        page.get_by_role("link", name="Students").click()
        page.get_by_label("Find").fill("chen")
        expect(page.locator("tbody tr:visible")).to_have_count(1)
        page.get_by_label("Find").fill("")
        page.get_by_role("link", name="Adams, Ann").click()
        expect(page.locator(".total")).to_have_text("Total: 94.5")
        adjustment = page.get_by_label("Points for the adjustment")
        adjustment.press_sequentially("-10")
        expect(page.locator(".total")).to_have_text("No total yet")
        page.get_by_label("Reason for the adjustment").fill("Late.")
        expect(page.locator(".total")).to_have_text("Total: 84.5")

        # Points that are no number hold up the total, even when the marker walks away from them.
        adjustment.fill("-20%")
        expect(page.locator(".total")).to_have_text("No total yet")
        expect(page.locator("#saved")).to_have_text("NOT SAVED")
        page.get_by_role("link", name="Students").click()
        expect(page.locator("tbody tr").first).to_contain_text("“-20%” is not a number")
        is_saved(page)
        page.get_by_role("link", name="Adams, Ann").click()
        expect(page.get_by_role("button", name="Keep the mark")).to_be_visible()
        adjustment.fill("-10")
        expect(page.get_by_role("button", name="Keep the mark")).to_have_count(0)
        expect(page.locator(".total")).to_have_text("Total: 84.5")
        is_accessible()

        page.get_by_role("link", name="Write the outputs").click()
        is_on(page, "Outputs")
    assert [row["q8"] for row in rows_of(out / "students.csv")] == ["8", "0.5", "0", "", ""]
    assert rows_of(out / "gradebook.csv")[1]["Assignment 1: Derive (12)"] == "84.5"


def test_two_markers_a_late_file_a_stale_sheet_and_a_kill_lose_nothing(new_page, out, faults):
    home = out.parent
    with zipfile.ZipFile(DATA / "coursework-before-students.zip") as sample:
        archive = sample.extract("autograder.zip", home)
        late = home / "dahldi_LATE_104_5020_work.ipynb"
        late.write_bytes(sample.read("download/bakerbo_102_5002_1-derive.ipynb"))
    stale = rows_of(out / "marks.csv")

    with marking(out) as (server, address):
        vi = sit_down(new_page(), address, "Vi")
        is_on(vi, "Adams, Ann")
        al = sit_down(new_page(), address, "Al")
        is_on(al, "Baker, Bo")
        words = command("grade", "1-derive", late, "--out", out, "--archive", archive)
        with subprocess.Popen(words, cwd=ROOT) as grading:
            vi.keyboard.type("123\n")
            is_on(vi, "Chen, Cy")
            al.keyboard.type("1cShort.\n")
            expect(al.locator("main:not([inert]) h1")).to_have_text(re.compile("Dahl|Ünal"))
            vi.keyboard.type("p5")
            is_saved(vi)
        assert grading.returncode == 0

        # Both mark the late student, each unaware of the other's mark.
        for page in vi, al:
            page.goto(f"{address}#students")
            is_on(page, "Students")
            page.goto(f"{address}#q8/104")
            is_on(page, "Dahl, Di")
        expect(al.locator("aside")).to_contain_text("Vi has this answer open too")
        vi.keyboard.type("f")
        is_saved(vi)
        al.keyboard.type("12")
        al.get_by_role("button", name="Keep 12 (Vi)").click()
        is_saved(al)

        with open(out / "marks.csv", "w", encoding="utf-8", newline="") as file:
            table = csv.DictWriter(file, stale[0])
            table.writeheader()
            for row in stale:
                is_typed = (row["id"], row["question"]) in [("102", "q9"), ("104", "q9")]
                table.writerow(row | {"points": "4"} if is_typed else row)
        vi.goto(f"{address}#q8/105")
        is_on(vi, "Ünal, Zoë")
        server.kill()
        server.wait()
        vi.keyboard.type("24")
        expect(vi.locator("#saved")).to_have_text("NOT SAVED")

    with marking(out, re.search(r":(\d+)/", address)[1]) as (_, address):
        again = vi.context.new_page()
        vi.close()
        al.close()
        again.goto(f"{address}#outputs")
        is_on(again, "Outputs")
    faults[:] = [fault for fault in faults if "Failed to load resource" not in fault]

    columns = "name", "automatic", "q8", "q9", "total"
    assert {row["id"]: [row[c] for c in columns] for row in rows_of(out / "students.csv")} == {
        "101": ["Adams, Ann", "80", "9", "6.5", "95.5"],
        "102": ["Baker, Bo", "75", "3", "4", "82"],
        "103": ["Chen, Cy", "", "5", "", ""],
        "104": ["Dahl, Di", "76", "12", "4", "92"],
        "105": ["Ünal, Zoë", "80", "6", "", ""],
    }
    marks = {(row["id"], row["question"]): row for row in rows_of(out / "marks.csv")}
    assert marks["102", "q8"]["comment"] == "Short."
