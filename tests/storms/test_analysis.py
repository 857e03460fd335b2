"""The analysis as a user meets it: tables in, tables and a section out."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from benchmarks.storms import training_record
from fairweather import find_storms
from fairweather.analyses.storms.evaluate import evaluate, simulation_study
from fairweather.analyses.storms.matching import measure
from fairweather.analyses.storms.model.detector import predictors
from fairweather.analyses.storms.section import section
from fairweather.analyses.storms.settings import suggest
from fairweather.analyses.storms.train import fit_confidence
from fairweather.config import defaults
from fairweather.errors import UserError
from fairweather.modelling.scores import by_metric
from fairweather.report.display import Display
from fairweather.simulate.forte import Storm, number_passes, orbit_pass, random_passes

SMALL = {
    "comparison": {"timed_passes": 1},
    "study": {"passes": 1, "noise": [50], "separation": [300], "size": [40]},
}
SETTINGS = defaults("storms", **SMALL)


def analyse(record):
    found = find_storms(record, SETTINGS)
    return found, evaluate(found.events, SETTINGS)


def accuracy(events):
    passes = [one for _, one in events.groupby("record")]
    labels = [one.storm_label.to_numpy(int) for one in passes]
    return measure(labels, [one.storm.to_numpy() for one in passes], 0.5)


def test_events_keep_their_order_and_labels_play_no_part(make_record):
    table = random_passes(4, seed=1)
    expected = find_storms(make_record(table), SETTINGS).events
    mixed = table.drop(columns="storm_label").sample(frac=1, random_state=0)
    events, catalogue, _ = find_storms(make_record(mixed), SETTINGS)
    assert events.tec.tolist() == mixed.tec.tolist()
    assert events.storm.tolist() == expected.storm[mixed.index].tolist()
    spans = (
        events[events.storm > 0].groupby(["record", "storm"]).elapsed.agg(["min", "max", "size"])
    )
    assert len(spans) and np.array_equal(catalogue[["start", "end", "events"]], spans)


def test_an_event_with_a_missing_value_is_noise_with_no_probability(make_record):
    table = random_passes(1, seed=1).astype({"record": float})
    table.loc[0, "tec"], table.loc[1, "elapsed"], table.loc[2, "record"] = np.nan, np.inf, np.nan
    events = find_storms(make_record(table), SETTINGS).events
    assert events.index[events.probability.isna()].tolist() == [0, 1, 2]
    assert not events.storm[:3].any()


def test_sites_that_share_a_record_number_are_separate_passes(make_record):
    one = random_passes(1, seed=1)
    both = pd.concat([one.assign(site="a"), one.assign(site="b", tec=one.tec + 500)])
    events = find_storms(make_record(both), SETTINGS).events
    assert events.storm.any() and np.array_equal(*events.storm.to_numpy().reshape(2, -1))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"record": 7.0, "elapsed": np.arange(2001), "tec": 1.0}, "record 7 has 2,001 events"),
        ({"record": np.nan, "elapsed": [1.0], "tec": 1.0}, "no row has all of"),
        ({"record": 1.0, "elapsed": [1.0]}, "storms needs 'tec'"),
    ],
)
def test_bad_input_is_refused(make_record, columns, message):
    with pytest.raises(UserError, match=message):
        find_storms(make_record(pd.DataFrame(columns)), SETTINGS)


@pytest.mark.parametrize("labels", [{}, {"storm_label": 0.0}], ids=["unlabelled", "labelled"])
def test_passes_with_nothing_in_them_still_get_a_page(make_record, labels):
    table = pd.DataFrame(
        {"record": [1] * 3 + [2] * 50, "elapsed": np.arange(53.0), "tec": [3, 1, 3] + [9] * 50}
    )
    page = section(*analyse(make_record(table.assign(**labels))), Display(variables={}))
    assert page.finding.startswith("Found 0 storms in 2 passes")


def test_the_search_is_scored_on_passes_that_it_never_saw(make_record):
    table = random_passes(4, seed=2)
    _, first = analyse(make_record(table))
    passes = by_metric(first.scores, ["validation", "subset"], model="method_1_searched")["count"]
    assert passes.to_dict() == {
        ("training rows", "tuning"): 2,
        ("held-out passes", "after tuning"): 2,
    }
    relabelled = table.assign(storm_label=table.storm_label.where(table.record <= 2, 0))
    pd.testing.assert_frame_equal(analyse(make_record(relabelled))[1].search, first.search)


@pytest.fixture
def one_plain_and_one_faint(make_record):
    """Pass 1 has a storm of 120 events, labelled 70, and one of 3, labelled 5. Pass 2 is a copy
    of it with no labels.
    """
    one = orbit_pass(np.random.default_rng(0), [Storm(120, 400, 0.1), Storm(3, 150, 0.2)], 60)
    labels = one.storm_label.map({0: 0, 1: 70, 2: 5})
    return number_passes([one.assign(storm_label=labels), one.assign(storm_label=np.nan)])


def test_a_missed_storm_is_marked_in_the_tables_and_ringed_on_the_page(
    make_record, one_plain_and_one_faint
):
    found, evaluation = analyse(make_record(one_plain_and_one_faint))
    labelled, unlabelled = (one for _, one in found.events.groupby("record"))
    assert labelled.missed.tolist() == (labelled.storm_label == 5).tolist()
    assert unlabelled.missed.isna().all()
    assert found.catalogue.matched.tolist() == [True, pd.NA]
    assert found.curves.groupby(["record", "storm"]).size().to_dict() == {(1, 1): 30, (2, 1): 30}
    page = section(found, evaluation, Display(variables={}, simulated=True))
    assert "2 simulated passes. They match 1 of 2 labelled storms" in page.finding
    rings = [
        sum(len(line.get_xdata()) for line in axes.lines if line.get_markerfacecolor() == "none")
        for axes in page.figures["gallery"].axes
    ]
    assert rings == [3, 0]


def test_what_is_scored_is_what_was_delivered(make_record, one_plain_and_one_faint):
    found, evaluation = analyse(make_record(one_plain_and_one_faint))
    scored = by_metric(evaluation.scores, subset="compared")
    own = found.events.query("storm_label == 0")
    assert scored.loc["selected", ["found", "false_storms"]].tolist() == [1, 0]
    assert scored.loc["selected", "event_false_positive_rate"] == (own.storm > 0).mean()
    assert scored.loc["baseline", "event_false_positive_rate"] == 1
    emptied = evaluate(found.events.assign(storm=0), SETTINGS).scores
    assert by_metric(emptied, subset="all").loc["selected", "found"] == 0


def test_variables_are_found_by_their_quantity(make_record):
    table = random_passes(1, seed=1)
    names = {"record": "orbit", "elapsed": "seconds", "tec": "slant", "storm_label": "truth"}
    variables = {name: {"quantity": quantity} for quantity, name in names.items()}
    renamed = find_storms(make_record(table.rename(columns=names), variables=variables), SETTINGS)
    pd.testing.assert_frame_equal(renamed.events, find_storms(make_record(table), SETTINGS).events)


def test_confidence_cannot_be_fitted_without_labels(make_record):
    with pytest.raises(UserError, match="Label more passes"):
        fit_confidence(make_record(random_passes(1, seed=1).drop(columns="storm_label")), SETTINGS)


@pytest.mark.slow
def test_the_shipped_confidence_is_what_training_gives(real_data):
    weights = fit_confidence(training_record(real_data / "storms"), SETTINGS)
    # The weights trade off against each other, so it is what they say of a storm that must agree.
    storms = predictors(np.repeat([2.0, 10, 50], 3), np.tile([0.6, 0.75, 0.9], 3))
    shipped = expit(storms @ SETTINGS.detector.confidence_weights)
    assert expit(storms @ weights) == pytest.approx(shipped, abs=0.04)


def test_the_study_finds_large_storms_easier_than_tiny_ones():
    study = {"passes": 2, "noise": [100], "separation": [400], "size": [3, 120]}
    table = simulation_study(defaults("storms", study=study))
    assert table.query("factor == 'size' and model == 'selected'").recall.tolist() == [0, 1]


def test_only_data_with_passes_suggests_the_analysis():
    assert suggest(dict.fromkeys(["record", "elapsed", "tec"]), None, None, None) == {}
    assert suggest(dict.fromkeys(["tec"]), None, None, None) is None


def test_quadratic_storms_are_found_in_simulated_passes(make_record):
    table = random_passes(12, seed=11, quadratic=True)
    scores = accuracy(find_storms(make_record(table), SETTINGS).events)
    assert scores["recall_40_or_more"] >= 0.9 and scores["false_storms"] <= 1


@pytest.mark.slow
def test_two_processes_give_the_tables_of_one(make_record):
    record = make_record(random_passes(50, seed=3))
    for one, two in zip(*(find_storms(record, SETTINGS, n) for n in (1, 2)), strict=True):
        pd.testing.assert_frame_equal(one, two, check_exact=True)


@pytest.mark.slow
def test_a_shuffled_unlabelled_file_runs_through_snakemake(project):
    table = random_passes(3, seed=4, quadratic=True).sample(frac=1, random_state=0).round(3)
    project.write("passes.csv", table.to_csv(index=False))
    columns = {name: {"from": name} for name in ("record", "elapsed", "tec")}
    columns["elapsed"]["unit"] = "s"
    dataset = {"sources": [{"files": "passes.csv", "columns": columns}]}
    project.write("config.yaml", {"datasets": {"mine": dataset | {"analyses": {"storms": SMALL}}}})
    project.run("results/mine/storms/section.json")
    events = pd.read_parquet(project / "results/mine/storms/events.parquet")
    assert events.tec.tolist() == pytest.approx(table.tec.tolist())
    assert accuracy(events.assign(storm_label=table.storm_label.to_numpy()))["recall"] >= 0.5
    page = json.loads((project / "results/mine/storms/section.json").read_text())
    assert "in 3 passes" in page["finding"]


@pytest.mark.slow
def test_the_example_beats_method_1_with_a_confidence_that_is_calibrated(example):
    events, catalogue, _ = find_storms(example("forte"), SETTINGS)
    scores = by_metric(evaluate(events, SETTINGS).scores, subset="compared")
    ratio = scores.loc["selected"] / scores.loc["method_1"]
    assert ratio["recall"] > 2.5 and ratio["false_per_record"] < 1
    for _, group in catalogue.groupby(catalogue.confidence > 0.9):
        sd = np.sqrt((group.confidence * (1 - group.confidence)).sum())
        assert abs(group.matched.sum() - group.confidence.sum()) < 3 * sd
