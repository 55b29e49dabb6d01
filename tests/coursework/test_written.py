"""Written answers: finding them, showing them, and keeping their marks."""

import json
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import pytest
from coursework_files import fill, give, rows_of, students

from coursework import CourseworkError
from coursework.handout.outline import Outline
from coursework.intake import answers
from coursework.intake.submissions import Cell, read_notebook
from coursework.marking import render
from coursework.marking.widget import Marker


def place(cells, start):
    return next(n for n, cell in enumerate(cells) if "".join(cell["source"]).startswith(start))


def move(cells, start, to):
    cells.insert(to, cells.pop(place(cells, start)))


EDITS = {
    "nothing": lambda c: None,
    "a heading deleted": lambda c: c.pop(place(c, "## Question 9")),
    "both headings deleted": lambda c: [c.pop(place(c, f"## Question {n}")) for n in (8, 9)],
    "an answer below the summary": lambda c: move(c, "Nine", len(c)),
    "the first answer below the summary": lambda c: move(c, "Eight", len(c)),
    "an answer above its heading": lambda c: move(c, "Nine", place(c, "## Question 9")),
    "the closing cell deleted": lambda c: c.pop(place(c, "## Handing in")),
}


@pytest.fixture(scope="module")
def found(made, work):
    def find(*edits):
        data = json.loads(work(0, "Eight.", "Nine."))
        for edit in edits:
            edit(data["cells"])
        cells = read_notebook("", json.dumps(data).encode()).cells
        return answers.written(cells, Outline.read(made / "1-derive" / "autograder.zip"))

    return find


@pytest.mark.parametrize("edit", EDITS)
def test_answers_are_found_after_an_edit(edit, found):
    assert {q: a.text for q, a in found(EDITS[edit]).items()} == {"q8": "Eight.", "q9": "Nine."}


# Nothing then tells an answer above its heading from the end of the answer before.
@pytest.mark.parametrize("edit", [edit for edit in EDITS if "above" not in edit])
def test_without_metadata_an_answer_is_still_shown_under_its_question(edit, found):
    got = found(EDITS[edit], lambda cells: [cell.pop("metadata") for cell in cells])
    assert "Eight." in got["q8"].text and "Nine." in got["q9"].text
    assert got["q9"].text == "Nine." or got["q9"].note


@pytest.fixture
def pair(grade, work):
    fill("in", {"007.ipynb": work(50, "A.", "B."), "bo.ipynb": work(60, "C.", "D.")})
    grade("in")


SAVED = {
    "plain": "id,question,points,comment\n007,q8,7.5,Né\n007,q9,0,\nbo,q8,3,\n",
    "German Excel": "\ufeffid;question;points;comment\r\nbo;q8;3;\r\n7;q9;0;\r\n7;q8;7,5;Né",
    "from a script": "id,question,points,comment\n7.0,q8,7.5E+00,Né\n7.0,q9,0.0,\nbo,q8,3.0,\n",
    "tidied by hand": "Marks\n\nPoints\tID \tQuestion\tTA\tComment\n7.50\t007\tQ8\tx\tNé\n\t\t\n"
    "0\t007\t9\n 3\tbo\tq8\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_marks_from_a_spreadsheet_are_counted_and_kept(form, pair, grade):
    fill("out", {"marks.csv": SAVED[form]})
    for _ in range(2):
        grade("in")
        assert students("written", "total", "q8") == {
            "007": ("7.5", "57.5", "7.5"),
            "bo": ("", "", "3"),
        }
    with zipfile.ZipFile("out/return.zip") as back:
        assert "7.5 of 12\n  Né" in back.read(back.namelist()[0]).decode()
    hardest = Path("out/summary.txt").read_text(encoding="utf-8").splitlines()[1:10]
    assert "  44%  Question 8, Why it is a minimum (2 marked)" in hardest


@pytest.mark.parametrize(
    "rows, complaint",
    [
        *[(f"bo,q9,{bad}", r"row 3 \(bo, q9\).*0 to 8") for bad in ("8.5", "-1", "nan", "3/8")],
        ("bo,q9,7,5", "row 3.*more cells than the header"),
        ("bo,q8,2", "row 3.*another mark"),
        ('bo,q9,"1', "row 3.*stray quote"),
    ],
)
def test_a_bad_mark_is_refused_by_row(rows, complaint, pair, grade):
    text = f"id,question,points\nbo,q8,1\n{rows}\n"
    fill("out", {"marks.csv": text})
    with pytest.raises(CourseworkError, match=complaint):
        grade("in")
    assert Path("out/marks.csv").read_bytes() == text.encode()


def test_a_mark_for_nobody_is_kept_and_mentioned(pair, grade, capsys):
    fill("out", {"marks.csv": "id,question,points\ngone,q8,4\n"})
    grade("in")
    assert rows_of("out/marks.csv")[0]["points"] == "4"
    assert "not counted: rows 2." in capsys.readouterr().out


def test_a_changed_answer_keeps_its_mark_but_is_flagged(pair, grade, work):
    give({("bo", "q8"): "5", ("bo", "q9"): "6"})
    fill("in", {"bo.ipynb": work(70, " C.\n", "Better.")})
    for _ in range(2):
        grade("in")
        own = [(r["points"], r["check"]) for r in rows_of("out/marks.csv") if r["id"] == "bo"]
        assert own == [("5", ""), ("6", "answer changed since it was marked")]
        assert students("total")["bo"] == ("",)

    marker = Marker("out")
    marker.question.index, marker.student.index = 1, 1
    assert "Better." in marker.answer.value and marker.entries[0].doubt.layout.display is None
    marker.entries[0].doubt.children[1].click()
    marker.add_up()
    assert students("total")["bo"] == ("81",)


def test_two_markers_and_a_late_keystroke_lose_nothing(pair):
    one, other = Marker("out"), Marker("out")
    other.question.index = 1
    first = one.entries[0]
    first.points.value = "4"
    other.entries[0].points.value = "2,5"
    one.step(1)
    first.comment.value = "=late"
    for typed in "1", "15":
        one.entries[0].points.value = typed
    one.entries[0].comment.value = "Hm."
    assert "NOT SAVED" in one.status.value
    saved = [(row["points"], row["comment"]) for row in rows_of("out/marks.csv")]
    assert saved == [("4", "'=late"), ("", "Hm."), ("2.5", ""), ("", "")]
    assert Marker("out").student.label == "bo"


def test_the_marker_does_not_write_over_a_faulty_file(pair):
    marker = Marker("out")
    give({("bo", "q9"): "99"})
    before = Path("out/marks.csv").read_bytes()
    marker.entries[0].points.value = "4"
    assert "NOT SAVED" in marker.status.value and Path("out/marks.csv").read_bytes() == before


def test_a_students_markup_is_shown_as_text():
    markup = '"><script>x</script><a href="x" onclick="x">[a](b) <http://c> ![d](e) $<b>$'
    bundles = [{kind: markup} for kind in ("text/plain", "text/markdown", "image/png")]
    bundles += [{"text/html": f"<svg>{markup}</svg>{markup}"}, {"application/javascript": "x"}]
    outputs = [{"data": data} for data in bundles] + [{"text": markup}, {"ename": markup}, 7]
    page = render.cell(Cell("markdown", markup)) + render.cell(
        Cell("code", markup, outputs=outputs)
    )
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    assert {tag for tag, _ in tags} == {"p", "em", "pre", "img"}
    assert {name for _, attributes in tags for name in attributes} == {"class", "alt", "src"}
    assert all(a["src"].startswith("data:image/") for tag, a in tags if tag == "img")
