"""No mark is lost: not to another marker, a stale spreadsheet, a copy, or a second command."""

import json
import os
import shutil
import uuid
from pathlib import Path

import nbformat
import pytest
from coursework_files import fill, give, returned, rows_of, students, summary
from filelock import FileLock

from coursework import CourseworkError
from coursework.__main__ import main
from coursework.grading.result import Result
from coursework.marking.desk import Desk
from coursework.marking.server import application
from coursework.released import open_folder


class Page:
    """Makes the calls that a marker's browser would."""

    def __init__(self, who, folder="out", share=(1, 1)):
        self.who, self.entries = who, {}
        self.client = application(Desk(open_folder(Path(folder)), share), "secret").test_client()

    def call(self, name, student="", question="", **more):
        about = {"page": self.who, "who": self.who, "student": student, "question": question}
        reply = self.client.post(f"/secret/api/{name}", json=about | more)
        assert reply.status_code == 200, reply.text
        return reply.json

    def look(self, student):
        for entry in self.call("student", student)["entries"]:
            self.entries[student, entry["question"]] = entry
        return self

    def send(self, student, question, field, value, seen):
        change = {"student": student, "question": question, "field": field, "value": value}
        change |= {"who": self.who, "uid": uuid.uuid4().hex, "replaces": seen}
        self.call("save", changes=[change])

    def give(self, student, question, points=0, ticks=(), comment=None):
        """On what this page last saw of the student."""
        if (student, question) not in self.entries:
            self.look(student)
        entry = self.entries.pop((student, question))
        score = {"ticks": list(ticks), "extra": points, "answer": entry["fingerprint"]}
        for field, value in ("score", score), ("comment", comment):
            if value is not None:
                seen = [change["uid"] for change in entry["standing"][field]]
                self.send(student, question, field, value, seen)

    def finish(self):
        return self.call("outputs")["summary"]


@pytest.fixture
def pair(grade, work):
    fill("in", {"007.ipynb": work(50, "A.", "B."), "bo.ipynb": work(60, "C.", "D.")})
    grade("in")


def sheet(*columns):
    rows = rows_of("out/marks.csv")
    return {(row["id"], row["question"]): tuple(row[c] for c in columns) for row in rows}


def feedback(start):
    (data,) = [data for name, data in returned().items() if name.startswith(start)]
    notebook = nbformat.reads(data.decode(), 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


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
    assert any("7.5 of 12" in cell and cell.endswith("Né") for cell in feedback("007"))
    assert "  44%  Question 8, Why it is a minimum (2 marked)" in summary().splitlines()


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


def test_the_page_goes_on_saving_beside_a_faulty_sheet(pair, grade):
    page = Page("Vi")
    give({("bo", "q9"): "99"})
    os.utime("out/marks.csv", (1e9, 1e9))
    page.give("bo", "q8", 4)
    assert "'99' is not a number" in page.call("students")["overview"]["trouble"]
    give({("bo", "q9"): "8"})
    grade("in")
    assert students("total")["bo"] == ("72",)


def test_a_mark_for_nobody_is_kept_and_mentioned(pair, grade):
    fill("out", {"marks.csv": "id,question,points\ngone,q8,4\n"})
    grade("in")
    assert sheet("points")["gone", "q8"] == ("4",) and "not counted: rows 2." in summary()


def test_only_the_cells_that_were_changed_in_a_stale_sheet_count(pair, grade):
    give({("007", "q8"): "1", ("bo", "q8"): "2"})
    grade("in")
    stale, page = rows_of("out/marks.csv"), Page("Vi")
    page.give("007", "q8", 11, comment="=Good,\nbut short.")
    page.give("007", "q9", 7)
    page.give("bo", "q9", 5)
    page.finish()
    stale[3]["comment"] = "Typed late."
    for _ in range(2):
        give({("bo", "q8"): "", ("007", "q9"): "6"}, stale)
        grade("in")
        assert sheet("points", "comment", "check") == {
            ("007", "q8"): ("11", "'=Good,\nbut short.", ""),
            ("bo", "q8"): ("", "", ""),
            ("007", "q9"): ("6", "", "clash between 7 (Vi) and 6 (marks.csv)"),
            ("bo", "q9"): ("5", "Typed late.", ""),
        }
        assert students("total")["007"] == ("",) and "clash between 7" in summary()

    give({("007", "q9"): ""}, column="check")
    grade("in")
    give({("007", "q9"): "6"}, stale)  # Saving it yet again does not bring the clash back.
    grade("in")
    assert students("total")["007"] == ("67",)
    history = page.look("007").entries["007", "q9"]["history"]
    scores = [(one["words"], one["who"]) for one in history if one["field"] == "score"]
    assert scores == [("7", "Vi"), ("6", "marks.csv"), ("6", "marks.csv")]


def test_a_sheet_that_stays_open_may_correct_itself_but_not_another(pair, grade):
    opened = rows_of("out/marks.csv")
    first = {("007", "q8"): "1", ("007", "q9"): "2", ("bo", "q8"): "3", ("bo", "q9"): "4"}
    corrected = first | {("007", "q8"): "5", ("bo", "q9"): ""}
    for marks in first, corrected, corrected, corrected | {("007", "q8"): "1"}:
        give(marks, opened)
        grade("in")
        assert sheet("points", "check") == {key: (points, "") for key, points in marks.items()}
    give({("bo", "q8"): "9"}, opened)  # Another person's copy of the same sheet.
    grade("in")
    assert sheet("points")["007", "q8"] == ("1",) and sheet("points")["007", "q9"] == ("2",)
    assert "clash between 3" in summary() and summary().count("back to blank") == 2


def test_a_sheet_made_by_hand_cannot_overwrite_a_marker(pair, grade):
    Page("Vi").give("bo", "q8", 4, comment="Why?")
    Page("Vi").give("007", "q8", 4)
    for points in "12":
        rows = f"bo,q8,\n007,q8,5\nbo,q9,{points}\n"
        fill("out", {"marks.csv": f"id,question,points\n{rows}"})
        grade("in")
    marks = sheet("points", "comment", "check")
    assert marks["bo", "q8"] == ("4", "Why?", "") and marks["bo", "q9"] == ("2", "", "")
    assert marks["007", "q8"][2] == "clash between 4 (Vi) and 5 (marks.csv)"


def test_two_markers_are_handed_different_answers_and_never_overwrite_each_other(pair):
    vi, al, cy = Page("Vi"), Page("Al"), Page("Cy")
    assert [page.call("next", "", "q8")["student"] for page in (vi, al, cy)] == ["007", "bo", ""]
    assert al.call("answer", "007", "q8")["other"] == "Vi"
    al.look("007")
    vi.give("007", "q8", 9)
    vi.give("007", "q9", 2)
    al.give("007", "q8", 3)
    al.give("007", "q9", 2)  # The same mark twice is no clash.
    assert "q8, clash between 9 (Vi) and 3 (Al)" in vi.finish()
    assert students("total")["007"] == ("",)
    cy.give("007", "q8", 6)
    cy.finish()
    assert students("total")["007"] == ("58",)


def test_everyone_who_has_an_item_follows_its_points(pair):
    page = Page("Vi")
    page.give("007", "q8", ticks=["item1", "item3"], comment="See $R$.")
    page.give("bo", "q8", 0.5, ticks=["item2"])
    first = page.look("bo").entries["bo", "q8"]["rubric"][0]
    page.send("", "q8", "item1", {"text": first["text"], "points": 2}, first["seen"])
    page.finish()
    assert students("q8") == {"007": ("5",), "bo": ("3.5",)}

    cells = feedback("007")
    marks = cells[cells.index("A.") + 1]
    assert "5 of 12" in marks and "✓ +2: the expansion" in marks and marks.endswith("See $R$.")
    assert "✗ 0 of 3: the cross terms" in marks and "not marked yet" in cells[cells.index("B.") + 1]
    own = [cell["source"] for cell in json.loads(Path("in/007.ipynb").read_bytes())["cells"]]
    assert [cell for cell in cells if not cell.startswith(">")] == own
    assert "Model answer" not in "".join(cells)


def test_an_assistants_copy_merges_back(pair, grade, work):
    shutil.copytree("out", "copy")
    halves = [Page("Al", "copy", (k, 2)).call("next", "", "q8")["overview"] for k in (1, 2)]
    assert sum(half["questions"][0]["of"] for half in halves) == 2
    there, here = Page("Al", "copy"), Page("Vi")
    there.give("007", "q8", ticks=["item1"])
    there.give("bo", "q8", 1)
    give({("007", "q9"): "8"}, folder="copy")
    here.give("bo", "q8", 2)
    fill(".", {"cy.ipynb": work(1)})
    grade("cy.ipynb")
    for _ in range(2):
        main(["mark", "out", "--merge", "copy"])
        assert students("total") == {"007": ("61",), "bo": ("",), "cy": ("",)}
        assert sheet("check")["bo", "q8"] == ("clash between 2 (Vi) and 1 (Al)",)


def test_a_changed_answer_keeps_its_mark_but_is_flagged(pair, grade, work):
    give({("bo", "q8"): "5", ("bo", "q9"): "6"})
    fill("in", {"bo.ipynb": work(70, " C.\n", "Better.")})
    for _ in range(2):
        grade("in")
        marks = sheet("points", "check")
        assert marks["bo", "q8"] == ("5", "")
        assert marks["bo", "q9"] == ("6", "answer changed since it was marked")
        assert students("total")["bo"] == ("",)
    give({("bo", "q9"): ""}, column="check")
    grade("in")
    assert students("total")["bo"] == ("81",)


def test_an_override_and_an_adjustment_count_once_they_have_reasons(pair, grade):
    give({("bo", "q8"): "1", ("bo", "q9"): "2", ("bo", "q3"): "6", ("bo", "adjustment"): "-10"})
    grade("in")
    assert students("total")["bo"] == ("",) and summary().count("needs a comment") == 2
    give({("bo", "q3"): "Only a sign.", ("bo", "adjustment"): "Two days late."}, column="comment")
    grade("in")
    assert students("automatic", "total")["bo"] == ("66", "59")
    said = "\n".join(feedback("bo"))
    assert (
        "for this reason:\n>\n> Only a sign." in said and "Adjustment: -10. Two days late." in said
    )


def test_a_student_who_sent_only_a_pdf_can_get_a_total(pair, grade):
    fill("in", {"cy.pdf": "%PDF-1.4", "di.html": "<script>1</script>"})
    grade("in")
    page = Page("Vi")
    assert page.call("next", "bo", "q8")["student"] == "cy"
    pdf, other = (
        page.client.get(f"/secret/file/{view['files'][0]['digest']}?student={view['row']['id']}")
        for view in (page.call("answer", id, "q8") for id in ("cy", "di"))
    )
    assert (pdf.data, pdf.mimetype) == (b"%PDF-1.4", "application/pdf")
    assert other.headers["Content-Disposition"].startswith("attachment")
    for number in range(1, 10):
        page.give("cy", f"q{number}", 5)
    page.finish()
    assert students("automatic", "total")["cy"] == ("35", "45")


def test_what_the_grader_leaves_to_people_reaches_them(pair):
    store = open_folder(Path("out"))
    first, second = store.submissions()
    first.result.referred = {"q4": "Line 2: undecided"}
    first.result.model_answers = {"q8": "Hers is 42."}
    first.result.flags, first.result.notes = ["Another's variant."], ["It is in a text cell."]
    second.result = Result("needs a package", "It imports pandas.", advice="Run it by name.")
    for one in first, second:
        store.save_result(one)
    page = Page("Vi")
    for student in "007", "bo":
        for question in "q8", "q9":
            page.give(student, question, 1)
    said = page.finish()
    assert students("total") == {"007": ("",), "bo": ("",)}
    assert "bo: It imports pandas. Run it by name." in said and "007: Another's variant." in said
    assert page.call("next", "", "q4")["student"] == "007"
    assert page.call("answer", "007", "q4")["findings"] == "Line 2: undecided"
    assert "Hers is 42." in page.call("answer", "007", "q8")["modelHtml"]
    page.give("007", "q4", 3.5)
    page.finish()
    assert students("total")["007"] == ("55.5",)
    told = "".join(feedback("007") + feedback("bo"))
    assert "text cell" in told and not any(word in told for word in ("variant", "by name", "42."))


def test_the_server_answers_only_to_its_token_and_its_own_name(pair):
    client = Page("Vi").client
    assert client.get("/secret/").status_code == 200
    assert [client.get(path).status_code for path in ("/", "/guess/")] == [404, 404]
    assert client.get("/secret/", headers={"Host": "example.test"}).status_code == 400
    change = {"student": "bo", "question": "q8", "field": "score", "value": {"extra": "many"}}
    change |= {"who": "Vi", "uid": "1", "replaces": []}
    assert client.post("/secret/api/save", json={"changes": [change]}).status_code == 400


def test_a_late_file_leaves_the_class_to_the_command_that_is_grading_it(pair, grade, work):
    store = open_folder(Path("out"))
    unfinished = store.submissions()[0]
    unfinished.result = None
    store.save_result(unfinished)
    fill(".", {"cy.ipynb": work(3)})
    with FileLock("out/results/grading.lock"):
        assert grade("cy.ipynb") == 0
    assert students("automatic") == {"007": ("",), "bo": ("60",), "cy": ("3",)}
    grade("cy.ipynb")  # Now nobody is, as after a kill.
    assert students("automatic") == {"007": ("50",), "bo": ("60",), "cy": ("3",)}


def test_only_a_file_that_somebody_changed_is_set_aside(pair, grade, work):
    fill("in", {"cy.ipynb": work(3)})
    grade("in")
    assert not Path("out/earlier").exists()
    fill("out", {"students.csv": "my notes"})
    grade("in")
    assert [path.read_bytes() for path in Path("out/earlier").glob("*/*")] == [b"my notes"]
    written = {"students.csv", "marks.csv", "return.zip", "summary.txt", "results", "earlier"}
    assert {path.name for path in Path("out").iterdir()} == written


@pytest.mark.parametrize("key", [("bo", "q8"), ("bo", "adjustment")], ids=["our row", "added row"])
def test_an_undo_in_an_open_sheet_is_asked_about(key, pair, grade):
    give({("bo", "q8"): "3", ("bo", "q9"): "2"})
    grade("in")
    opened, original = rows_of("out/marks.csv"), {"q8": "3", "adjustment": ""}[key[1]]
    opened.append({"id": "bo", "question": "adjustment", "comment": "Why."})
    total = {"q8": "67", "adjustment": "70"}[key[1]]
    for _ in range(2):  # Having been answered once does not silence it.
        give({key: "5"}, opened)
        grade("in")
        give({("007", "q9"): "1"})  # Meanwhile somebody edits the fresh file.
        grade("in")
        give({key: original}, opened)
        grade("in")
        assert sheet("points")[key] == ("5",) and students("total")["bo"] == ("",)
        assert f"points went from 5 back to {original or 'blank'} in marks.csv" in summary()
        give({key: ""}, column="check")
        grade("in")
        give({key: original}, opened)  # Saving it yet again asks nothing new.
        grade("in")
        assert students("total")["bo"] == (total,)


def test_a_return_to_an_edit_that_was_overruled_is_asked_about(pair, grade):
    opened = rows_of("out/marks.csv")
    for points in "56":
        give({("bo", "q8"): points}, opened)
        grade("in")
    Page("Vi").give("bo", "q8", 6)
    give({("bo", "q8"): "5"}, opened)
    grade("in")
    assert sheet("points")["bo", "q8"] == ("6",) and "from 6 back to 5" in summary()


def test_a_blank_copy_of_the_sheet_never_passes_for_a_correction(pair, grade):
    opened = rows_of("out/marks.csv")
    for marks in {("bo", "q8"): "1", ("bo", "q9"): "2"}, {("bo", "q8"): "1"}, {}:
        give(marks, opened)
        grade("in")
    assert [sheet("points")["bo", q] for q in ("q8", "q9")] == [("1",), ("",)]


def test_each_copys_sheet_has_its_own_past(pair, grade):
    opened = rows_of("out/marks.csv")
    shutil.copytree("out", "copy")
    give({("007", "q8"): "1", ("007", "q9"): "2"})
    give({("bo", "q8"): "3"}, folder="copy")
    main(["mark", "out", "--merge", "copy"])
    assert set(sheet("check").values()) == {("",)}
    give({}, opened, folder="copy")
    main(["mark", "out", "--merge", "copy"])
    assert [key for key, (check,) in sheet("check").items() if check] == [("bo", "q8")]


def test_deleting_a_row_is_said_not_to_delete_its_mark(pair, grade):
    give({("bo", "adjustment"): "-10"})
    grade("in")
    assert "missing" not in summary()
    give({}, rows_of("out/marks.csv")[:-1])
    grade("in")
    assert sheet("points")["bo", "adjustment"] == ("-10",)
    assert "still count: bo, adjustment." in summary()


def test_a_marker_gets_back_what_their_crashed_page_held(pair):
    crashed, again = Page("Vi"), Page("Vi")
    assert crashed.call("next", "", "q8", page="gone")["student"] == "007"
    assert again.call("next", "", "q8")["student"] == "bo"
    again.give("bo", "q8", 1)
    assert Page("Al").call("next", "", "q8")["student"] == ""
    assert again.call("next", "bo", "q8")["student"] == "007"


def test_a_marker_is_told_whose_answer_this_one_is_like(grade, work):
    prose = (
        "The plain fit misses cracked parts because there are so few of them that their squared "
        "residuals hardly matter in the sum, and so the boundary is pushed far away from them."
    )
    files = {
        "ann_101_5001_a.ipynb": work(1, "A.", prose),
        "bo_102_5002_a.ipynb": work(2, "B.", prose),
    }
    grade(str(fill("in", files)))
    page = Page("Vi")
    assert page.call("answer", "101", "q9")["suspicions"] == []
    assert page.call("answer", "102", "q9")["suspicions"] == ["The same answer 9 as ann (101)."]
