"""Sweeps, metrics, calibration, and that held-out data stays held out."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier

from fairweather.analyses.clouds.apply import apply
from fairweather.analyses.clouds.evaluate import confusion, hold_out, metrics
from fairweather.analyses.clouds.examples import gather
from fairweather.analyses.clouds.model.features import feature_names
from fairweather.analyses.clouds.model.filler import make_filler
from fairweather.analyses.clouds.model.linear import LinearPair
from fairweather.analyses.clouds.model.stacking import Stack, find_edges
from fairweather.analyses.clouds.published.study import (
    grow_forest,
    log_spaced,
    poll_neighbours,
    predictors,
)
from fairweather.analyses.clouds.sky import PROBABILITIES
from fairweather.analyses.clouds.stations import observe


@pytest.fixture
def split():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(400, 3))
    classes = np.digitize(points[:, 0] + rng.normal(size=400), [-0.5, 0.5])
    return points[:300], classes[:300], points[300:]


def test_the_full_sweep_has_the_published_tree_counts():
    assert log_spaced(10**0.5, 1000) == list(np.logspace(0.5, 3, 25, dtype=int))


def test_one_search_for_neighbours_equals_a_fit_for_each_k(split):
    for k, chances in poll_neighbours(*split, [1, 5, 40], 0):
        alone = KNeighborsClassifier(k).fit(*split[:2])
        np.testing.assert_allclose(chances, alone.predict_proba(split[2]))


def test_one_growing_forest_equals_a_fit_for_each_size(split):
    for size, chances in grow_forest(*split, [3, 4, 12], 7):
        alone = RandomForestClassifier(size, random_state=7).fit(*split[:2])
        np.testing.assert_allclose(chances, alone.predict_proba(split[2]))


def test_the_linear_pair_equals_scikit_learns_ridge_and_logistic_regression(split):
    train, classes, test = split
    mixing = np.random.default_rng(1).normal(size=(3, 20))
    train, test = (np.tanh(1 + each @ mixing).astype("f4") for each in (train, test))
    observed = np.eye(3, dtype="f4")[classes]
    pair = LinearPair(alpha=30, C=0.05).fit(train, observed[:, 1:], observed)
    ridge, logistic = Ridge(30).fit(train, observed[:, 1:]), LogisticRegression(C=0.05)
    np.testing.assert_allclose(pair.predict(test), ridge.predict(test), atol=1e-4)
    expected = logistic.fit(train, classes).predict_proba(test)
    np.testing.assert_allclose(pair.predict_proba(test), expected, atol=0.02)


@given(st.integers(0, 1000))
def test_metrics_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    classes, chances = np.arange(40) // 15, 0.01 + 0.97 * rng.dirichlet([1, 1, 1], 40)
    found = pd.DataFrame(chances, columns=PROBABILITIES).assign(observed=classes)
    answers, ours = chances.argmax(axis=1), metrics(found)
    assert ours["accuracy"] == reference.accuracy_score(classes, answers)
    balanced = reference.balanced_accuracy_score(classes, answers)
    assert ours["balanced_accuracy"] == pytest.approx(balanced)
    assert ours["log_loss"] == pytest.approx(reference.log_loss(classes, chances))
    matrix = reference.confusion_matrix(classes, answers)
    assert list(confusion(found)["steps"]) == list(matrix.ravel())


def test_edges_are_the_nearest_observations_outside_the_gap():
    sky = pd.DataFrame({"hour": [0.0, 1, 2, 9], "level": [0, 0.5, 1, 2]})
    edges = find_edges(sky, [2.0, 5, 12])
    assert edges.hours.tolist() == [[1, 3, 3], [7, 4, np.inf]]
    assert edges.levels[0].tolist() == [0.5, 1, 2]
    assert find_edges(sky, [5.0], gap=100).hours.sum() >= 100


def test_calibration_recovers_the_truth_from_an_overconfident_model():
    rng = np.random.default_rng(0)
    truth = rng.dirichlet([4, 4, 4], 6000)
    classes = rng.multinomial(1, truth).argmax(axis=1)
    scores = 3 * np.log(truth)[..., None]
    found = Stack().fit(scores, None, classes).predict_proba(scores, None)
    assert np.abs(found - truth).mean() < 0.015


@given(st.floats(-30, 110), st.floats(1, 100))
def test_the_study_has_its_own_dew_point(fahrenheit, humidity):
    kelvin = (fahrenheit - 32) * 5 / 9 + 273
    saturation = np.exp(5423 * (1 / 273 - 1 / kelvin))
    expected = 1 / (1 / 273 - np.log(humidity * saturation / 100) / 5423) - 273
    rows = {"air_temperature: now": [kelvin - 273, 60], "relative_humidity: now": [humidity, 100]}
    assert predictors(pd.DataFrame(rows))["dew_point"][0] == pytest.approx(expected, abs=1e-9)


@pytest.fixture(scope="module")
def held(readings, station, quick):
    """A table, and `fill`, which gives any table's held-out answers with their times."""

    def fill(table):
        examples = gather(observe(station(table), quick()), quick())
        found = hold_out(examples, quick()).query("validation == 'held-out time'")
        return found.join(examples.rows["time"]).set_index("model")

    table = readings(63)[["time", "air_temperature", "sky_minus_ambient"]]
    return table, fill(table), fill


def test_changing_the_hidden_sky_does_not_move_its_fill(held):
    table, before, fill = held
    changed = table["time"].isin(before["time"][before["fold"] == 1])
    sky = table["sky_minus_ambient"]
    after = fill(table.assign(sky_minus_ambient=sky.mask(changed, -40 - sky)))
    before, after = (each.drop("majority") for each in (before, after))
    moved = (before[PROBABILITIES] - after[PROBABILITIES].to_numpy()).abs()
    assert moved[before["fold"] == 1].max(axis=None) == 0
    assert moved[before["fold"] != 1].mean(axis=None) > 0.01


def test_what_is_applied_to_an_outage_is_what_was_scored(held, station, quick):
    table, found, _ = held
    scored = found[found["fold"] == 1].loc["selected"]
    cut = table["sky_minus_ambient"].mask(table["time"].isin(scored["time"]))
    _, tables = apply(station(table.assign(sky_minus_ambient=cut)), quick())
    applied = tables["cloudiness"].set_index("time").loc[scored["time"], PROBABILITIES]
    np.testing.assert_allclose(applied, scored[PROBABILITIES], atol=1e-6)


def test_weather_that_says_nothing_gives_the_classes_shares(readings, station, quick):
    table = readings(120)
    table["sky_minus_ambient"] = np.random.default_rng(0).choice(
        [-40, -20, 0], len(table), p=[0.6, 0.3, 0.1]
    )
    examples = gather(observe(station(table), quick()), quick())
    filler = make_filler(examples, feature_names(examples.rows, table), quick())
    found = filler.predict_proba(examples.rows, find_edges(examples.sky[:0], examples.rows["hour"]))
    assert filler.name == "persistence"
    assert np.abs(found - [0.6, 0.3, 0.1]).mean() < 0.03


def test_the_baseline_is_never_below_always_naming_the_commonest_class(readings, station, quick):
    # Without any one fold, another class is the commonest.
    table = readings(42)[["time"]].assign(sky_minus_ambient=np.repeat([-40.0, -20, 0] * 2, 168))
    examples = gather(observe(station(table), quick()), quick())
    found = hold_out(examples, quick()).query("model == 'majority'")
    assert metrics(found)["accuracy"] == found["observed"].value_counts(normalize=True).max()
