"""A cell in the page gives what Run All gives. The page's kernel runs here under plain Python."""

import ast
import json
import random
import sys

import numpy as np
import pytest
from jupyter_client.manager import run_kernel

from tools import cells, notebooks, rehearsal
from tools.lsq_kernel import integers, kernel, skipping

START = "import numpy as np\nX = np.arange(6.0).reshape(3, 2)"
# Each of these alters something in a way that its names do not show.
HIDDEN = [
    "for row in X: row -= row.mean()",
    "c = X[:, 0]\nc *= 10",
    "def f(): X[0] = 7\nf()",
    "np.random.seed(1)",
    "np.set_printoptions(precision=1)",
    "rng.random()",
    "count()",
    "box.items.append(1)",
    "open('notes.txt', 'w').close()",
    "np.answer = 42",
]
BOOKS = {
    "hidden": [
        START + "\nrng = np.random.default_rng(0)",
        "def count(calls=[]):\n    calls.append(1)\nclass Box:\n    items = []\nbox = Box()",
        *HIDDEN,
        "print(X.sum(), box.items)",
    ],
    "names": [
        START,
        "def f(): return a",
        "a = 1",
        "import sympy as sp\nx = sp.Symbol('x')",
        "a = 2",
    ],
    "lacking": [
        START + "\nfrom lsq_helpers import live, plots",
        "from sklearn import svm\nfit = svm.SVC()",
        "fit.C",
        "(ax,) = plots.panels()\ntruth = 5\nax.plot(X)",
        "truth",
        "ax.set_ylim(0, 1)",
        "def f():\n    import pandas\nf()",
        "%timeit 1",
    ],
}
CHAPTERS = ("02-trace", "05-logistic")


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    """Each book's cells, as the page would send them unedited, with what they lack."""
    codes = dict(BOOKS)
    for name in CHAPTERS:
        entries = cells.survey(name, notebooks.chapters()[name])
        codes[name] = [entry.code for entry in entries if not entry.solution]
    chapters = [[(code, False) for code in each] for each in codes.values()]
    findings = rehearsal.rehearse(chapters, tmp_path_factory.mktemp("rehearsal"))
    return {
        name: [{"text": code, **finding} for code, finding in zip(codes[name], found, strict=True)]
        for name, found in zip(codes, findings, strict=True)
    }


@pytest.fixture
def run(monkeypatch):
    """Runs the last of some cells, each a text or a dictionary. Gives its result and its text."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(sys, "stdin", sys.stdin)

    def run(*given):
        sent = []
        request = [{"text": cell} if isinstance(cell, str) else cell for cell in given]
        result = json.loads(kernel.run(json.dumps(request), sent.append))
        pieces = [each["piece"] for each in map(json.loads, sent) if "piece" in each]
        return result | {"text": "".join(piece["text"] for piece in pieces)}

    return run


def run_all(client, texts):
    """What the last cell prints in a real kernel, or the name of the first error."""
    client.execute_interactive("%reset -f\n__import__('numpy').set_printoptions(precision=8)")
    for text in texts:
        messages = []
        reply = client.execute_interactive(text, output_hook=messages.append)["content"]
        if reply["status"] != "ok":
            return reply["ename"]
    return "".join(m["content"]["text"] for m in messages if m["content"].get("name") == "stdout")


EDITS = [
    "for row in {0}.reshape(len({0}), -1): row[0] += 1",
    "view = {0}[:1]\nview *= 2",
    "def bump(): {0}.flat[0] += 1\nbump()",
    "{0} = {0}.copy()",
    "if {1}.size > 5:\n    {0} = {0} * 1",
    "alias = {0}\nnp.add(alias, 1, out=alias)",
    "np.set_printoptions(precision=2)",
    "# Only a remark.",
]
ARRAYS = "print([k for k, v in globals().items() if type(v).__name__ == 'ndarray' and k[0] != '_'])"


@pytest.mark.slow
def test_random_edits_give_what_a_real_kernel_gives(books, run):
    rng, compared, skipped = random.Random(0), 0, 0
    with run_kernel() as client:
        for name in CHAPTERS:
            book = books[name]
            arrays = set(ast.literal_eval(run_all(client, [*(c["text"] for c in book), ARRAYS])))
            known = [sorted(arrays & set(cell["seen"]["sets"])) for cell in book]
            places = [i for i, cell in enumerate(book) if not cell["lacks"] and any(known[: i + 1])]
            for _ in range(10):
                last = rng.choice(places)
                edited = book[: last + 1]
                for i in rng.choices([i for i in places if i <= last], k=rng.randrange(3)):
                    edit = rng.choice(EDITS).format(*rng.choices(sum(known[: i + 1], []), k=2))
                    edited[i] = {"text": f"{edited[i]['text']}\n{edit}"}
                shown = rng.choices(sum(known[: last + 1], []), k=3)
                edited.append({"text": "".join(f"print({a}.ravel()[:9] / 7)\n" for a in shown)})
                wanted, got = run_all(client, [cell["text"] for cell in edited]), run(*edited)
                if got["ok"]:
                    assert got["text"] == wanted
                else:
                    assert f"{wanted}:" in got["text"]
                compared += got["ok"]
                skipped += len(edited) - len(skipping.needed(edited))
    assert compared >= 12 and skipped >= 20


def test_the_build_sees_every_hidden_change_so_no_such_cell_is_skipped(books):
    book = books["hidden"]
    assert [cell["text"] for cell in book if cell["seen"]["changes"]] == HIDDEN
    assert skipping.needed([*book, {"text": "1"}]) == {*range(len(book) - 1), len(book)}


@pytest.mark.parametrize(
    ("text", "needed", "printed"),
    [
        ("len(X)", {0}, "3"),
        ("f()", {1, 4}, "2"),
        ("x = 3\nx", set(), "3"),
        ("if False:\n    x = 3\nstr(x)", {3}, "'x'"),
        ("del a", {4}, ""),
        ("globals()['a']", {0, 1, 2, 3, 4}, "2"),
    ],
)
def test_only_what_nobody_asks_for_is_skipped(books, run, text, needed, printed):
    book = books["names"]
    assert skipping.needed([*book, {"text": text}]) == {*needed, len(book)}
    assert run(*book, text)["text"].strip() == printed


def test_nothing_is_skipped_after_an_edit(books, run):
    book = books["names"]
    assert skipping.needed([book[0], {"text": "1"}, *book[2:]]) == {1, 2, 3, 4}
    assert "ZeroDivisionError" in run(book[0], "1 / 0", *book[2:])["text"]


def test_a_page_may_ask_to_go_on_after_an_error_and_to_see_every_output(run):
    failing = {"text": "x = 1\nprint('first')\n1 / 0", "mayFail": True}
    assert run(failing, "x")["text"] == "ZeroDivisionError: division by zero1\n"
    everything = run(failing | {"shown": True}, "x")
    assert everything["ok"] and everything["text"].startswith("first\nLine 3: 1 / 0")


def test_cells_that_need_other_packages(books, run):
    book = books["lacking"]
    lacks = [
        "",
        "scikit-learn",
        "scikit-learn",
        "matplotlib",
        "",
        "matplotlib",
        "pandas",
        "IPython",
    ]
    assert [cell["lacks"] for cell in book] == lacks
    assert run(*book, "if False:\n    truth = 1\ntruth")["text"] == "5\n"
    assert "fit is set by a cell that needs scikit-learn" in run(*book, "fit")["text"]
    assert "matplotlib is not available" in run(*book, "ax.plot([1])")["text"]


@pytest.mark.parametrize(
    ("setting", "probe"),
    [
        ("np.set_printoptions(precision=1)", "np.array([1 / 3])"),
        ("np.seterr(all='raise')", "np.geterr()"),
        ("np.pi = 3", "np.pi"),
        ("import math\nmath.e = 3", "import math\nmath.e"),
        ("from lsq_helpers import model as m\nm.x = 1", "from lsq_helpers.model import x"),
        ("import decimal as d\nd.getcontext().prec = 2", "from decimal import *\nDecimal(1) / 3"),
        ("import warnings\nwarnings.simplefilter('error')", "np.log(0)"),
        ("import mpmath\nmpmath.mp.dps = 50", "import mpmath\n+mpmath.pi"),
    ],
)
def test_a_setting_does_not_outlive_its_line(run, setting, probe):
    before = run(START, probe)
    assert run(START, setting, probe) != before
    assert run(START, probe) == before


def test_a_seed_does_not_outlive_its_line(run):
    draw = "np.random.random()"
    seeded = run(START, "np.random.seed(0)", draw)
    assert run(START, "np.random.seed(0)", draw) == seeded
    run(START, "np.random.seed(0)")
    assert run(START, draw) != seeded


@pytest.mark.parametrize("ending", ["{}", "{}\nprint('more')", "print({})", "v = {}\n1 / 0", "{};"])
def test_a_verdict_is_shown_once_wherever_the_check_is(run, ending):
    call = "check('trace-of-product', lambda B, C: np.sum(B * C.T))"
    result = run(START, "from lsq_helpers.exercises import check", ending.format(call))
    assert result["verdicts"]["trace-of-product"]["right"]
    assert result["text"].count("✓ Right on all") == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name = input('Who? ')", "cannot stop to ask for input()"),
        ("print(“a”)", "curly quote"),
        ("x = 2 − 1", "pasted text"),
        ("%pip install numpy", "only in a notebook"),
        ("while True: print(1); assert (n := globals().get('n', 0) + 1) < 999", "press Stop"),
        ("  x = 6\n  x * 7", "42"),
    ],
)
def test_what_happened_is_said_in_plain_words(run, text, words):
    assert words in run(text)["text"]


def with_32_bits(text):
    """``r`` after ``text``, in which ``a`` is the page's ``np.arange(100000)``."""
    variables = {"np": np, "a": np.arange(100_000, dtype=np.int32)}
    exec(compile(integers.guarded(ast.parse(text)), "", "exec"), variables)
    return variables["r"]


SQUARES = sum(n * n for n in range(100_000))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("r = (a**2).sum()", SQUARES),
        ("r = a @ a", SQUARES),
        ("r = a.dot(a)", SQUARES),
        ("r = np.einsum('i,i', a, a)", SQUARES),
        ("r = sum(a)", 4_999_950_000),
        ("r = 0\nfor n in a[-2:]:\n    r += n * n", 99_998**2 + 99_999**2),
        ("r = np.multiply.outer(a[-1:], a[-1:])[0, 0]", 99_999**2),
        ("view = a[1:]\nview += 1\na[a.argmin()] -= 3\nr = a[0] + a[1]", -1),
    ],
)
def test_whole_numbers_come_out_as_on_a_desktop(text, wanted):
    assert with_32_bits(text) == wanted


@pytest.mark.parametrize(
    "text", ["a *= a", "a[:] = a * a", "a[:] = a * 1e9", "box = [a]\nbox[0] **= 2"]
)
def test_a_result_that_cannot_be_stored_is_refused(text):
    with pytest.raises(OverflowError, match="32 bits"):
        with_32_bits(text)
