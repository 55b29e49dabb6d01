"""An honest student loses nothing by being graded in another Python than their own."""

import ast
import sys

import pytest
from coursework_files import lost
from scipy.stats import binomtest

from coursework.grading.worker import magics
from coursework.grading.worker.stand_ins import Importer
from coursework.intake.submissions import Cell

NAME = "1-derive"
HABITS = """\
%pip install -q seaborn
!pip install numpy \\
    --upgrade
%matplotlib inline
import seaborn as sns, pandas as pd, os, subprocess, sys
from google.colab import drive
from scipy.linalg import lstsq
from IPython.display import Markdown
import matplotlib.pyplot as plt
from lsq_helpers import plots
try:
    from tqdm import tqdm
except ImportError:
    tqdm = list
drive.mount("/content/drive")
os.chdir("/content/drive/MyDrive")
os.system("pip install pandas")
subprocess.check_call([sys.executable, "-m", "pip", "install", "pandas"])
sns.set_theme()
plt.rcParams["font.size"] = 9
table = pd.DataFrame({"a": [1]})
print(table)
"""
DRAWS_AS_IT_COUNTS = """\
%%time
figure, (left, right) = plt.subplots(1, 2)
(extra,) = plots.panels()
counts = []
for ax, importances in zip(np.ravel(plt.subplots(1, 2)[1]), tqdm([lambda T: T.sum(1), balancing])):
    %time counts.append(count_right(importances))
    bar = ax.bar(range(3), counts[-1])[0]
    ax.text(bar.get_x() + bar.get_width() / 2, 0, "x")
print(round(left.get_xlim()[0]))
right_plain, right_balanced = counts
assert np.arange(100000).sum() == 4999950000
"""


def test_imports_drawing_and_magics_cost_nothing(cells, contained):
    notebook = cells(NAME, "solution", "right_plain = right_balanced = 0", checked=False)
    imports = next(cell for cell in notebook if "import numpy as np" in cell.source)
    imports.source = HABITS + imports.source
    result = contained(NAME, [*notebook, Cell("code", DRAWS_AS_IT_COUNTS)])
    assert (result.status, lost(result)) == ("ok", {})
    assert len(result.errors) == 1


@pytest.mark.parametrize(
    "code, status, cause",
    [
        (
            "import pandas as pd\nfrom scipy.special import comb\n"
            "def targets(labels, classes): return pd.get_dummies(labels)\n"
            "right_plain = ...\nright_plain = comb(right_balanced, 1)",
            "needs a package",
            "pandas and scipy",
        ),
        (
            "right = targets\ndef targets(labels, classes):\n"
            "    np.zeros(1, dtype=int)[0] = 2**40\n    return right(labels, classes)",
            "32-bit integers",
            "64-bit integers",
        ),
    ],
)
def test_points_that_this_python_may_have_cost_leave_no_total(
    code, status, cause, cells, contained
):
    result = contained(NAME, cells(NAME, "solution", code, checked=False))
    assert (result.status, result.ran, result.refused) == (status, False, False)
    assert cause in result.reason


def test_a_package_that_cost_nothing_withholds_nothing(cells, contained):
    code = """
import pandas as pd
pd.DataFrame(given.X).describe()
right = error
def error(*a): return 2 * right(*a)
def gradient(X, *a): return [x for x in np.arange(3)[0]]
def balancing(T):
    from sklearn.utils import compute_sample_weight
    return compute_sample_weight("balanced", T.argmax(axis=1))"""
    result = contained(NAME, cells(NAME, "solution", code, checked=False))
    assert (result.status, lost(result)) == ("ok", {"q3": 4, "q5": 10, "q8": 3})


def test_a_function_left_in_a_text_cell_gets_a_note(cells, quickly):
    notebook = cells(NAME, "solution")
    next(cell for cell in notebook if "def gradient(" in cell.source).kind = "markdown"
    result = quickly(NAME, [*notebook, Cell("markdown", "My `def fit(X)` uses lstsq.")])
    assert lost(result) == {"q5": 10}
    assert [note.split()[0] for note in result.notes] == ["gradient"]
    assert result.flags == result.notes and "text cell" in result.checks["q5"][0]["message"]


def test_a_cell_moved_below_its_use_gets_a_note(cells, quickly):
    notebook = cells(NAME, "solution")
    notebook.sort(key=lambda cell: "def fit(" in cell.source)
    result = quickly(NAME, notebook)
    assert lost(result) == {"q8": 5} and result.flags[0].startswith("fit is used above")


@pytest.mark.parametrize(
    "cell, python",
    [
        ("if a:\n    !ls\nb = 1", "if a:\n    pass\nb = 1"),
        ("text = '''\n%pip\n!x'''\n%pip list", "text = '\\n%pip\\n!x'\npass"),
        ("a = (7\n% 2)", "a = 7 % 2"),
        ("files = !ls\nnp.sum?\npip install x", "pass\npass\npass"),
        ("W = %time fit(X)", "W = fit(X)"),
        ("%%bash\nrm -r x", ""),
        ("  a = 1\n  b = 2", "a = 1\nb = 2"),
    ],
)
def test_ipythons_own_syntax_is_passed_over(cell, python):
    assert ast.unparse(magics.parse(cell)) == python


def test_the_stand_in_for_binomtest_agrees_with_scipy(monkeypatch):
    def no_scipy(*_):
        raise ModuleNotFoundError

    with monkeypatch.context() as patch:
        patch.delitem(sys.modules, "scipy")
        patch.setattr("builtins.__import__", no_scipy)
        ours = Importer()("scipy.stats", wanted=("binomtest",)).binomtest
    for n in 1, 2, 17, 40:
        for k in range(n + 1):
            for options in {}, {"p": 0.3}, {"alternative": "less"}, {"alternative": "greater"}:
                assert ours(k, n, **options).pvalue == pytest.approx(
                    binomtest(k, n, **options).pvalue
                )
