"""The published preparation, on series small enough to work by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from fairweather.analyses.forecast.published import Windowing, attributes, by_month
from fairweather.analyses.forecast.regressors import RectifierNetwork, SupportVectors, standardised
from fairweather.config import defaults


def test_a_window_holds_past_values_and_their_summaries(quick):
    spans = quick().published.daily.model_copy(update={"summary": 3, "moving_average": 2})
    series = pd.Series([2, 4, np.nan, 9, 100], pd.date_range("2001-02-01", periods=5))
    examples = Windowing(1, 2, 1, 10, 10).examples(attributes(series, 2, spans))
    # The gap takes the training mean, 3. Then: date, total, average, maximum, minimum, moving.
    np.testing.assert_allclose(examples[3], [3, 9, 35, 16, 16 / 3, 9, 3, 6])


def test_the_five_parameters_place_the_windows():
    windowing = Windowing(horizon=2, window_size=3, step_size=2, training_width=6, testing_width=3)
    slides = [(a.tolist(), b.tolist()) for a, b in windowing.slides(np.ones(40), 30, count=2)]
    assert slides == [([19, 21, 23], [25, 26, 27]), ([16, 18, 20], [22, 23, 24])]


@given(seed=st.integers(0, 999), horizon=st.integers(1, 9), step=st.integers(1, 4))
def test_training_labels_are_observed_and_known_at_every_tested_origin(seed, horizon, step):
    values = np.where(np.random.default_rng(seed).random(200) < 0.3, np.nan, 1)
    for training, testing in Windowing(horizon, 3, step, 50, 10).slides(values, 150, count=3):
        assert 0 < len(training) <= 50
        assert training.max() + horizon <= testing.min()
        assert testing.max() + horizon < 150
        assert np.isfinite(values[np.r_[training, testing] + horizon]).all()


@pytest.mark.parametrize("alpha", [3, 30])
def test_the_network_reaches_the_loss_at_which_scikit_learn_converges(alpha):
    rng = np.random.default_rng(0)
    examples = rng.normal(size=(600, 4))
    labels = np.abs(examples[:, 0]) + examples[:, 1] + 0.3 * rng.normal(size=600)
    ours = RectifierNetwork(8, alpha, 0).fit(examples, labels)
    theirs = MLPRegressor(hidden_layer_sizes=8, solver="lbfgs", alpha=alpha, max_iter=5000)
    theirs.set_params(random_state=0).fit(examples, labels)
    assert ours.loss_ == pytest.approx(theirs.loss_, rel=0.02)
    assert np.std(ours.predict(examples) - theirs.predict(examples)) < 0.06


def test_the_support_vectors_are_scikit_learns():
    examples = np.random.default_rng(0).normal(5, [1, 10, 0], size=(300, 3))
    labels = 40 + np.sin(examples[:200, 0]) * examples[:200, 1]
    pipeline = make_pipeline(StandardScaler(), SVR(C=3))
    theirs = TransformedTargetRegressor(pipeline, transformer=StandardScaler())
    expected = theirs.fit(examples[:200], labels).predict(examples[200:])
    ours = standardised(SupportVectors(3), examples[:200], labels, examples[200:])
    np.testing.assert_allclose(ours, expected, atol=0.05)


def test_a_steady_series_has_a_steady_total_from_its_first_day():
    daily, spans = pd.Series(2.0, pd.date_range("2001", periods=40)), defaults("forecast").published
    assert set(attributes(daily, 40, spans.daily)["total"]) == {60}


def test_a_monthly_total_needs_every_day_and_a_mean_most():
    daily = pd.Series(2.0, pd.date_range("2001-01-01", "2001-03-10"))
    daily["2001-02-03"] = np.nan
    np.testing.assert_equal(by_month(daily, True, 0.75).to_numpy(), [62, np.nan, np.nan])
    np.testing.assert_equal(by_month(daily, False, 0.75).to_numpy(), [2, 2, np.nan])
