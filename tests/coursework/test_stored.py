"""What instructors already hold. Never remake these samples: add one for each new format."""

import shutil
import sqlite3
from pathlib import Path

import pytest
from coursework_files import DATA, fill, give, rows_of, students, summary

from coursework import CourseworkError
from coursework.__main__ import main
from coursework.marking import server, views
from coursework.marking.desk import Desk
from coursework.released import open_folder


@pytest.fixture
def old(tmp_path, monkeypatch):
    """A hand-out's checks, two notebooks and their grading folder, from before students.csv."""
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(DATA / "coursework-before-students.zip", tmp_path)


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """mark(sample) runs `mark` on it, and stops at once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "serve", lambda *_: None)

    def run(sample=None):
        if sample:
            shutil.unpack_archive(DATA / sample, "out")
        main(["mark", "out"])

    return run


def shown(student, place):
    desk = Desk(open_folder(Path("out")), (1, 1))
    return views.answer(desk.store, desk.class_[student], desk.outline.written[place])


def test_an_old_archive_grades_as_it_did(old):
    main(["grade", "1-derive", "download", "--out", "out", "--archive", "autograder.zip"])
    columns = [f"q{number}" for number in range(1, 8)]
    before = [tuple(row[column] for column in columns) for row in rows_of("marks/grades.csv")]
    assert list(students(*columns).values()) == before


def test_the_first_releases_folder_is_marked_and_added_to_without_its_download(
    old, mark, grade, work
):
    shutil.copytree("marks", "out")
    mark()
    assert students("automatic", "q3") == {"101": ("80", "12"), "102": ("76", "8")}
    view = shown("101", 0)
    assert "says Ann" in view["answerHtml"] and "nudge" in view["modelHtml"]
    give({("102", "q8"): "1", ("102", "q9"): "0"})
    fill("late", {"chency_103_5003_a.ipynb": work(9)})
    grade("late")
    assert students("total") == {"101": ("",), "102": ("77",), "103": ("",)}
    assert Path("out/grades.csv").read_bytes() == Path("marks/grades.csv").read_bytes()


def test_the_second_releases_folder_opens_whole(mark):
    shutil.unpack_archive(DATA / "coursework-folder-1.zip", "before")
    mark("coursework-folder-1.zip")
    stale = rows_of("before/marks.csv")
    now = {(row["id"], row["question"]): row for row in rows_of("out/marks.csv")}
    for row in stale:
        assert [now[row["id"], row["question"]][c] for c in ("points", "comment", "check")] == [
            row[c] for c in ("points", "comment", "check")
        ]
    columns = ["id", "name", "late", "automatic", "status", "file", "other_files", "same_as"]
    assert list(students(*columns).values()) == [
        tuple(row[column] for column in columns) for row in rows_of("before/students.csv")
    ]

    # A sheet that was open through the upgrade.
    give({("101", "q9"): "7"})
    mark()
    give({("101", "q8"): "12"}, stale)
    mark()
    assert rows_of("out/gradebook.csv")[1]["Assignment 1: Derive (12)"] == "99"


def test_its_marks_are_kept_and_those_in_the_wrong_row_are_moved(mark):
    shutil.unpack_archive(DATA / "coursework-folder-1-marked.zip", "before")
    mark("coursework-folder-1-marked.zip")
    assert students("name", "automatic", "q8", "q9", "total") == {
        "5": ("Ida Falk", "80", "10.5", "7", "97.5"),
        "7": ("Nell Arvo", "80", "12", "8", "100"),
        "8": ("Otto Brisk", "80", "12", "8", "100"),
        "9": ("Pia Cole", "", "", "", ""),
        "11": ("Raj Gill", "0", "3", "2", ""),
        "12": ("Sue Holm", "", "6", "4", ""),
        "V00811111": ("Tom Ito", "0", "", "", ""),
        "tuesday": ("Una Jay", "0", "1", "0", "1"),
    }
    rows = {(row["id"], row["question"]): row for row in rows_of("out/marks.csv", ";")}
    ida = rows["5", "q8"]
    assert (ida["points"], ida["comment"], ida["TA"]) == (
        "10,5",
        "Name the rule; then it's whole.",
        "Vi",
    )
    assert [key for key, row in rows.items() if row["check"]] == [("11", "q9")]
    assert rows["gone", "q8"]["points"] == "4" and "no longer kept up to date" in summary()
    for path in Path("before").rglob("*.*"):  # Each file is where it was, or else set aside.
        name = path.relative_to("before")
        places = [Path("out", name), *Path("out/earlier").glob(f"*/{name.name}")]
        assert path.read_bytes() in [place.read_bytes() for place in places]


def test_a_folder_in_format_2_opens_whole(mark):
    """It has ticks under a changed rubric, a clash, an override and an adjustment."""
    mark("coursework-folder-2.zip")
    assert students("automatic", "q8", "total") == {
        "1000": ("", "5.5", ""),
        "1001": ("72", "7", ""),
        "1002": ("77", "", ""),
        "1003": ("68", "12", "78"),
    }
    assert "clash between 4 (Vi) and 7 (Al)" in summary()


def test_a_folder_from_a_later_release_is_refused(mark):
    mark("coursework-folder-1.zip")
    sqlite3.connect("out/results/marks.sqlite").execute("PRAGMA user_version = 3")
    with pytest.raises(CourseworkError, match="newer version"):
        mark()
