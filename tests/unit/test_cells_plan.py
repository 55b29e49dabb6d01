"""What runs before a cell, and which cells can run in the page at all."""

import ast
import random

import pytest

from tools import cells, notebooks
from tools.lsq_kernel import plan

FRONT_MATTER = "".join(notebooks.pages()[0].read_text(encoding="utf-8").partition("\n---\n")[:2])


def chapter(*parts):
    """Parts that start with # or < are Markdown, and the rest are cells."""
    blocks = [p if p[0] in "#<" else f"```{{code-cell}} ipython3\n{p}\n```" for p in parts]
    return cells.survey("page", "\n\n".join([FRONT_MATTER, "# Title", *blocks]))


def solution(code):
    return (
        f'<details class="solution">\n<summary>S</summary>\n\n```python\n{code}\n```\n\n</details>'
    )


def needed(*texts):
    return plan.steps_before([plan.Cell(text, text, False) for text in texts], len(texts) - 1)


def agrees_with_running_everything(*texts):
    """The last cell is an expression. Returns how many of the other cells it needed."""
    whole, part = {}, {}
    exec("\n".join(texts[:-1]), whole)
    steps = needed(*texts)
    exec(compile(ast.Module([s for step in steps for s in step.statements], []), "", "exec"), part)
    assert eval(texts[-1], part) == eval(texts[-1], whole), texts
    return len({step.cell for step in steps})


@pytest.mark.parametrize(
    ("texts", "count"),
    [
        (["a = 1", "a = 2", "b = 3", "a"], 1),
        (["a = 1", "a = a + 1", "a += 1", "a"], 3),
        (["a = [1]", "a.append(2)", "b = a.count(1)", "a[0] = 5", "del a[1]", "a"], 4),
        (["a = 1", "def f(): return a", "a = 2", "f()"], 3),
        (["a = 1", "f = lambda: a", "g = lambda: f()", "a = 2", "g()"], 4),
        (["def f(): return later", "later = 2", "b = f()", "later = 3", "b"], 3),
        (["a = 1", "def f(a):\n  b = a\n  return b", "b = 2", "f(3)"], 1),
        (["a = 1", "def f(a=a): return a", "a = 2", "f()"], 2),
        (["a = 1", "b = [a for a in range(3)]", "a"], 1),
        (["a = [1]", "[a for a in a]"], 1),
        (["a = 1", "for a in range(3): pass", "a"], 1),
        (["a = 1", "if a > 5:\n  b = 2", "a"], 1),
        (["b = 1", "if False:\n  b = 2", "b"], 2),
        (["b = 1", "try:\n  b = 1 / 0\nexcept Exception:\n  pass", "b"], 2),
        (["a = 1", "def f():\n  global a\n  a += 1\nf()", "a"], 2),
        (["a = 1", "class C:\n  b = a\n  def f(self): return a", "a = 2", "C.b, C().f()"], 3),
        (["from math import *", "a = 1", "floor(2.5)"], 1),
        (["from math import *", "len([])"], 0),
        (["import os.path", "a = 1", "os.path.sep"], 1),
        (["import numpy as np\nr = np.random.default_rng(0)", "a = r.random()", "r.random()"], 2),
        (["import numpy as np", "a = np.eye(2)", "np.fill_diagonal(a, 3)", "a.sum()"], 3),
    ],
)
def test_a_cell_gets_what_it_would_after_all_the_cells_above(texts, count):
    assert agrees_with_running_everything(*texts) == count


def test_the_same_for_random_chapters():
    rng = random.Random(0)
    forms = [
        "{0} = [sum({1}) + 1]",
        "{0} = {1} + {2}",
        "{0}.append(len({1}))",
        "{0}[0] += {1}[-1]",
        "for _ in range(2):\n  {0} = [{1} for {1} in {2}]",
        "def f():\n  return {0} + {1}",
        "{0} = f()",
    ]
    for _ in range(300):
        lines = [rng.choice(forms).format(*rng.choices("abcde", k=3)) for _ in range(10)]
        start = [f"{name} = [{n}]" for n, name in enumerate("abcde")]
        agrees_with_running_everything(*start, "f = lambda: [0]", *lines, "a, f()")


def test_an_import_is_taken_without_its_cell_and_a_figure_is_not_drawn_unseen():
    first = "import numpy as np, sympy\nfrom lsq_helpers import live\nx = 1\nlive.Playground(x)"

    def unseen(code):
        return [ast.unparse(s) for step in needed(first, code) for s in step.statements]

    assert unseen("np.pi") == ["import numpy as np"]
    assert unseen("x") == ["x = 1"]


def test_a_cell_that_cannot_run_says_what_it_lacks():
    expected = {
        "import numpy as np\nfrom lsq_helpers import live, plots": "",
        "from sklearn import svm\nimport math\nfit = svm.SVC()": "scikit-learn",
        "math.pi": "",
        "fit.C": "scikit-learn",
        "axes = plots.panels()\ngrid = 1": "matplotlib",
        "grid": "matplotlib",
        "live.Playground.from_scene('outliers')": "",
        "live.Playground.from_scene('outliers').still()": "matplotlib",
        "from lsq_helpers.plots import show": "matplotlib",
        "def f():\n    import pandas": "pandas",
        "%timeit 1": "IPython",
        "np.pi": "",
    }
    assert [entry.lacks for entry in chapter(*expected)] == list(expected.values())


def test_only_solutions_build_on_solutions():
    found = chapter("x = 1", solution("import scipy\nx = scipy"), "x", solution("x"))
    assert [(entry.solution, entry.lacks) for entry in found] == [
        (False, ""),
        (True, "scipy"),
        (False, ""),
        (True, "scipy"),
    ]


def test_ids_survive_new_cells_moved_cells_and_renumbered_exercises():
    code = ["### Exercise 1.1: Code", 'f = 1\ncheck("lead", f)', solution('check("lead", f)')]
    derive = ["### Exercise 1.2: Derive", 'check_steps("= ...", goal="X")']
    before = chapter("a = 1", "a", "a", *code, *derive)
    assert [entry.exercise for entry in before] == ["", "", "", "Exercise 1.1", "", "Exercise 1.2"]
    assert len({entry.id for entry in before}) == len(before)

    code[:2] = "### Exercise 1.3: Renamed", 'f = 2\ncheck("lead", f)'
    derive[0] = "### Exercise 1.1: Derive"
    after = chapter("new = 1", "a", "a = 1", "a", *derive, *code)
    assert [after[i].id for i in (2, 1, 3, 5, 6, 4)] == [entry.id for entry in before]
