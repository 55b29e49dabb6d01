"""The families work in fractions by formulas of their own. The fits and the checker judge them."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from coursework import problems
from coursework.problems.exercises import ENTERED
from lsq_checker import check_steps
from lsq_helpers import least_squares, model
from tools.extension.exercises import COUNT

FITTED = ["normal-equations", "far-point", "masking"]
NUMERICAL = ["targets", "trace", "gradient", *FITTED]


@cache
def published(name):
    return problems.for_practice(name, COUNT)


def cases(name):
    """Each problem with X, T and its answers in floats."""
    for problem in [*published(name), *(problems.for_coursework(name, n) for n in range(10))]:
        X, T = problem.data["X"].astype(float), model.one_hot(problem.data["labels"].astype(int))
        answers = [p.answer if p.choices else np.array(p.answer, float) for p in problem.parts]
        yield problem, X, T, answers


def assert_close(got, wanted):
    for one, other in zip(got, wanted, strict=True):
        np.testing.assert_allclose(one, other, atol=1e-9)


def assert_on_boundary(x, W):
    assert np.ptp(model.outputs([[x]], W)) < 1e-9


def test_targets():
    for _, X, T, answers in cases("targets"):
        assert_close(answers, [model.augment(X), T, least_squares.fit(X, T).shape])


def test_trace():
    for problem, X, T, answers in cases("trace"):
        W = problem.data["W"].astype(float)
        R = model.outputs(X, W) - T
        assert_close(answers, [R, np.einsum("nj,nk", R, R), least_squares.error(X, T, W)])


def test_gradient():
    for problem, X, T, (R, G, way) in cases("gradient"):
        W = problem.data["W"].astype(float)
        assert_close([R, G], [model.outputs(X, W) - T, least_squares.gradient(X, T, W)])
        label, nudged = problem.parts[2].label, W.copy()
        nudged[int("slope" in label), int("class 2" in label)] += 1e-3 * (-1) ** ("lower" in way)
        assert least_squares.error(X, T, nudged) < least_squares.error(X, T, W)


def test_normal_equations():
    for _, X, T, (A, B, W, boundary) in cases("normal-equations"):
        X_tilde = model.augment(X)
        assert_close([A, B, W], [X_tilde.T @ X_tilde, X_tilde.T @ T, least_squares.fit(X, T)])
        assert_on_boundary(boundary, W)


def test_far_point():
    for problem, X, T, (y, cost, boundary) in cases("far-point"):
        far, label = problem.data["far"]
        t, W = np.eye(2)[label], least_squares.fit(X, T)
        assert_close(
            [y, cost], [model.outputs([[far]], W)[0], least_squares.error([[far]], [t], W)]
        )
        assert y[label] > 1
        assert_on_boundary(boundary, least_squares.fit([*X, [far]], [*T, t]))


def test_masking():
    grid = np.append(np.linspace(-30, 30, 6000) + 1e-3, [-1e6, 1e6])[:, None]
    for _, X, T, (W, masked) in cases("masking"):
        assert_close([W], [least_squares.fit(X, T)])
        losers = {f"class {k + 1}" for k in {0, 1, 2} - set(model.classify(grid, W).tolist())}
        assert losers == {masked} - {"none of them"}
    assert len({problem.parts[1].answer for problem in published("masking")}) == 4


def one_of_each(name, kind):
    """The checker takes its time, so it is given one problem of each kind."""
    return {kind(problem): problem for problem in published(name)}.values()


@pytest.mark.parametrize("name", ["derive-gradient", "derive-minimiser"])
def test_the_checker_accepts_each_derivation_and_not_its_start(name):
    for problem in one_of_each(name, lambda p: p.derivation.given.partition("E =")[0]):
        d = problem.derivation
        task = {"given": d.given, "start": d.start, "goal": d.goal}
        task["milestones"] = "\n".join(d.milestones)
        assert check_steps(d.lines, **task).solved, d.lines
        begun = check_steps("\n".join(d.lines.splitlines()[:2]), **task)
        assert not begun.solved and begun.report()["task"]["milestones"][0]["reached"], d.lines


def test_a_gradient_may_be_derived_under_the_name_that_the_question_gives():
    d = published("derive-gradient")[0].derivation
    text = "\n".join(["dE/dW", *d.lines.splitlines()[1:]])
    assert check_steps(text, given=d.given, start=d.start, goal=d.goal).solved


def test_the_checker_finds_each_slip_on_its_line():
    for problem in one_of_each("find-the-slip", lambda p: p.solution.partition("\n")[0]):
        data, line = problem.data, int(problem.parts[0].answer[-1])
        lines = data["lines"].splitlines()[:line]
        if line > 2:
            lines.insert(2, "dE/dW = 0")
        result = check_steps("\n".join(lines), given=f"{data['given']}\nE = {data['error']}")
        assert result.report()["first_wrong"] == len(lines), lines


@pytest.mark.parametrize("name", NUMERICAL)
def test_answers_are_simple_and_no_slip_could_pass_for_one(name):
    for problem in published(name):
        for part in [part for part in problem.parts if not part.choices]:
            for entry in np.ravel(np.array(part.answer, object)):
                assert isinstance(entry, int | Fraction)
                assert entry.denominator <= 20 and abs(entry) < 200
            for slip in part.slips.values():
                assert np.shape(slip) == np.shape(part.answer)
                assert np.max(np.abs(np.array(slip - part.answer, float))) > 0.02


@pytest.mark.parametrize("name", problems.FAMILIES)
def test_published_problems_all_differ(name):
    assert len({problem.question + str(problem.parts) for problem in published(name)}) == COUNT


def test_coursework_shares_no_points_and_no_error_with_any_published_problem():
    def subject(problem):
        return str(problem.data.get("X", problem.data.get("error")))

    public = {subject(problem) for name in problems.FAMILIES for problem in published(name)}
    for name in problems.FAMILIES:
        private = [problems.for_coursework(name, seed) for seed in range(30)]
        assert len({problem.id for problem in private}) > 24
        assert not public & set(map(subject, private))


def test_a_seed_gives_both_derivations_one_error():
    for seed in (0, 1, "s1234567"):
        first, second = (
            problems.for_coursework(f"derive-{n}", seed) for n in ("gradient", "minimiser")
        )
        assert first.data == second.data


def test_an_unknown_family_is_named_with_the_known_ones():
    with pytest.raises(ValueError, match="'tarce'.*trace"):
        problems.for_coursework("tarce", 0)


# As the chapters' solutions derive them on paper.
ON_PAPER = {
    "Where three regions meet": [[1, 2 / 3], 1 / 3],
    "A point between two others": [1],
    "One weight": [5, 6],
    "A model that says nothing": [np.diag([1, 1, 2]), 2],
    "What if we kept every entry?": [0],
    "Which way is down?": [[-1, 0], [0.5, -0.25]],
    "From bowl to trough": [0.25, 0.375, [0.125, 0.125]],
    "Without the square": [1, 0],
    "Easier classes, more overshoot": [0.2, 0.5],
    "The probabilities add up to the counts": [[0.1, 0.3, 0.6]],
    "Convex for any number of classes": [1.5],
    "Harmless outliers": [-47, 1],
    "The price of being right": [[0, 1 / 6], 9],
    "Too much of a cure": [2, 4],
}


@pytest.mark.parametrize("title", ENTERED)
def test_an_exercise_computes_what_its_solution_says(title):
    """Computing a choice raises an error if the answer is not the option that was expected."""
    parts = ENTERED[title]()
    assert_close([part.answer for part in parts if not part.choices], ON_PAPER.get(title, []))
    assert all(part.slips for part in parts)
