"""`same_as`: copies are noticed, and honest likeness is not."""

import re

from coursework_files import fill, students

from coursework.handout.outline import MASTERS

SHORT = """
def augment(X):
    return np.hstack([np.ones((len(X), 1)), X])
def predict(X, W, classes):
    return np.asarray(classes)[np.argmax(augment(X) @ W, axis=1)]
def symbolic_error(Xt, T, W, C):
    return sp.Trace((Xt * W - T).T * C * (Xt * W - T)) / 2
def symbolic_gradient(Xt, T, W, C):
    return Xt.T * (C + C.T) * (Xt * W - T) / 2
def balancing(T):
    return T @ (len(T) / (T.shape[1] * T.sum(axis=0)))
"""
ONE_WAY = """
def gradient(X, T, W, c, ridge):
    A = augment(X)
    penalty = np.diag([0] + [1] * X.shape[1])
    return A.T @ np.diag(c) @ (A @ W - T) + ridge * penalty @ W
def fit(X, T, c, ridge):
    A = augment(X)
    penalty = np.diag([0] + [1] * X.shape[1])
    left = A.T @ np.diag(c) @ A + ridge * penalty
    right = A.T @ np.diag(c) @ T
    return np.linalg.pinv(left) @ right
"""
ANOTHER_WAY = """
def gradient(X, T, W, c, ridge):
    total = np.zeros(W.shape)
    for x, t, weight in zip(augment(X), T, c):
        total += weight * np.outer(x, x @ W - t)
    total[1:] += ridge * W[1:]
    return total
def fit(X, T, c, ridge):
    x, t = np.average(X, 0, c), np.average(T, 0, c)
    scatter = (X - x).T * c @ (X - x) + ridge * np.eye(len(x))
    slopes = np.linalg.pinv(scatter) @ ((X - x).T * c @ (T - t))
    return np.vstack([t - x @ slopes, slopes])
"""
ESSAY = (
    "Cracked parts are so few that missing all of them hardly raises the error, so the plain fit "
    "lets their output stay low everywhere. Balancing finds most of them, and pays with false "
    "alarms among the sound parts, which the workshop may well accept."
)


def twins(grade, files):
    fill("in", {f"{name}.ipynb": text for name, text in files.items()})
    grade("in")
    return {name: twin for name, (twin,) in students("same_as").items() if twin}


def test_a_friends_code_is_found_under_other_names(grade, work):
    disguised = ONE_WAY.replace("penalty", "P").replace(
        "    right", "    print(A)  # mine\n    right"
    )
    files = {"ann": ONE_WAY, "bo": disguised, "cy": ANOTHER_WAY, "di": "", "ed": ""}
    notebooks = {name: work(9, code=SHORT + code) for name, code in files.items()}
    assert twins(grade, notebooks) == {"bo": "ann"}


def test_the_master_is_found_with_or_without_its_comments(grade, work):
    text = (MASTERS / "1-derive.md").read_text(encoding="utf-8")
    cells = re.findall(r"```\{code-cell\} ipython3\n(.*?)```", text, re.S)
    solved = "\n".join(cell for cell in cells if "SOLUTION" in cell and "def " in cell)
    cleaned = re.sub(r"\bR\b", "residuals", re.sub(r"#.*SOLUTION.*", "", solved))
    files = {"ann": solved, "bo": cleaned, "cy": SHORT + ONE_WAY}
    notebooks = {name: work(9, code=code) for name, code in files.items()}
    assert twins(grade, notebooks) == {"ann": "the master", "bo": "the master"}


def test_the_same_prose_is_found_but_not_the_same_short_answer(grade, work):
    short = "The error is convex, so a point with zero gradient is a minimum."
    essays = {"ann": ESSAY, "bo": "I think:\n" + ESSAY.replace("few", "rare"), "cy": "No idea."}
    notebooks = {name: work(9, short, essay) for name, essay in essays.items()}
    assert twins(grade, notebooks) == {"bo": "ann"}
