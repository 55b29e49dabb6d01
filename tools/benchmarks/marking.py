"""Time what a marker waits for, in classes of two sizes: python -m tools.benchmarks.marking

The times are the server's, with every answer but a few already marked. No notebook is run.
"""

import json
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from coursework.grading.result import Result
from coursework.handout.outline import Outline, Question, Stamp
from coursework.intake import answers
from coursework.intake.roster import Roster
from coursework.intake.submissions import Submission
from coursework.marking.desk import Desk
from coursework.marking.marks import COMMENT, SCORE, Change, Marks
from coursework.marking.server import application
from coursework.store import Store

SIZES = 120, 1200
RUBRIC = "**Rubric.**\n\n- 5: one.\n- 5: another."
OUTLINE = Outline(
    Stamp("1-derive", 1, 1),
    [
        Question(f"q{n}", "Title", 10, f"## Question {n}: Title", RUBRIC if n > 8 else "")
        for n in range(1, 11)
    ],
)


def graded(folder: Path, size: int) -> Store:
    store, files, changes = Store(folder), [], []
    people = "".join(f"Name{n},{1000 + n},A,\n" for n in range(size))
    store.save_class(OUTLINE, Roster(f"Student,ID,Section,1-derive (1)\n{people}", "", "1-derive"))
    check = {"about": "other data, of other shapes.", "points": 2, "passed": True, "message": ""}
    for n in range(size):
        one = Submission(f"name{n}_{1000 + n}_{5000 + n}_a.ipynb", digest=f"{n:032}")
        one.student = str(1000 + n)
        texts = [text for q in OUTLINE.questions for text in (q.prompt, f"Words, $x_{n}$. " * 100)]
        cells = [{"cell_type": "markdown", "source": text} for text in texts]
        notebook = {"cells": cells, "metadata": {"stamp": str(OUTLINE.stamp)}}
        store.copy_of(one).write_text(json.dumps(notebook), encoding="utf-8")
        one.answers = answers.fingerprints(store.opened(one), OUTLINE)
        one.result = Result("ok", checks={q.name: [check] * 5 for q in OUTLINE.automatic})
        files.append(one)
        for name, answer in one.answers.items() if n >= 20 else ():
            score = {"ticks": ["item1"], "extra": 0, "answer": answer}
            changes.append(Change(one.student, name, SCORE, score, "A", []))
            changes.append(Change(one.student, name, COMMENT, f"Comment {n % 30}", "A", []))
    with store.transaction():
        store.save_submissions(files)
        for one in files:
            store.save_answers(one)
            store.save_result(one)
        Marks(store).record(changes)
    return store


def milliseconds(action: Callable[[], object], times: int) -> float:
    taken = []
    for _ in range(times):
        start = time.process_time()
        action()
        taken.append(time.process_time() - start)
    return 1000 * statistics.median(taken)


def measure(store: Store) -> dict[str, float]:
    client = application(Desk(store, (1, 1)), "token").test_client()

    def call(name: str, **more: object) -> None:
        about = {"page": "1", "who": "A", "student": "1000", "question": "q9"}
        reply = client.post(f"/token/api/{name}", json=about | more)
        if reply.status_code != 200:
            raise SystemExit(reply.text)

    def comment() -> None:
        call("save", changes=[vars(Change("1000", "q9", COMMENT, "Why?", "A", []))])

    def move_on() -> None:
        call("next")
        call("answer")

    return {
        "Open the folder": milliseconds(lambda: Desk(store, (1, 1)), 3),
        "Save a change": milliseconds(comment, 15),
        "Go to the next answer": milliseconds(move_on, 15),
        "List the class": milliseconds(lambda: call("students"), 3),
        "Write the outputs": milliseconds(lambda: call("outputs"), 1),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        small, large = (measure(graded(Path(scratch, str(size)), size)) for size in SIZES)
    print(f"| CPU time, ms | {SIZES[0]} students | {SIZES[1]:,} students |\n| --- | --- | --- |")
    for what in small:
        print(f"| {what} | {small[what]:,.0f} | {large[what]:,.0f} |")
