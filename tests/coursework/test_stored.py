"""What instructors already hold. Never remake these samples: add one for each new format."""

import shutil

import pytest
from coursework_files import DATA, fill, give, rows_of, students

from coursework.__main__ import main
from coursework.marking.widget import Marker


@pytest.fixture
def old(tmp_path, monkeypatch):
    """A hand-out's checks, two notebooks and their grading folder, from before students.csv."""
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(DATA / "coursework-before-students.zip", tmp_path)


def test_an_old_archive_grades_as_it_did(old):
    main(["grade", "1-derive", "download", "--out", "out", "--archive", "autograder.zip"])
    assert rows_of("out/grades.csv") == rows_of("marks/grades.csv")


def test_an_old_handout_is_graded_by_todays_checks_into_its_old_folder(old, made):
    shutil.move("marks", "out")
    archive = str(made / "1-derive" / "autograder.zip")
    main(["grade", "1-derive", "download", "--out", "out", "--archive", archive])
    assert students("automatic", "status") == {"101": ("80", "ok"), "102": ("76", "ok")}
    assert "says Ann" in Marker("out").answer.value


def test_a_late_file_joins_an_old_folder_whose_download_is_gone(old, grade, work):
    shutil.copytree("marks", "out")
    fill("late", {"chency_103_5003_a.ipynb": work(9)})
    grade("late")
    assert rows_of("out/grades.csv")[:2] == rows_of("marks/grades.csv")
    assert "says Ann" in Marker("out").answer.value
    give({("102", "q8"): "1", ("102", "q9"): "0"})
    grade("late")
    assert students("total") == {"101": ("",), "102": ("77",), "103": ("",)}


def test_a_folder_in_format_1_opens_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(DATA / "coursework-folder-1.zip", tmp_path / "out")
    before = rows_of("out/marks.csv")
    marker = Marker("out")
    marker.entries[0].points.value = "12"
    marker.add_up()
    assert rows_of("out/marks.csv") == [before[0] | {"points": "12"}, *before[1:]]
    assert rows_of("out/gradebook.csv")[1]["Assignment 1: Derive (12)"] == "98.5"
    assert len(students()) == 5
