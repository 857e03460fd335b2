import numpy as np
import pandas as pd
import pytest

from fairweather.analyses.calibrate import predict
from fairweather.analyses.calibrate.section import section
from fairweather.cli.predict import clean_reading
from fairweather.config import defaults, load_config
from fairweather.errors import UserError
from fairweather.report.display import Display
from fairweather.storage import write_table


def predict_record(folder, record):
    return predict.predict_record(folder, record, defaults("calibrate"))


def predict_reading(folder, reading):
    record = clean_reading(load_config(), "new_york", reading)
    return predict.predict_reading(folder, record, defaults("calibrate"))


def page(results):
    return section(results, Display(variables={}))


def test_with_no_reference_each_input_gets_its_own_epa_equation(calibrate):
    table = pd.DataFrame(
        {
            "time": pd.date_range("2024-01-01", periods=5, freq="h", tz="UTC"),
            "pm25_sensor": [100, np.nan, 0, np.nan, np.nan],
            "pm25_sensor_flag": ["ok", "missing", "ok", "channels", "missing"],
            "pm25_sensor_atm": [70, 100, 0, np.nan, np.nan],
            "relative_humidity": [40, 40, 90, 40, 40],
        }
    )
    results = calibrate(table)
    rows = results.calibrated
    assert rows["pm25"].to_numpy() == pytest.approx(
        [54.702, 80.902, 0, np.nan, np.nan], nan_ok=True
    )
    assert rows["pm25_source"][:2].tolist() == ["epa_2021", "fire_and_smoke"]
    assert rows["pm25_flag"].tolist() == ["ok", "ok", "ok", "missing", "missing"]
    assert "no reference monitor" in page(results).finding


def test_a_value_that_bears_an_equations_name_is_that_equations(calibrate):
    table = pd.DataFrame({"pm25_sensor": [570, 611, 100], "relative_humidity": [40, 40, np.nan]})
    rows = calibrate(table, step=None, make="purpleair").calibrated
    assert rows["pm25"][0] == pytest.approx(0.524 * 570 - 0.0862 * 40 + 5.75)
    assert rows["pm25_source"].tolist() == ["epa_2021", "epa_2021_adapted", "epa_2021_adapted"]


def test_epas_equation_is_not_applied_to_an_unknown_make(colocation, calibrate):
    table = colocation().drop(columns="pm25_reference")
    with pytest.raises(UserError, match=r"calibrate\.make: purpleair"):
        calibrate(table)
    assert calibrate(table, make="purpleair").model.root["pm25"].new.method == "epa"


def test_cf_atm_is_scored_by_the_fire_and_smoke_curve_alone(colocation, calibrate):
    table = colocation(hours=100).rename(columns={"pm25_sensor": "pm25_sensor_atm"})
    models = set(calibrate(table).scores["model"])
    assert "fire_and_smoke" in models
    assert "epa_2021" not in models


def test_a_table_with_no_clock_keeps_its_rows_and_is_split_into_blocks(colocation, calibrate):
    table = colocation(hours=100).drop(columns="time")
    table.loc[0, "pm25_sensor"] = np.nan
    results = calibrate(table, step=None)
    assert results.heldout["fold"].is_monotonic_increasing
    assert results.calibrated["pm25_raw"].equals(table["pm25_sensor"])
    assert "held-out blocks" in str(page(results).blocks)


@pytest.mark.parametrize("dropped", [[], ["relative_humidity", "air_temperature"]])
def test_the_fewest_pairs_allowed_still_give_values_and_a_page(colocation, calibrate, dropped):
    table = colocation(gains=(1, 2), hours=20).drop(columns=dropped)
    results = calibrate(table.replace({"site": {"s0": "$x^$", "s1": "<b>&"}}), folds=5)
    rows = results.calibrated
    assert ((rows["pm25_lower"] <= rows["pm25"]) & (rows["pm25"] < rows["pm25_upper"])).all()
    assert "pm25_models" in page(results).figures


def save(results, folder):
    (folder / "model.json").write_text(results.model.model_dump_json())
    write_table(results.calibrated, folder / "calibrated.parquet")


def test_only_the_unit_that_stood_at_the_monitor_gets_its_terms(
    colocation, calibrate, make_record, tmp_path
):
    own, other = (colocation(hours=200, gains=(gain,)).drop(columns="air") for gain in (2, 2.4))
    later = own.assign(time=own["time"] + pd.Timedelta(days=30))

    def sources():
        records = (make_record(table, step="1h") for table in (own, other, later))
        return [
            predict_record(tmp_path, record)["pm25_source"].unique().item() for record in records
        ]

    save(calibrate(own), tmp_path)
    assert sources() == ["sensor", "fleet", "sensor"]
    save(calibrate(own, named=["s0"]), tmp_path)
    assert sources() == ["sensor", "fleet", "fleet"]


def test_a_monitor_with_the_role_of_a_reference_is_used_at_its_own_step(
    colocation, calibrate, make_record
):
    table = colocation(freq="10min", hours=900, swelling=0)
    hourly = table.groupby(table["time"].dt.floor("h"))["air"].mean()
    monitor = hourly.rename("pm25_reference").reset_index().assign(site="m")
    table = table.assign(pm25_reference=np.nan)
    monitor = make_record(monitor.reindex(columns=table.columns.drop("air")), step="1h")
    results = calibrate(table, step="10min", references={"m": monitor})
    assert results.heldout["reference"].to_numpy() == pytest.approx(hourly.to_numpy())
    assert results.calibrated["site"].unique().tolist() == ["s0"]
    assert (results.calibrated["pm25"] / table["air"]).to_numpy() == pytest.approx(1, abs=0.25)


def test_the_worst_air_is_a_days_mean_and_not_one_reading(calibrate):
    time = pd.date_range("2024-07-01", periods=72, freq="h", tz="UTC")
    cf_1 = np.repeat([10.0, 80, 10], 24)
    cf_1[5] = 490
    table = pd.DataFrame({"time": time, "pm25_sensor": cf_1, "relative_humidity": 40.0})
    results = calibrate(table, make="purpleair")
    assert results.daily["mean"].tolist() == pytest.approx([18.022, 44.222, 7.542])
    assert results.daily["exceedance"].tolist() == [False, True, False]
    assert results.daily["aqi"].tolist() == [68, 122, 42]
    assert "worst day for PM2.5 was 2024-07-02" in page(results).figures["pm25_days"].get_suptitle()


def test_a_saved_model_predicts_what_the_run_did(colocation, calibrate, make_record, tmp_path):
    table = colocation(swelling=0).drop(columns="air")
    results = calibrate(table)
    save(results, tmp_path)
    again = predict_record(tmp_path, make_record(table, step="1h"))
    pd.testing.assert_frame_equal(again, results.calibrated)
    one = predict_reading(tmp_path, {"pm25_sensor_a": 18, "pm25_sensor_b": 22})
    assert one["pm25"].item() == pytest.approx(10, abs=0.4)
    with pytest.raises(UserError, match="`channels` check"):
        predict_reading(tmp_path, {"pm25_sensor_a": 18, "pm25_sensor_b": 900})
    with pytest.raises(UserError, match="pm25_sensor"):
        predict_reading(tmp_path, {"relative_humidity": 50})
    (tmp_path / "model.json").write_text("import os")
    with pytest.raises(UserError, match="not a calibration"):
        predict_reading(tmp_path, {"pm25_sensor": 20})
