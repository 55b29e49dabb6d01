"""What the build makes of a chapter's cells."""

from pathlib import Path

from tools import cells, notebooks

# The id of each exercise and derivation in that release.
RELEASED = Path(__file__).parents[1] / "data" / "cells-ids-aa6e006.txt"
FRONT_MATTER = "".join(notebooks.pages()[0].read_text(encoding="utf-8").partition("\n---\n")[:2])


def chapter(*parts):
    """Parts that start with # or < are Markdown, and the rest are cells."""
    blocks = [p if p[0] in "#<" else f"```{{code-cell}} ipython3\n{p}\n```" for p in parts]
    return cells.survey("page", "\n\n".join([FRONT_MATTER, "# Title", *blocks]))


def solution(code):
    return (
        f'<details class="solution">\n<summary>S</summary>\n\n```python\n{code}\n```\n\n</details>'
    )


def test_ids_survive_new_cells_moved_cells_and_renumbered_exercises():
    code = ["### Exercise 1.1: Code", 'f = 1\ncheck("lead", f)', solution('check("lead", f)')]
    derive = ["### Exercise 1.2: Derive", 'check_steps("= ...", goal="X")']
    before = chapter("a = 1", "a", "a", *code, *derive)
    assert [entry.exercise for entry in before] == ["", "", "", "Exercise 1.1", "", "Exercise 1.2"]
    assert len({entry.id for entry in before}) == len(before)

    code[:2] = "### Exercise 1.3: Renamed", 'f = 2\ncheck("lead", f)\nprint(f)'
    derive = ["### Exercise 1.1: Derive", 'check_steps(r"= ...", goal="W")']
    after = chapter("new = 1", "a", "a = 1", "a", *derive, *code)
    assert [after[i].id for i in (2, 1, 3, 5, 6, 4)] == [entry.id for entry in before]


def test_only_a_plain_call_becomes_a_pad():
    plain = 'from m import check_steps\ncheck_steps(r"""\n    a\n      + \\b\n""", goal="c")'
    pad, *others = chapter(plain, f"x = 1\n{plain}", "check_steps(x)", "check_steps('a', goal=x)")
    assert (pad.pad["text"], pad.pad["task"]) == ("a\n  + \\b", {"goal": "c"})
    assert pad.code == "from m import check_steps"
    assert [entry.pad for entry in others] == [None] * 3


def test_a_cell_that_would_run_differently_without_the_solutions_is_never_skipped(tmp_path):
    entries = chapter("x = 1", solution("x = 2"), "y = x", "z = 1")
    (found,) = cells.rehearse([entries], tmp_path)
    assert [bool(finding["seen"]) for finding in found] == [True, True, False, True]


def test_released_answers_and_renamed_cells_have_a_home():
    ids = {e.id for page, text in notebooks.chapters().items() for e in cells.survey(page, text)}
    renamed = cells.renamed()
    released = RELEASED.read_text(encoding="utf-8").splitlines()
    assert {renamed.get(old, old) for old in [*released, *renamed]} <= ids
