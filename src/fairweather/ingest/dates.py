"""Dates, and the order of their day, month and year. pandas parses them."""

import re
from datetime import date

import numpy as np
import pandas as pd

from fairweather.errors import UserError

#: What reads one way only, once its marks are hyphens and its month has three letters.
_SURE = ("%Y-%m-%d", "%Y%m%d", "%Y-%b-%d", "%d-%b-%Y", "%b-%d-%Y", "%b-%d-%y")
_ORDERS = {
    "dmy": ("day first", ("%d-%m-%Y", "%d-%m-%y", "%d-%b-%y")),
    "mdy": ("month first", ("%m-%d-%Y", "%m-%d-%y", "%d-%b-%y")),
    "ymd": ("year first", ("%y-%m-%d", "%y-%b-%d")),
}
#: How months begin in German, French, Spanish, Portuguese and Dutch, where English differs.
_MONTHS = {
    r"\bDE\b": "",
    "ENE|JÄN": "JAN",
    "F[EÉ]V": "FEB",
    "MÄR|MAA|MR[TZ]": "MAR",
    "A[BV]R": "APR",
    "M[AE]I": "MAY",
    "JUIN": "JUN",
    "JUIL": "JUL",
    "AGO|AO[UÛ]": "AUG",
    "SET": "SEP",
    "O[KU]T": "OCT",
    "D[EÉI][CZ]": "DEC",
}


class AmbiguousDates(UserError):
    """A file's dates read in two orders. Another file of its source may settle which."""

    #: The one format in which a log of many rows a day runs on from each date to the next.
    likely: str | None = None


def parse(texts: pd.Series, *formats: str) -> np.ndarray:
    """Each text by the first strptime format that fits it. Two-digit years are in the past."""
    wall = np.full(len(texts), np.datetime64("NaT", "us"))
    cells = texts.to_numpy(object)
    for each in formats:
        if (left := np.isnat(wall)).any():
            found = pd.to_datetime(cells[left], format=each, errors="coerce", utc=True)
            wall[left] = found.tz_localize(None).as_unit("us")
            if "%y" in each and (future := found.year > date.today().year + 1).any():
                earlier = found[future].tz_localize(None) - pd.DateOffset(years=100)
                wall[np.flatnonzero(left)[future]] = earlier
    return wall


def order_of(time_format: str) -> str | None:
    """The order that a strptime format gives, if marks part its day, month and year."""
    letters = {"Y": "y", "y": "y", "m": "m", "b": "m", "B": "m", "d": "d"}
    order = "".join(letters.get(code, "") for code in re.findall(r"%(.)", time_format))
    packed = re.search(r"%[dmy]%[dmyY]", time_format.replace("%Y%m%d", ""))
    return order if order in _ORDERS and not packed else None


def read_days(
    texts: pd.Series, counts: np.ndarray, fixed: str | None, hint: str | None
) -> tuple[np.ndarray, str | None]:
    """Upper-case dates in the one order that suits them; and that order if it is news.

    `counts` has each date's sound stamps. `fixed` is an order that the config gives, and `hint`
    counts only where the dates fit several.
    """
    plain = texts.str.replace(_MONTHS, regex=True)
    plain = plain.str.replace(r"([A-Z]{3})[A-ZÇ]*", r"-\1-", regex=True)
    plain = plain.str.replace(r"\W+", "-", regex=True).str.strip("-")
    days = parse(plain, *_SURE)
    if not (doubtful := np.isnat(days) & (plain != "").to_numpy()).any():
        return days, None
    texts, used = texts[doubtful], counts[doubtful] > 0
    readings = {order: parse(plain[doubtful], *formats) for order, (_, formats) in _ORDERS.items()}
    orders = [fixed] if fixed else _fitting(texts, readings, used)
    if len(orders) > 1:
        differ = used & (np.ptp([readings[order].view("i8") for order in orders], axis=0) != 0)
        if differ.any() and hint not in orders:
            spans = {order: np.ptp(readings[order][used].astype("M8[D]")) for order in orders}
            running = [order for order in orders if 0 < spans[order] < used.sum()]
            timed = counts[doubtful][used].mean() > 3
            raise _ambiguous(texts[differ].iloc[0], orders, running if timed else [])
    days[doubtful] = readings[hint if hint in orders else orders[0]]
    return days, orders[0] if len(orders) == 1 and not fixed else None


def _fitting(texts: pd.Series, readings: dict[str, np.ndarray], used: np.ndarray) -> list[str]:
    if texts[used].str.contains("[A-Z]").all():  # 01-FEB-21
        return ["dmy", "mdy"]
    fits = {order: ~np.isnat(days) & used for order, days in readings.items()}
    best = max(fit.sum() for fit in fits.values())
    orders = [order for order in readings if fits[order].sum() == best]
    examples = [texts[fits[a] & ~fits[b]] for a, b in (("dmy", "mdy"), ("mdy", "dmy"))]
    if orders != ["ymd"] and min(map(len, examples)) > 0.1 * max(map(len, examples)):
        raise UserError(
            f"some dates are day first ({examples[0].iloc[0]}) and some month first "
            f"({examples[1].iloc[0]}). Mend the file, or set `time_format` to read one kind."
        )
    if best and "ymd" in orders and len(orders) > 1:
        # With the year in the wrong place, days in a row come out years apart.
        spans = {order: np.ptp(readings[order][fits[order]]) for order in orders}
        others = min(spans[order] for order in orders[:-1])
        if max(spans["ymd"], others) > 2 * min(spans["ymd"], others):
            return ["ymd"] if spans["ymd"] < others else orders[:-1]
    return orders


def _ambiguous(example: str, orders: list[str], running: list[str]) -> AmbiguousDates:
    mark, year = re.findall(r"\W+", example)[0], "%Y" if re.search(r"\d{4}", example) else "%y"
    formats = {o: mark.join(year if c == "y" else "%" + c for c in o) for o in orders}
    choices = " or ".join(f"'{formats[order]}' ({_ORDERS[order][0]})" for order in orders)
    problem = AmbiguousDates(
        f"every date, such as {example}, fits more than one order of day and month. "
        f"Set `time_format` to {choices}."
    )
    problem.likely = formats[running[0]] if len(running) == 1 else None
    return problem


def refuse_other_order(failed: pd.Series, read: np.ndarray, order: str | None) -> None:
    """With day and month the wrong way round, the first twelve days of a month still read."""
    if len(failed) and (other := {"dmy": "mdy", "mdy": "dmy"}.get(order or "")):
        fitting = failed[~np.isnat(read_days(failed, np.ones(len(failed), bool), other, None)[0])]
        if len(fitting) and not (pd.DatetimeIndex(read).day > 12).any():
            raise UserError(
                f"{fitting.iloc[0]} does not fit `time_format`, but all dates fit "
                f"{_ORDERS[other][0]}. Exchange %d and %m."
            )


def refuse_scatter(wall: np.ndarray, spelling: np.ndarray) -> None:
    """A spreadsheet rewrites just the dates that it can misread, and they then leap about.

    The stamps are in the file's order, each with a number for the way in which it is spelled.
    """
    if len(spelling) and spelling.min() < spelling.max():
        rows = pd.DataFrame({"day": wall.astype("M8[D]"), "spelling": spelling})
        rows = rows.dropna().drop_duplicates()
        leap = np.fmin(rows["day"].diff().dt.days.abs(), rows["day"].diff(-1).dt.days.abs())
        usual = leap.groupby(rows["spelling"]).median().clip(lower=1)
        if usual.max() > 20 * usual.min():
            example = rows["day"][rows["spelling"] == usual.idxmax()].iloc[0]
            raise UserError(
                f"its dates are spelled in two ways, and those like {example:%Y-%m-%d} lie "
                f"{usual.max():.0f} days apart. A spreadsheet has exchanged their day, month or "
                "year. Use the file as it was first exported."
            )
