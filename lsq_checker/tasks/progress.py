"""How far a derivation has got from a start to a goal, counting only steps that were proved.

A derivation is a jump if nothing but padding stands between its start and its first ending. Whoever
sets out to fool this can, with lines that are true and to the point, and has then done the work.
"""

from lsq_checker.claims import Relation
from lsq_checker.lines import Step
from lsq_checker.reading.document import Document
from lsq_checker.reading.readings import Reading
from lsq_checker.tree import Node
from lsq_checker.work import Undecided

from .equations import Solving
from .expressions import Rewriting
from .route import Quote, Route
from .task import Progress, Task

_BEGIN = "All true. Begin with the start line."
_GO_ON = "Right so far. Keep going, until you reach the goal."
_EXACT = "Right so far. Keep going, until your last line is the goal as written."
_JUMP = "All true, but one step does the whole job. Break the largest step in two."
_ASSUMED = "That rests on something that you assumed. Use only what the exercise gives."
_INVOLVED = "All true, but too involved for the checker to follow from start to goal."


def progress(task: Task, document: Document, steps: list[Step]) -> Progress:
    start, goal, *rest = map(_quoted, document.quotes)
    forms = iter(rest)
    milestones = [[next(forms) for _ in milestone] for milestone in task.milestones]
    try:
        if isinstance(goal, Relation):
            return _along(Solving(document, steps, start, goal, task.exact), milestones)
        if isinstance(start, Node) and goal:
            return _along(Rewriting(document, steps, start, goal, task.exact), milestones)
    except (Undecided, RecursionError):
        return Progress(_INVOLVED, [None] * len(milestones))
    raise TypeError("A goal that is an expression needs a start that is one.")


def _quoted(reading: Reading | None) -> Quote | None:
    return (reading.terms[-1].relation or reading.terms[0].node) if reading else None


def _along(route: Route, milestones: list[list[Quote | None]]) -> Progress:
    steps = route.steps
    false = [x for x in steps if x.verdict == "false" and x.relation]
    taken_back = [x.row for x in false if x.relation and route.is_wrong_answer(x.relation)]
    answer = max(route.answer_rows(), default=-1) > max(taken_back, default=-1)
    has_working = route.has_working()
    if route.has_ended():
        advice = "" if has_working else _JUMP
    elif answer and any(
        x.verdict in ("proved", "given") and not route.is_grounded(x) for x in steps
    ):
        advice = _ASSUMED
    elif not route.has_begun():
        advice = _BEGIN
    else:
        advice = _EXACT if route.exact else _GO_ON
    reached = []
    for forms in milestones:
        links = (x for x in route.links if any(form and route.reaches(x, form) for form in forms))
        line = next((link.step.line for link in links), None)
        # A route that gets there is as good as the one foreseen.
        reached.append(line or (None if advice else steps[-1].line))
    if not advice and any(step.verdict not in ("proved", "given") for step in steps):
        advice = _GO_ON
    return Progress(advice, reached, answer, jump=answer and not has_working)
