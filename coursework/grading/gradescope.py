"""Inside the autograder archive: grade one submission just as ``grade`` would.

Gradescope runs this as root, beside the checks and the results. The notebook is contained here too,
so it can reach neither.
"""

import json
import sys
import tempfile
from pathlib import Path
from threading import Event
from typing import Any

from coursework import CourseworkError, Limits
from coursework.handout import kept
from coursework.handout.outline import Outline
from coursework.intake import download
from coursework.intake.submissions import Submission, read_notebook
from coursework.marking import feedback

from .launchers import Contained
from .result import Result
from .scoring import Grader

# Gradescope's default machine has 768 MB, and this process needs the rest.
_LIMITS = Limits(megabytes=600)


def main(home: Path) -> None:
    """``home`` has Gradescope's folders: source, submission and results."""
    handout = kept.read(home / "source" / kept.INNER)
    submission = _submission(home / "submission", handout.outline)
    result = submission.refusal(handout.outline)
    if result is None:
        grader = Grader(handout, Contained(home / "source" / "runtime"), _LIMITS, Event())
        result = grader.grade(submission.cells, _numbers(home))
    elif submission.stamp:  # The usual advice is for whoever runs `grade`.
        result.reason = f"This is {submission.stamp}. Hand in your copy of {handout.outline.stamp}."
    results = json.dumps({"tests": _tests(result, handout.outline)}, indent=1)
    (home / "results" / "results.json").write_text(results, encoding="utf-8")


def _tests(result: Result, outline: Outline) -> list[dict[str, Any]]:
    """What the student sees at once, each question's marks, and what only staff see."""
    public, tests = feedback.trouble(result), []
    if result.withheld:
        public += ["", "Do without that and submit again, or ask your instructor to mark it."]
    for question in outline.automatic:
        failed = feedback.failures(result, question.name, hidden=False)
        if failed and not result.refused:
            public += ["", f"Question {question.name[1:]}, {question.title}", *failed]
        tests.append(
            {
                "name": question.name,
                "score": result.points(question.name),
                "max_score": question.points,
                "visibility": "after_published",
                "output": "\n".join(feedback.failures(result, question.name)),
            }
        )
    if result.referred:
        numbers = ", ".join(name[1:] for name in result.referred)
        public += ["", f"The checker could not follow all of question {numbers}. Tell your marker."]
    seen = {"name": "Public Tests", "visibility": "visible"}
    seen["output"] = "\n".join(public).strip() or "Every visible check passes."
    seen["status"] = "failed" if public else "passed"
    referred = [f"Question {name[1:]} needs you.\n{why}" for name, why in result.referred.items()]
    if for_staff := [*result.flags, *referred]:
        tests.append({"name": "For staff", "visibility": "hidden", "output": "\n".join(for_staff)})
    return [seen, *tests]


def _numbers(home: Path) -> list[str]:
    """The student numbers of those who handed it in."""
    path = home / "submission_metadata.json"
    users = json.loads(path.read_bytes()).get("users", []) if path.exists() else []
    return [str(user["sid"]) for user in users if user.get("sid")]


def _submission(folder: Path, outline: Outline) -> Submission:
    """The latest notebook that belongs to this hand-out, or failing that the latest."""
    with tempfile.TemporaryDirectory() as store:
        files = download.find(folder.resolve(), Path(store), Path(store))
        found = [
            read_notebook(file.path, Path(store, file.digest).read_bytes())
            for file in sorted(files, key=lambda file: -file.time)
            if file.digest
        ]
    nothing = Submission("", fault="No notebook was handed in.")
    return min(found, key=lambda one: one.refusal(outline) is not None, default=nothing)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except CourseworkError as error:
        sys.exit(str(error))  # Gradescope then reports a failure, and not a score of 0.
