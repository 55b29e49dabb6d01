"""The assignment page keeps a student's work, and does to a file only what the student asks."""

import base64
import copy
import io
import json
from pathlib import Path

import pytest
from assignment_driver import (
    TABLET,
    add_scratch,
    box,
    cells_of,
    choose_file,
    download,
    handout,
    paste,
    photograph,
    run_everything,
    section,
    source_of,
    standing,
    start,
    write,
)
from cells_driver import button, shows, visit
from PIL import Image
from playwright.sync_api import expect

DATA = Path(__file__).parents[1] / "data"
DOT = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
    "AAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
FILL_THE_SMALL_STORE = """() => {
    for (let size = 1 << 22; size; size >>= 1) {
        try { for (;;) localStorage.setItem(Math.random(), "x".repeat(size)); } catch {}
    }
}"""
REFUSE_THE_LARGE_STORE = """() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
}"""
STORE = """async ({localStorage: small, indexedDB: large}) => {
    for (const [key, text] of Object.entries(small)) localStorage.setItem(key, text);
    const opening = indexedDB.open("lsq-assignment:1:");
    await new Promise((done) => { opening.onsuccess = done });
    const change = opening.result.transaction("records", "readwrite");
    for (const key in large) change.objectStore("records").put(large[key], key);
    await new Promise((done) => { change.oncomplete = done });
}"""


@pytest.fixture
def page(hosted, new_page, patient):
    """The server comes first, so that it outlasts a page that is still loading."""
    return new_page(**TABLET)


def code_cell(source, **more):
    blank = {"cell_type": "code", "execution_count": None, "outputs": [], "metadata": {}}
    return blank | {"id": f"own-{len(source)}", "source": source} | more


def bar(page):
    return page.locator(".assignment-bar")


def delete_copies(page, count):
    page.locator(".assignment-files summary").click()
    page.on("dialog", lambda question: question.accept())
    for left in reversed(range(count)):
        button(page, "Delete").first.click()
        expect(page.locator(".assignment-copies li")).to_have_count(left)
    expect(page.locator(".assignment-files summary")).to_be_hidden()


def test_a_notebook_from_elsewhere_stays_inert_and_whole(page, hosted):
    notebook = handout("1-derive")
    notebook["metadata"]["widgets"] = {"state": {"é": [1, 2.5, None]}}
    markup = "<img src=x onerror='window.ran = 1'><script>window.ran = 1</script>"
    drawing = "<svg xmlns='http://www.w3.org/2000/svg' onload='top.ran = 1'/>"
    outputs = [
        {"output_type": "display_data", "metadata": {}, "data": data}
        for data in (
            {"text/html": markup, "application/javascript": "window.ran = 1", "text/plain": markup},
            {"image/svg+xml": drawing},
            {"image/png": DOT},
        )
    ]
    (answer,) = cells_of(notebook, "answer", "q9")
    answer["attachments"] = {"my dot.png": {"image/png": DOT}}
    answer["source"] = (
        f"{markup} [a](javascript:window.ran=1) ![b]({hosted}tracker.png)\r\n"
        "![c](attachment:my%20dot.png) costs \\$5, `$code$`, so $$a_1 * b_1\n+ c * d$$.\n"
        r"$\href{javascript:window.ran=1}{x} \style{position:fixed}{y} \cssId{taken}{z}$"
    )
    notebook["cells"] += [
        code_cell("while True: pass", outputs=outputs, execution_count=7, metadata={"tags": ["x"]}),
        {"cell_type": "raw", "id": "raw", "metadata": {"format": "text/html"}, "source": markup},
    ]
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    start(page, hosted, b"\xef\xbb\xbf" + json.dumps(notebook).encode())

    preview = section(page, 9).locator(".assignment-preview")
    expect(preview.locator("mjx-container")).to_have_count(2)
    for words in markup, "costs $5, $code$", "A picture that is not in the notebook":
        expect(preview).to_contain_text(words)
    expect(preview.locator("img")).to_have_attribute("src", f"data:image/png;base64,{DOT}")
    expect(preview.locator("[href], #taken, [style*=fixed], li, em:has-text('b_1')")).to_have_count(
        0
    )
    expect(page.locator(".assignment-earlier[open] img")).to_have_count(2)
    assert page.evaluate("window.ran") is None
    assert not [url for url in asked if "tracker" in url or "pyodide" in url]
    assert download(page) == notebook

    write(box(page, 9, "answer"), "No picture after all: é 🙂\n")
    del answer["attachments"]
    answer["source"] = ["No picture after all: é 🙂\n"]
    assert download(page) == notebook


def test_other_files_are_refused_with_the_cause_and_replace_nothing(page, hosted):
    notebook = handout("1-derive")
    start(page, hosted, notebook, "812")
    for content, cause in [
        (b"", "It is empty"),
        (b"PK\x03\x04", "It is a zip"),
        (b"%PDF-1.7", "It is not a notebook"),
        (json.dumps(notebook).encode()[:5000], "cut short"),
        ({"cells": [None]}, "damaged"),
        ({"cells": [code_cell("")] * 1001}, "more than the 1000 cells"),
        ({"cells": [code_cell("1 + 1")]}, "not one of this book's assignments"),
        ({"cells": [], "metadata": {"otter": {}}}, "for JupyterLab"),
        (notebook | {"metadata": {"lsq": {"format": 3}}}, "a later edition"),
    ]:
        choose_file(page, content, "<b>odd.ipynb")
        expect(page.locator(".assignment-notice")).to_contain_text("Could not open <b>odd.ipynb.")
        expect(page.locator(".assignment-notice")).to_contain_text(cause)
    expect(page.get_by_label("Student number", exact=True)).to_have_value("812")
    expect(page.locator(".assignment-copies li")).to_have_count(1)


def test_two_tabs_and_a_reload_lose_nothing(page, hosted):
    start(page, hosted, handout("1-derive"), "V008-12")
    shows(bar(page), "Saved here")
    other = visit(page.context.new_page(), hosted, "assignment")
    write(box(other, 9, "answer"), "From the second tab.")
    paste(box(other, 9, "answer"), photograph())
    add_scratch(other, 2, "second = 2")
    expect(section(page, 9).locator(".assignment-preview img")).to_be_visible()
    scratch = add_scratch(page, 2, "first = 1")
    button(scratch, "Remove this scratch cell").click()
    button(scratch, "Put it back").click()
    button(add_scratch(page, 2, "unwanted"), "Remove this scratch cell").click()
    box(page, 10, "answer").press_sequentially("Up to the last key")
    page.reload()

    notebook = download(page)
    sources = [source_of(cell) for cell in notebook["cells"]]
    after_check = sources.index('checks.check("q2", globals())') + 1
    assert sources[after_check : after_check + 2] == ["second = 2", "first = 1"]
    assert "unwanted" not in sources and 'checks.student_number("V008-12")' in sources
    report, last = cells_of(notebook, "answer")
    assert source_of(last) == "Up to the last key"
    ((name, bundle),) = report["attachments"].items()
    assert source_of(report) == f"From the second tab.\n\n![My photograph](attachment:{name})\n\n"
    picture = Image.open(io.BytesIO(base64.b64decode(bundle["image/jpeg"])))
    assert picture.size == (1500, 2000) and not picture.getexif()
    shows(bar(page), "Not answered: questions 1, 2, 3, 4, 5, 6, 7 and 8.")
    expect(box(other, 10, "answer")).to_have_value("Up to the last key")
    assert download(other) == notebook


def test_opening_a_file_never_replaces_saved_work(page, hosted):
    blank = handout("1-derive")
    start(page, hosted, blank, "812")
    write(box(page, 9, "answer"), "Monday")
    monday = download(page)
    write(box(page, 9, "answer"), "Tuesday")
    shows(bar(page), "changed since your download")

    choose_file(page, blank)
    shows(
        page.locator(".assignment-notice"), "here is your saved work (student 812, 1 of 10 answered"
    )
    expect(box(page, 9, "answer")).to_have_value("Tuesday")
    button(page, "Start a separate copy from the file").click()
    expect(box(page, 9, "answer")).to_have_value("")

    choose_file(page, monday)
    shows(page.locator(".assignment-notice"), "It differs in question 9.")
    expect(box(page, 9, "answer")).to_have_value("Monday")
    button(page, "Go to that work instead").click()
    shows(bar(page), "Saved here")
    page.reload()
    expect(box(page, 9, "answer")).to_have_value("Tuesday")
    choose_file(page, monday)
    expect(page.locator(".assignment-copies li")).to_have_count(3)

    delete_copies(page, 3)
    page.reload()
    expect(page.get_by_text("Open a hand-out")).to_be_visible()
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if "assignment" in key]


def test_full_storage_is_worked_round_or_else_announced(page, hosted):
    start(page, hosted, handout("1-derive"), "812")
    page.evaluate(FILL_THE_SMALL_STORE)
    write(box(page, 9, "answer"), "Kept elsewhere")
    shows(bar(page), "1 of 10 answered")
    page.reload()
    expect(box(page, 9, "answer")).to_have_value("Kept elsewhere")

    page.evaluate(REFUSE_THE_LARGE_STORE)
    write(box(page, 10, "answer"), "Only in memory")
    shows(bar(page), "Not saved")
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    assert source_of(cells_of(download(page), "answer")[1]) == "Only in memory"

    page.evaluate("() => { IDBObjectStore.prototype.put = window.put }")
    page.evaluate("localStorage.clear()")
    page.get_by_label("Student number", exact=True).fill("813")
    shows(bar(page), "2 of 10 answered")
    page.reload()
    expect(box(page, 10, "answer")).to_have_value("Only in memory")

    # Deleted in another tab, it is still on show here, and the next keystroke saves it again.
    other = visit(page.context.new_page(), hosted, "assignment")
    delete_copies(other, 1)
    other.close()
    page.evaluate("dispatchEvent(new Event('focus'))")
    shows(bar(page), "Not saved")
    box(page, 9, "answer").press("!")
    shows(bar(page), "2 of 10 answered")
    page.reload()
    expect(box(page, 10, "answer")).to_have_value("Only in memory")


def test_storage_1_opens(page, hosted):
    sample = json.loads((DATA / "assignment-storage-v1.json").read_bytes())
    visit(page, hosted, "assignment").evaluate(STORE, sample)
    page.reload()
    assert download(page) == sample["downloads as"]


def test_cells_run_as_the_grader_runs_them(page, hosted):
    notebook = handout("1-derive")
    (solved,) = cells_of(handout("1-derive", solved=True), "code", "q1")
    plot = [{"output_type": "display_data", "metadata": {}, "data": {"image/png": DOT}}]
    notebook["cells"].append(code_cell("import matplotlib", outputs=copy.deepcopy(plot)))
    start(page, hosted, notebook)
    button(page, "Check question 1").click()
    button(section(page, 1), "Enter your student number").click()
    page.keyboard.type("812")

    # What a failed cell did before it failed stays, and the cells below it go on.
    add_scratch(page, 0, "import math\nkept = 3\n1 / 0\nkept = 4")
    later = add_scratch(page, 2, "print(math.factorial(kept))")
    page.keyboard.press("Shift+Enter")
    shows(later.locator(".lsq-stdout").filter(visible=True), "6")
    shows(later, "ZeroDivisionError")

    button(page, "Check question 1").click()
    shows(section(page, 1), "✗")
    write(box(page, 1, "code"), source_of(solved))
    shows(section(page, 1), "The code has changed since this check.")
    shows(standing(page, 1), "Answered, but not checked.")
    button(page, "Check question 1").click()
    shows(standing(page, 1), "Passes the visible checks.")

    add_scratch(page, 3, "def targets(labels, classes): return None")
    run_everything(page)
    shows(standing(page, 1), "a later cell uses one of its names again")
    shows(standing(page, 2), "Not answered.")
    shows(page.locator(".assignment-standings"), "It fails with ZeroDivisionError")
    shows(page.locator(".assignment-standings"), "It stops at importing matplotlib")
    outputs = {source_of(cell): cell.get("outputs") for cell in download(page)["cells"]}
    assert outputs["print(math.factorial(kept))"] == [
        {"output_type": "stream", "name": "stdout", "text": ["6\n"]}
    ]
    assert outputs["import matplotlib"] == plot

    endless = add_scratch(page, 5, "print('looping')\nwhile True: pass")
    button(page, "Run everything").click()
    shows(page.locator(".assignment-last-look"), "Running a cell in question 5")
    button(page.locator(".assignment-last-look"), "Stop").click()
    shows(
        page.locator(".assignment-standings li", has_text="A cell in question 5"),
        "It did not finish",
    )
    shows(endless, "Stopped.")
