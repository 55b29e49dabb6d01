"""Each exercise with a start and a goal, as the chapters set it."""

import ast

import pytest

from lsq_helpers.proofs import check_steps
from tools import notebooks


def calls():
    """The text of each call that has a goal, by its keywords: the reader's, then the solution's."""
    found = {}
    for page, text in notebooks.chapters().items():
        for cell in notebooks.read(notebooks.with_live_solutions(text)).cells:
            if cell.cell_type == "code" and "goal=" in cell.source:
                call = ast.parse(cell.source).body[-1].value
                task = tuple(sorted((word.arg, word.value.value) for word in call.keywords))
                found.setdefault((page, task), []).append(call.args[0].value)
    return found


CALLS = calls()
EXERCISES = [pytest.param(dict(task), texts, id=page) for (page, task), texts in CALLS.items()]
JUMPS = [
    "{start} = {goal}",
    "{start} = {start} + 0 = 1 * ({goal}) = {goal}",
    "{start} = ({goal}) + ({start}) - ({start}) = {goal}",
    "let Q = {goal}\n{start} = (2Q')'/2 = {goal}",
]


@pytest.mark.parametrize("task, texts", EXERCISES)
def test_the_solution_is_accepted_and_the_untouched_cell_is_not(task, texts):
    untouched, solution = (check_steps(text, **task) for text in texts)
    assert not untouched.solved and "Your turn" in untouched.message
    assert solution.solved, solution


@pytest.mark.slow
@pytest.mark.parametrize("task, texts", EXERCISES)
def test_a_jump_is_true_but_not_a_derivation(task, texts):
    for jump in ["{start}\n{goal}"] if "=" in task["start"] else JUMPS:
        result = check_steps(jump.format(**task), **task)
        assert result.verdict == "proved" and not result.solved, result
