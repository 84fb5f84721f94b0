"""Each numpy forward pass agrees with the scikit-learn estimator that it came from."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    VotingClassifier,
)
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from occupancy_ml.inference import Model, dump, load
from occupancy_ml_tools.training.export import export

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

ROWS = np.random.default_rng(0).normal(1, 2, (500, 6))
SEEN, UNSEEN = ROWS[:200], ROWS[200:]
TARGET = SEEN[:, 0] + SEEN[:, 1] * SEEN[:, 2]
VOTERS = [
    ("forest", RandomForestClassifier(5)),
    ("tree", DecisionTreeClassifier()),
    ("logistic", LogisticRegression()),
]


def labels(classes):
    return np.argsort(np.argsort(TARGET)) * classes // len(TARGET) * 10


def through_a_file(estimator):
    return load(dump(Model("test", {"only": export(estimator)}))).pipelines["only"]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "estimator",
    [
        LogisticRegression(),
        LinearDiscriminantAnalysis(),
        DecisionTreeClassifier(),
        RandomForestClassifier(10),
        ExtraTreesClassifier(10),
        HistGradientBoostingClassifier(max_iter=8),
        KNeighborsClassifier(),
        MLPClassifier((8, 5), max_iter=20),
        MLPClassifier((8,), activation="logistic", max_iter=20),
        VotingClassifier(VOTERS, voting="soft"),
        make_pipeline(StandardScaler(), SelectKBest(k=4), PCA(3), LogisticRegression()),
        make_pipeline(PCA(3, whiten=True), "passthrough", KNeighborsClassifier(1)),
        GridSearchCV(LogisticRegression(), {"fit_intercept": [False, True]}, cv=2),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_probabilities_agree(estimator, classes):
    fitted = clone(estimator).fit(SEEN, labels(classes))
    assert through_a_file(fitted)(UNSEEN) == pytest.approx(fitted.predict_proba(UNSEEN), abs=1e-9)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "estimator",
    [
        SVC(),
        SVC(kernel="linear"),
        SVC(kernel="poly", coef0=1),
        AdaBoostClassifier(n_estimators=15),
        VotingClassifier(VOTERS),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_votes_agree(estimator, classes):
    fitted = clone(estimator).fit(SEEN, labels(classes))
    chosen = fitted.classes_[through_a_file(fitted)(UNSEEN).argmax(axis=1)]
    assert chosen.tolist() == fitted.predict(UNSEEN).tolist()


@pytest.mark.parametrize(
    "estimator",
    [
        LinearRegression(),
        Ridge(fit_intercept=False),
        Lasso(0.1),
        LinearSVR(),
        DecisionTreeRegressor(),
        DecisionTreeRegressor(min_samples_split=1000),
        RandomForestRegressor(10),
        ExtraTreesRegressor(10),
        HistGradientBoostingRegressor(loss="absolute_error", max_iter=8),
        MLPRegressor(hidden_layer_sizes=(8,), activation="tanh", max_iter=20),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_regressions_agree(estimator):
    fitted = clone(estimator).fit(SEEN, TARGET)
    pipeline = through_a_file(fitted)
    assert pipeline(UNSEEN)[:, 0] == pytest.approx(fitted.predict(UNSEEN))
    assert pipeline(UNSEEN[0]) == pytest.approx(fitted.predict(UNSEEN[:1]))


@pytest.mark.parametrize("estimator", [Ridge(), RandomForestRegressor(5)], ids=repr)
def test_several_targets_agree(estimator):
    fitted = clone(estimator).fit(SEEN, np.column_stack([TARGET, SEEN[:, 3]]))
    assert through_a_file(fitted)(UNSEEN) == pytest.approx(fitted.predict(UNSEEN))


@pytest.mark.parametrize(
    "estimator", [RandomForestRegressor(5), HistGradientBoostingRegressor(max_iter=8)], ids=repr
)
def test_missing_values_take_the_same_branches(estimator):
    rows = np.where(np.random.default_rng(1).random(ROWS.shape) < 0.3, np.nan, ROWS)
    fitted = clone(estimator).fit(rows[:200], TARGET + 20 * np.isnan(rows[:200, 4]))
    assert through_a_file(fitted)(rows)[:, 0] == pytest.approx(fitted.predict(rows))


def test_a_reading_on_a_threshold_takes_the_same_branch():
    readings = np.arange(200, 260)[:, None] / 10
    fitted = DecisionTreeRegressor().fit(readings[::2], np.arange(30))
    assert through_a_file(fitted)(readings)[:, 0].tolist() == fitted.predict(readings).tolist()


@pytest.mark.parametrize(
    "estimator", [GaussianNB(), SVC(kernel="sigmoid"), KNeighborsClassifier(p=1)], ids=repr
)
def test_what_would_run_differently_is_not_exported(estimator):
    with pytest.raises(TypeError, match="cannot be exported"):
        export(clone(estimator).fit(SEEN, labels(2)))
