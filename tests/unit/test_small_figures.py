"""The Python side of the small figures."""

import numpy as np
import pandas as pd
import pytest

from lsq_helpers.live import ErrorBowl, OutputCurves, OutputPlanes, Projection, TraceExplorer

X, LABELS = [0, 1, 2, 3], [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: TraceExplorer([[0]]), "both X and labels"),
        (lambda: TraceExplorer(np.eye(9, 2), [0] * 9), "at most 8 points"),
        (lambda: TraceExplorer(np.eye(4), LABELS), "at most 3 features"),
        (lambda: TraceExplorer([[0], [1]], [0, 10**12]), "indices from 0 to 3"),
        (lambda: TraceExplorer([[0], [1]], ["a", "b"]), "class indices"),
        (lambda: TraceExplorer([[0], [1]], [0]), "lengths must match"),
        (lambda: TraceExplorer(W=np.zeros((2, 3))), r"\(3, 3\)"),
        (lambda: TraceExplorer(W=np.full((3, 3), 1e200)), "too large"),
        (lambda: ErrorBowl(X), "both x and t"),
        (lambda: ErrorBowl(X, [0, 1]), "lengths must match"),
        (lambda: ErrorBowl(np.eye(4, 2), X), "one column"),
        (lambda: ErrorBowl([], []), "empty"),
        (lambda: ErrorBowl([0, np.nan], [0, 1]), "NaN"),
        (lambda: ErrorBowl([0, 1e-200], [0, 1]), "Rescale"),
        (lambda: ErrorBowl(weights=(1, 2, 3)), "two numbers"),
        (lambda: OutputCurves(range(20_001), [0] * 20_001), "at most 20,000"),
        (lambda: OutputCurves([0, 1e200], [0, 1]), "Rescale"),
        (lambda: OutputCurves(pd.Series(["1", "b"], name="size"), [0, 1]), "'size'"),
        (lambda: OutputCurves(X, [0, 1]), "lengths must match"),
        (lambda: OutputCurves(range(6), range(6)), "at most 5 classes"),
        (lambda: OutputCurves(X, LABELS, model="svm"), "model must be"),
        (lambda: OutputCurves(X, LABELS, degree=2.5), "from 1 to 9"),
        (lambda: OutputCurves(X, LABELS, controls=["ridge"]), "no control 'ridge'"),
        (lambda: OutputCurves(X, LABELS, copies=0), "from 1 to 20"),
        (lambda: OutputPlanes(np.eye(501, 2), [0] * 501), "at most 500"),
        (lambda: OutputPlanes(np.eye(4), LABELS), "two columns"),
        (lambda: OutputPlanes(np.eye(4, 2), [0, 1]), "lengths must match"),
        (lambda: Projection(X, X), "three numbers"),
        (lambda: Projection([0, 1, 100]), "between -10 and 10"),
    ],
)
def test_bad_input_names_its_cause(make, words):
    with pytest.raises(ValueError, match=words):
        make()


@pytest.mark.parametrize(
    ("make", "trait", "value"),
    [
        (TraceExplorer, "weights", None),
        (TraceExplorer, "weights", np.full((3, 3), np.inf)),
        (ErrorBowl, "weights", "ab"),
        (ErrorBowl, "spread", 2),
        (lambda: OutputCurves(X, LABELS), "x", [1, 2]),
        (lambda: OutputCurves(X, LABELS), "labels", [0, 1, 2, 0]),
        (lambda: OutputCurves(X, LABELS), "degree", 0),
        (lambda: OutputPlanes(np.eye(4, 2), LABELS), "points", np.eye(2)),
        (lambda: OutputPlanes(np.eye(4, 2), LABELS), "tied", 2),
    ],
)
def test_a_refused_value_changes_nothing(make, trait, value):
    figure = make()
    before = getattr(figure, trait)
    with pytest.raises(ValueError):
        setattr(figure, trait, value)
    assert getattr(figure, trait) == before


def test_a_list_edited_and_assigned_back_counts_as_a_change():
    figure, seen = TraceExplorer(), []
    figure.observe(lambda change: seen.append(change.new[0][0]), "weights")
    W = figure.weights
    W[0][0] = 9
    figure.weights = W
    assert seen == [9]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: TraceExplorer(W=[[2, 1, 0], [-1, 1, 0], [-1, -1, 1]]), "½ (5 + 7 + 2) = 7."),
        (lambda: ErrorBowl(weights=(0, 0)), "the error is 1; the least possible is 0.1."),
        (lambda: ErrorBowl([2, 2], [0, 1]), "the least possible is 0.25."),
        (lambda: ErrorBowl([0], [0]), "the least possible is 0."),
        (lambda: ErrorBowl([0, 1e25], [0, 1e-25]), "through 2 points"),
        (lambda: OutputCurves([-1, -2, 0, 1, 2], [0, 0, 1, 2, 2]), "squares: 1 of 5 wrong"),
        (lambda: OutputCurves([1, 1, 1], [0, 2, 2], model="both"), "regression: 1 of 3 wrong"),
        (lambda: OutputCurves(X, ["$a"] * 4, model="logistic"), "no fit"),
        (lambda: OutputCurves([0, 1, 2, 1e30], LABELS, model="both", degree=9), "squares: 0 of 4"),
        (lambda: OutputCurves(X, LABELS, controls=["squares"], copies=10), "squares: 1 of 4"),
        (lambda: OutputPlanes.from_scene("outliers"), "6 of 120 points are wrong"),
        (lambda: OutputPlanes.from_scene("masking", model="logistic"), "0 of 180"),
        (Projection, "has length 0.41"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_the_still_states_the_result(make, words):
    assert words in make().still()


def test_the_outliers_keep_their_direction_through_distance_zero():
    planes = OutputPlanes([[0, 0], [2, 0], [4, 4]], [0, 1, 1], [False, False, True])
    assert planes.distance == 5
    planes.distance = 0
    planes.distance = 10
    assert planes.points[2] == pytest.approx([7, 8])
