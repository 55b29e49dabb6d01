"""From a course site's download to its gradebook: one row a student, and nobody lost."""

import json
import os
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from coursework_files import fill, give, rows_of, students, zipped

from coursework import CourseworkError
from coursework.intake import download
from coursework.intake.submissions import read_notebook

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Derive it (12),Current Score
    Points Possible,,,,,10.00,100.00,(read only)
"Adams, Ann",101,000123,aa1,S1,9.50,,95
"Baker, Bo",102,000124,bb2,S1,7.00,,70
"Chen, Cy",103,000125,cc3,S1,,,
"Dahl, Di",104,000126,dd4,=S1,,,
"""
MOODLE = """\
\ufeffIdentifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (grade)
Participant 7,Zoë Ünal,0042,Submitted for grading - 2 hours late,,50.00,-
Participant 8,Bo Baker,0043,No submission,,50.00,-
"""


def mark_all(*ids):
    give({(name, q): points for name in ids for q, points in [("q8", "10.5"), ("q9", "8")]})


@pytest.mark.parametrize("packed", [False, True])
def test_canvas_download_to_gradebook(packed, grade, work):
    files = {
        "adamsann_101_5001_1-derive.ipynb": work(50),
        "adamsann_101_5007_1-derive-1.ipynb": work(60),
        "adamsann_LATE_101_5010_1-derive-2.ipynb": work(70)[:900],
        "bakerbo_102_999_1-derive.ipynb": work(80),
        "bakerbo_LATE_102_5009_work.zip": zipped({"1-derive.ipynb": work(30)}),
        "chency_103_5003_report.pdf": "%PDF",
        "eve_105_5004_1-derive.ipynb": work(1),
    }
    source = "all_2027_03_14.zip" if packed else "in"
    fill(".", {source: zipped(files)}) if packed else fill(source, files)
    fill(".", {"roster.csv": CANVAS})
    grade(source, "--roster", "roster.csv")
    assert Path("out/gradebook.csv").read_bytes() == CANVAS.encode()  # Unmarked is not zero.

    mark_all("101", "102", "103", "104", "105")
    grade(source)
    assert students("name", "late", "automatic", "total", "status") == {
        "101": ("Adams, Ann", "", "60", "78.5", "ok"),
        "102": ("Baker, Bo", "yes", "30", "48.5", "ok"),
        "103": ("Chen, Cy", "", "", "", "no notebook"),
        "104": ("Dahl, Di", "", "", "", "no submission"),
        "105": ("eve", "", "1", "19.5", "ok"),
    }
    assert students("other_files")["101"][0].count("adamsann") == 2
    assert students("other_files")["103"] == ("chency_103_5003_report.pdf",)
    assert students("note")["105"] == ("Not on the roster.",)
    filled = CANVAS.replace("9.50,,", "9.50,78.5,").replace("7.00,,", "7.00,48.5,")
    assert Path("out/gradebook.csv").read_bytes() == filled.encode()

    with zipfile.ZipFile("out/return.zip") as back:
        # Canvas reads the user and the file from the first two fields that are all digits.
        pages = {
            tuple(field for field in name.split("_") if field.isdigit()): back.read(name).decode()
            for name in back.namelist()
        }
    assert set(pages) == {("101", "5007"), ("102", "5009"), ("103", "5003"), ("105", "5004")}
    assert "Total: 78.5 of 100" in pages["101", "5007"] and "10.5 of 12" in pages["101", "5007"]
    assert "No notebook" in pages["103", "5003"] and "Total" not in pages["103", "5003"]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_download_to_worksheet(joint, grade, work):
    sent = {f"Zoë Ünal_7_assignsubmission_file{joint}my_1_2_work.ipynb": work(60)}
    fill(".", {"in.zip": zipped(sent), "sheet.csv": MOODLE})
    grade("in.zip", "--roster", "sheet.csv")
    mark_all("7")
    grade("in.zip")
    assert students("name", "late", "total") == {
        "7": ("Zoë Ünal", "yes", "78.5"),
        "8": ("Bo Baker", "", ""),
    }
    assert Path("out/gradebook.csv").read_bytes() == MOODLE.replace("late,", "late,39.25").encode()
    names = zipfile.ZipFile("out/return.zip").namelist()
    assert names == ["Zoë Ünal_7_assignsubmission_file_feedback.txt"]


@pytest.mark.parametrize(
    "owners",
    [
        {"ann.ipynb": "ann", "bo.ipynb": "bo", "cy.pdf": "cy"},
        {"ann/1-derive.ipynb": "ann", "ann/1-derive (1).ipynb": "ann", "bo/1-derive.ipynb": "bo"},
        {"group/ann.ipynb": "group/ann", "group/bo.ipynb": "group/bo"},
        {"ann/1-derive_2027_03_14T09.ipynb": "ann", "bo/1-derive_2027_03_15T10.ipynb": "bo"},
        {"hw_1_2_ann.ipynb": "hw_1_2_ann", "hw_1_2_bo.ipynb": "hw_1_2_bo"},
        {"anon_aB3dE_55_x.ipynb": "aB3dE", "LATE_anon_Zz9yX_56_x.ipynb": "Zz9yX"},
    ],
)
def test_whose_file_it_is(owners, grade, work):
    fill("in", {path: work(n) for n, path in enumerate(owners)})
    grade("in")
    listed = students("file", "other_files").items()
    assert {path: name for name, paths in listed for path in paths if path} == owners


def test_plain_files_are_matched_to_the_roster_by_name_or_login(grade, work):
    fill("in", {"Ann_Adams-1-derive.ipynb": work(10), "bb2/1-derive.ipynb": work(20)})
    fill(".", {"roster.csv": CANVAS.replace("7.00,,", "7.00,EX,")})
    grade("in", "--roster", "roster.csv", "--column", "derive")
    mark_all("Ann_Adams", "bb2")
    grade("in")
    column = [row["Derive it (12)"] for row in rows_of("out/gradebook.csv")]
    assert column == ["100.00", "28.5", "EX", "", ""]


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ("Derive it", "Homework", "(?s)--column.*Quiz.*Homework"),
        ("102,", "101,", "row 4: '101' appears twice"),
        ("100.00", "lots", "maximum, 'lots', is not a number"),
        ("Student,ID", "Who,Number", "needs a header row"),
    ],
)
def test_a_doubtful_roster_is_refused_before_any_work(old, new, complaint, grade, work):
    fill(".", {"in/a.ipynb": work(1), "roster.csv": CANVAS.replace(old, new)})
    with pytest.raises(CourseworkError, match=complaint):
        grade("in", "--roster", "roster.csv")
    assert not Path("out").exists()


def test_late_files_join_the_class(grade, work):
    fill("out/downloads", {"ann.ipynb": work(1), "bo.ipynb": work(2)})
    grade(".")
    moodle = "Flo_9_assignsubmission_file"
    fill(".", {"cy.ipynb": work(3), f"{moodle}/a.ipynb": work(6)})
    fill(".", {"di/1-derive.ipynb": work(4), "ed/1-derive.ipynb": work(5)})
    for source in "cy.ipynb", "di", "ed", "ed", f"{moodle}/a.ipynb":
        grade(source)
    assert sorted(students("automatic").values()) == [(points,) for points in "123456"]
    assert len(rows_of("out/grades.csv")) == 6 and "9" in students()


def test_a_file_replaced_by_a_broken_one_still_counts(grade, work):
    for text, counted in (work(1), "1"), (work(2), "2"), ("", "2"), (work(1), "1"):
        os.utime(fill("in", {"ann.ipynb": text}) / "ann.ipynb", (1e9, 1e9))
        grade("in")
        assert students("automatic") == {"ann": (counted,)}


def test_a_lost_or_wrong_stamp_need_not_cost_everything(grade, work):
    bare = work(10).replace("1-derive, version 1, seed 1", "")
    fill("in", {"ann.ipynb": bare, "bo.ipynb": work(20).replace("seed 1", "seed 2")})
    grade("in")
    assert students("automatic", "status") == {"ann": ("10", "ok"), "bo": ("", "wrong seed")}
    grade("in", "--accept", "bo")
    grade("in")
    assert students("automatic")["bo"] == ("20",)
    with pytest.raises(CourseworkError, match="matches no notebook"):
        grade("in", "--accept", "cy")


def test_a_copy_is_found_despite_prose_and_comments(grade, work):
    copy = work(10, "Indeed so.").replace("points = 10", "points = 10  # mine")
    files = {"ann": work(10, "So."), "bo": copy, "cy": work(11), "di": work(0), "ed": work(0, "?")}
    fill("in", {f"{name}.ipynb": text for name, text in files.items()})
    grade("in")
    assert {name: twin for name, (twin,) in students("same_as").items() if twin} == {"bo": "ann"}


def test_a_small_zip_cannot_take_much_memory(tmp_path):
    giant = zipped({"a.ipynb": json.dumps({"cells": []}) + " " * 60_000_000})
    fill(tmp_path / "in", {"ann.zip": zipped({"inner.zip": giant})})
    tracemalloc.start()
    found = download.find(tmp_path / "in", tmp_path / "out", tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6 and ["limit on size" in file.fault for file in found] == [True]


def test_a_notebook_that_would_swell_when_parsed_is_not_parsed():
    assert "brackets" in read_notebook("", b'{"cells": [%s[]]}' % (b"[]," * 3_000_000)).fault


def test_a_small_zip_cannot_make_endless_rows(grade):
    data = "{}"
    for ending in "ipynb", "zip", "zip":
        data = zipped({f"{number}.{ending}": data for number in range(40)})
    fill("in", {"class.zip": data})
    with pytest.raises(CourseworkError, match="limit of 10,000 notebooks"):
        grade("in")
    assert not Path("out").exists()
