"""From one hand-out, through the page on a tablet, to a gradebook."""

import json
import re
import subprocess

import nbformat
import pytest
from assignment_driver import (
    TABLET,
    box,
    cells_of,
    choose_file,
    download,
    handout,
    made,
    paste,
    photograph,
    run_everything,
    section,
    source_of,
    standing,
    start,
    write,
)
from cells_driver import button, shows
from playwright.sync_api import expect
from test_mark import ROOT, command, is_on, is_saved, marking, rows_of, sit_down

from coursework.handout import kept

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("patient")]

ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Assignment 1 (501)
    Points Possible,,,,,100
"Adams, Ann",101,V00812,ann,A01,
"Baker, Bo",102,V00955,bo,A01,
"""
# Right, but for the 3 points of doing without an N by N matrix.
WASTEFUL = """\
def error(X, T, W, c):
    R = augment(X) @ W - T
    return np.trace(R.T @ np.diag(c) @ R) / 2"""
REWRITE_IN_LAB = """([id, source]) => {
    const { widgets } = jupyterapp.shell.currentWidget.content;
    widgets.find(({ model }) => model.id === id).model.sharedModel.setSource(source);
}"""


def unmarked(cell):
    return re.sub(r"(\n)? *# (BEGIN |END )?SOLUTION.*", "", source_of(cell))


def solve(page, name, *questions):
    """Write the master's code, which works whatever the student's data."""
    for question in questions:
        for place, cell in enumerate(cells_of(handout(name, True), "code", f"q{question}")):
            write(box(page, question, "code").nth(place), unmarked(cell))


def model_lines(number, question):
    variants = made("1-derive")[1].variants
    return variants[number % len(variants)].tasks[f"q{question}"].lines.strip()


def derive(page, question, lines):
    write(box(page, question, "derivation"), lines)
    shows(standing(page, question), "Every step is proved.")


def grade(name, folder, *options):
    archive = folder.with_name("handout.zip")
    kept.save(made(name)[1], archive)
    out = folder.with_name("marks")
    words = command("grade", name, folder, "--out", out, "--archive", archive, "--timeout", 600)
    subprocess.run([*words, *options], cwd=ROOT, check=True)
    return out


def mark(page, student, question, in_the_answer, points):
    is_on(page, student)
    expect(page.locator(".theirs").first.locator(in_the_answer)).to_be_visible()
    page.get_by_label(f"Points for {question}").fill(str(points))
    page.keyboard.press("Enter")


def test_two_students_get_the_right_marks(hosted, new_page, lab, tmp_path, faults):
    sent, blank = tmp_path / "sent", handout("1-derive")
    ann = start(new_page(**TABLET), hosted, blank, "V00812")
    solve(ann, "1-derive", 1, 2, 3, 5, 7, 8)
    for question in 4, 6:
        derive(ann, question, model_lines(812, question))
    write(box(ann, 9, "answer"), r"The remainder is $\frac12 \sum_n c_n \|u_n\|^2 \ge 0$.")
    write(box(ann, 10, "answer"), "The common classes pay.")
    run_everything(ann)
    expect(ann.locator('.assignment-standings [data-state="done"]')).to_have_count(8)
    expect(section(ann, 8).locator(".lsq-result img")).to_be_visible()
    download(ann, sent / "adamsann_101_1_work.ipynb")
    shows(ann.locator(".assignment-bar"), "Downloaded 1-derive-V00812.ipynb. Upload it")
    her_error = section(ann, 4).locator("[data-lsq-part=statement]").text_content()
    ann.close()

    bo = start(new_page(**TABLET), hosted, blank, "V00955")
    solve(bo, "1-derive", 1, 2)
    write(box(bo, 3, "code"), WASTEFUL)
    derive(bo, 4, model_lines(955, 4))
    assert section(bo, 4).locator("[data-lsq-part=statement]").text_content() != her_error
    paste(box(bo, 9, "answer"), photograph())
    expect(section(bo, 9).locator(".assignment-preview img")).to_be_visible()
    halfway = download(bo, lab.folder / "halfway.ipynb")

    # In JupyterLab he does question 5, and jumps to the answer of 6, for 1.5 of its 6 points.
    assert not faults
    laptop = new_page()
    lab.open(laptop, "halfway.ipynb")
    (gradient,) = cells_of(handout("1-derive", True), "code", "q5")
    (solution,) = cells_of(halfway, "derivation", "q6")
    answer = model_lines(955, 6).splitlines()[-1]
    laptop.evaluate(REWRITE_IN_LAB, [gradient["id"], unmarked(gradient)])
    laptop.evaluate(REWRITE_IN_LAB, [solution["id"], source_of(solution).replace("...", answer)])
    lab.command(laptop, "notebook:run-all-cells")
    lab.command(laptop, "docmanager:save")
    laptop.close()
    # JupyterLab lets the browser try an attachment's address before it puts the picture in.
    faults[:] = [fault for fault in faults if "(attachment:photo-" not in fault]
    from_lab = json.loads((lab.folder / "halfway.ipynb").read_bytes())
    (summary,) = cells_of(nbformat.read(lab.folder / "halfway.ipynb", 4), "summary")
    assert "Question 5: 2 of 2 checks pass" in summary.outputs[0].text
    assert cells_of(from_lab, "answer") == cells_of(halfway, "answer")

    choose_file(bo, from_lab)
    shows(bo.locator(".assignment-notice"), "It differs in questions 5 and 6.")
    assert download(bo) == from_lab
    solve(bo, "1-derive", 7, 8)
    write(box(bo, 10, "answer"), "Nobody pays.")
    run_everything(bo)
    shows(standing(bo, 6), "It has only one step.")
    shows(standing(bo, 9), "1 photograph.")
    download(bo, sent / "bakerbo_102_2_work.ipynb")
    bo.close()

    (tmp_path / "roster.csv").write_text(ROSTER, encoding="utf-8")
    out = grade("1-derive", sent, "--roster", tmp_path / "roster.csv")
    rows = rows_of(out / "students.csv")
    assert [(row["automatic"], row["q3"], row["q4"], row["q6"]) for row in rows] == [
        ("80", "12", "8", "6"),
        ("72.5", "9", "8", "1.5"),
    ]
    with marking(out) as (_, address):
        marker = sit_down(new_page(), address, "Vi")
        mark(marker, "Adams, Ann", "q9", "mjx-container", 11)
        mark(marker, "Baker, Bo", "q9", "img", 9)
        is_on(marker, "This question is done")
        marker.get_by_role("link", name="10. Who pays?").first.click()
        mark(marker, "Adams, Ann", "q10", "text=The common classes pay.", 8)
        mark(marker, "Baker, Bo", "q10", "text=Nobody pays.", 2)
        is_on(marker, "This question is done")
        is_saved(marker)
        marker.get_by_role("link", name="Write the outputs").first.click()
        is_on(marker, "Outputs")
    totals = {row["ID"]: row["Assignment 1 (501)"] for row in rows_of(out / "gradebook.csv")}
    assert (totals["101"], totals["102"]) == ("99", "83.5")


def test_assignments_2_and_3_can_be_done_for_full_marks(hosted, new_page, tmp_path):
    page = start(new_page(**TABLET), hosted, handout("2-break"), "812")

    # The figure tells the cell below it where the student has dragged the pile.
    _, figure, reading = section(page, 5).locator("[data-lsq-part=given]").all()
    button(figure, "Run").click()
    expect(figure.locator("[data-lsq-figure]")).to_be_visible()
    figure.scroll_into_view_if_needed()
    x, y = figure.locator("[data-lsq-figure]").evaluate("f => f.lsq.screenPosition(60)")
    before = figure.locator("[data-lsq-figure]").evaluate("f => f.lsq.snapshot().points[60]")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 6, y + 6, steps=3)
    page.mouse.up()
    button(reading, "Run").click()
    shows(reading, "added = [[")
    (printed,) = json.loads(reading.locator(".lsq-stdout").inner_text().partition("=")[2])
    after = figure.locator("[data-lsq-figure]").evaluate("f => f.lsq.snapshot().points[60]")
    assert printed == pytest.approx(after, abs=0.006) != before

    # Marking cannot see a drag, so an answer that reads the figure must not pass for it.
    run_everything(page)
    (printed,) = json.loads(reading.locator(".lsq-stdout").inner_text().partition("=")[2])
    assert printed == pytest.approx(before, abs=0.006)

    for name, pictured in ("2-break", 5), ("3-judge", 7):
        if name == "3-judge":
            choose_file(page, handout(name))
            page.get_by_label("Student number", exact=True).fill("955")
        solve(page, name, *range(1, 8))
        run_everything(page)
        expect(page.locator('.assignment-standings [data-state="done"]')).to_have_count(7)
        expect(page.locator('.assignment-standings [data-state="doubtful"]')).to_have_count(0)
        expect(section(page, pictured).locator(".lsq-result img")).to_be_visible()
        download(page, tmp_path / name / "sent" / "cy.ipynb")
        (row,) = rows_of(grade(name, tmp_path / name / "sent") / "students.csv")
        assert row["automatic"] == str(made(name)[1].outline.maximum)
