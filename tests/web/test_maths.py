"""The JavaScript fits, held to the Python ones on seeded scenes, awkward ones included."""

import json
import subprocess
import warnings
from contextlib import nullcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lsq_helpers import datasets, least_squares, logistic, model
from lsq_helpers.models import MODELS

SERVE = """
const columns = (rows) => rows[0].map((_, j) => Float64Array.from(rows, (row) => row[j]));
const rows = (Y) => Array.from(Y[0], (_, n) => Y.map((y) => y[n]));
const row = (key) => Object.values($models.MODELS).find((model) => model.pythonKey === key);
require("readline").createInterface({input: process.stdin}).on("line", (line) => {
    const [source, given] = JSON.parse(line);
    console.log(JSON.stringify(eval(source)(...given)));
});
"""
FIT = """(key, X, labels, K, ridge, nearby) => {
    const previous = nearby && row(key).fit(columns(nearby), labels, K, {ridge});
    const fit = row(key).fit(columns(X), labels, K, {ridge, previous});
    return fit && {
        status: fit.status,
        W: $model.weights(fit),
        shown: rows(row(key).shown($model.outputs(fit, columns(X)))),
        winners: [...$model.winners(fit, columns(X))],
    };
}"""
every_model = pytest.mark.parametrize("key", MODELS)


@pytest.fixture(scope="module")
def js(script_command):
    """Calls a JavaScript function, given as text, in one Deno process."""
    names = ("model", "models", "least_squares")
    script = script_command({f"${name}": f"maths/{name}.js" for name in names}, SERVE)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(script, **pipes) as deno:

        def call(source, *given):
            print(json.dumps([source, given], default=lambda a: a.tolist()), file=deno.stdin)
            deno.stdin.flush()
            return json.loads(deno.stdout.readline())

        yield call


@pytest.fixture
def fit(js):
    return lambda key, X, labels, K, ridge, nearby=None: js(FIT, key, X, labels, K, ridge, nearby)


def scene(seed):
    rng = np.random.default_rng(seed)
    K, N = int(rng.integers(2, 6)), int(rng.integers(6, 150))
    labels = np.arange(N) % K
    X = rng.normal(size=(K, 2))[labels] * rng.choice([0.5, 2, 8]) + rng.normal(size=(N, 2))
    return X, labels, K, rng


def in_python(key, X, labels, K, ridge):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        W = MODELS[key].fit_present(X, model.one_hot(labels, K), ridge)
    names = {logistic.SeparableWarning: "separable", logistic.ConvergenceWarning: "stopped"}
    return W, names[caught[0].category] if caught else "converged"


def shown(key, X, W):
    return MODELS[key].shown(model.outputs(X, W))


def test_the_two_tables_agree(js):
    margins = np.linspace(-40, 40, 81) / 4
    table = js(
        """(margins) => Object.values($models.MODELS).map((model) => ({
            ...model, losses: model.loss && margins.map(model.loss.at),
        }))""",
        margins,
    )
    assert [row["pythonKey"] for row in table] == list(MODELS)
    for theirs, ours in zip(table, MODELS.values(), strict=True):
        for name in ("name", "colour", "ridge", "probabilities"):
            assert theirs[name] == getattr(ours, name)
        assert theirs.get("fitsEmptyClass", False) == ours.fits_empty_class
        assert (theirs["dash"] == "") == (ours.line == "-")
        assert (theirs["loss"] is None) == (ours.loss is None)
        if ours.loss:
            assert_allclose(theirs["losses"], ours.loss(margins))


AWKWARD = {
    "plain": lambda X: X,
    "quadratic": lambda X: model.polynomial(X, 2),
    "on a line": lambda X: np.column_stack([X[:, 0], 3 - 0.7 * X[:, 0]]),
    "quadratic on a line": lambda X: model.polynomial(X[:, [0, 0]] * [1, 2], 2),
    "one constant column": lambda X: X * [1, 0] + 0.1,
    "on one spot": lambda X: X * 0 + [0.1, 7.3],
    "on a grid": np.round,
    "a far point": lambda X: np.vstack([[1e6, -3e5], X[1:]]),
    "different scales": lambda X: X * [1e-6, 1e6],
    "large": lambda X: X * 1e6,
    "large and quadratic": lambda X: model.polynomial(X * 1e4, 2),
    "offset": lambda X: X + [1e5, -2e4],
}
# A warm start lets logistic regression stop a step early.
TOLERANCE = {"least_squares": 1e-8, "lda": 1e-7, "hinge": 1e-5, "logistic": 1e-4}


@every_model
@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 12), marks=pytest.mark.slow)])
def test_fits_match_python_at_the_points_and_between_them(fit, key, kind, seeds):
    close = {"rtol": TOLERANCE[key], "atol": TOLERANCE[key]}
    for seed in seeds:
        plain, labels, K, rng = scene(seed)
        X, ridge = AWKWARD[kind](plain), [0.0, 0.01, 5.0][seed % 3]
        nearby = AWKWARD[kind](plain + 0.05 * rng.normal(size=plain.shape)) if seed % 2 else None
        found = fit(key, X, labels, K, ridge, nearby)
        W, status = in_python(key, X, labels, K, ridge)

        assert found["status"] == status != "stopped", seed
        assert_allclose(found["shown"], shown(key, X, W), **close, err_msg=f"seed {seed}")
        if status == "converged":
            # Away from the points is where a choice among equally good weights shows.
            beside = X + rng.normal(size=X.shape) * X.std(axis=0)
            between = AWKWARD[kind]((plain + rng.permutation(plain)) / 2)
            for where in (between, beside) if key == "least_squares" else (between,):
                expected = shown(key, where, W)
                assert_allclose(
                    shown(key, where, found["W"]), expected, **close, err_msg=f"seed {seed}"
                )


@every_model
@pytest.mark.parametrize("scale", [1, 1e3, 1e6])
@pytest.mark.parametrize("scene", [datasets.masking, datasets.outliers])
def test_a_long_flat_way_to_the_minimum_is_walked_to_its_end(fit, key, scene, scale):
    plain, labels = scene()[:2]
    X, K = model.polynomial(plain * scale, 2), int(labels.max()) + 1
    everywhere = np.random.default_rng(0).uniform(-9, 9, size=(4000, 2))
    where = model.polynomial(everywhere * scale, 2)
    found, (W, status) = fit(key, X, labels, K, 0.01), in_python(key, X, labels, K, 0.01)
    assert found["status"] == status == "converged"
    assert_allclose(shown(key, where, found["W"]), shown(key, where, W), rtol=1e-4, atol=1e-4)


@every_model
@pytest.mark.parametrize(
    "X, labels",
    [
        ([[-1.1], [-0.9], [-0.1], [0], [0.1], [0.9], [1.1]], [0, 0, 1, 1, 1, 2, 2]),
        ([[999.0], [1000], [1001]], [0, 1, 2]),
        ([[0.1, 0.1], [0.7, 0.7], [0.1, 0.7], [0.7, 0.1]], [0, 0, 1, 1]),
        ([[0.3, 0.3]] * 6, [0, 1, 2] * 2),
        (model.polynomial(np.linspace(1.7e5, 1.7e5 + 180, 300)[:, None], 2), np.arange(300) // 100),
    ],
)
def test_ties_and_clear_leads_go_the_same_way(fit, key, X, labels):
    X, K = np.array(X), int(max(labels)) + 1
    W, _ = in_python(key, X, labels, K, MODELS[key].ridge)
    assert fit(key, X, labels, K, MODELS[key].ridge)["winners"] == model.classify(X, W).tolist()


@every_model
def test_an_empty_class_never_wins_and_changes_no_other(fit, key):
    X, labels, K, _ = scene(5)
    found = fit(key, X, labels + 1, K + 1, 0.01)
    assert 0 not in found["winners"]
    expected = shown(key, X, MODELS[key].fit(X, model.one_hot(labels), 0.01))
    assert_allclose(np.array(found["shown"])[:, 1:], expected, atol=1e-4)
    assert_allclose(found["W"], in_python(key, X, labels + 1, K + 1, 0.01)[0], atol=1e-4)


@pytest.mark.parametrize("key, ridge", [*((key, 5.0) for key in MODELS), ("lda", 0.0)])
def test_a_feature_with_no_spread_within_classes_is_used(fit, key, ridge):
    X, labels, K, _ = scene(5)
    X[:, 0] = labels // 2 + 0.1
    W, found = in_python(key, X, labels, K, ridge)[0], fit(key, X, labels, K, ridge)
    assert_allclose(found["shown"], shown(key, X, W), atol=1e-5)
    assert_allclose(found["W"], W, rtol=1e-4, atol=1e-4)


@every_model
def test_both_see_the_rounding_of_what_was_float32(fit, key):
    celsius, labels = np.float32([0.1, 7.3, 12.9, 21.7, 30.2]), [0, 1, 0, 1, 1]
    X = np.column_stack([celsius, 1.8 * celsius + 32]).astype(float)
    W = in_python(key, X, labels, 2, 0.0)[0]
    assert np.abs(W).max() < 10
    assert_allclose(fit(key, X, labels, 2, 0.0)["shown"], shown(key, X, W), atol=1e-5)


@every_model
@pytest.mark.parametrize("degree, ridge", [(2, 0.0), (3, 0.01)])
def test_both_refuse_the_same_blurred_powers(fit, key, degree, ridge):
    labels, refusals = [0, 1, 0, 1, 1], []
    for offset in 10.0 ** np.arange(4, 14):
        X = model.polynomial(offset + np.array([[0], [60], [120], [150], [240]]), degree)
        refusals.append(fit(key, X, labels, 2, ridge) is None)
        with pytest.raises(ValueError, match="offset") if refusals[-1] else nullcontext():
            in_python(key, X, labels, 2, ridge)
    assert set(refusals) == {False, True}


@every_model
def test_overflow_or_a_single_class_gives_no_fit(fit, key):
    X, labels, K, _ = scene(0)
    assert fit(key, X * 1e200, labels, K, 0.01) is None
    assert fit(key, X, labels * 0, K, 0.01) is None


@every_model
def test_paused_fits_do_not_disturb_each_other(js, key):
    rng = np.random.default_rng(0)
    labels = np.arange(9000) % 3
    scenes = [rng.normal(size=(9000, 2)) + shift * labels[:, None] for shift in (1, -0.5)]
    in_turns = """(key, scenes, labels) => {
        const works = scenes.map((X) => row(key).steps(columns(X), labels, 3));
        let states = works.map((work) => work.next());
        while (!states.every(({done}) => done)) {
            states = states.map((state, i) => (state.done ? state : works[i].next()));
        }
        return states.map(({value}) => $model.weights(value));
    }"""
    expected = [MODELS[key].fit_present(X, model.one_hot(labels)) for X in scenes]
    assert_allclose(js(in_turns, key, scenes, labels), expected, atol=1e-5)


@every_model
def test_rough_fits_stay_close_through_a_drag_and_end_exact(js, key):
    X, labels = datasets.masking()[:2]
    path = [np.vstack([X[0] + [0.1 * i, -0.15 * i], X[1:]]) for i in range(30)]
    drag = """(key, path, labels) => {
        let previous = null;
        return [...path, path.at(-1)].map((X, i) => {
            previous = row(key).fit(columns(X), labels, 3, {previous, rough: i < path.length});
            return $model.weights(previous);
        });
    }"""
    *moving, at_rest = js(drag, key, path, labels)
    for X, W in zip(path, moving, strict=True):
        exact = shown(key, X, MODELS[key].fit(X, model.one_hot(labels)))
        assert_allclose(shown(key, X, W), exact, atol=0.01)
    assert_allclose(shown(key, X, at_rest), exact, atol=1e-6)


def test_influence_is_the_change_in_the_outputs_when_a_point_is_left_out(js):
    X, labels, K, _ = scene(3)
    T = model.one_hot(labels)
    W = least_squares.fit(X, T)
    without = [least_squares.fit(np.delete(X, n, 0), np.delete(T, n, 0)) for n in range(len(X))]
    changes = [np.linalg.norm(model.outputs(X, other - W)) for other in without]
    influence = """(X, labels, K) => {
        const fit = row("least_squares").fit(columns(X), labels, K);
        return [...$least_squares.influence(fit, columns(X), labels)];
    }"""
    assert_allclose(js(influence, X, labels, K), changes, rtol=1e-8)


@pytest.mark.parametrize("scene", [datasets.mislabelled, datasets.unequal, datasets.masking])
def test_a_class_of_one_point_is_separable_by_a_small_circle(fit, scene):
    X, labels = scene()[:2]
    K = labels.max() + 2
    for n in range(0, len(X), 10):
        relabelled = np.where(np.arange(len(X)) == n, K - 1, labels)
        found = fit("logistic", model.polynomial(X, 2), relabelled, K, 0.0)
        assert found["status"] == "separable", n


def test_a_very_far_point_does_not_make_overlapping_classes_look_separable(fit):
    labels = np.arange(40) % 2
    X = np.random.default_rng(0).normal(size=(40, 2)) + labels[:, None]
    X[1] = (1e9, 1e9)
    found = fit("logistic", X, labels, 2, 0.0)
    assert found["status"] == "converged"
    expected = logistic.probabilities(X, logistic.fit(X, model.one_hot(labels), 0.0))
    assert_allclose(found["shown"], expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("key", ["logistic", "hinge"])
@pytest.mark.parametrize("direction", [(1, 0), (0, -1), (1, -1), (0.9, -0.3)])
def test_a_far_point_on_its_own_side_changes_nothing_in_any_direction(fit, key, direction):
    X, labels = datasets.outliers()[:2]
    expected = shown(key, X, MODELS[key].fit(X, model.one_hot(labels), 0.01))
    for distance in (1e3, 1e5, 1e7, 1e9):
        far = np.vstack([X, distance * np.array(direction)])
        for nearby in (None, np.vstack([X, 0.9 * far[-1]])):
            found = fit(key, far, np.append(labels, 1), 2, 0.01, nearby)
            assert found["status"] == "converged", distance
            assert_allclose(found["shown"][:-1], expected, rtol=0, atol=1e-4)
