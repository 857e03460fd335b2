"""The whole analysis, from a record to its section, on stations unlike the post's."""

import numpy as np
import pandas as pd
import pytest

from fairweather.analyses.clouds.apply import apply
from fairweather.analyses.clouds.evaluate import evaluate
from fairweather.analyses.clouds.results import Results
from fairweather.analyses.clouds.section import section
from fairweather.report.display import Display


@pytest.fixture
def run(quick):
    def analyse(record, units="metric", **changes):
        model, tables = apply(record, quick(**changes))
        results = Results(**tables, **evaluate(record, quick(**changes)))
        display = Display(variables=record.variables, units=units)
        return results, section(results, display, record, quick(**changes), model.lookup)

    return analyse


def test_a_sky_sensor_alone_has_its_brief_gaps_filled_from_their_edges(run, readings, station):
    table = readings(30)[["time", "sky_minus_ambient"]]
    table.loc[44:52, "sky_minus_ambient"] = 0
    table.loc[[48, *range(240, 288)], "sky_minus_ambient"] = np.nan
    results, section = run(station(table))
    steps = results.cloudiness.set_index("time")
    assert steps.loc["2020-10-03 00:00", "cloudiness"] == 2
    assert set(steps.loc["2020-10-11", "source"]) == {"no_weather"}
    assert "knn" not in set(results.scores["model"])
    assert "Filled 1 of the 25 hours" in section.finding


@pytest.mark.parametrize(
    ("warmest", "absent", "outage"),
    [(-11, ["p_cloudy"], range(240, 300)), (-39, ["p_cloudy", "p_partly"], [])],
)
def test_a_class_that_never_occurs_is_never_filled_in(
    run, readings, station, warmest, absent, outage
):
    table = readings(30)[["time", "air_pressure", "sky_minus_ambient"]]
    table["sky_minus_ambient"] = table["sky_minus_ambient"].clip(upper=warmest)
    table.loc[outage, "sky_minus_ambient"] = np.nan
    results, section = run(station(table))
    assert results.cloudiness[absent].max(axis=None) < 0.02
    assert any("never observed to be" in block.get("text", "") for block in section.blocks)


def test_days_that_read_far_too_cold_are_filled_and_named(run, readings, station):
    table = readings(40)
    table.loc[480:575, "sky_minus_ambient"] = -95
    results, section = run(station(table), thresholds=None)
    steps = results.cloudiness
    assert set(steps.loc[steps["signal"] == -95, "model"]) == {"selected"}
    assert set(steps.loc[steps["time"] < "2020-10-20", "source"]) == {"observed"}
    assert any("read too cold" in block.get("text", "") for block in section.blocks)


def test_a_daily_network_fills_a_site_from_its_neighbours(run, make_record, tmp_path):
    rng = np.random.default_rng(0)
    days = pd.DataFrame(
        {"time": pd.date_range("2020", periods=200), "cloud_cover": rng.integers(9, size=200)}
    )
    table = pd.concat([days.assign(site=name) for name in ("$x^$", "<b>&")], ignore_index=True)
    table.loc[50:70, "cloud_cover"] = np.nan
    sites = {"$x^$": {"latitude": 0, "longitude": 0}, "<b>&": {"latitude": 0, "longitude": 0.1}}
    results, section = run(make_record(table, step="1D", sites=sites))
    truth = np.digitize(days["cloud_cover"], [3, 7])
    assert (results.cloudiness["cloudiness"][50:71] == truth[50:71]).mean() > 0.9
    section.save(tmp_path / "section.json", simulated=True)
    assert (tmp_path / "figures/sites.png").exists()


def test_variables_count_by_their_quantity_and_not_their_name(readings, make_record, quick, run):
    table = readings(20)
    table.loc[100:170, "sky_minus_ambient"] = np.nan
    names = {"air_temperature": "mast", "air_pressure": "barometer", "sky_minus_ambient": "dome"}
    variables = {
        "mast": {"quantity": "air_temperature", "height": 10},
        "barometer": {"quantity": "sea_level_pressure"},
        "dome": {"quantity": "sky_minus_ambient"},
    }
    place = {"step": "1h", "sites": {"station": {"latitude": 51.5, "longitude": 0}}}
    results, page = run(
        make_record(table.rename(columns=names), variables=variables, **place), "us"
    )
    _, plain = apply(make_record(table, **place), quick())
    pd.testing.assert_frame_equal(results.cloudiness, plain["cloudiness"])
    assert any('name="mast"' in block.get("markup", "") for block in page.blocks)
    assert page.figures["scatter"].axes[0].get_xlabel() == "air temperature (°F)"


def test_a_few_nights_get_their_observed_classes_and_no_model(run, readings, station):
    table = readings(4)
    table.loc[46:50, "sky_minus_ambient"] = np.nan
    results, section = run(station(table))
    steps = results.cloudiness.merge(table)
    seen = steps.dropna(subset="sky_minus_ambient")
    assert list(seen["cloudiness"]) == list(np.digitize(seen["sky_minus_ambient"], [-30, -10]))
    assert list(steps["source"].drop(seen.index)) == ["too_few_nights"] * 5
    assert results.scores.empty
    assert "5 hours of outage stay missing" in section.finding


@pytest.mark.slow
@pytest.mark.parametrize("days", [3, 14])
def test_a_sky_sensor_alone_runs_through_the_pipeline(project, readings, days, visit):
    table = readings(days)[["time", "sky_minus_ambient"]].drop(range(48, 51))
    project.write("sky.csv", table.to_csv(index=False))
    columns = {"sky_minus_ambient": {"from": "sky_minus_ambient", "unit": "K"}}
    source = {"files": "sky.csv", "time": "time", "columns": columns}
    dataset = {"timezone": "UTC", "step": "1h", "sources": [source]}
    dataset["analyses"] = {"clouds": {"night_only": False}}
    project.write("config.yaml", {"datasets": {"dome": dataset}})
    project.run("-c1", "results/dome/report.html")
    steps = pd.read_parquet(project / "results/dome/clouds/cloudiness.parquet")
    assert (steps["source"] == "observed").sum() == len(table)
    chart = visit(project / "results/dome/report.html", width=360).locator(".explorer").last
    chart.locator("[name=span]").select_option("Night of 2020-10-01")
    chart.get_by_text("2020-10-01 to 2020-10-02").wait_for()


def test_a_reference_fills_a_lone_sky_sensor_at_a_finer_step(readings, make_record, quick):
    hourly = readings(40).set_index("time")["sky_minus_ambient"]
    truth = hourly.resample("30min").interpolate()
    cover = ((hourly + 40) / 5).rename("cloud_cover").reset_index().assign(site="airport")
    place = {"latitude": 51.5, "longitude": 0}
    airport = make_record(cover, step="1h", sites={"airport": place | {"role": "reference"}})
    table = truth.reset_index().assign(cloud_cover=np.nan)
    table.loc[480:800, "sky_minus_ambient"] = np.nan
    record = make_record(table, "30min", sites={"station": place}, references={"airport": airport})
    steps = apply(record, quick())[1]["cloudiness"].set_index("time")
    filled = steps[steps["source"] != "observed"]
    assert set(steps["site"]) == {"station"}
    assert (filled["cloudiness"] == np.digitize(truth[filled.index], [-30, -10])).mean() > 0.9
