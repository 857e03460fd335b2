"""Made-up stations whose predictability is known, and settings that are quick."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from fairweather.config import defaults


@pytest.fixture(scope="session")
def quick():
    one_trial = {"window_size": [3], "step_size": [1], "training_width": [200]}
    published = {
        "daily": one_trial,
        "monthly": one_trial | {"slides": 1},
        "svr_cost": [1],
        "network_penalty": [3],
    }
    small = {"horizons": [1, 3], "rectifiers": 20, "published": published}
    return lambda **changes: defaults("forecast", **small | changes)


@pytest.fixture(scope="session")
def station():
    """A yearly wave, and anomalies that keep `memory` of themselves, with daily unit shocks."""

    def make(days=1200, memory=0.8, seed=0):
        shocks = np.random.default_rng(seed).normal(size=days)
        wave = 15 - 10 * np.cos(2 * np.pi * np.arange(days) / 365.2425)
        return pd.DataFrame(
            {
                "time": pd.date_range("2001-01-01", periods=days),
                "air_temperature": wave + lfilter([1], [1, -memory], shocks),
            }
        )

    return make
