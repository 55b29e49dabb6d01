import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import SVC, LinearSVC

from lsq_helpers import datasets, hinge, lda, logistic
from lsq_helpers.model import augment, classify, one_hot, outputs, turn

pytestmark = pytest.mark.filterwarnings("error")
SCENES = [datasets.outliers, datasets.mislabelled, datasets.masking, datasets.unequal]


def errors(fit, scene):
    X, labels, far, _ = scene()
    return np.sum((classify(X, fit(X, one_hot(labels))) != labels)[~far])


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("ridge", [0.01, 5])
def test_the_hinge_is_scikit_learns_linear_svc(scene, ridge):
    X, labels = scene()[:2]
    Y = outputs(X, hinge.fit(X, one_hot(labels), ridge))
    # The peer penalises its intercept, but next to nothing if that is scaled up.
    peer = LinearSVC(C=1 / (2 * ridge), intercept_scaling=1e3, dual=False, tol=1e-14)
    for k, y in enumerate(Y.T):
        assert_allclose(2 * y - 1, peer.fit(X, labels == k).decision_function(X), atol=1e-3)


@given(st.integers(0, 10**6), st.integers(3, 40), st.integers(1, 12), st.data())
def test_the_hinges_gradient_vanishes_at_the_fit(seed, N, D, data):
    rng = np.random.default_rng(seed)
    X, T = rng.normal(size=(N, D)) * 10.0 ** rng.integers(-2, 3, D), one_hot(np.arange(N) % 3)
    ridge = data.draw(st.sampled_from([0, 1e-4, 0.01, 10]))
    W = hinge.fit(X, T, ridge)
    Y = outputs(X, W)
    G = augment(X).T @ np.where(T == 1, np.minimum(Y - 1, 0), np.maximum(Y, 0))
    G[1:] += ridge * W[1:]
    assert_allclose(G, 0, atol=1e-5)


def test_without_a_ridge_the_hinge_finds_the_widest_margin():
    X, labels = datasets.outliers()[:2]
    peer = SVC(kernel="linear", C=1e6, tol=1e-8).fit(X, labels)
    y = outputs(X, hinge.fit(X, one_hot(labels), ridge=0))[:, 1]
    assert_allclose(2 * y - 1, peer.decision_function(X), rtol=1e-4, atol=1e-4)


def test_the_hinge_forgives_overshoot_but_not_a_wrong_label():
    X, labels, far, _ = datasets.outliers()
    T = one_hot(labels)
    assert turn(hinge.fit(X[~far], T[~far]), hinge.fit(X, T)) < 1e-6
    assert [errors(hinge.fit, scene) for scene in SCENES[:3]] == [0, 11, 0]


@pytest.mark.parametrize(
    "X, labels",
    [*(scene()[:2] for scene in SCENES), load_wine(return_X_y=True), datasets.digits()],
    ids=[*(scene.__name__ for scene in SCENES), "wine", "digits, with constant pixels"],
)
def test_lda_is_scikit_learns(X, labels):
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(X, labels)
    ours = logistic.probabilities(X, lda.fit(X, one_hot(labels)))
    assert_allclose(ours, peer.predict_proba(X), atol=1e-8)


@pytest.mark.parametrize("D", [2, 30], ids=["tall", "wide"])
def test_ldas_ridge_is_added_to_the_scatter_even_where_there_is_none(D):
    labels = np.arange(12) % 3
    X = np.column_stack([labels, np.random.default_rng(0).normal(size=(12, D - 1))])
    means = np.array([X[labels == k].mean(axis=0) for k in range(3)])
    R = X - means[labels]
    expected = np.linalg.solve((R.T @ R + 7 * np.eye(D)) / len(X), (means - means.mean(axis=0)).T)
    assert_allclose(lda.fit(X, one_hot(labels), ridge=7)[1:], expected, atol=1e-12)


@pytest.mark.parametrize("offset", [0, 0.1, 1e6])
def test_lda_uses_a_direction_with_no_spread_within_classes(offset):
    X = np.array([[0], [0], [1], [1]]) + offset
    assert classify(X, lda.fit(X, one_hot([0, 0, 1, 1]))).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("K", [2, 5])
@pytest.mark.parametrize("D", [19, 2000])
def test_lda_parts_its_own_points_when_features_are_many(K, D):
    X, labels = np.random.default_rng(0).normal(size=(20, D)), np.arange(20) % K
    assert classify(X, lda.fit(X, one_hot(labels))).tolist() == labels.tolist()


def test_classes_that_such_a_direction_does_not_part_are_left_to_the_others():
    labels = np.arange(30) % 3
    x = np.random.default_rng(0).normal(size=30) + labels
    X, pair = np.column_stack([x, labels == 2]), labels < 2
    Y = logistic.probabilities(X, lda.fit(X, one_hot(labels)))
    expected = LinearDiscriminantAnalysis().fit(x[:, None], labels).predict(x[:, None])
    assert (Y.argmax(axis=1)[~pair] == 2).all()
    assert (Y.argmax(axis=1)[pair] == expected[pair].clip(0, 1)).all()


def test_lda_cures_masking_but_not_outliers():
    assert (errors(lda.fit, datasets.masking), errors(lda.fit, datasets.outliers)) == (0, 6)


@pytest.mark.parametrize("fit", [hinge.fit, lda.fit])
def test_targets_must_be_zero_or_one(fit):
    with pytest.raises(ValueError, match="0 or 1.*0.25"):
        fit([[0], [1]], [[0.25, 0.75], [1, 0]])
