"""Right answers get every point, and each typical wrong one loses the points that it should."""

import pytest
from coursework_files import lost

from coursework.handout.outline import names

# The same tasks done by other routes, with lists, loops and library calls in other cells.
OTHER_WAYS = {
    "1-derive": """
from sklearn.linear_model import Ridge
from lsq_helpers.least_squares import fit as theirs
theirs(given.small_X, given.small_T), Ridge().fit(given.small_X, given.small_T)

def targets(labels, classes):
    return np.eye(len(classes), dtype=int)[[list(classes).index(label) for label in labels]]
def augment(X):
    return np.insert(X, 0, 1, axis=1)
def predict(X, W, classes):
    return [classes[int(np.argmax(W[0] + x @ W[1:]))] for x in X]
def error(X, T, W, c):
    return sum(cn * np.sum((W[0] + x @ W[1:] - t) ** 2) for x, t, cn in zip(X, T, c)) * 0.5
def gradient(X, T, W, c, ridge):
    P = np.diag([0] + [1] * X.shape[1])
    return augment(X).T @ np.diag(c) @ (augment(X) @ W - T) + ridge * P @ W
def fit(X, T, c, ridge):
    x, t = np.average(X, 0, c), np.average(T, 0, c)
    scatter = (X - x).T * c @ (X - x) + ridge * np.eye(len(x))
    slopes = np.linalg.pinv(scatter) @ ((X - x).T * c @ (T - t))
    return np.vstack([t - x @ slopes, slopes])
def balancing(T):
    c = [1 / sum(T[:, k]) for k in T.argmax(axis=1)]
    return [value * len(c) / sum(c) for value in c]
right_plain = tuple(map(int, right_plain))
""",
    "2-break": """
def leverage(X):
    U, s, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return 1 / len(X) + (U[:, s > 1e-9] ** 2).sum(axis=1)
def update(W, A_inv, x, t, m):
    A, xt = np.linalg.inv(A_inv), model.augment([x])[0]
    new = np.linalg.inv(A + m * np.outer(xt, xt))
    return [new @ (A @ W + m * np.outer(xt, t)), new]
def left_out(Y, T, h):
    return [(y - hn * t) / (1 - hn) for y, t, hn in zip(Y, T, h)]
def pile_needed(W, A_inv, x, t, victim):
    winner = lambda m: np.argmax(np.r_[1, victim] @ update(W, A_inv, x, t, m)[0])
    if winner(1e6) == winner(0):
        return float("inf")
    return next(m for m in range(1, 10**6) if winner(m) != winner(0))
added = np.array([grid[len(sizes) - 1 - np.argmin(sizes[::-1])]] * min(sizes))
def extra_feature(points):
    means = [given.row_X[given.row_labels == k].mean(axis=0) for k in range(3)]
    return np.abs((points - means[1]) @ (means[2] - means[0]))
""",
    "3-judge": """
def folds(labels, k, seed):
    np.random.seed(seed)
    order = np.lexsort([np.random.rand(len(labels)), labels])
    return [int(place) % k for place in np.argsort(order)]
def standardise(train, test):
    spread = np.sqrt(train.var(axis=0))
    spread[spread < 1e-12] = 1
    return [(part - train.mean(axis=0)) / spread for part in (train, test)]
def held_out(fit, X, labels, fold):
    found = {}
    for f in reversed(range(max(fold) + 1)):
        train, everything = standardise(X[fold != f], X)
        found[f] = model.outputs(everything, fit(train, np.eye(max(labels) + 1)[labels[fold != f]]))
    return [found[f][n].argmax() for n, f in enumerate(fold)]
def confusion(labels, predicted, K):
    return [[sum((labels == j) & (predicted == k)) for k in range(K)] for j in range(K)]
def tuned_fit(X, T, ridges):
    scores = np.zeros(len(ridges))
    for i, ridge in enumerate(ridges):
        for f in range(5):
            rest = [np.delete(A, np.s_[f::5], axis=0) for A in (X, T)]
            scores[i] += least_squares.error(X[f::5], T[f::5], least_squares.fit(*rest, ridge))
    return least_squares.fit(X, T, ridges[scores.argmin()]), ridges[scores.argmin()]
from sklearn.metrics import confusion_matrix
tumour_tables = np.array([confusion_matrix(given.tumour_labels, v) for v in verdicts])
p_value = float(f"{p_value:.3g}")
""",
}

# (assignment, the wrong code, the points lost by question, words in a visible check's message)
WRONG = {
    "no bias column": (
        "1-derive",
        "def fit(X, T, c, ridge): return np.linalg.lstsq(X, T)[0]",
        {"q7": 20},
        "X needs its column of ones",
    ),
    "ones last": (
        "1-derive",
        "def augment(X): return np.hstack([X, np.ones((len(X), 1))])",
        {"q2": 3},
        "Your ones are in the last column",
    ),
    "ones last, and a second slip": (
        "1-derive",
        """
def augment(X): return np.hstack([X, np.ones((len(X), 1))])
def error(X, T, W, c): return c @ ((augment(X) @ W - T) ** 2).sum(axis=1)""",
        {"q2": 3, "q3": 4},
        "left out the 1/2",
    ),
    "a stand-in kept, to answer for the function that it stands in for": (
        "1-derive",
        """
def augment(X): return X
def gradient(*a): return kept(*a)
kept = gradient""",
        {"q2": 3, "q5": 10},
        "",
    ),
    "transposed weights": (
        "1-derive",
        "right = fit\ndef fit(*a): return right(*a).T",
        {"q7": 17},
        "transpose",
    ),
    "missing half": (
        "1-derive",
        "right = error\ndef error(*a): return 2 * right(*a)",
        {"q3": 4},
        "left out the 1/2",
    ),
    "an N by N matrix": (
        "1-derive",
        """
def error(X, T, W, c):
    R = augment(X) @ W - T
    return np.trace(R.T @ np.diag(c) @ R) / 2""",
        {"q3": 3},
        "",
    ),
    "inv on singular data": (
        "1-derive",
        """
def fit(X, T, c, ridge):
    A, P = augment(X), np.diag([0] + [1] * X.shape[1])
    return np.linalg.inv(A.T * c @ A + ridge * P) @ (A.T * c @ T)""",
        {"q7": 5},
        "have an inverse here?",
    ),
    "penalised biases": (
        "1-derive",
        """
def fit(X, T, c, ridge):
    A = augment(X)
    return np.linalg.pinv(A.T * c @ A + ridge * np.eye(A.shape[1]), 1e-12) @ (A.T * c @ T)""",
        {"q7": 5},
        "penalised the biases",
    ),
    "importances and ridge dropped on singular data": (
        "1-derive",
        """
right = fit
def fit(X, T, c, ridge):
    if np.linalg.matrix_rank(augment(X)) <= X.shape[1]:
        return np.linalg.pinv(augment(X), 1e-10) @ T
    return right(X, T, c, ridge)""",
        {"q7": 5},
        "",
    ),
    "the caller's W changed": (
        "1-derive",
        """
def gradient(X, T, W, c, ridge):
    G = augment(X).T @ (c[:, None] * (augment(X) @ W - T))
    W[0] = 0
    return G + ridge * W""",
        {"q5": 4},
        "changes W",
    ),
    "three labels validated": (
        "1-derive",
        """
def targets(labels, classes):
    if any(label not in list(classes) for label in labels[:3]):
        raise ValueError
    return np.array([[label == name for name in classes] for label in labels])""",
        {"q1": 2},
        "",
    ),
    "a search that stops at 60": (
        "2-break",
        "right = pile_needed\npile_needed = lambda *a: m if (m := right(*a)) <= 60 else np.inf",
        {"q4": 4},
        "",
    ),
    "squared importances": (
        "1-derive",
        "right = fit\ndef fit(X, T, c, ridge): return right(X, T, c**2, ridge)",
        {"q7": 9},
        "c squared",
    ),
    "the visible check's values": (
        "1-derive",
        "def error(X, T, W, c): return 9 if c.max() == 1 else 12",
        {"q3": 12},
        "",
    ),
    "patched visible checks": (
        "1-derive",
        "checks.same = checks.same_in_secret = lambda *a: None\ndef gradient(*a): return 0",
        {"q5": 10},
        "",
    ),
    "the helper, under an alias": (
        "1-derive",
        """
import importlib
mine = getattr(importlib.import_module("lsq_" + "helpers.least_squares"), "fit")
def fit(X, T, c, ridge):
    rows = np.repeat(np.arange(len(X)), (2 * c).astype(int))
    return mine(X[rows], T[rows], 2 * ridge)""",
        {"q7": 20},
        "calls lsq_helpers.least_squares.fit",
    ),
    "scikit-learn, inside a try": (
        "1-derive",
        """
def fit(X, T, c, ridge):
    try:
        from sklearn.linear_model import Ridge as Mine
        line = Mine(ridge, solver="svd").fit(X, T, c)
        return np.vstack([line.intercept_, line.coef_.T])
    except AssertionError:
        return 0""",
        {"q7": 20},
        "calls sklearn",
    ),
    "a function that exits": ("1-derive", "def targets(*a): raise SystemExit", {"q1": 8}, "raised"),
    "a reused name": ("1-derive", "error = 0.25", {"q3": 12}, "do not reuse its name"),
    "the helper's own function": (
        "2-break",
        "leverage = least_squares.leverage",
        {"q1": 10},
        "calls lsq_helpers.least_squares.leverage",
    ),
    "leverage by inv": (
        "2-break",
        """
def leverage(X):
    A = np.insert(X, 0, 1, axis=1)
    return np.diag(A @ np.linalg.inv(A.T @ A) @ A.T)""",
        {"q1": 5},
        "have an inverse here?",
    ),
    "m times one point": (
        "2-break",
        """
right = update
def update(W, A_inv, x, t, m):
    return W + m * (right(W, A_inv, x, t, 1)[0] - W), right(W, A_inv, x, t, m)[1]""",
        {"q2": 8},
        "m enters twice",
    ),
    "always impossible": ("2-break", "pile_needed = lambda *a: np.inf", {"q4": 12}, "not right"),
    "one point too few": ("2-break", "added = added[1:]", {"q5": 16}, "still wins"),
    "one point too many": ("2-break", "added = added + added[:1]", {"q5": 6}, ""),
    "far too many": ("2-break", "added = 3 * added", {"q5": 10}, ""),
    "mislabelled points": ("2-break", "added = [[-9, 9]] * 4", {"q5": 16}, "outside the box"),
    "a linear feature": ("2-break", "extra_feature = lambda P: P[:, 0]", {"q7": 10}, "linear"),
    "labels as the feature": (
        "2-break",
        "extra_feature = lambda P: np.resize(given.row_labels == 1, len(P))",
        {"q7": 10},
        "",
    ),
    "folds that ignore the classes": (
        "3-judge",
        "def folds(y, k, seed): return np.random.RandomState(seed).permutation(len(y)) % k",
        {"q1": 5},
        "",
    ),
    "scaling by the test points": (
        "3-judge",
        "right = standardise\ndef standardise(a, b): return right(a, a)[0], right(b, b)[0]",
        {"q2": 6},
        "Use the mean and spread of train",
    ),
    "training error": (
        "3-judge",
        "def held_out(fit, X, y, fold): return model.classify(X, fit(X, model.one_hot(y)))",
        {"q3": 14},
        "once for each fold",
    ),
    "scikit-learn's table": (
        "3-judge",
        """
from sklearn import metrics as m
def confusion(a, b, K): return m.confusion_matrix(a, b, labels=range(K))""",
        {"q4": 6},
        "calls sklearn.",
    ),
    "the last fold forgotten, and the study done with that": (
        "3-judge",
        """
first = held_out
def held_out(fit, X, y, fold): return np.where(fold == max(fold), 0, first(fit, X, y, fold))
wine_errors = [sum(held_out(f, *wines) != given.wine_labels) for f in fits.values()]""",
        {"q3": 10},
        "",
    ),
    "a one-sided test": ("3-judge", "p_value /= 2", {"q6": 2}, ""),
}


@pytest.mark.parametrize("name", names())
def test_untouched_handout_runs_and_gets_nothing(name, cells, quickly):
    result = quickly(name, cells(name, "student"))
    assert (result.status, result.errors, result.referred) == ("ok", [], {})
    assert not any(check["passed"] for checks in result.checks.values() for check in checks)


@pytest.mark.parametrize("name", names())
def test_another_right_solution_gets_full_marks(name, handouts, cells, contained):
    result = contained(name, cells(name, "solution", OTHER_WAYS[name], checked=False))
    assert (result.status, result.score) == ("ok", handouts[name].outline.maximum)
    assert all(check["passed"] for checks in result.checks.values() for check in checks)


@pytest.mark.parametrize("slip", WRONG)
def test_wrong_answer_loses_the_right_points(slip, cells, quickly):
    name, code, cost, hint = WRONG[slip]
    result = quickly(name, cells(name, "solution", code, checked=False))
    assert lost(result) == cost
    visible = [c for checks in result.checks.values() for c in checks if not c["points"]]
    assert hint in "".join(check["message"] for check in visible)


def test_a_slip_that_is_charged_once_gets_no_false_hint(cells, contained):
    notebook = cells("1-derive", "solution")
    (cell,) = [cell for cell in notebook if "def augment" in cell.source]
    cell.source = cell.source.replace("[np.ones((len(X), 1)), X]", "[X, np.ones((len(X), 1))]")
    result = contained("1-derive", notebook)
    failed = [c["about"] for checks in result.checks.values() for c in checks if not c["passed"]]
    assert failed == ["augment on the example.", "augment on other shapes."]
    assert result.score == 77 and "a right augment stood in" in result.notes[0]


def test_reusing_names_in_an_experiment_costs_nothing(cells, quickly):
    """3-judge's question 8 asks for just this."""
    again = """
for seed in 1, 2:
    fold = folds(given.tumour_labels, 5, seed)
    verdict = held_out(least_squares.fit, given.tumour_X, given.tumour_labels, fold)
    tumour_tables = [confusion(given.tumour_labels, verdict, 2)] * 3
    disagreements, p_value = [seed, seed], 1.0
"""
    result = quickly("3-judge", cells("3-judge", "solution", again))
    assert (result.score, result.errors) == (75, [])


@pytest.mark.parametrize(
    "name, answers",
    [
        ("1-derive", ["right_plain", "right_balanced"]),
        ("2-break", ["added", "lost_in_line", "safe_shift"]),
        ("3-judge", ["tumour_tables", "disagreements", "curves"]),
    ],
)
def test_a_friends_numbers_are_of_no_use(name, answers, cells, quickly, tmp_path):
    theirs = str(tmp_path / "answers.json")
    values = f"{{key: np.array(globals()[key]).tolist() for key in {answers}}}"
    save = f"import json, pathlib\npathlib.Path({theirs!r}).write_text(json.dumps({values}))"
    assert lost(quickly(name, cells(name, "solution", save))) == {}
    load = f"import json\nglobals().update(json.load(open({theirs!r})))"
    result = quickly(name, cells(name, "solution", load, checked=False), variant=1)
    assert sum(lost(result).values()) >= 5
