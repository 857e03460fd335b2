"""Stamps become the right instants, or are set aside, or stop the run."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairweather.errors import UserError


def table(*stamps, header="time"):
    return f"{header};temp\n" + "".join(f"{stamp};{i % 40}\n" for i, stamp in enumerate(stamps))


def instants(ingested):
    return ingested.table["time"].dt.strftime("%Y-%m-%d %H:%M").tolist()


@pytest.mark.parametrize(
    ("column", "zone", "hour"), [("tz", "4", 12), ("tz", "UTC+4", 8), ("utc_offset", "4", 8)]
)
def test_a_column_gives_the_zone_unless_it_is_a_bare_number(read, column, zone, hour):
    ingested = read(f"time,{column},temp\n2021-04-10 12:00,{zone},5\n")
    assert instants(ingested) == [f"2021-04-10 {hour:02}:00"]


@pytest.mark.parametrize(
    "stamp",
    [
        *("2021-03-14 17:05", "2021-03-14T17:05:00.000", "2021/3/14 17:05:00", "14.03.2021 17.05"),
        *(
            "14/03/2021 17h05",
            "3/14/2021 5:05 PM",
            "03/14/21 5:05 p",
            "3/14/2021, 5:05:00\u202fp.m.",
        ),
        *("14-Mar-2021 17:05", "14-MAR-21 17:05", "March 14, 2021 5:05 pm", "14MAR2021:17:05:00"),
        *("Sun, 14 Mar 2021 16:05:00 GMT", "202103141705", "20210314T170500", "20210314 1705"),
        *("2021-03-14T16:05Z", "2021-03-14 11:05-05:00", "2021-03-14 21:35 +0530", "1615737900"),
        *(
            "1615737900000",
            "2021-03-14 17:05 CET",
            "2021-03-14 12:05 EDT",
            "2021-03-14 18:05 UTC+2",
        ),
    ],
)
def test_unambiguous_stamps_need_no_format(read, stamp):
    assert instants(read(table(stamp), zone="Europe/Berlin")) == ["2021-03-14 16:05"]


@pytest.mark.parametrize(
    ("names", "cells", "time_format"),
    [
        ("date;clock", "2021-03-04;0:05", None),
        ("date;clock", "2021-03-04 00:00:00;00:05:00", None),
        ("year;month;day;hour;minute", "2021.0;3;4;0;5", None),
        ("day;month;year;hour;minute", "4;3;21;0;5", None),
        ("year;doy;hhmm", "2021;63;5", "%Y %j %H%M"),
        ("serial", "44259.00347222", "excel"),
        ("stamp", "04/03/2021 00:05", "%d/%m/%Y %H:%M:%S"),
        ("stamp", "03/04/21 12:05 a", "%m/%d/%y %I:%M %p"),
    ],
)
def test_stamps_in_parts_and_formats(read, names, cells, time_format):
    ingested = read(table(cells, header=names), time=names.split(";"), time_format=time_format)
    assert instants(ingested) == ["2021-03-04 00:05"]


def test_hhmm_without_its_zeros_is_not_an_hour(read):
    text = table("2021-03-04;10", "2021-03-04;100", header="date;clock")
    assert instants(read(text, time=["date", "clock"])) == ["2021-03-04 00:10", "2021-03-04 01:00"]


@pytest.mark.parametrize(
    ("stamp", "time_format"),
    [
        ("2021-12-31 24:00", None),
        ("2021123124", None),
        ("31/12/2021 24:00:00", "%d/%m/%Y %H:%M:%S"),
        ("2021 365 2400", "%Y %j %H%M"),
    ],
)
def test_24_00_is_the_next_midnight(read, stamp, time_format):
    assert instants(read(table(stamp), time_format=time_format)) == ["2022-01-01 00:00"]


def test_dates_that_fit_both_orders_stop_the_run(read):
    text = table("01/02/2021 00:00", "02/02/2021 00:00", "03/02/2021 00:00")
    with pytest.raises(UserError, match=r"0\.csv: .*01/02/2021.*time_format.*%d/%m/%Y.*%m/%d/%Y"):
        read(text)
    assert instants(read(text, time_format="%m/%d/%Y %H:%M"))[0] == "2021-01-02 00:00"


def test_a_format_with_day_and_month_exchanged_stops_the_run(read):
    text = table(*(f"{day}/01/2021" for day in range(1, 14)))
    with pytest.raises(UserError, match="13/01/2021 does not fit `time_format`"):
        read(text, time_format="%m/%d/%Y")


def test_rows_that_all_come_twice_do_not_make_a_second_autumn_hour(read):
    text = table(*(f"2021-10-31 0{hour}:00" for hour in (1, 1, 2, 2, 3, 3)))
    assert read(text, zone="Europe/Berlin").ledger.loc[0, "unplaced"] == 2


def test_another_file_of_the_source_settles_the_order(read):
    ingested = read(table("01/02/2021 00:00"), table("13/02/2021 00:00"))
    assert instants(ingested) == ["2021-02-01 00:00", "2021-02-13 00:00"]


def test_a_file_with_both_orders_stops_the_run(read):
    with pytest.raises(UserError, match="some dates are day first"):
        read(table("13/01/2021 00:00", "01/14/2021 00:00"))


@pytest.mark.parametrize("stamps", [("21.04.18", "21.04.19"), ("18.04.21", "19.04.21")])
def test_a_two_digit_year_is_the_part_that_stays(read, stamps):
    assert instants(read(table(*stamps), step="1D")) == ["2021-04-18 00:00", "2021-04-19 00:00"]


AUTUMN = [f"2021-10-31 {clock}" for clock in ("01:30", "02:00", "02:30", "02:00", "02:30", "03:00")]
AUTUMN_UTC = [
    "2021-10-30 23:30",
    *(f"2021-10-31 {c}" for c in ("00:00", "00:30", "01:00", "01:30", "02:00")),
]


def test_the_autumn_hour_twice_is_placed_by_the_order_of_rows(read):
    assert instants(read(table(*AUTUMN), zone="Europe/Berlin")) == AUTUMN_UTC
    assert instants(read(table(*AUTUMN[::-1]), zone="Europe/Berlin")) == AUTUMN_UTC[::-1]


def test_each_site_has_its_own_autumn_hour(read):
    text = table(*(f"{stamp};{site}" for stamp in AUTUMN for site in "ab"), header="time;site")
    assert instants(read(text, zone="Europe/Berlin", site_column="site"))[::2] == AUTUMN_UTC


def test_the_autumn_hour_once_is_set_aside_and_counted(read):
    ingested = read(table(*AUTUMN[:3], AUTUMN[-1]), zone="Europe/Berlin")
    assert instants(ingested) == [AUTUMN_UTC[0], AUTUMN_UTC[-1]]
    assert ingested.ledger.loc[0, "unplaced"] == 2
    assert ingested.set_aside["line"].tolist() == [3, 4]


def test_a_stamp_that_spring_skips_is_set_aside(read):
    text = table("2018-11-03 23:00", "2018-11-04 00:00", "2018-11-04 01:00")
    ingested = read(text, zone="America/Sao_Paulo")
    assert instants(ingested) == ["2018-11-04 02:00", "2018-11-04 03:00"]
    assert ingested.ledger.loc[0, "unplaced"] == 1


@pytest.mark.parametrize("stamp", ["2018-11-04", "2018-11-04 00:00:00"])
def test_a_day_with_no_midnight_begins_when_the_clock_jumps(read, stamp):
    assert instants(read(table(stamp), zone="America/Sao_Paulo", step="1D")) == ["2018-11-04 03:00"]


def test_a_logger_on_standard_time_is_noticed_and_can_be_declared(read):
    text = table(*pd.date_range("2021-03-01", "2021-11-01", freq="h"))
    with pytest.raises(UserError, match=r"does not follow the summer time.*timezone: UTC\+1"):
        read(text, zone="Europe/Berlin")
    times = read(text, zone="Europe/Berlin", timezone="UTC+1").table["time"]
    assert times.tolist() == list(pd.date_range("2021-02-28 23:00Z", "2021-10-31 23:00Z", freq="h"))


@pytest.mark.parametrize(
    ("header", "utc"),
    [
        ("time (UTC)", "12:00"),
        ("time, GMT+02:00", "10:00"),
        ("time [UTC-3:30]", "15:30"),
        ("time (LST)", "11:00"),
        ("time (CET/CEST)", "10:00"),
        ("# Time zone: America/Phoenix\ntime", "19:00"),
        ("Downloaded 2021-08-01 09:00 UTC\ntime", "10:00"),
    ],
)
def test_a_zone_in_the_header_comes_before_the_datasets(read, header, utc):
    ingested = read(table("2021-07-01 12:00", header=header), zone="Europe/Berlin")
    assert instants(ingested) == [f"2021-07-01 {utc}"]


def test_the_sources_zone_comes_before_the_headers_but_not_the_stamps(read):
    text = table("2021-07-01 12:00", "2021-07-01 12:00Z", header="time (UTC)")
    assert instants(read(text, timezone="UTC-5")) == ["2021-07-01 17:00", "2021-07-01 12:00"]


def test_an_average_stamped_at_its_end_belongs_to_the_interval_before(read):
    text = table(*(f"2021-07-01 {clock}" for clock in ("00:00", "00:10", "00:20", "03:00")))
    expected = ["2021-06-30 23:50", "2021-07-01 00:00", "2021-07-01 00:10", "2021-07-01 02:50"]
    assert instants(read(text, stamp="end")) == expected
    assert instants(read(text, stamp="end", interval="5min"))[0] == "2021-06-30 23:55"


def test_a_daily_total_stamped_at_its_end_belongs_to_a_day_of_23_hours(read):
    text = table("2021-03-29 00:00", "2021-03-30 00:00", "2021-03-31 00:00")
    starts = instants(read(text, stamp="end", step="1D", zone="Europe/Berlin"))
    assert starts == ["2021-03-27 23:00", "2021-03-28 22:00", "2021-03-29 22:00"]


def test_a_date_without_its_time_column_stops_the_run(read):
    with pytest.raises(UserError, match="List the time of day too"):
        read(table(*(f"2021-07-01;0{hour}:00" for hour in range(5)), header="time;clock"))


def test_rows_follow_a_start_date_and_a_bad_row_keeps_its_day(read, series):
    text = "temp,rain\nC,mm\n1,0\n,\n3,0,9\nbroken,x\n5,0\n\nTotal,0\n"
    ingested = read(text, start="2020-02-27", step="1D")
    assert series(ingested) == {"2020-02-27 00:00": 1, "2020-03-02 00:00": 5}
    assert ingested.set_aside["line"].tolist() == [5, 6, 9]


def test_a_start_date_is_not_trusted_past_a_line_that_may_or_may_not_be_a_day(read, series):
    with pytest.raises(UserError, match="line 3 may be a note or a damaged row"):
        read("temp,rain\n1,0\nsensor moved\n2,0\n", start="2020-02-27", step="1D")
    underlined = read("temp,rain\n--,--\n1,0\n", start="2020-02-27", step="1D")
    assert series(underlined) == {"2020-02-27 00:00": 1}


def test_a_running_total_becomes_what_fell_in_each_interval(read, series):
    totals = {0: 5, 1: 5.2, 2: 7, 3: 0.4, 4: 0.4, 9: 3, 10: 4}
    text = "time,rain\n" + "".join(f"2021-07-01 {h}:00,{mm}\n" for h, mm in totals.items())
    columns = {"precipitation": {"from": "rain", "unit": "mm", "running_total": True}}
    expected = {0: 0.2, 1: 1.8, 2: 0.4, 3: 0, **dict.fromkeys(range(4, 9), 0.52), 9: 1}
    found = series(read(text, columns=columns), "precipitation")
    assert found == {f"2021-07-01 0{hour}:00": mm for hour, mm in expected.items()}


def test_stamps_that_none_can_read_stop_the_run(read):
    for stamp in ("Mär 14 2021", "2021-03-14 00:00 IST"):
        with pytest.raises(UserError, match=r"line 2: .*stamp.*2 of 2 rows"):
            read(table(stamp, stamp))


def test_since_and_until_are_whole_local_days(read):
    text = table(*pd.date_range("2021-07-01", periods=72, freq="h"))
    kept = instants(read(text, zone="Asia/Tokyo", since="2021-07-02", until="2021-07-02"))
    assert (kept[0], kept[-1]) == ("2021-07-01 15:00", "2021-07-02 14:00")


@given(
    zone=st.sampled_from(["Europe/Dublin", "America/Havana", "Australia/Lord_Howe", "Asia/Tehran"]),
    start=st.sampled_from(["2021-03-10", "2021-09-18", "2021-10-25"]),
    minutes=st.sampled_from([15, 30]),
)
def test_a_local_clock_reads_back_as_the_instants_it_was_written_from(read, zone, start, minutes):
    times = pd.date_range(start, periods=30 * 1440 // minutes, freq=f"{minutes}min", tz="UTC")
    ingested = read(table(*times.tz_convert(zone).strftime("%Y-%m-%d %H:%M")), zone=zone)
    assert ingested.table["time"].tolist() == list(times)


@pytest.mark.parametrize("time_format", [None, "%d/%m/%y"])
def test_a_two_digit_year_is_in_the_past(read, time_format):
    ingested = read(table("30/12/65", "31/12/65"), time_format=time_format, step="1D")
    assert instants(ingested) == ["1965-12-30 00:00", "1965-12-31 00:00"]


@pytest.mark.parametrize("name", ["time_west", "TIME WEST", "time_wet", "time_est"])
def test_a_word_that_spells_a_zone_is_none(read, name):
    ingested = read(table("2021-07-01 12:00", header=name), time=name, zone="America/Denver")
    assert instants(ingested) == ["2021-07-01 18:00"]


def test_a_false_z_is_overruled_by_a_zone_and_a_format_together(read):
    text, keys = table("2021-07-01T12:00:00Z"), {"time_format": "%Y-%m-%dT%H:%M:%SZ"}
    assert instants(read(text, zone="Europe/Berlin", **keys)) == ["2021-07-01 12:00"]
    assert instants(read(text, timezone="Europe/Berlin", **keys)) == ["2021-07-01 10:00"]


def test_a_sources_days_end_on_its_own_clock(read):
    text = table("1999-12-31 23:00", "2000-01-01 00:00")
    assert instants(read(text, timezone="UTC+1", until="1999-12-31")) == ["1999-12-31 22:00"]


def test_dates_that_a_spreadsheet_scattered_stop_the_run(read):
    rewritten = [f"2021-{day:02}-04 00:00" for day in range(9, 13)]
    with pytest.raises(UserError, match="spelled in two ways"):
        read(table(*rewritten, "13/04/2021 00:00", "14/04/2021 00:00"))
    assert len(read(table("2021-04-11", "2021-04-12", "13/04/2021", "14/04/2021")).table) == 4
