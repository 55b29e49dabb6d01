"""Keep each mark with the work that it was given for, when files change hands."""

from collections import defaultdict

from coursework.intake.submissions import Submission

from .marks import Marks


def follow(marks: Marks, before: dict[str, str], files: list[Submission]) -> None:
    """``before`` has the id under which each path was filed."""
    moved: dict[str, list[Submission]] = defaultdict(list)
    for file in files:
        if before.get(file.path, "") not in ("", file.student) and file.student:
            moved[before[file.path]].append(file)
    staying = {file.student for file in files if before.get(file.path) == file.student}
    for student, question in marks.marked():
        if student not in moved:
            continue
        answer = marks.get(student, question).answer
        marked = [
            file
            for file in moved[student]
            if answer in (file.answers.get(question), "n" + file.digest[:8])
        ]
        if marked or student not in staying:
            marks.refile(student, (marked or moved[student])[0].student, question)
