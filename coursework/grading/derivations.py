"""Mark a derivation from its text alone, by the milestones that it reaches through proved steps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from coursework.handout.archive import Handout, Task
from coursework.handout.outline import DERIVATION, HEADING, Question
from coursework.intake.submissions import Cell

from . import referee
from .result import Result

ANSWER_SHARE = 1 / 4
_SYMBOL = re.compile(r"\d+|[A-Z]")
_SIGN = re.compile(r"[=+*/^]")
_LONG_REMARK = 8  # words
_UNFINISHED = "The checker ran out of time or memory on this."


@dataclass
class Mark:
    """``checks`` are as in a Result. ``doubt`` says why a person must look, if one must."""

    checks: list[dict[str, Any]]
    findings: str
    doubt: str = ""
    is_wrong: bool = False

    @property
    def points(self) -> float:
        return float(sum(check["points"] for check in self.checks if check["passed"]))


def mark(result: Result, cells: Sequence[Cell], handout: Handout, variant: int) -> None:
    """Add each derivation's marks to ``result``."""
    for question in handout.outline.questions:
        if not question.derivation:
            continue
        task, texts = handout.variants[variant].tasks[question.name], _texts(cells, question)
        marks = [judge(text, task, question.points) for text in texts or [""]]
        best = max(marks, key=lambda one: one.points)
        if (best.is_wrong or best.doubt) and not best.points:
            best, task = _as_another(result, texts[0], handout, question, task) or (best, task)
        doubts = [one.doubt for one in marks if one.doubt]
        if _has_more(cells, question, handout.prose):
            doubts.append("There is more under this question than the checker could be given.")
        if len(texts) > 1:
            doubts.append("There are several attempts, and this is the best.")
        if doubts and best.points < question.points:
            result.referred[question.name] = "\n".join([*dict.fromkeys(doubts), "", best.findings])
        result.checks[question.name] = best.checks
        result.model_answers[question.name] = f"```\n{task.given}\n\n{task.lines}\n```"


def judge(text: str, task: Task, points: int) -> Mark:
    """One attempt's marks, to the half point."""
    report = referee.report(text, task)
    if report is None or report["task"] is None:
        why = report["message"] if report else _UNFINISHED
        return Mark([_check("the derivation.", points, why)], text, why)
    return _marked(report, points)


def _marked(report: dict[str, Any], points: int) -> Mark:
    found = report["task"]
    for_answer = round(2 * ANSWER_SHARE * points) / 2
    for_steps = points - for_answer
    earned = round(2 * for_steps * _share_of_steps(report)) / 2
    fault = "" if found["answer"] else f"It does not end in a right answer. {_slip(report)}".strip()
    checks = [
        _check("steps that the checker proved.", earned, ""),
        _check("the steps from the start to the answer.", for_steps - earned, _shortfall(report)),
        _check("the answer.", for_answer, fault),
    ]
    checks = [check for check in checks if check["points"]]
    return Mark(checks, _findings(report), _doubt(report), bool(found["slips"]))


def _share_of_steps(report: dict[str, Any]) -> float:
    """Each milestone is one leg of the way, and from the last of them to the answer is another."""
    if report["solved"]:
        return 1
    found = report["task"]
    reached = [milestone["reached"] for milestone in found["milestones"]]
    last_leg = 0.0
    if reached and all(reached) and found["slips"]:
        # A wrong last line costs the answer. If it is one slip from right, it costs no more.
        wrong = [line for line in report["lines"] if line["line"] in found["slips"]]
        is_near = len(wrong) == 1 and wrong[0]["slip"]
        last_leg = 1 if is_near and not found["answer"] else 1 / 2
    elif reached and all(reached) and found["answer"]:
        last_leg = 1 / 2
    return float(sum(reached) + last_leg) / (len(reached) + 1)


def _check(about: str, points: float, message: str) -> dict[str, Any]:
    return {"about": about, "points": points, "passed": not message, "message": message}


def _shortfall(report: dict[str, Any]) -> str:
    """Why the steps are not complete. It names no milestone, as those would give the answer."""
    if slip := _slip(report):
        return slip
    if report["task"]["jump"]:
        return "One step does the whole job. Show the steps in between."
    return "The proved steps do not get all the way."


def _slip(report: dict[str, Any]) -> str:
    for line in report["lines"]:
        if line["line"] in report["task"]["slips"]:
            return f"Line {line['line']} is wrong. {line['message']}"
    return ""


def _doubt(report: dict[str, Any]) -> str:
    if review := report["task"]["review"]:
        return f"The checker could not decide line {', '.join(map(str, review))}."
    for line in report["lines"]:
        is_argument = _SIGN.search(line["text"]) or len(line["text"].split()) >= _LONG_REMARK
        if line["kind"] == "remark" and is_argument:
            return f"The checker took line {line['line']} for a remark, but it may be working."
    slips = report["task"]["slips"]
    proved = [line["line"] for line in report["lines"] if line["verdict"] == "proved"]
    if slips and max(proved, default=0) > slips[0]:
        return f"Line {slips[0]} is wrong, but sound steps follow it. They may deserve more."
    if slips and proved and report["task"]["answer"]:
        return f"Line {slips[0]} is wrong, but the answer is right. It may be a slip of the pen."
    if proved and len(slips) > 1:
        return f"Lines {', '.join(map(str, slips))} are wrong. It may be one slip, repeated."
    return ""


def _findings(report: dict[str, Any]) -> str:
    lines = []
    for line in report["lines"]:
        lines.append(f"{line['line']:>2}  {line['text']}")
        if line["verdict"]:
            lines.append(f"      {line['verdict']}. {line['message']}".rstrip())
    return "\n".join(lines)


def _texts(cells: Sequence[Cell], question: Question) -> list[str]:
    found = [m for cell in cells if cell.kind == "code" for m in DERIVATION.finditer(cell.source)]
    texts = dict.fromkeys(m["text"] for m in found if m["question"] == question.name)
    return list(texts)[:3]


def _as_another(
    result: Result, text: str, handout: Handout, question: Question, own: Task
) -> tuple[Mark, Task] | None:
    """A derivation that is wholly right for somebody else's task is marked so, and flagged."""

    def unlikeness(task: Task) -> int:
        written = set(_SYMBOL.findall(text))
        return len(set(_SYMBOL.findall(task.goal)) - written) + len(
            written - set(_SYMBOL.findall(task.lines))
        )

    # Checking it against every variant would take a minute.
    tasks = [variant.tasks[question.name] for variant in handout.variants]
    likelier = [task for task in tasks if unlikeness(task) <= unlikeness(own) and task != own]
    for task in sorted(likelier, key=unlikeness)[:2]:
        report = referee.report(text, task)
        if report and report["solved"]:
            number = tasks.index(task)
            flag = f"Question {question.name[1:]} answers the task of another variant ({number})"
            result.flags.append(f"{flag}, and is marked on that. Was the student number changed?")
            return _marked(report, question.points), task
    return None


def _has_more(cells: Sequence[Cell], question: Question, prose: Sequence[str]) -> bool:
    """Whether the student put words, a photograph or a changed call under the question."""
    under = False
    for cell in cells:
        if heading := HEADING.match(cell.source):
            under = f"q{heading[1]}" == question.name
        elif cell.source.startswith("## Handing in"):
            under = False
        if not under:
            continue
        if cell.kind == "code":
            if "check_steps" in DERIVATION.sub("", cell.source):
                return True
        elif cell.pictures or cell.source.split() not in [[], *(text.split() for text in prose)]:
            return True
    return False
