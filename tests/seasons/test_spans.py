"""The division of a circle into spans."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairweather.analyses.seasons.evaluate import start_margins
from fairweather.analyses.seasons.model import best_divisions


def spans_of(circle, starts):
    return np.split(np.roll(circle, -starts[0], axis=0), np.subtract(starts[1:], starts[0]))


def sum_of_squares(circle, starts):
    return sum(np.square(span - span.mean(axis=0)).sum() for span in spans_of(circle, starts))


@given(seed=st.integers(0, 10**6), k=st.integers(2, 4), shortest=st.integers(1, 3))
def test_no_division_is_better_than_the_one_found(seed, k, shortest):
    circle = np.random.default_rng(seed).normal(size=(12, 2))
    allowed = [
        starts
        for starts in combinations(range(12), k)
        if min(map(len, spans_of(circle, starts))) >= shortest
    ]
    found = tuple(best_divisions(circle[None], k, shortest)[k][0])
    assert found in allowed
    least = min(sum_of_squares(circle, starts) for starts in allowed)
    assert sum_of_squares(circle, found) == pytest.approx(least)


def test_a_start_that_crosses_new_year_is_paired_with_itself():
    resampled = np.array([[100, 362]] * 10 + [[4, 100]] * 10)
    assert start_margins(np.array([1, 100]), resampled, 0.9, 30).tolist() == [[4, 0], [3, 0]]
