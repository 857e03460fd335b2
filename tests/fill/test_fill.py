from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairweather.analyses.fill.apply import apply, fill
from fairweather.analyses.fill.model.inputs import from_neighbours
from fairweather.analyses.fill.model.methods import Methods
from fairweather.analyses.fill.model.station import Station
from fairweather.analyses.fill.trials import estimate_gaps
from fairweather.config import defaults
from fairweather.errors import UserError
from fairweather.modelling.scores import rmse

T = "air_temperature"
SETTINGS = defaults("fill")
QUICK = defaults("fill", lengths=["1D"])
START, WEEK, END = np.arange(24), np.arange(1300, 1468), np.arange(2850, 2880)


@pytest.fixture(scope="module")
def outages(network, blank):
    truth = network()
    record = blank(truth, np.r_[START, WEEK, END])
    return truth.table, record, fill(record, SETTINGS)


@pytest.mark.parametrize("rows", [START, WEEK, END], ids=["start", "week", "end"])
def test_a_gap_is_filled_to_within_the_sites_own_noise(outages, rows):
    truth, _, result = outages
    # Two neighbours with noise of 0.5 allow 0.5 * sqrt(1 + 1/2) = 0.61 at best.
    assert rmse(truth[T][rows], result.filled[T][rows]) < 0.85
    assert set(result.filled[f"{T}_source"][rows]) == {"neighbours"}


def test_observed_values_are_never_changed(outages):
    _, record, result = outages
    observed = record.table[T].notna()
    assert result.filled[["site", "time"]].equals(record.table[["site", "time"]])
    assert result.filled[T][observed].equals(record.table[T][observed])
    assert (result.filled[f"{T}_source"] == "observed").equals(observed)


def test_intervals_hold_most_true_values_and_are_no_wider_than_the_noise_needs(outages):
    truth, _, result = outages
    rows = np.r_[START, WEEK, END]
    lower, upper = (result.filled[f"{T}_{end}"][rows] for end in ("lower", "upper"))
    assert 0.8 < truth[T][rows].between(lower, upper).mean() < 0.98
    assert (upper - lower).mean() == pytest.approx(2 * 1.645 * 0.61, rel=0.3)


def test_every_gap_is_listed(outages):
    gaps = outages[2].gaps
    assert list(gaps["site"]) == ["site0", "site1", "site2"]
    assert list(gaps["length"]) == ["1D", "7D", "30h"]
    assert list(gaps["filled"]) == [24, 168, 30]


def test_the_baseline_is_scored_beside_the_choice(outages):
    day = outages[2].scores.query("metric == 'rmse' and gap == '1D'").set_index("model")["value"]
    assert day["selected"] < 0.8 < 2 < day["interpolation"]


def test_the_hidden_values_of_a_cut_gap_do_not_move_its_fill(network):
    record = network(days=20)
    changed = record.table.copy()
    changed.loc[200:247, T] = np.random.default_rng(0).normal(40, 10, 48)
    estimates = [
        Methods(Station(each, "site0", SETTINGS), T).estimates(np.array([[200, 248]]))
        for each in (record, replace(record, table=changed))
    ]
    assert estimates[0]["neighbours"].notna().all()
    pd.testing.assert_frame_equal(*estimates, check_exact=True)


def test_a_dead_loggers_other_sensors_do_not_reach_the_neighbours_method(network, make_record):
    table = network(days=20).table
    table["dew_point"] = table[T] - 5
    changed = table.copy()
    changed.loc[200:247, "dew_point"] -= 10
    estimates = [
        Methods(Station(make_record(each, step="1h"), "site0", SETTINGS), T).estimates(
            np.array([[200, 248]])
        )["neighbours"]
        for each in (table, changed)
    ]
    pd.testing.assert_series_equal(*estimates, check_exact=True)


def test_what_is_applied_is_what_was_scored(network, blank):
    record = network(days=20)
    trials = estimate_gaps(record, QUICK).trials
    first_site = trials[(trials["row"] < 480) & (trials["gap"] < len(record.table))]
    applied = estimate_gaps(blank(record, first_site["row"]), QUICK).candidates
    scored, columns = first_site.reset_index(drop=True), ["row", "length", "interpolation"]
    pd.testing.assert_frame_equal(applied[columns], scored[columns])
    # The two differ only in the rows on which their weights and penalty were tuned.
    for method in "own_record", "neighbours":
        assert rmse(scored[method], applied[method]) < rmse(scored[method], scored["observed"]) / 3


def test_values_that_a_test_hid_are_put_back_for_the_real_gaps(network, blank):
    record, gap, cut = blank(network(days=20), np.arange(200, 248)), [[200, 248]], [[260, 380]]
    changed = record.table.copy()
    changed.loc[300:379, T] += 5
    fills = []
    for each in record, replace(record, table=changed):
        methods = Methods(Station(each, "site0", SETTINGS), T)
        methods.model = replace(methods.model, kriging=False, prewhitening=0)
        fills.append([methods.estimates(np.array(g))["neighbours"] for g in (cut, gap)])
    assert fills[0][0].equals(fills[1][0])
    assert (fills[1][1] - fills[0][1]).abs().mean() > 0.2


def test_no_round_of_tests_learns_from_what_it_hides(network):
    record, first, second = network(days=20), np.array([[100, 148]]), np.array([[300, 348]])
    used = Methods(Station(record, "site0", SETTINGS), T)
    used.estimates(first)
    fresh = Methods(Station(record, "site0", SETTINGS), T).estimates(second)
    pd.testing.assert_frame_equal(used.estimates(second), fresh, check_exact=True)


def test_a_variables_estimates_do_not_depend_on_those_filled_before(network, make_record):
    table, rng = network(days=10).table, np.random.default_rng(0)
    ranges = {"dew_point": 5, "wind_speed": 9, "wind_direction": 360}
    table = table.assign(**{n: rng.uniform(0, most, len(table)) for n, most in ranges.items()})
    record, gap = make_record(table, step="1h"), np.array([[100, 124]])
    shared = Station(record, "site0", SETTINGS)
    for name in T, *ranges:
        alone = Methods(Station(record, "site0", SETTINGS), name).estimates(gap)
        pd.testing.assert_frame_equal(Methods(shared, name).estimates(gap), alone, check_exact=True)


def test_a_large_network_scores_only_some_of_its_test_gaps_but_those_whole(network, monkeypatch):
    record = network(sites=4, days=40)
    every = estimate_gaps(record, QUICK).trials.groupby("gap").size()
    monkeypatch.setattr("fairweather.analyses.fill.trials.MOST_SCORED", every.sum() / 2)
    some = estimate_gaps(record, QUICK).trials.groupby("gap").size()
    assert len(some) == pytest.approx(len(every) / 2, rel=0.3)
    assert some.equals(every[some.index])


def test_the_seed_is_the_users(network):
    record, gap = network(days=20), np.array([[200, 248]])
    first, again, other = (
        Methods(Station(record, "site0", defaults("fill", seed=seed)), T).estimates(gap)[
            "neighbours"
        ]
        for seed in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)


def test_a_reference_informs_the_fill_and_is_not_filled(network, make_record, blank):
    tables = dict(list(network(sites=2).table.groupby("site")))
    references = {"site1": make_record(tables["site1"], step="1h")}
    truth, rows = (
        make_record(tables["site0"], step="1h", references=references),
        np.arange(300, 400),
    )
    filled = fill(blank(truth, rows), QUICK.model_copy(update={"reach": 5})).filled
    assert set(filled["site"]) == {"site0"}
    assert rmse(truth.table[T][rows], filled[T][rows]) < 1.1  # the two noises allow 0.71


def test_only_the_nearest_references_are_read_and_they_displace_no_station(network, make_record):
    tables = dict(list(network(sites=8, days=3).table.groupby("site")))
    places = {name: {"latitude": 50, "longitude": x} for x, name in enumerate(tables)}
    references = {
        name: make_record(tables[name], step="1h", sites=places) for name in list(tables)[1:7]
    }
    stations = pd.concat([tables["site0"], tables["site7"]])
    record = make_record(stations, step="1h", sites=places, references=references)
    inputs = from_neighbours(record, "site0", T, defaults("fill", neighbours=1, references=2))
    expected = [tables[name][T] for name in ("site1", "site2", "site7")]
    np.testing.assert_array_equal([each.values for each in inputs], expected)


def test_parts_join_to_the_result_of_one_job(outages):
    _, record, whole = outages
    parts = [estimate_gaps(record, SETTINGS, part, 4) for part in range(4)]
    for joined, expected in zip(apply(record, parts, SETTINGS), whole, strict=True):
        pd.testing.assert_frame_equal(joined, expected, check_exact=True)


def test_a_lone_stations_fill_joins_the_record_and_is_least_sure_in_the_middle(network, blank):
    truth = network(sites=1)
    filled = fill(blank(truth, np.arange(500, 548)), SETTINGS).filled
    width = filled[f"{T}_upper"] - filled[f"{T}_lower"]
    assert width[524] > 2 * max(width[500], width[547])
    assert np.abs(filled[T] - truth.table[T])[[500, 547]].max() < 2


def test_intervals_widen_when_the_neighbours_are_down_too(network, blank):
    rows = np.r_[300:348, 600:648, 1560:1608, 2520:2568]
    filled = fill(blank(network(), rows), QUICK).filled
    width = filled[f"{T}_upper"] - filled[f"{T}_lower"]
    assert list(filled[f"{T}_source"][[324, 624]]) == ["neighbours", "own_record"]
    assert width[624] > 2.5 * width[324]


def test_a_neighbour_that_ran_only_in_the_heat_does_not_bias_the_fill(network, blank):
    record = network(sites=4, days=16)
    record.table[T] += 10 * (record.table["time"] < "2020-03-09")
    rows = np.arange(210, 378)
    filled = fill(blank(record, np.r_[rows, 384 + 192 : 768]), SETTINGS).filled
    assert abs((filled[T] - record.table[T])[rows].mean()) < 1  # of a change of 10


def test_sites_with_different_spans_are_compared_at_the_same_times(network, blank):
    record = network(sites=2, days=30)
    record = replace(record, table=record.table.drop(range(720, 820)).reset_index(drop=True))
    rows = np.arange(900, 924)
    assert rmse(record.table[T][rows], fill(blank(record, rows), QUICK).filled[T][rows]) < 1.1


def test_three_hourly_reports_are_filled_to_the_hour(network, blank):
    truth = network(sites=1)
    rows = truth.table.index[truth.table.index % 3 > 0]
    assert rmse(truth.table[T][rows], fill(blank(truth, rows), QUICK).filled[T][rows]) < 1.1


def test_a_gap_too_long_to_test_stays_missing_with_its_reason(network, blank):
    filled = fill(blank(network(sites=1), np.r_[20, 100:860]), SETTINGS).filled
    assert filled.loc[100:859, [T, f"{T}_lower", f"{T}_upper"]].isna().all(axis=None)
    assert set(filled[f"{T}_source"][100:860]) == {"too_long"}
    assert np.isfinite(filled[T][20])


@pytest.mark.parametrize("observed", [0, 1, 10])
def test_too_little_data_stays_missing_with_its_reason(network, blank, observed):
    filled = fill(blank(network(sites=1, days=2), np.arange(observed, 48)), SETTINGS).filled
    assert filled[T][observed:].isna().all()
    assert set(filled[f"{T}_source"][observed:]) == {"too_little_data"}


@pytest.mark.parametrize("step", ["10s", "12h", "1D", "7D"])
def test_a_constant_is_filled_with_itself_at_any_step(make_record, step):
    time = pd.date_range("2020-01-01", periods=120, freq=step, tz=None if "D" in step else "UTC")
    table = pd.DataFrame({"time": time, "battery": 12.5})
    table.loc[50:52, "battery"] = np.nan
    filled = fill(make_record(table, step=step), SETTINGS).filled
    np.testing.assert_allclose(filled[["battery", "battery_lower", "battery_upper"]], 12.5)


def test_the_nearest_sites_are_the_neighbours(network, make_record):
    table = network(sites=4, days=5).table
    places = {f"site{n}": {"latitude": 50, "longitude": x} for n, x in enumerate([0, 9, 1, 5])}
    record = make_record(table, step="1h", sites=places)
    (nearest,) = from_neighbours(record, "site0", T, defaults("fill", neighbours=1))
    np.testing.assert_array_equal(nearest.values, table.query("site == 'site2'")[T])


@pytest.mark.parametrize(
    ("variables", "step", "message"),
    [
        (["dew_point"], "1h", "fill.variables needs 'dew_point'"),
        (["note"], "1h", "'note' is text"),
        (None, None, "fill needs a clock"),
    ],
)
def test_what_cannot_be_filled_is_refused(network, make_record, variables, step, message):
    record = make_record(network(sites=1, days=2).table.assign(note="calm"), step=step)
    with pytest.raises(UserError, match=message):
        fill(record, defaults("fill", variables=variables))
