"""Whole derivations as people write them, and what the checker reports of them."""

import json
import re
import subprocess
import sys
import tomllib
import weakref
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from lsq_checker import check_steps, stages
from lsq_checker.work import Budget, Undecided
from tools import notebooks

CASES = tomllib.loads((Path(__file__).parents[1] / "data" / "derivations.toml").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES["case"], ids=lambda case: ascii(case["text"][:30]))
def test_finds_the_first_wrong_line_and_no_other(case):
    result = check_steps(case["text"])
    refuted = [step.line for step in result.steps if step.verdict in ("false", "shapes")]
    assert refuted[:1] == [case["wrong"]] if case["wrong"] else result.solved, result


@pytest.mark.parametrize(
    "premise, claim",
    [
        ("A is symmetric or B is symmetric", "A' = A"),
        ("A is symmetric or skew-symmetric", "A' = A"),
        ("A is symmetric only when B is", "A' = A"),
        ("Unless A is symmetric, this fails", "A' = A"),
        ("One of A and B is symmetric", "B' = B"),
        ("The product of A and B is symmetric", "B' = B"),
        ("The square of A is symmetric", "A' = A"),
        ("The diagonal entries of A are positive", "A' = A"),
        ("Some columns of X sum to zero", "1'X = 0"),
        ("The first column of X sums to zero", "1'X = 0"),
        ("Assume A = 0 or B = 0", "A = 0"),
        ("Assume AB = 0 or BA = 0", "ABA + BA = 0"),
    ],
)
def test_what_is_said_of_a_part_or_of_one_case_is_not_assumed_of_the_whole(premise, claim):
    result = check_steps(f"{premise}\n{claim}")
    assert not result.solved and "proved" not in [step.verdict for step in result.steps], result


def test_a_line_that_may_rest_on_unused_words_is_not_refuted():
    assert check_steps("The inverse of AB is symmetric\n(AB)' = AB").verdict == "undecided"
    assert check_steps("Each of A and B is symmetric\n(AB)' = BA").solved


def test_alternatives_are_not_refuted_one_by_one():
    assert check_steps("Assume a^2 = b^2\na = b or a = -b").verdict == "undecided"
    assert check_steps("X'(Xw - t) = 0\nX'Xw = X't or w = inv(X'X)X't").solved


def test_bishops_section_as_our_page_prints_it():
    displays = re.findall(r"\$\$\n(.*?)\n\$\$", notebooks.chapters()["bishop"], re.S)

    def display(sign):
        return next(text for text in displays if sign in text)

    lines = [
        *map(display, ["Bishop 4.14", "Bishop 4.15"]),
        r"Set the gradient to zero: \nabla E_D = 0",
        *map(display, ["{B.1}", "Bishop 4.16", "Bishop 4.17"]),
        "Suppose that " + display("Bishop 4.18"),
        r"assume \widetilde{X} e = 1 and \widetilde{x}^\top e = 1",
        display(r"+ b\,\widetilde{\mathbf{X}}\mathbf{e}"),
        display("Bishop 4.19"),
    ]
    result = check_steps("\n".join(lines))
    assert result.solved and [step.verdict for step in result.steps].count("proved") == 7, result
    assert check_steps("\n".join(lines[:7] + lines[-1:])).verdict == "false"


@pytest.mark.parametrize(
    "text, words",
    [
        ("y depends on w\nd/dw y'y = 0", "nothing says what y is"),
        ("A is almost symmetric\nA' = A", "says something in words"),
        ("P is a projection\nP' = P", "says something in words"),
        ("||A||_2^2 = tr(A'A)", "two meanings"),
        ("(x^2)' = 2x", "write d/dx"),
        ("X^+ X = I", "only if X'X is invertible"),
        ("r is orthogonal to the columns of X\nX'r = 0", "line 1 says something in words"),
        ("X'(t - Xw) = X'r", "nothing says what r is"),
        ("(AB)^-1 = A^-1 B^-1\n(AB)^-1 A = A^-1 B^-1 A", "begin it with “assume”"),
        ("d/da (a + 1)(a + 2) = a + 2", "how far the derivative reaches"),
        ("1/2a = 1/(2a)", "how far a / reaches"),
        ("E = sum_n (y_n - t_n)^2\ndE/dw = sum_n y_n x_n", "nothing under the derivative depends"),
        ("assume x = 1\nassume x = 2\nx + x = 2x", "contradict"),
        ("tr(X inv(X'X) X') = tr(I)", "size of I"),
    ],
)
def test_asks_what_was_meant(text, words):
    result = check_steps(text)
    assert result.verdict == "undecided" and re.search(words, repr(result)), result


@pytest.mark.parametrize(
    "text",
    [
        "(X'X)' = X'X plus X'X",
        "(X'X)' = X'X qwrt",
        "(X'X)' = X'X, + I",
        "(X'X)' = X'X and so + I",
        "2X = X + X\nX + X + X\n2X = 2X",
        "2X = X + X + \\foo",
        "2X\n= sum over n of it\n= X + X",
        "2X = X + X\nso the solution is 3X/2",
        "R = XW ? T\nX'R = X'XW - X'T",
    ],
)
def test_what_is_not_read_is_neither_ticked_nor_refuted(text):
    result = check_steps(text)
    assert result.verdict == "unreadable", result
    assert not {"false", "shapes"} & {step.verdict for step in result.steps}


@pytest.mark.parametrize(
    "text, words",
    [
        ("X'XW = X'T\nW = X^+ T", "Needs X'X to be invertible"),
        ("β X'(Xw - t) = 0\nX'Xw = X't", "Needs β not to be zero"),
        ("||Xv||^2 + λ||v||^2 > 0", "Needs λ > 0. Needs v ≠ 0"),
        ("d/dw w'a = a'", "taken as a row"),
        ("d/dW tr(W'X'T) = T'X", "numerator layout"),
        ("d/dA tr(AB) = B", "numerator layout"),
        ("X'XW = X'T\nW = X'T (X'X)^-1", "in T times (X'X)^-1"),
    ],
)
def test_says_what_it_took_for_granted(text, words):
    assert words in repr(check_steps(text))


@pytest.mark.parametrize(
    "lines, expected",
    [
        (
            "∇E = X'(Xw - t)\nX'Xw + X't = 0\nX'Xw = -X't\nw = -(X'X)^-1 X't",
            "proved false proved proved",
        ),
        ("∇E = X'Xw - 2X't\nSetting this to zero:\nw* = (X'X)^-1 X't", "false proved"),
        ("∇E = X'Xw - 2X't\nX'Xw = 2X't\nw = 2(X'X)^-1 X't", "false proved proved"),
    ],
)
def test_one_slip_makes_one_cross(lines, expected):
    result = check_steps(f"E = 1/2 ||Xw - t||^2\n{lines}")
    assert [step.verdict for step in result.steps] == expected.split() and not result


def test_a_counterexample_meets_the_premises():
    line = check_steps("assume X'XW = X'T\nXW = T").report()["lines"][1]
    found = {x["name"]: x["rows"] for x in line["counterexample"]["values"]}
    x, w, t = (np.array([[*map(Fraction, row)] for row in found[name]]) for name in "XWT")
    assert (x.T @ x @ w == x.T @ t).all() and (x @ w != t).any()


RIDGE = """
    A is symmetric
    L(w) = ||Xw - t||^2 + w'Aw
    ∇L = 2X'(Xw - t) + 2Aw  (by the usual rules)
    2X'(Xw - t) + 2Aw = 0
    so w = (X'X + A)^-1 X't
"""


def test_the_report_lists_guesses_premises_and_inverses():
    first, second, last = (json.loads(json.dumps(report)) for report in stages(RIDGE))
    assert (first["verdict"], second["verdict"], last["verdict"]) == (None, None, "proved")
    assert [(x["line"], x["row"], x["kind"], x["verdict"]) for x in last["lines"]] == [
        (1, 1, "declaration", ""),
        (2, 2, "definition", ""),
        (3, 3, "claim", "proved"),
        (4, 4, "premise", "given"),
        (5, 5, "claim", "proved"),
    ]
    assert last["lines"][2]["remark"] == "(by the usual rules)"
    guesses = {x["name"]: x["declaration"] for x in last["shapes"] if x["guessed"]}
    assert guesses == {"A": "let A: D x D", "t": "let t: N x 1", "w": "let w: D x 1"}
    assert [x["line"] for x in last["premises"]] == [1, 4]
    assert [x["text"] for x in last["invertible"]] == ["X'X + A"]
    assert check_steps("\n".join(guesses.values()) + RIDGE).solved
    assert check_steps(last["latex"]).solved


@pytest.mark.parametrize("end", ["= X'(XW -", r"= \frac{1}{", "= X^", "=", "= ...", "X'XW", "= X_"])
def test_a_line_that_stops_half_way_is_unfinished(end):
    report = check_steps(f"X'(XW - T) = X'XW - X'T\n{end}").report()
    assert report["unfinished"] and [x["verdict"] for x in report["lines"]] == [
        "proved",
        "unfinished",
    ]


def test_a_counterexample_needs_neither_sympy_nor_numpy_nor_the_helper():
    script = (
        "import sys; sys.modules.update(sympy=None, numpy=None, lsq_helpers=None)\n"
        "from lsq_checker import stages\n"
        "reports = stages(\"X'XW = X'T\\nXW = T\")\n"
        "assert next(reports)['lines'][0]['latex'] and 'lsq_checker.numbers' not in sys.modules\n"
        "assert next(reports)['first_wrong'] == 2"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_derivation_shown_as_checked_raises_unless_it_is_proved():
    shown = check_steps("X'(XW - T) = 0\nW = (X'X)^-1 X'T = X^+ T").checked("Solved")
    assert shown.latex.startswith(r"\mathbf{W} = \mathbf{X}^{\dagger}") and "from Xᵀ" in shown.scope
    with pytest.raises(AssertionError, match="Line 2"):
        check_steps("X'(XW - T) = 0\nW = X'T").checked()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_the_limit_on_work_holds_though_a_callback_swallows_it():
    def work():
        weakref.finalize(set(), lambda: [(lambda: 0)() for _ in range(500)])
        return [(lambda: 0)() for _ in range(500)]

    budget = Budget()
    budget.left = 100
    with pytest.raises(Undecided):
        budget.run(work)


GIVEN = "let V: D x K; E = ||XW - T||^2 + 3 ||W - V||^2"
EXPANDED = "tr(W'X'XW) - 2 tr(W'X'T) + tr(T'T) + 3 tr(W'W) - 6 tr(W'V) + 3 tr(V'V)"
SLOPE = "2X'(XW - T) + 6(W - V)"
GRADIENT = {"given": GIVEN, "start": "dE/dW", "goal": SLOPE, "milestones": EXPANDED}
SOLVE = {
    "given": GIVEN,
    "start": "dE/dW = 0",
    "goal": "W = inv(X'X + 3I)(X'T + 3V)",
    "milestones": f"{SLOPE} = 0; (X'X + 3I)W = X'T + 3V",
}
SQUARE = {"given": "let x, m: D", "start": "(x - m)'(x - m)", "goal": "x'x - 2m'x + m'm"}
SHOW = {"given": "assume X'XW = X'T", "goal": "W'X'(XW - T) = 0"}


@pytest.mark.parametrize(
    "task, text, solved, answer, progress",
    [
        (GRADIENT, f"dE/dW = d/dW ({EXPANDED}) = (2X'X + 6I)W - 2X'T - 6V", True, True, 1),
        (GRADIENT, f"E = {EXPANDED}\n∇E = {SLOPE}", True, True, 1),
        (GRADIENT, f"d/dW ||XW - T||^2 = 2X'(XW - T)\ndE/dW = {SLOPE}", True, True, 1),
        (GRADIENT, f"= d/dW ({EXPANDED})\n= 2X'(XW + T) + 6(W - V)", False, False, 1),
        (GRADIENT, f"dE/dW = {SLOPE}", False, True, 0),
        (GRADIENT, f"dE/dW = d/dW (E + 0 + tr(T'T)) = {SLOPE} + W - W = {SLOPE}", False, True, 0),
        (GRADIENT, f"tr(W'V) = tr(V'W)\n(XW)' = W'X'\ndE/dW = {SLOPE}", False, True, 0),
        (
            SOLVE,
            f"{SLOPE} = 0\nX'XW + 3W = X'T + 3V\nW = (2X'X + 6I)^-1 (2X'T + 6V)",
            True,
            True,
            1,
        ),
        (SOLVE, f"{SLOPE} = 0\nŴ = (X'X + 3I)^-1 (X'T + 3V)", True, True, 1),
        (SOLVE, f"{SLOPE} = 0\n(X'X + 3I)W = X'T + 3V\nW = inv(X'X)(X'T + 3V)", False, False, 1),
        (SOLVE, f"{SLOPE} = 0\n(X'X - 3I)W = X'T + 3V", False, False, 0.5),
        (SOLVE, "2 dE/dW = 0\nW + 0 = inv(X'X + 3I)(X'T + 3V)", False, True, 0),
        (SOLVE, "assume X'X = I\n4W = X'T + 3V\nW = inv(X'X + 3I)(X'T + 3V)", False, True, 0),
        (SQUARE, "= x'x - x'm - m'x + m'm", False, False, 0),
        (SQUARE, "= 2x'x - x'x - 2m'x + m'm = x'x - 2m'x + m'm", False, True, 0),
        (SQUARE, "= x'x - x'm - m'x + m'm = ||x||^2 + ||m||^2 - 2x'm", True, True, 1),
        (SHOW, "W'X'(XW - T) = W'(X'XW - X'T) = 0", True, True, 1),
        (SHOW, "W'X'(XW - T) = 0", False, True, 0),
    ],
)
def test_credit_goes_to_proved_working_and_not_to_padding(task, text, solved, answer, progress):
    result = check_steps(text, **task)
    found = result.report()["task"]
    assert (result.solved, found["answer"], found["progress"]) == (solved, answer, progress), result


def test_an_exact_form_is_asked_for_only_when_it_is_the_point():
    text = f"dE/dW = d/dW ({EXPANDED}) = 2X'XW - 2X'T + 6W - 6V"
    assert check_steps(text, **GRADIENT) and not check_steps(text, **GRADIENT, form="exact")
    assert check_steps(f"{text} = {SLOPE}", **GRADIENT, form="exact")
