import re

import pytest
from markdown_it import MarkdownIt

from lsq_helpers.proofs import check_steps

LETS = "let R = XW - T; let A, B: D x D; let x, y: D x 1; let s: scalar\n"


def verdicts(text):
    return [step.verdict for step in check_steps(LETS + text).steps]


def test_finds_the_first_wrong_line():
    result = check_steps("""
        let R = XW - T
        d/dW (1/2 tr(R'R))
        = X'(XW - T)
        = X'XW + X'T
        = X'(XW + T)
    """)
    assert [(step.line, step.verdict) for step in result.steps] == [
        (3, "proved"),
        (4, "false"),
        (5, "proved"),
    ]
    assert result.verdict == "false" and not result and "Line 4" in result.message


GRADIENTS = [
    "d/dW 1/2 tr(R'R)",
    "d/dW (0.5*Tr(R.T @ R))",
    "∂/∂W ½ tr[RᵀR]",
    "d(tr(R^T R)/2)/dW",
    "let E = 1/2 ||R||^2\ndE/dW",
    "let E = .5 ‖R‖²\n∇_W E",
    "d/dW 1/2 sum_k sum_n R[n,k]^2",
    "d/dW (np.linalg.norm(X @ W - T)**2 / 2)",
    "d/dW np.trace(R.T @ R) / 2",
    r"\frac{\partial}{\partial W} \frac{1}{2} \operatorname{Tr}\left\{R^\top R\right\}",
    r"\frac{\partial}{\partial \mathbf{W}} \tfrac12 \|\mathbf{X}\mathbf{W} - \mathbf{T}\|_F^2",
    r"\nabla_{W} \frac12 \sum_{n=1}^{N} \sum_{k=1}^K r_{nk}^2",
    r"\nabla_W \frac12 \sum_{n,k} R_{n,k}^{2}",
    "let E = tr(R'R)/2\n" r"\frac{\partial E}{\partial \mathbf{W}}",
    "\frac{d}{dW} \frac12 tr(R^\top R)",  # Not a raw string.
    "X’(XW − T)",
    "X^{T}XW - X^{\\mathsf{T}} T",
    "X^TXW-X^TT",
    "X.T@X@W + -1*X.T@T",
    "X'X(W - inv(X'X) X'T)",
    "X'X(W - (X'X)^-1X'T)",
    "X'X(W - (X'X)^{-1} X'T)",
    "X'X(W - (X'X)⁻¹X'T)",
    "X'X(W - (X'X)**(-1) X'T)",
    "X'X(W - (X'X)^{-T} X'T)",
    "(X'X + lambda I)W - λW - X'T",
    "(X'X + \\lambda I_D) \\cdot W - lambda*I*W - X'T",
    "sum_n X[n,:]' R[n,:]",
    "X'XW\n  - X'T  # A line may run on.",
    "X'XW -\r\n  X'T",
]


@pytest.mark.parametrize("text", GRADIENTS)
def test_reads_many_spellings(text):
    assert verdicts(f"{text}\n= X'R\n= 2X'R") == ["proved", "false"]


@pytest.mark.parametrize(
    "text",
    [
        "d/dx x'Ax = (A + A')x",
        "x'Ay = y'A'x = tr(Ayx')",
        "A x'y = x'y A",
        "d/dW[i,k] 1/2 tr(R'R) = sum_n X[n,i] R[n,k] = (X'R)[i,k]",
        "d/ds inv(A + sB) = -inv(A + sB) B inv(A + sB)",
        "d/dx ||x|| = x / ||x||",
        "d/dx ln(1 + exp(x'y)) = y / (1 + exp(-x'y))",
        "det(A)/det(B) = det(A inv(B))",
        "sum_i x_i y_i = x'y",
        "X'R - X'R = 0",
        "let C: N x N diagonal\nd/dW sum_n sum_k C[n,n] R[n,k]^2 = 2X'CR",
        "let S: D×D symmetric\nd/dx x'inv(S)x = 2 inv(S) x",
        "let u: N x 1 ones\nu'u = N",
        "let m1, m_2: D\nm_1'm2 = m_{2}'m₁",
        "let d: D x 1\nd/dx d'x = d",
        r"$\widetilde{\mathbf{X}}\tilde W &= X̃ W~ \\$",
        "let U: N x D orthonormal; let V: D x D orthonormal; let Σ: D x D diagonal\n"
        "let X = U Sigma V'\nX'X V inv(Σ) U'T = X'T",
        "(AB)' = B'A'\n(A + B)' = A' + B'",
    ],
)
def test_proves(text):
    assert check_steps(LETS + text).solved


@pytest.mark.parametrize(
    "text, words",
    [
        ("X'R = X'XW + X'T", "a sign"),
        ("d/dW tr(R'R) = X'R", "a factor of 2"),
        ("d/dW (tr(R'R) + λ tr(W'W)) = 2X'R + λW", "a factor of 2"),
        ("d/dA tr(AB) = B", "a transpose"),
        ("(AB)' = A'B'", "the order"),
        ("X'R = R'X", "the left side is D×K and the right side is K×D"),
        ("X'R = XR", "N×D cannot be multiplied by N×K"),
        ("X = X + 1", "N×D cannot be added to a scalar"),
        ("W = inv(X) T", "square matrix, not N×D"),
        ("W = X'T / (X'X)", "only by a scalar"),
        ("s = sum_n R[n,n]", "over K and N"),
        ("s = sum_{n=1}^K R[n,0]", "over K and N"),
        ("X = (X", r"column 7, expected .* or \)"),
        ("X = X + ", "column 8, expected a name, a number or an opening bracket"),
        ("X = X ? X", "column 7, the checker does not read the sign"),
        ("X'X = 2Q", "nothing says what Q is"),
    ],
)
def test_says_what_is_wrong(text, words):
    (step,) = check_steps(LETS + text).steps
    assert step.verdict != "proved" and re.search(words, step.message)


def test_one_bad_line_spoils_only_its_own_steps():
    found = verdicts("-X\n= X?\n= -X\n= XX\n= 2X\n= X + X")
    assert found == ["unreadable", "proved", "shapes", "undecided", "proved"]
    assert check_steps("let X: wide\nX = X").verdict == "unreadable"
    assert check_steps("X = X\n= ...").report()["unfinished"]


def test_shows_what_was_understood():
    (step,) = check_steps("X = 1/2X + X/2").steps
    assert step.latex.split() == [r"=", r"\frac{1}{2}\,\mathbf{X}", "+", r"\frac{\mathbf{X}}{2}"]


@pytest.mark.parametrize(
    "text",
    [
        "X = <img src=x onerror=alert(1)>",
        "X = `X`\n\n<b>bold</b> [link](page) = ```",
        "let <b>: N x N",
        "X = __import__('os').getcwd()",
        "X = 2X # <b>\r<b>\u2028<b>",
    ],
)
def test_typed_text_stays_text(text):
    shown = check_steps(text)._repr_mimebundle_()["text/markdown"]
    html = MarkdownIt("commonmark").render(shown)
    assert not any(tag in html for tag in ("<img", "<b>", "<a "))
    assert not check_steps(text)


@pytest.mark.parametrize(
    "text, words",
    [
        ("X = " + "X + " * 10**6 + "X", "5,000 characters"),
        ("X = " + "(" * 21 + "X" + ")" * 21, "20 brackets"),
        ("X" + " = X" * 51, "50 equals signs"),
        ("1 = " + "9" * 4500, "100 digits"),
        ("1 = 9^(9^(9^9))", "Undecided"),
        ("1 = ((9^999)^999)^999", "too large"),
        ("X = X" + "'" * 3000, "deeply nested"),
        ("let A: D x D\n" + "let A = AA + A\n" * 40 + "A = A", "too large"),
        ("let A, B: 30 x 30\nassume AB = BA\nAAB = BAA", "more work"),
        ("let A: 99 x 99\nA = A", "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_refuses_past_its_limits(text, words):
    result = check_steps(text)
    assert not result and words in repr(result)


EXERCISE = {"start": "d/dW 1/2 tr((XW - T)'(XW - T))", "goal": "X'(XW - T)"}


@pytest.mark.parametrize(
    "text, words",
    [
        ("START = ...", "Your turn"),
        ("START = START", "Keep going"),
        ("START = d/dW (1/2 tr(W'X'XW) - tr(W'X'T)) = X'XW - X'T", "✓ Derived"),
        ("X'XW - X'T = GOAL", "Begin with"),
        ("START = X'XW - X'T = GOAL", "whole job"),
        ("let R = XW - T\nSTART = 1/2 d/dW tr(R'R) = X'R = GOAL", "whole job"),
        ("START = START\nGOAL = GOAL", "Keep going"),
        ("let T = XW\nSTART = 0 = GOAL", "Begin with"),
        ("START = d/dW (1/2 tr(W'X'XW) + tr(W'X'T)) = GOAL", "first to mend"),
        ("= d/dW (1/2 tr(W'X'XW) - tr(W'X'T)) = X'(-T + XW)", "✓ Derived"),
    ],
)
def test_an_exercise_needs_a_derivation(text, words):
    typed = text.replace("START", EXERCISE["start"]).replace("GOAL", EXERCISE["goal"])
    result = check_steps(typed, **EXERCISE)
    assert words in result.message and result.solved == ("✓" in words)
