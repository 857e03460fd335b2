import json
import re

import numpy as np
import pandas as pd
import pytest

from fairweather.analyses.fill.apply import fill
from fairweather.analyses.fill.parts import part_names
from fairweather.analyses.fill.section import section
from fairweather.config import defaults
from fairweather.record import read_record, write_record
from fairweather.report.display import Display
from fairweather.storage import read_table


@pytest.mark.parametrize(("sites", "days", "jobs"), [(3, 40, 0), (5, 10_000, 3), (2, 40_000, 2)])
def test_jobs_follow_the_size_of_the_clean_record(tmp_path, network, sites, days, jobs):
    write_record(network(sites, days), path := tmp_path / "clean.parquet")
    assert part_names(path, defaults("fill")) == [f"{n + 1}of{jobs}" for n in range(jobs)]


def test_two_jobs_give_the_tables_of_the_library_and_a_section(project, network):
    table = network(sites=2, days=20).table.drop(range(200, 224))
    table["site"] = table["site"].replace({"site0": "$x^$ <b>"})
    project.write("raw.csv", table.to_csv(index=False))
    columns = {"air_temperature": {"from": "air_temperature", "unit": "degC"}}
    source = {"files": "raw.csv", "site_column": "site", "time": "time", "columns": columns}
    dataset = {"timezone": "UTC", "step": "1h", "sources": [source]}
    project.write("config.yaml", {"datasets": {"a": dataset | {"analyses": {"fill": {"jobs": 2}}}}})
    project.run("-c1", "results/a/fill/section.json")

    expected = fill(read_record(project / "results/a/clean.parquet"), defaults("fill")).filled
    filled = read_table(project / "results/a/fill/filled.parquet")
    pd.testing.assert_frame_equal(filled, expected, check_exact=True)
    assert filled.attrs["units"]["air_temperature_upper"] == "degC"
    flags = read_record(project / "results/a/fill/filled.parquet").table["air_temperature_flag"]
    assert list(np.flatnonzero(flags == "filled")) == list(range(200, 224))
    assert (project / "logs/a/evaluate_fill/2of2.log").exists()
    assert not list((project / "results/a/fill/parts").rglob("*.parquet"))
    assert "Nothing to be done" in project.run("-n", "results/a/fill/section.json").stdout
    page = json.loads((project / "results/a/fill/section.json").read_text())
    assert page["finding"].startswith(
        "Filled 24 of 24 missing values. In these gaps, expect an error of 0."
    )
    figures = {path.stem for path in (project / "results/a/fill/figures").glob("*.png")}
    assert figures == {"errors", "longest_gaps"}


@pytest.mark.parametrize(
    ("rows", "finding"),
    [
        ([], "There were no gaps to fill."),
        (
            np.arange(8, 48),
            "Filled 0 of 40 missing values. Left missing in air temperature: 40 with too little",
        ),
    ],
)
def test_the_page_says_when_nothing_was_filled(network, blank, rows, finding):
    record = blank(network(sites=1, days=2), rows)
    page = section(fill(record, defaults("fill")), Display(variables={}), defaults("fill"), record)
    assert page.finding.startswith(finding)


def test_the_page_gives_the_error_of_the_real_gaps_and_links_to_them(network, blank, make_record):
    truth = make_record(network().table.assign(battery=12.0), step="1h")
    rows = np.flatnonzero(truth.table["time"].dt.day.isin([7, 14, 21, 28]))  # all sites at once
    record, settings = blank(truth, rows), defaults("fill", variables=["air_temperature"])
    results = fill(record, settings)
    display = Display(variables=record.variables, timezone="Asia/Tokyo", units="us")
    page = section(results, display, settings, record)
    stated = float(re.search(r"error of ([\d.]+) °F", page.finding)[1])
    # A day of this weather, known only at its ends, is out by 1.6 C; with neighbours, by 0.6.
    assert stated == pytest.approx(1.8 * 1.6, rel=0.3)
    assert page.finding.endswith("variables: battery.")
    link = "#site=site0&variable=air_temperature&start=2020-03-07&end=2020-03-08"
    assert link in page.blocks[1]["links"]


def test_what_only_a_reference_has_is_not_counted_and_rain_does_not_lead(
    network, blank, make_record
):
    table = network(sites=1, days=10).table[["time", "air_temperature"]]
    table = table.assign(precipitation=(table.index % 20 < 3) * 1.0, wind_speed=table.index % 7.0)
    table = table[["time", "precipitation", "air_temperature", "wind_speed"]]
    references = {"model": make_record(table.assign(site="model"), step="1h")}
    record = make_record(table.assign(wind_speed=np.nan), step="1h", references=references)
    record, display = blank(record, [110]), Display(variables=record.variables)
    page = section(fill(record, defaults("fill")), display, defaults("fill"), record)
    assert re.fullmatch(r"Filled 2 of 2 missing values.* in air temperature\.", page.finding)


def test_filling_a_filled_record_takes_no_estimate_for_an_observation(network, blank, tmp_path):
    record = blank(network(sites=1, days=10), np.arange(100, 110))
    first = fill(record, defaults("fill"))
    write_record(first.as_record(record), tmp_path / "filled.parquet")
    for again in first.as_record(record), read_record(tmp_path / "filled.parquet"):
        pd.testing.assert_frame_equal(fill(again, defaults("fill")).filled, first.filled)
