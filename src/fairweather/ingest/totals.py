"""Counters, and totals of other intervals than the rows', as what fell from row to row.

A source's files are settled together, so that nothing is lost between one and the next.
"""

from datetime import timedelta

import numpy as np
import pandas as pd

from fairweather.errors import UserError
from fairweather.ingest.clock import Clock, usual_spacing
from fairweather.ingest.formats import Field
from fairweather.ingest.zones import midnights, wall_clock
from fairweather.settings import DAY, HOUR

#: A gap is bridged over so many of the usual intervals at most.
_LONGEST_GAP = 10_000
#: A counter's rise is shared over an outage of up to this length. A longer may be a wrong clock.
_LONGEST_OUTAGE = 90 * DAY
#: A counter's rise over so many intervals of one day is shared among them, and so not lost.
_SHORT_GAP = 3
#: A counter that sinks by less, in the variable's unit, is taken to waver and not to evaporate.
_WAVER = 0.5
#: A counter that moves by more in one reading, and back, has not measured it. Nor has one
#: that gains more in an outage of an hour, or ten times as much in a hundred hours.
_DELUGE = 100


def settle(
    rows: pd.DataFrame, field: Field, interval: timedelta | None, clock: Clock
) -> pd.DataFrame:
    """One site's rows, in order of `time`, with `time` moved to the start of each interval and
    `value` the amount in it. A row whose interval is long is repeated, once for each part."""
    usual = (
        np.timedelta64(interval) if interval else usual_spacing(rows["time"].unique(), clock.step)
    )
    known = rows[rows["value"].notna() & rows["flag"].isna()].drop_duplicates("time")
    if known.empty:
        found = known
    elif field.running_total == "hourly":
        found = _hourly(known)
    elif field.running_total == "tips":
        found = _tips(rows, _rises(known, usual, clock), pd.Timedelta(usual))
    elif field.running_total:
        found = _spread(_rises(known, usual, clock), usual, clock)
    else:  # of totals that overlap, those of one phase count each drop once
        phase = (known["time"] - pd.Timestamp(0)) % field.interval
        known = known[phase == phase.mode()[0]]
        found = _spread(known.assign(start=known["time"] - field.interval), usual, clock)
    rest = rows.drop(found.index.unique()).assign(value=np.nan)
    if field.running_total not in ("hourly", "tips"):
        rest["time"] -= usual
    return pd.concat([found, rest])


def _hourly(rows: pd.DataFrame) -> pd.DataFrame:
    """Each hour's largest value. An airport's gauge is reset at its routine report, which is the
    last in the hour of those that come regularly; special reports repeat the hour so far."""
    minute, month = (rows["time"].dt.minute - 1) % 60 + 1, rows["time"].to_numpy("M8[M]")
    count = minute.groupby([month, minute]).transform("size")
    regular = count >= 0.7 * count.groupby(month).transform("max")
    routine = pd.to_timedelta(minute.where(regular).groupby(month).transform("max") % 60, "min")
    past = rows["time"].dt.floor("min") - routine
    # A report a few minutes late closes its hour, if none came on time.
    late = (past.dt.minute < 5) & ~past.dt.floor("h").isin(past)
    end = past.dt.ceil("h").mask(late, past.dt.floor("h")) + routine
    # An hour's total is dated in the hour of the clock that holds the most of it.
    rows = rows.assign(time=end.mask(end.dt.minute < 30, end - HOUR))
    return rows.loc[rows["value"][::-1].groupby(end).idxmax()]


def tip_interval(rows: pd.DataFrame, clock: Clock) -> timedelta:
    """The interval over which tips are added up: that of the logger's other readings, if any."""
    others = rows.loc[rows["value"].isna(), "time"].unique()
    return pd.Timedelta(usual_spacing(others, min(clock.step, HOUR))).to_pytimedelta()


def _tips(rows: pd.DataFrame, rises: pd.DataFrame, interval: pd.Timedelta) -> pd.DataFrame:
    """A total for every interval in which a file's logger ran: with no tip, it was dry."""
    fallen = rises["value"].groupby((rises["time"] - pd.Timedelta("1us")).dt.floor(interval)).sum()
    parts = []
    for _, own in rows.groupby("owner"):
        first, last = own["time"].iloc[0].floor(interval), own["time"].iloc[-1].ceil(interval)
        if (last - first) / interval > 100 * _LONGEST_GAP:
            raise UserError(f"The rain gauge's stamps run from {first} to {last}. Check its clock.")
        grid = pd.date_range(first, last, freq=interval, unit="us")[:-1]
        near = own.iloc[np.maximum(own["time"].searchsorted(grid, "right") - 1, 0)]
        parts.append(near.assign(time=grid, value=fallen.reindex(grid, fill_value=0).to_numpy()))
    return pd.concat(parts)


def _rises(rows: pd.DataFrame, usual: np.timedelta64, clock: Clock) -> pd.DataFrame:
    """What a counter gained `since` its `start`, the sound reading before, or a later reset."""
    rows = rows[~_glitches(rows["value"].to_numpy(), _scheduled(rows, clock))]
    total, scheduled = rows["value"].to_numpy(), _scheduled(rows, clock)
    change = np.diff(total, prepend=total[0])
    reset = _falls(total) | (scheduled & (change < -0.1 * (total - change)))
    time, start = rows["time"], rows["time"].shift()
    wall = wall_clock(time.to_numpy(), clock.zone)
    begun = pd.Series(midnights(_count_began(wall, total), clock.zone), rows.index)
    due = (start <= begun).to_numpy()
    # A logger on standard time resets an hour late in summer.
    hidden = due & ((time - start >= 1.5 * usual) & (time - begun > HOUR)).to_numpy()
    reset, scheduled = reset | hidden, scheduled | hidden
    # For noise of deviation s, the median fall is near s, and 7 s is next to never reached.
    noise = -change[(change < 0) & ~reset]
    gate = 7 * np.median(noise) if len(noise) > max(0.05 * len(total), 3) else 0
    band, level, gain = max(_WAVER, 2 * gate), total[0], np.zeros(len(total))
    for row in np.flatnonzero((change != 0) | hidden):
        if reset[row] or change[row] < -band:
            # What a counter shows after its reset fell since; what is left in a bucket did not.
            anew = reset[row] and (scheduled[row] or total[row] <= max(change.max(), band))
            level, gain[row] = total[row], max(total[row], 0) * anew
        elif total[row] > level + gate:
            level, gain[row] = total[row], total[row] - level
        else:
            level = min(level, total[row] + band)
    # A gap may hide a reset, unless it lies within a day or the count is where it was.
    day = wall.floor("D")
    resets = due | (reset & scheduled & ~due & (time != begun)).any() | (not total.any())
    unsure = reset | ((day != np.roll(day, 1)) & resets & ((change != 0) | (total == 0)))
    since = start.mask(hidden, begun)
    return rows.assign(value=gain.round(10), start=start, since=since, unsure=unsure & ~hidden)[1:]


def _count_began(wall: pd.DatetimeIndex, total: np.ndarray) -> np.ndarray:
    """The first date of each reading's day, month or year, if the count begins anew with those."""
    fell, held = np.diff(total) < -0.1 * total[:-1], np.diff(total) == 0
    for unit in "DMY":
        # A reading at midnight may open its day, or close the one before.
        for clock in (wall, wall - HOUR / 3600):
            period = clock.to_numpy().astype(f"M8[{unit}]")
            ends = (period[1:] != period[:-1]) & (total[:-1] > 0)
            if fell[ends].sum() > max(held[ends].sum(), ends.sum() / 3):
                return wall.to_numpy().astype(f"M8[{unit}]").astype("M8[D]")
    return np.full(len(wall), "NaT", "M8[D]")


def _falls(total: np.ndarray) -> np.ndarray:
    """The readings at which a counter has lost over half, and more than its noise."""
    change = np.diff(total, prepend=total[0])
    return (change < -np.abs(total)) & ((change < -_WAVER) | (total.min() >= 0) & (total == 0))


def _scheduled(rows: pd.DataFrame, clock: Clock) -> np.ndarray:
    """The readings that follow midnight, or another time of day at which most resets come."""
    wall = wall_clock(rows["time"].to_numpy(), clock.zone)
    day = wall.floor("D")
    follows = (day != np.roll(day, 1)) | np.roll(wall == day, 1)
    falls = _falls(rows["value"].to_numpy())
    for part, least in [(wall.hour, 2), (wall.minute, 5)][: 1 + (wall.minute.nunique() > 1)]:
        counts = part[falls].value_counts()
        if len(counts) and counts.iloc[0] >= max(least, 0.6 * falls.sum()):
            follows |= part == counts.index[0]
    return follows


def _glitches(total: np.ndarray, scheduled: np.ndarray) -> np.ndarray:
    """The readings at which a counter leapt up, or dropped out, and from which it came back."""
    glitch, change = np.zeros(len(total), bool), np.diff(total, prepend=total[0])
    rises = np.flatnonzero(change > 0)
    # A counter that is often reset at will, as after each shower, climbs back by degrees.
    at_will = np.flatnonzero(_falls(total) & ~scheduled)
    first_rise = np.append(total[rises], 0)[np.searchsorted(rises, at_will)]
    is_reset_at_will = np.sum(first_rise < total[at_will - 1] - _WAVER) > 1
    for row in np.flatnonzero(_falls(total) | (change < -_WAVER)):
        before, drop, later = total[row - 1], -change[row], np.searchsorted(rises, row)
        leap, back = rises[later - 1] if later else 0, rises[min(later, len(rises) - 1) :][:1]
        expected = scheduled[row] and drop < _DELUGE
        if leap and row - leap <= _SHORT_GAP and not expected:
            glitch[leap:row] = 0 < total[leap - 1] <= total[row] + _WAVER / 5
        if glitch[row - 1] or not len(back) or back[0] < row:
            continue
        # New rain would hardly make up the whole count in one reading, unless the count was low.
        after, prompt = total[back[0]], back[0] - row <= _SHORT_GAP
        if prompt:
            sure = after < 2 * before + _WAVER and (drop > 10 * _WAVER or not scheduled[row])
        else:
            sure = after <= 1.2 * before and drop > 2 * _WAVER and not scheduled[row]
        sure |= drop > 10 * _WAVER and not scheduled[row] and not is_reset_at_will
        if after >= before - min(_WAVER, drop / 5) and (sure or drop > _DELUGE):
            glitch[row : back[0]] = True
    return glitch


def _spread(rows: pd.DataFrame, usual: np.timedelta64, clock: Clock) -> pd.DataFrame:
    """Cut intervals, from `start` to `time`, into parts of the usual length.

    The amount is shared evenly. The shares are measurements if they lie in one step, or are a
    counter's few in one day. Otherwise nobody knows when it fell: a counter's shares have the
    `source` "filled", and other totals are left out.
    """
    length, since = rows["time"] - rows["start"], rows.get("since", rows["start"])
    parts = (length / usual).round().clip(lower=1).astype(int)
    # The parts that begin before a reset have no share in what was counted after it.
    lost = np.ceil((since - rows["start"]) / (length / parts) - 1e-6).clip(upper=parts - 1)
    first, last = (wall_clock(t, clock.zone) for t in (since, rows["time"] - HOUR / 3600))
    step, counter = min(clock.step, DAY), "unsure" in rows
    short = (parts - lost <= _SHORT_GAP) & (first.floor("D") == last.floor("D")) & counter
    known = (first.floor(step) == last.floor(step)) | (rows["value"] == 0) | short | (parts == 1)
    credible = rows["value"] <= _DELUGE * np.sqrt((rows["time"] - since) / HOUR)
    bridged = (known & (parts <= _LONGEST_GAP)) | (counter & credible & (length <= _LONGEST_OUTAGE))
    bridged &= (parts == 1) | ~rows.get("unsure", parts < 0)
    rows = rows.assign(value=rows["value"] / (parts - lost), part=length / parts, lost=lost)
    rows = rows.assign(known=known).loc[rows.index.repeat(parts.where(bridged, 0))]
    number = rows.groupby(level=0).cumcount()
    counted = number >= rows["lost"]
    rows = rows.assign(
        time=(rows["start"] + rows["part"] * number).dt.as_unit("us"),
        value=rows["value"] * counted,
        source=pd.Categorical.from_codes(np.where(counted & ~rows["known"], 0, -1), ["filled"]),
    )
    # The last moments before a reset go unseen even with no outage, and are taken as dry.
    return rows[counted | (rows["lost"] == 1)]
