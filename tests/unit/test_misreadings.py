"""Words and habits that change what a line means must earn neither a tick nor a cross."""

import pytest

from lsq_checker import check_steps

SLOPE = "d/dx (x'Ax) = 2Ax"
SOFTMAX = "y_k = exp(a_k)/sum_i exp(a_i)"


@pytest.mark.parametrize(
    "words, right, wrong",
    [
        ("The columns of X are the samples.", "XX'", "X'X"),
        ("Each column of X is a data point.", "XX'", "X'X"),
        ("Stack the examples as columns.", "XX'", "X'X"),
        ("X is D x N", "XX'", "X'X"),
        ("X is N x D", "X'X", "XX'"),
        ("The rows of X are the samples.", "X'X", "XX'"),
        ("Each input is a column vector.", "X'X", "XX'"),
        ("Each column of X is an input feature.", "X'X", "XX'"),
        ("Rows are samples and columns are features.", "X'X", "XX'"),
    ],
)
def test_points_lie_as_the_text_says(words, right, wrong):
    assert check_steps(f"{words}\nsum_n x_n x_n' = {right}")
    assert check_steps(f"{words}\nsum_n x_n x_n' = {wrong}").verdict in ("false", "shapes")


@pytest.mark.parametrize("premise", ["If A is symmetric then", "A is symmetric", "assume A' = A"])
@pytest.mark.parametrize(
    "general",
    [
        "For general A:\n{}",
        "For any square matrix A, {}",
        "{} for arbitrary A",
        "If A is not symmetric,\n{}",
    ],
)
def test_a_premise_can_be_taken_back(premise, general):
    opening = f"{premise}\n{SLOPE}\n"
    assert not check_steps(opening + general.format(SLOPE))
    assert check_steps(opening + general.format("d/dx (x'Ax) = (A + A')x"))


@pytest.mark.parametrize(
    "text, verdict",
    [
        (f"If A is symmetric then\n{SLOPE}\nIn the general case:\n{SLOPE}", "false"),
        (f"A is symmetric\nFor any x:\n{SLOPE}", "proved"),
        ("sum_{n=1}^{N-1} x_n x_n' = X'X", "undecided"),
        ("sum_{n=0}^{N} x_n x_n' = X'X", "undecided"),
        ("sum_{n=0}^{N-1} x_n x_n' = X'X", "proved"),
        ("np.trace(A * B) = np.trace(A @ B)", "undecided"),
        ("(A * B).T = B.T @ A.T", "undecided"),
        ("2 * X.T @ (X @ w - t) = X.T @ X @ w * 2 - 2 * X.T @ t", "proved"),
        ("(A * B)' = B' * A'", "proved"),
        ("w' = w + v\nXw' = Xw + Xv", "undecided"),
        ("||x - x'||^2 = ||x' - x||^2\nx is D x 1", "undecided"),
        ("Dropping terms that do not depend on w:\n||Xw - t||^2 = w'X'Xw - 2t'Xw", "undecided"),
        ("||Xw - t||^2 = w'X'Xw - 2t'Xw  (up to a constant)", "undecided"),
        ("(XW)_{nk} = X_{nd} W_{dk}  (summing over repeated indices)", "undecided"),
        (f"for j != k:\n{SOFTMAX}\ndy_k/da_j = -y_k y_j", "undecided"),
        (f"{SOFTMAX}\ndy_k/da_j = -y_k y_j", "false"),
        ("E[(x - mu)^2] = E[x^2] - mu^2", "unreadable"),
        ("E[xy] = x E[y]", "unreadable"),
        ("d/dw w'X'Xw - 2t'Xw + t't = 2X'Xw - 2X't", "undecided"),
        ("d/dx x^2 + 3x = 2x + 3", "undecided"),
        ("d/dx x^2 + 3x = 2x + 4", "false"),
        ("X = U S V' (SVD)\nX'X = V S' S V'", "undecided"),
        ("U has orthonormal columns\nX = U S V' (SVD)\nX'X = V S' S V'", "proved"),
    ],
)
def test_a_line_with_another_meaning_is_asked_about(text, verdict):
    result = check_steps(text)
    assert result.verdict == verdict, result
