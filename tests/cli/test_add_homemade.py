"""`add` on vendors' exports and home-made logs of no fixed layout. All rows are made up."""

import re

import pandas as pd
import pytest

from fairweather.cli.add import add
from fairweather.config import load_config
from fairweather.errors import UserError
from fairweather.prepare import read_raw

T, RH, RAIN = "air_temperature", "relative_humidity", "precipitation"


@pytest.fixture
def outcome(tmp_path):
    """The ingested table of a text after `add`, or else the keys that `add` asks for."""

    def outcome(text, answer=None):
        (tmp_path / "log.csv").write_text(text, encoding="utf-8")
        config = tmp_path / "config.yaml"
        message = add([tmp_path / "log.csv"], "s", "UTC", config)
        if answer:
            config.write_text(config.read_text().replace("FILL_IN", answer))
        elif "FILL_IN" in message:
            return re.findall(r"sources\.0\.(\S+):", message)
        return read_raw(load_config(config), "s").table

    return outcome


def log(header, row, start="2021-07-14 00:00", rows=8, step="10min"):
    """`row` is a strftime format, in which # is the row's number."""
    times = pd.date_range(start, periods=rows, freq=step)
    lines = [time.strftime(row).replace("#", str(i + 1)) for i, time in enumerate(times)]
    return "\n".join([*filter(None, [header]), *lines, ""])


# A file, and the values of its second row, which is stamped 14 July 2021, 00:10.
READY = {
    "a row a parameter": (
        log("time,parameter,value,unit", "%F %R,temperature,5#,°F\n%F %R,humidity,7#,%%"),
        {T: (52 - 32) / 1.8, RH: 72},
    ),
    "Influx": (
        log(",table,_start,_time,_value,_field", ",0,2021-07-01T00:00:00Z,%FT%TZ,#,temp_c"),
        {T: 2},
    ),
    "R's row numbers": (log('"time","temp_c"', '"#","%F %R",1#'), {T: 12}),
    "a bare comma in the stamp": (log("Data/Hora,Temperatura (C)", "%d/%m/%Y, %T,1#"), {T: 12}),
    "a Spanish month": (log("Fecha;Temp (°C)", "%d de julio de %Y %R;1#"), {T: 12}),
    "a French month": (log("Date;Temp (°C)", "%d juil. %Y %R;1#"), {T: 12}),
    "a Czech morning": (log("Time,Temp (°C)", "%m.%d.%Y %I:%M:%S dop.,1#"), {T: 12}),
    "a broken degree sign": (log('Time,"Temp, ?F"', "%F %R,5#"), {T: (52 - 32) / 1.8}),
    "UTF-8 read as Latin-1": (log("time,Solar (W/mÂ²)", "%F %R,1#"), {"shortwave_down": 12}),
    "a station's name in each column": (
        log("time,Roof Temp (°C),Roof RH (%),Indoor Temp (°C)", "%F %R,1#,7#,30"),
        {T: 12, RH: 72},
    ),
    "a shortened word": (log("time,Temperat. (°C)", "%F %R,1#"), {T: 12}),
    "kelvin and kilopascals": (
        log("time,temp,pressure", "%F %R,28#.15,98.#"),
        {T: 9, "air_pressure": 982},
    ),
    "too hot for Celsius": (log("time,temp", "%F %R,7#.5"), {T: 22.5}),
    # Air at 20 C and 50% has a dew point of 9.3 C, and air at 20 F and 50% one of 4.3 F.
    "a dew point in Celsius": (log("time,temp,dew,rh", "%F %R,20,9.3,50"), {T: 20}),
    "a dew point in Fahrenheit": (log("time,temp,dew,rh", "%F %R,20,4.3,50"), {T: -12 / 1.8}),
    "a serial number in the first row": (
        log("Time,Celsius(°C),Serial Number", "%F %R,1#").replace(",11\n", ",11,0107\n"),
        {T: 12},
    ),
    "TOMST with decimal commas": (log("", "#;%Y.%m.%d %R;4;9,5;8,25;1#,5;1800;202;0;"), {T: 12.5}),
}


@pytest.mark.parametrize("case", READY)
def test_a_log_gives_its_values_with_no_edits(outcome, case):
    text, values = READY[case]
    table = outcome(text)
    row = table[table["time"] == "2021-07-14 00:10Z"][list(values)].max()
    assert row.to_dict() == pytest.approx(values)


# The values of weewx.units: 1 is US, 16 METRIC and 17 METRICWX.
@pytest.mark.parametrize(
    ("system", "rain", "wind"), [(1, 25.4, 16.09344), (16, 10, 10), (17, 1, 36)]
)
def test_weewx_is_read_in_its_unit_system_whatever_the_order_of_columns(
    outcome, system, rain, wind
):
    rows = "".join(f"{1626220800 + 300 * i},17,1,{system},36\n" for i in range(3))
    table = outcome(f"# dateTime,inTemp,rain,usUnits,windSpeed\n{rows}")
    assert table[[RAIN, "wind_speed"]].max().tolist() == pytest.approx([rain, wind])


def test_meteostats_forecasts_are_rejected_and_its_sources_are_not_ours(outcome):
    rows = "2021,7,14,0,11,metar\n2021,7,14,1,12,dwd_mosmix\n"
    table = outcome(f"year,month,day,hour,temp,temp_source\n{rows}")
    assert table[f"{T}_flag"].isna().tolist() == [True, False]
    assert f"{T}_source" not in table


def test_of_two_gauges_the_one_that_moves_is_read(outcome):
    text = log("Time,Yearly Rain(mm),Piezo Yearly Rain(mm)", "%F %R,0.0,10#")
    assert outcome(text)[RAIN].sum() == 7


@pytest.mark.parametrize(
    ("header", "row", "rows", "first"),
    [
        ("Time", "%m/%d/%y %R", 30, "2021-07-03"),
        ("Time", "%d/%m/%Y %R", 30, "2021-07-03"),
        ("Time (DD/MM/YYYY)", "%d/%m/%Y %R", 5, "2021-07-03"),
        ("Time (MM/DD/YYYY)", "%d/%m/%Y %R", 5, "2021-03-07"),
    ],
)
def test_midnight_or_the_header_settles_the_order_of_day_and_month(
    outcome, header, row, rows, first
):
    table = outcome(log(f"{header},tempC", f"{row},#", "2021-07-03", rows, "h"))
    assert table["time"].min() == pd.Timestamp(first, tz="UTC")


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (log("date,tempC", "%d/%m/%Y,#", "2021-07-03", step="D"), "time_format"),
        (log("time,temp", "%F %R,1#.5"), f"columns.{T}.unit"),
        (log("time,temp", "%F %R,21#"), f"columns.{T}.unit"),  # tenths of a degree, or kelvin
        (log("time,temp,dew,rh", "%F %R,20,19.9,99"), f"columns.{T}.unit"),
        (log("time,tempC,Csapadek (mm)", "%F %R,1#,0"), "columns.FILL_IN"),
        (log("time,RH,Shed Temp (°C),Pond Temp (°C)", "%F %R,7#,1,2"), "columns.FILL_IN"),
        (log("time,tempC,Attic Humidity (%)", "%F %R,1#,4#"), "columns.FILL_IN"),
        (log("time,Shed Temp (°C),Tyre Pressure (hPa),RH", "%F %R,1#,999,7#"), "columns.FILL_IN"),
        (log("", "%T %d/%m/%Y,2#.5℃,22%% moisture"), "columns.FILL_IN"),
        (log("entity_id,state,last_changed", "sensor.temperature,1#,%FT%TZ"), f"columns.{T}.unit"),
    ],
)
def test_what_the_values_leave_open_is_asked(outcome, text, key):
    assert key in outcome(text)


def test_a_logger_faster_than_its_stamps_is_one_site_and_rows_in_pairs_are_not(outcome, tmp_path):
    assert len(outcome(log("time,tempC", "%F %R,#", rows=40, step="35s"))) == 40
    (tmp_path / "config.yaml").unlink()
    assert outcome(log("time,tempC", "%F %R,#\n%F %R,-#", step="min")) == ["site_column"]


def test_an_extra_cell_is_asked_about_unless_it_may_be_half_a_number(outcome, tmp_path):
    assert outcome(log("time,tempC", "%F %R,#.5,ok"), answer="true")[T][0] == 1.5
    (tmp_path / "config.yaml").unlink()
    with pytest.raises(UserError, match="decimal commas"):
        outcome(log("time,tempC", "%F %R,#,5"))
