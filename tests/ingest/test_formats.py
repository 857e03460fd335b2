"""Each preset, on a few lines written in its layout, and on those lines with damage."""

import contextlib

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

from fairweather.errors import UserError


def dly(element, *days):
    return f"XX000000001202102{element}" + "".join(days) + "-9999   " * (31 - len(days)) + "\n"


def month(start, *days):
    return ",".join([start, *days, *["0.0"] * (31 - len(days))]) + "\n"


FILES = {
    "toa5": '"TOA5","roof","CR1000"\n"TIMESTAMP","RECORD","T_Avg","RH"\n"TS","RN","Deg C","%"\n'
    '"","","Avg","Smp"\n"2021-03-14 00:10:00",1,1.5,80\n"2021-03-14 00:20:00",2,"NAN",81\n',
    "weatherlink": "\t\tTemp\tHi\tLow\tWind\nDate\tTime\tOut\tTemp\tTemp\tDir\n"
    "03/14/21\t12:00 a\t50.0\t51\t49\tSW\n03/14/21\t12:30 a\t---\t---\t---\t---\n",
    "hobo": '"Plot Title: 1"\n"#","Date Time, GMT-05:00","Temp, °F (LGR S/N: 1)","Stopped"\n'
    "1,03/14/21 01:00:00 PM,50.000,\n2,03/14/21 01:07:12 PM,,Logged\n",
    "cloudwatcher": '"Date","Time","Cloud Condition","Cloud Value","Ambient Temperature",\n'
    '"2021-03-14","01:00:00","Clear","-21,5","4,5",\n',
    "tess": "# Device type: TESS-W\n# Instrument ID: stars1\n# Position: 40.5, -3.5, 0.0\n"
    "# END OF HEADER\n2021-03-14T01:00:00.000;2021-03-14T02:00:00.000;5.5;-14.5;1;20;20.5\n",
    "isd_lite": "2021 03 14 00    15 -9999 10132     0     0     9     0 -9999\n"
    "2021 03 14 01   -15   -30 10130   360    26     4    -1 -9999\n"
    "2021 03 14 02 -9999   -30 10130    90    26     8    13 -9999\n",
    "iem_asos": "station,valid,tmpf,p01i,skyc1,skyc2\nABC,2021-03-14 00:53,32.00,T,FEW,OVC\n"
    "ABC,2021-03-14 01:20,M,0.05,CLR,M\nABC,2021-03-14 01:53,M,0.10,M,M\n",
    "ghcn_dly": dly("TMAX", "  -15  C", "  400 XC")
    + dly("PRCP", "    0P C", "    0T C", "   25  C"),
    "ghcn_cdo": '"STATION","NAME","DATE","PRCP","PRCP_ATTRIBUTES"\n'
    '"US1","A, B","2021-03-14","0.10",",,7,0700"\n"US1","A, B","2021-03-15","9.00",",G,7,"\n',
    "gsod": '"STATION","DATE","TEMP","MAX","STP","PRCP","PRCP_ATTRIBUTES","FRSHTT"\n'
    '"01","2021-03-14","  99.9","9999.9","006.8"," 0.00","I","0"\n'
    '"01","2021-03-15","  32.0","  50.0","999.9"," 0.10","G","0"\n',
    "knmi": "TG = Etmaalgemiddelde\n\n# STN,YYYYMMDD,   TG,   RH,    Q\n\n"
    "  260,20210314,   -1,   -1,  864\n",
    "bmd": "Station,Year,Month,"
    + ",".join(map(str, range(1, 32)))
    + "\n"
    + month("Dhaka,2021.0,2.0", "162 3", "74.0", "28 1", "7.0", "5 *", "0", "***"),
    "purpleair": "time_stamp,humidity,temperature,pm2.5_cf_1_a,pm2.5_atm_a\n"
    "1615683600,40,50,60,45\n",
    "purpleair_sd": "UTCDateTime,mac_address,pm2_5_atm,pm2_5_cf_1\nets Jan  8 2013,rst cause:1\n"
    "2021/03/14T01:00:00z,a:b,60.00,45.00\n",
    "airnow": "Site,Param,Param AQS,Date (UTC),Time (UTC),Value,Unit,QC Code\n"
    "A,PM2.5-88101,88101,3/4/2021,1:00,9.5,UG/M3,0\nA,PM2.5-88101,88101,3/4/2021,2:00,99,UG/M3,9\n"
    "A,TEMP,62101,3/4/2021,1:00,50,F,0\nA,O3,44201,3/4/2021,1:00,30,PPB,0\n",
    "mcdonald": "n,date,time,base-TEMP_AVG,base-PRESS_AVG,cloud-Sky-ambient\n"
    "1,2015-03-14,01:00:00,5.0000E+01,23.5,-54\n"
    "2,2015-03-14,01:05:00,+-.----E+--,23.5,+-.----E+--\n",
}
COLUMNS = {
    "toa5": {"air_temperature": "T_Avg", "relative_humidity": "RH"},
    "weatherlink": {"air_temperature": {"from": "Temp Out", "unit": "degF"}, "wind_direction": {}},
    "ghcn_cdo": {"precipitation": {"from": "PRCP", "unit": "inch"}},
    "bmd": {"precipitation": {"unit": "mm"}},
}
#: Every value that is not flagged, by its time in UTC. The dataset's zone is UTC+1.
EXPECTED = {
    "toa5": {
        "air_temperature": {"03-13 23:00": 1.5},
        "relative_humidity": {"03-13 23:10": 80, "03-13 23:20": 81},
    },
    "weatherlink": {"air_temperature": {"03-13 22:30": 10}, "wind_direction": {"03-13 22:30": 225}},
    "hobo": {"air_temperature": {"03-14 18:00": 10}},
    "cloudwatcher": {"sky_minus_ambient": {"03-14 00:00": -21.5}},
    "tess": {"sky_temperature": {"03-14 01:00": -14.5}, "sky_minus_ambient": {"03-14 01:00": -20}},
    "isd_lite": {
        "air_temperature": {"03-14 00:00": 1.5, "03-14 01:00": -1.5},
        "wind_direction": {"03-14 01:00": 360, "03-14 02:00": 90},
        "cloud_cover": {"03-14 01:00": 4, "03-14 02:00": 8},
        "precipitation": {"03-14 00:00": 0, "03-14 01:00": 1.3},
    },
    "iem_asos": {
        "precipitation": {"03-14 00:53": 0, "03-14 01:53": 2.54},
        "cloud_cover": {"03-14 00:53": 8, "03-14 01:20": 0},
    },
    "ghcn_dly": {
        "air_temperature_max": {"01-31 23:00": -1.5},
        "precipitation": {"02-01 23:00": 0, "02-02 23:00": 2.5},
    },
    "ghcn_cdo": {"precipitation": {"03-13 23:00": 2.54}},
    "gsod": {
        "air_temperature": {"03-13 23:00": 37.722222, "03-14 23:00": 0},
        "air_temperature_max": {"03-14 23:00": 10},
        "precipitation": {"03-14 23:00": 2.54},
    },
    "knmi": {
        "air_temperature": {"03-13 23:00": -0.1},
        "precipitation": {"03-13 23:00": 0},
        "shortwave_down": {"03-13 23:00": 100},
    },
    "purpleair": {"pm25_sensor_a": {"03-14 01:00": 60}, "air_temperature": {"03-14 01:00": 10}},
    "purpleair_sd": {
        "pm25_sensor_a": {"03-14 01:00": 60},
        "pm25_sensor_atm_a": {"03-14 01:00": 45},
    },
    "airnow": {"pm25_reference": {"03-04 01:00": 9.5}, "air_temperature": {"03-04 01:00": 10}},
    "mcdonald": {"air_temperature": {"03-14 01:00": 10}, "sky_minus_ambient": {"03-14 01:00": -30}},
}


def unflagged(table, variable):
    flags = table.filter([f"{variable}_flag"])
    table = table[table[variable].notna() & flags.isna().all(axis=1)]
    return dict(zip(table["time"].dt.strftime("%m-%d %H:%M"), table[variable], strict=True))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_preset_reads_its_layout(read, name):
    ingested = read(FILES[name], format=name, zone="UTC+1", columns=COLUMNS.get(name))
    for variable, expected in EXPECTED[name].items():
        assert unflagged(ingested.table, variable) == pytest.approx(expected), variable
    assert ingested.set_aside.empty


def test_bmd_mends_slipped_cells_and_has_no_30_february(read):
    rain = read(FILES["bmd"], format="bmd", step="1D", columns=COLUMNS["bmd"]).table[
        "precipitation"
    ]
    assert rain.fillna(-1).tolist() == [162, 374, 28, 107, 5, -1, -1] + [0] * 21


def test_mcdonald_may_have_its_stamp_in_front(read, series):
    text = "Date,base-TEMP_AVG,base-R.H._AVG\n2015-03-14 01:00:00,50,12\n"
    assert series(read(text, format="mcdonald", zone="America/Chicago")) == {"2015-03-14 01:00": 10}


def test_knmi_hours_end_at_their_number(read, series):
    ingested = read(
        "# STN,YYYYMMDD,   HH,    T,   RH\n  260,20210314,   24,   15,   7\n", format="knmi"
    )
    assert series(ingested) == {"2021-03-15 00:00": 1.5}
    assert series(ingested, "precipitation") == {"2021-03-14 23:00": 0.7}


def test_columns_replace_the_mapping_and_keep_what_the_format_fixes(read):
    columns = {"air_pressure": {"from": "STP", "unit": "hPa"}}
    table = read(FILES["gsod"], format="gsod", step="1D", columns=columns).table
    assert "air_temperature" not in table
    assert table["air_pressure"].fillna(0).tolist() == [1006.8, 0]
    for unit in ("degC", "0.1 degC"):
        columns = {"dew_point": {"from": "TG", "unit": unit}}
        assert read(FILES["knmi"], format="knmi", columns=columns).table["dew_point"].item() == -0.1


def test_a_source_key_overrides_the_presets(read, series):
    ingested = read(FILES["isd_lite"], format="isd_lite", timezone="UTC-5", stamp="instant")
    assert series(ingested, "precipitation")["2021-03-14 07:00"] == 1.3


def test_a_format_that_states_no_units_needs_columns(read):
    with pytest.raises(UserError, match="`columns:` is required"):
        read(FILES["weatherlink"], format="weatherlink")
    with pytest.raises(UserError, match=r"unknown format 'toa'.*'toa5'"):
        read("", format="toa")


def test_serial_numbers_name_sites_only_where_there_are_several(read):
    first, second = ((f"72000{n}-00001-2021", FILES["isd_lite"]) for n in (1, 2))
    assert read(first, format="isd_lite").sites["site"].tolist() == ["roof"]
    assert read(first, second, format="isd_lite").sites["site"].tolist() == [
        "720001-00001",
        "720002-00001",
    ]


def test_a_file_gives_its_position_unless_the_config_does(read):
    sites = read(FILES["tess"], format="tess", sites={"roof": {"latitude": 41}}).sites
    assert sites.loc[0, ["latitude", "longitude"]].tolist() == [41, -3.5]


SCRAPS = ["", "9" * 20, "1e999", *'\n",;\t -é²٣\0./:']


@settings(max_examples=80)
@given(
    name=st.sampled_from(sorted(FILES)),
    edits=st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 30), st.sampled_from(SCRAPS)),
        min_size=1,
        max_size=3,
    ),
)
def test_a_damaged_file_gives_a_counted_table_or_a_clear_error(read, name, edits):
    text = FILES[name]
    for place, length, scrap in edits:
        place = place * len(text) // 1000
        text = text[:place] + scrap + text[place + length :]
    with contextlib.suppress(UserError):
        ingested = read(text, format=name, zone="Europe/Berlin", columns=COLUMNS.get(name))
        assert ingested.table["time"].notna().all()
        assert ingested.table["line"].nunique() <= ingested.ledger["read"].item()


def test_a_purpleairs_b_file_is_the_other_channel_of_its_site(read):
    text = "created_at,PM2.5_CF1_ug/m3,{}\n2021-03-14 00:00:00 UTC,{},50\n"
    a, b = text.format("Humidity_%", 10), text.format("ADC", 900)
    files = ("Park (outside) 1.csv", a), ("Park B (undefined) 1.csv", b)
    table = read(*files, format="purpleair").table
    assert table["site"].tolist() == ["roof", "roof"]
    assert table[["pm25_sensor_a", "pm25_sensor_b"]].sum().tolist() == [10, 900]


def test_a_broken_barometer_does_not_stop_a_format_that_fixes_its_unit(read):
    rows = "".join(f"2021-03-14 0{n}:00:00 UTC,5,{60 + n}\n" for n in range(5))
    table = read("created_at,PM2.5_CF1_ug/m3,Pressure_hpa\n" + rows, format="purpleair").table
    assert table["air_pressure"].tolist() == [60, 61, 62, 63, 64]


def test_a_foreign_airport_has_no_rain_and_takes_its_pressure_from_the_altimeter(read):
    text = "station,valid,p01i,alti,mslp\nEGLL,2021-03-14 00:50,0,29.53,M\n"
    table = read(text + "JFK,2021-03-14 00:50,0,29.53,1001\n", format="iem_asos").table
    sites = table.groupby("site")
    assert sites["precipitation"].count().to_dict() == {"EGLL": 0, "JFK": 1}
    assert sites["air_pressure"].first().round().to_dict() == {"EGLL": 1000, "JFK": 1001}


def test_airnow_takes_either_code_of_pm25_for_each_site(read):
    rows = "A,PM2.5-88101,1,3/4/2021,1:00,9,UG/M3,0\nB,PM2.5-88502,1,3/4/2021,1:00,20,UG/M3,0\n"
    table = read(FILES["airnow"].split("\n")[0] + "\n" + rows, format="airnow").table
    assert table.set_index("site")["pm25_reference"].to_dict() == {"A": 9, "B": 20}


def test_ukairs_sites_side_by_side_keep_their_own_values_flags_and_positions(read):
    ingested = read(
        "Site Name,,North,,,,South,\nLatitude,,57,,,,51,\nLongitude,,-2,,,,-1,\n"
        "Date,Time,Ozone,Status,PM2.5 (Hourly),Status,PM2.5 (Hourly),Status\n"
        "2021-03-14,01:00:00,50,V ugm-3,4,V ugm-3,7,S ugm-3\n"
        "2021-03-14,02:00:00,50,V ugm-3,5,V ugm-3,8,V ugm-3\nEnd\n",
        format="ukair",
    )
    sites = ingested.table.groupby("site")
    assert sites["pm25_reference"].agg(list).to_dict() == {"North": [4, 5], "South": [7, 8]}
    assert sites["pm25_reference_flag"].count().to_dict() == {"North": 0, "South": 1}
    assert sites["o3_reference"].count().to_dict() == {"North": 2, "South": 0}
    assert ingested.sites["latitude"].tolist() == [57, 51]
    assert ingested.ledger["read"].item() == 2


@pytest.mark.parametrize(
    ("code", "rejected"),
    [*((code, True) for code in "2367oSKN"), *((code, False) for code in [*"15ACU", "9-Missing"])],
)
def test_ghcnh_rejects_what_its_documentation_calls_suspect_or_failed(read, code, rejected):
    text = f"STATION|DATE|temperature|temperature_Quality_Code\nX|2021-03-14T12:00:00|9|{code}\n"
    assert ("air_temperature_flag" in read(text, format="ghcnh").table) == rejected


@pytest.mark.parametrize(("written", "pressure"), [("6.8", 1006.8), ("023", 1023), ("987", 987)])
def test_gsods_station_pressure_gets_its_thousand_back(read, written, pressure):
    table = read(f"STATION,DATE,STP\n1,2021-03-14,{written}\n", format="gsod", step="1D").table
    assert table["station_pressure"].item() == pressure


def test_epas_daily_maxima_are_read_once_they_have_a_name_of_their_own(read):
    name = "Daily Max 8-hour Ozone Concentration"
    text = f"Date,Source,Site ID,POC,{name}\n03/04/2021,AQS,1,1,0.03\n"
    columns, variables = {"o3_max": {"from": name, "unit": "ppm"}}, {"o3_max": {"unit": "ppb"}}
    table = read(text, format="epa_daily", step="1D", columns=columns, variables=variables).table
    assert table["o3_max"].item() == pytest.approx(30)


@pytest.mark.parametrize(("latitude", "last"), [(50.25, 700), (50.1, 100)])
def test_a_rising_morning_of_era5_is_a_running_total_only_on_era5_lands_grid(read, latitude, last):
    joules = 3600.0 * np.reshape([500, 600, 700], (3, 1, 1))
    hours = pd.date_range("2021-07-14 09:00", periods=3, freq="h")
    file = xr.Dataset(
        {"ssrd": (("time", "latitude", "longitude"), joules, {"units": "J m**-2"})},
        {"time": hours, "latitude": [latitude], "longitude": [8.0]},
    )
    table = read(bytes(file.to_netcdf()), format="netcdf", columns={"shortwave_down": {}}).table
    assert table["shortwave_down"].iloc[-1] == pytest.approx(last)
