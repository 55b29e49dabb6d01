"""From a course site's download to its gradebook: one row a student, and nobody lost."""

import io
import json
import os
import tracemalloc
import zipfile
from pathlib import Path

import nbformat
import pypdf
import pytest
from coursework_files import fill, give, returned, rows_of, students, summary, zipped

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
\ufeffIdentifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (grade),Feedback
Participant 7,Zoë Ünal,0042,Submitted for grading - 2 hours late,,50.00,-,Good
Participant 8,Bo Baker,0043,No submission,,50.00,-,
"""


TOP = [
    "Student,ID,SIS User ID,SIS Login ID,Section,Derive it (12)",
    "    Points Possible,,,,,100.00",
]


def gradebook():
    return Path("out/gradebook.csv").read_text(encoding="utf-8").splitlines()


def credited(column):
    """{name: mark} from the gradebook."""
    marks = {r.get("Student") or r["Full name"]: r[column] for r in rows_of("out/gradebook.csv")}
    return {name: mark for name, mark in marks.items() if "Points Possible" not in name}


def mark_everything():
    give({(row["id"], row["question"]): "0" for row in rows_of("out/marks.csv")})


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
    assert gradebook() == TOP  # Unmarked is not zero.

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
    assert gradebook() == TOP + [
        '"Adams, Ann",101,000123,aa1,S1,78.5',
        '"Baker, Bo",102,000124,bb2,S1,48.5',
    ]
    assert "adamsann_LATE_101_5010_1-derive-2.ipynb: The file is cut short" in summary()

    # Canvas gives each reply the name of the file that it answers, so it must be of that kind.
    back = returned()
    assert len(back) == 4
    ann = nbformat.reads(back["adamsann_101_5007_1-derive-1.ipynb"].decode(), 4)
    assert "Total: 78.5 of 100" in ann.cells[0].source
    bo = zipfile.ZipFile(io.BytesIO(back["bakerbo_LATE_102_5009_work.zip"]))
    assert "Total: 48.5 of 100" in json.loads(bo.read("feedback.ipynb"))["cells"][0]["source"]
    cy = pypdf.PdfReader(io.BytesIO(back["chency_103_5003_report.pdf"])).pages[0].extract_text()
    assert "No notebook" in cy and "10.5 of 12" in cy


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
    assert gradebook() == [
        "\ufeffIdentifier,Full name,Grade,Last modified (grade)",
        "Participant 7,Zoë Ünal,39.25,-",
    ]
    assert list(returned()) == ["Zoë Ünal_7_assignsubmission_file_feedback.ipynb"]
    assert "fresh worksheet" in summary()


@pytest.mark.parametrize(
    "owners",
    [
        {"ann.ipynb": "ann", "bo.ipynb": "bo", "cy.pdf": "cy"},
        {"ann/1-derive.ipynb": "ann", "ann/1-derive (1).ipynb": "ann", "bo/1-derive.ipynb": "bo"},
        {"group/ann.ipynb": "group/ann", "group/bo.ipynb": "group/bo"},
        {"ann/1-derive_2027_03_14T09.ipynb": "ann", "bo/1-derive_2027_03_15T10.ipynb": "bo"},
        {f"tuesday/V0081111{n}.ipynb": f"tuesday/V0081111{n}" for n in range(3)},
        {"team_1_101_5001_a.ipynb": "101", "homework2_102_5002_1_a.ipynb": "102"},
        {"वर्मामीरा_104_5004_1-derive.ipynb": "104", "ann_LATE_12_5005_3_a.ipynb": "12"},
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
    assert credited("Derive it (12)") == {"Adams, Ann": "28.5"}
    assert "Left alone: Baker, Bo (EX)" in summary()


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
    assert "9" in students()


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


PEOPLE = """\
Student,ID,SIS User ID,SIS Login ID,Section,1-derive (1)
"Tran, Long",1,V00811111,tran,A,
"Tran, My",2,V00822222,mtran,A,
"Adams, Ann V.",3,V00833333,ava3,A,
"Lee, Sam",4,V00844444,sl4,A,
"Lee, Sam",5,V00855555,sl5,A,
"O'Neil, Zoë",6,V00866666,zo6,A,
"""


@pytest.mark.parametrize(
    "files",
    [
        {"My Tran": "2", "tran": "1", "Ann V. Adams": "3", "my zo6 (1)": "6"},
        {"tuesday/V00811111": "1", "tuesday/V00822222": "2", "tuesday/lab V00844444 again": "4"},
        {"ann adams 1-derive final": "3", "zoe_oneil": "6", "tranmy/1-derive": "2"},
        # A login that is another's surname; namesakes; another initial; two people in one path.
        dict.fromkeys(["tran", "Sam Lee", "Ann B. Adams", "zo6/My Tran", "New Tran", "4"]),
    ],
)
def test_a_file_is_credited_only_when_its_name_leaves_no_doubt(files, grade, work):
    fill("in", {f"{name}.ipynb": work(n + 1) for n, name in enumerate(files)})
    fill(".", {"roster.csv": PEOPLE})
    grade("in", "--roster", "roster.csv")
    mark_everything()
    grade("in")
    given = {row["ID"]: row["1-derive (1)"] for row in rows_of("out/gradebook.csv")}
    assert given == {id: str(n + 1) for n, id in enumerate(files.values()) if id}
    assert all(f"is {name}.ipynb by" in summary() for name, id in files.items() if not id)


def test_the_instructor_says_whose_it_is_and_the_marks_follow(grade, work):
    fill(".", {"in/Sam Lee.ipynb": work(50, "A.", "B."), "roster.csv": PEOPLE})
    grade("in", "--roster", "roster.csv")
    assert "Lee, Sam (4) or Lee, Sam (5)?" in summary()
    mark_all("Sam Lee")
    grade("in", "--whose", "Sam Lee.ipynb=4")
    grade("in", "--whose", "Sam Lee.ipynb=5")
    grade("in")
    assert [(row["ID"], row["1-derive (1)"]) for row in rows_of("out/gradebook.csv")] == [
        ("5", "68.5")
    ]
    assert students("written")["4"] == ("",) and "not counted" not in summary()
    with pytest.raises(CourseworkError, match="matches no file and student"):
        grade("in", "--whose", "Sam Lee.ipynb=77")


GROUPS = """\
Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)
Participant 7,Ida Falk,Draft (not submitted),Red kites,,100.00,-
Participant 8,Raj Gill,Draft (not submitted),Red kites,,100.00,-
Participant 9,Sue Holm,No submission,Wrens,,100.00,-
"""


def test_a_moodle_group_is_not_the_student_with_its_number(grade, work):
    fill(".", {"in/Red kites_9_assignsubmission_file/a.ipynb": work(50), "roster.csv": GROUPS})
    grade("in")
    mark_all("9")
    grade("in", "--roster", "roster.csv")
    assert credited("Grade") == {"Ida Falk": "68.5", "Raj Gill": "68.5"}
    assert students("written", "status")["9"] == ("", "no submission")
    assert list(returned()) == ["Red kites_9_assignsubmission_file_feedback.ipynb"]
    assert "A draft, never submitted: Red kites." in summary()

    fill(".", {"roster.csv": GROUPS.replace("Group,", "Team,")})
    grade("in", "--roster", "roster.csv")
    assert credited("Grade") == {} and "Whose is it?" in summary()


def test_a_members_own_file_is_asked_about(grade, work):
    fill("in", {"Red kites_9_assignsubmission_file/a.ipynb": work(50), "Raj Gill.ipynb": work(60)})
    fill(".", {"roster.csv": GROUPS})
    grade("in", "--roster", "roster.csv")
    mark_everything()
    grade("in")
    assert credited("Grade") == {"Ida Falk": "50"} and "or the group Red kites?" in summary()
    grade("in", "--whose", "Raj Gill.ipynb=8")
    assert credited("Grade") == {"Ida Falk": "50", "Raj Gill": "60"}


def test_a_canvas_group_waits_for_its_members_to_be_named(grade, work):
    fill(".", {"in/team_1_102_5001_a.ipynb": work(50), "roster.csv": CANVAS})
    grade("in", "--roster", "roster.csv")
    assert {status for (status,) in students("status").values()} == {"ok", "group unknown"}
    assert "Sent by a group" in summary() and "No submission" not in summary()
    mark_all("102")
    ends = ["Group", "", "Team_1", "Team_1", "Team 2", "Team 2"]
    lines = [f"{line},{end}" for line, end in zip(CANVAS.splitlines(), ends, strict=True)]
    fill(".", {"roster.csv": "\n".join(lines)})
    grade("in", "--roster", "roster.csv")
    assert credited("Derive it (12)") == {"Adams, Ann": "68.5", "Baker, Bo": "68.5"}
    assert list(returned()) == ["team_1_102_5001_a.ipynb"]


def test_moodles_dates_do_not_choose_between_notebooks(grade, work):
    home = "in/Ida Falk_7_assignsubmission_file"
    for when, (name, points) in enumerate({"real": 70, "older": 30, "first try": 0}.items()):
        os.utime(fill(home, {f"{name}.ipynb": work(points)}) / f"{name}.ipynb", (when, when))
        grade("in")
        assert students("automatic") == {"7": ("70",)}
    assert "Which notebook counts?" in summary() and "first try" not in summary()
    grade("in", "--accept", f"{home[3:]}/older.ipynb")
    grade("in")
    assert students("automatic") == {"7": ("30",)} and "Which notebook" not in summary()


@pytest.mark.parametrize(
    "file, before, after",
    [
        (
            "falkida_7_5001_a.ipynb",
            "LastName,FirstName,ID,Section,Notes,1-derive (4)\n"
            "Points Possible,,,,,10\nFalk,Ida,7,A,x,",
            "LastName,FirstName,ID,Section,1-derive (4)\nPoints Possible,,,,10\nFalk,Ida,7,A,5.5",
        ),
        (
            "falkida_7_5001_a.ipynb",
            "Étudiant;ID;Section du cours;Quiz (3);1-derive (4)\nPoints;;;5;1,00\nIda Falk;7;A;2;",
            "Étudiant;ID;Section du cours;1-derive (4)\nPoints;;;1,00\nIda Falk;7;A;0.55",
        ),
        (
            "Ida Falk_7_assignsubmission_file/a.ipynb",
            "ID;Name;Status;Bewertung;Bestwertung;Geändert (Abgabe);Geändert (Bewertung);Feedback\n"
            "Teilnehmer/in7;Ida Falk;Abgegeben;0,20;1,00;-;-;Gut",
            "ID;Name;Bewertung;Geändert (Abgabe);Geändert (Bewertung)\n"
            "Teilnehmer/in7;Ida Falk;0.55;-;-",
        ),
        (
            "falkida_7_5001_a.ipynb",
            "Quiz (3),1-derive (4),Section,ID,Student\n2,,A,7,Ida Falk\n2,9,,,Average",
            "1-derive (4),Section,ID,Student\n55,A,7,Ida Falk",
        ),
        (
            "Participant_7_assignsubmission_file/a.ipynb",
            "Identifier,Status,Grade,Maximum grade,Last modified (grade)\n"
            "Participant 7,Sent,,100,-",
            "Identifier,Grade,Last modified (grade)\nParticipant 7,55,-",
        ),
    ],
)
def test_other_kinds_of_roster(file, before, after, grade, work):
    fill(".", {f"in/{file}": work(55), "roster.csv": before})
    grade("in", "--roster", "roster.csv")
    mark_everything()
    grade("in")
    assert gradebook() == after.splitlines()


@pytest.mark.parametrize("header", ["Identifier,Full name,Grade,Scale", "ID,Name,Bewertung,Skala"])
def test_a_scale_is_refused(header, grade, work):
    fill(".", {"in/a.ipynb": work(1), "roster.csv": f'{header}\nParticipant 7,Ida,,"No\nYes"\n'})
    with pytest.raises(CourseworkError, match="on a scale"):
        grade("in", "--roster", "roster.csv")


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


@pytest.mark.parametrize(
    "file, before, after",
    [
        (
            "1-derive_jose_garcia.ipynb",
            "Last name\tFirst name\tStudent number\tYear\nGarcía\tJosé\t0045\t2\nLi\tWei\t0046\t2",
            "Last name\tFirst name\tStudent number\t1-derive\nGarcía\tJosé\t0045\t55",
        ),
        (
            "v00811111.ipynb",
            "Class of 2027\n\nID,Name,Tutor,Year\nV00811111,Ida Falk,X,2\nV00822222,Raj Gill,X,2",
            "ID,Name,1-derive\nV00811111,Ida Falk,55",
        ),
        (
            "if7/work.ipynb",
            "Name;Vorname;E-Mail;1-Derive\nFalk;Ida;if7@uni.test;3\n;;;",
            "Name;Vorname;E-Mail;1-Derive\nFalk;Ida;if7@uni.test;55",
        ),
        # The site's 101 is not the list's.
        (
            "falkida_101_5001_a.ipynb",
            "Student,ID\nRaj Gill,101\nIda Falk,102",
            "Student,ID,1-derive\nIda Falk,102,55",
        ),
    ],
)
def test_a_plain_class_list_is_a_roster(file, before, after, grade, work):
    test_other_kinds_of_roster(file, before, after, grade, work)


@pytest.mark.parametrize("row, complaint", [("Bo,7", "'7' appears twice"), ("Bo,", "it has no")])
def test_a_class_list_needs_an_id_for_each(row, complaint, grade, work):
    fill(".", {"in/a.ipynb": work(1), "roster.csv": f"Name,ID\nAnn,007\n{row}\n"})
    with pytest.raises(CourseworkError, match=f"row 3: {complaint}"):
        grade("in", "--roster", "roster.csv")


def test_plainly_named_work_may_be_a_groups(grade, work):
    people = "Ida Falk,1,Red kites\nRaj Gill,2,Red kites\nSue Holm,3,Wrens\nTom Ito,4,Wrens\n"
    files = {"red_kites 1-derive.ipynb": work(10), "Sue Holm and Tom Ito.ipynb": work(20)}
    fill("in", files | {"Wrens/who.ipynb": work(30)})
    fill(".", {"roster.csv": f"Name,ID,Group\n{people}"})
    grade("in", "--roster", "roster.csv")
    assert students("automatic")["3"] == ("",) and "Wrens/who.ipynb" in summary()
    mark_everything()
    grade("in", "--whose", "Sue Holm and Tom Ito.ipynb=wrens")
    grade("in")
    assert [row["1-derive"] for row in rows_of("out/gradebook.csv")] == ["10", "10", "20", "20"]
    assert "(Ida Falk; Raj Gill)" in students("note")["1"][0]
    give({("2", "adjustment"): "-5"})
    with pytest.raises(CourseworkError, match="whole group"):
        grade("in")


def test_the_summary_tells_namesakes_apart(grade, work):
    files = {"leesam_LATE_5_5001_a.ipynb": work(1), "gone_199_5002_a.ipynb": work(2)}
    fill("in", files)
    fill(".", {"roster.csv": PEOPLE})
    grade("in", "--roster", "roster.csv")
    assert "Late: Lee, Sam (5)." in summary() and "Lee, Sam (4);" in summary()
    assert "gone: gone_199_5002_a.ipynb" in summary()
