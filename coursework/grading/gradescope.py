"""Inside the autograder archive: grade one submission just as ``grade`` would."""

import json
import tempfile
from pathlib import Path
from threading import Event
from typing import Any

from coursework import Limits
from coursework.handout.outline import Outline
from coursework.intake import download
from coursework.intake.submissions import Submission, read_notebook
from coursework.marking import feedback

from . import runner, worker


def main(home: Path) -> None:
    """``home`` has Gradescope's folders: source, submission and results."""
    outline = _outline(home / "source")
    submission = _submission(home / "submission", outline)
    result = submission.refusal(outline) or runner.run(
        submission.code, outline.stamp, home / "source", Limits(), Event()
    )
    if result.refused and submission.stamp:  # The usual advice is for whoever runs `grade`.
        result.reason = f"This is {submission.stamp}. Hand in your copy of {outline.stamp}."
    if result.status == runner.NOT_GRADED:
        raise SystemExit(result.reason)  # Gradescope then reports a failure, not a score of 0.

    public, tests = feedback.trouble(result), []
    for question in outline.automatic:
        if result.ran and (failed := feedback.failures(result, question.name, hidden=False)):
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
    seen: dict[str, Any] = {"name": "Public Tests", "visibility": "visible"}
    seen["output"] = "\n".join(public).strip() or "Every visible check passes."
    seen["status"] = "failed" if public else "passed"
    results = json.dumps({"tests": [seen, *tests]}, indent=1)
    (home / "results" / "results.json").write_text(results, encoding="utf-8")


def settle(names: dict[str, Any]) -> None:
    """For ``otter run``, which ignores ``main``: put right what otter is about to report."""
    from otter.execute import Checker

    outline = _outline(Path("../source"))
    refusal = _submission(Path(), outline).refusal(outline)
    if refusal:
        Checker.clear_results()
    for question in outline.automatic:
        worker.check(Path("tests", f"{question.name}.py"), {} if refusal else names)
    worker.standing(names)
    assert not refusal, refusal.reason


def _outline(source: Path) -> Outline:
    return Outline.of(json.loads((source / "outline.json").read_bytes()))


def _submission(folder: Path, outline: Outline) -> Submission:
    """The latest notebook that belongs to this hand-out, or failing that the latest."""
    with tempfile.TemporaryDirectory() as store:
        files = download.find(folder.resolve(), Path(store), Path(store))
        found = [
            read_notebook(file.path, Path(store, file.digest).read_bytes())
            for file in sorted(files, key=lambda file: -file.time)
            if file.digest and file.is_notebook
        ]
    nothing = Submission("", fault="No notebook was handed in.")
    return min(found, key=lambda one: one.refusal(outline) is not None, default=nothing)
