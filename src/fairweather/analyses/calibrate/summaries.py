"""What a keeper reports: each sensor's standing and correction, and each day's air."""

import numpy as np
import pandas as pd

from fairweather.analyses.calibrate.model.lines import Lines, spell_line
from fairweather.analyses.calibrate.pairs import explained
from fairweather.analyses.calibrate.published.aqi import SCALES, category, daily_index
from fairweather.analyses.calibrate.readings import FLAGS, Instrument
from fairweather.analyses.calibrate.settings import Settings
from fairweather.modelling.scores import SELECTED, regression_scores
from fairweather.record import Record
from fairweather.settings import DAY

SENSORS = ["site", "status", "note", "source", "line", "line_rmse"]
SENSORS += ["monitor", "r2", "count", "rmse", "bias", "coverage", "bad_air_bias_percent"]
DAILY = ["site", "date", "mean", "statistic", "aqi", "aqi_category", "exceedance", "flag"]
WORSE_THAN_TWINS = "Its error is over twice that of the sensors beside it."

_WORSE = 2
_RECENT_DAYS = 30
_FEWEST_BAD = 3  # pairs in bad air, from which to judge how it is read


def sensor_table(
    rows: pd.DataFrame,
    pairs: pd.DataFrame,
    heldout: pd.DataFrame,
    instrument: Instrument,
    settings: Settings,
) -> pd.DataFrame:
    """A row a sensor, from its calibrated `rows`, the `pairs` and their `heldout` estimates."""
    rows = rows[rows["value"].notna()]
    sites = rows.groupby("site")
    table = sites["flag"].agg(lambda flags: FLAGS[flags.cat.codes.max()]).to_frame("status")
    table["source"] = sites["source"].last()
    notes = pd.Series({site: _note(site, instrument) for site in table.index}, dtype="str")
    table = table.assign(note=notes).join(_nearest_lines(rows, instrument))
    if len(pairs):
        # Bad air is over the standard or, in a cleaner record, its worst twentieth if not "Good".
        good, standard = SCALES[instrument.pollutant][0].limits[1:3]
        bad = np.clip(heldout["reference"].quantile(0.95), good, standard)
        scores = {site: _scores(own, bad) for site, own in heldout.groupby("site")}
        table = table.join(pd.DataFrame.from_dict(scores, "index"))
        table["r2"] = explained(pairs, settings.min_pairs)
        usual = table.groupby("monitor")["rmse"].transform("quantile", 0.5, interpolation="lower")
        worse = (table["rmse"] > _WORSE * usual) & table["note"].isna()
        table.loc[worse, "note"] = WORSE_THAN_TWINS
    return table.reset_index().reindex(columns=SENSORS)


def daily_table(
    rows: pd.DataFrame, pollutant: str, record: Record, completeness: float
) -> pd.DataFrame:
    """Each sensor's local days, with their AQI. Over 100, the day exceeds the US standard."""
    if not record.step or record.step > DAY:
        return pd.DataFrame(columns=DAILY)
    rows = rows[rows["value"].notna()]
    days = daily_index(rows, "value", pollutant, record, record.step, completeness)
    date = record.local(rows["time"]).normalize().rename("date")
    worst = rows["flag"].cat.codes.groupby([rows["site"], date]).max().reindex(days.index)
    return days.assign(
        aqi=days["aqi"].astype("Int64"),
        aqi_category=category(days["aqi"].to_numpy()),
        exceedance=days["aqi"].astype("Int64") > 100,
        flag=pd.Categorical.from_codes(worst, FLAGS),
    ).reset_index()


def _note(site: str, instrument: Instrument) -> str | None:
    if site in instrument.unfit:
        return "Its readings hardly follow the monitor's."
    if instrument.none_fit:
        return "None of the sensors that were compared with a monitor follows it."
    found = [
        f"A {each.kind} from {pd.Timestamp(each.start, unit='D'):%Y-%m-%d}"
        + (f" to {pd.Timestamp(each.end, unit='D'):%Y-%m-%d}." if each.end else " on.")
        for each in instrument.episodes
        if each.site == site
    ]
    return " ".join(found) or None


def _scores(own: pd.DataFrame, bad: float) -> dict[str, float | str]:
    observed = own["reference"].clip(lower=0)
    found = regression_scores(own["reference"], own[SELECTED])
    found["coverage"] = observed.between(own["lower"], own["upper"]).mean()
    if (high := observed > bad).sum() >= _FEWEST_BAD:
        found["bad_air_bias_percent"] = 100 * (own[SELECTED][high].sum() / observed[high].sum() - 1)
    return {"monitor": own["monitor"].iloc[0], **found}


def _nearest_lines(rows: pd.DataFrame, instrument: Instrument) -> pd.DataFrame:
    """The line that comes nearest to each sensor's latest correction, and by how much it misses."""
    latest = rows.groupby("site")[["day", "sensor"]].transform("last")
    rows = rows[
        (rows["sensor"] == latest["sensor"]) & ~(rows["day"] < latest["day"] - _RECENT_DAYS)
    ]
    rows = rows.assign(signal=rows["raw"], reference=rows["value"], sensor=rows["site"])
    words = {"signal": "reading", "humidity": "RH", "temperature": "T"}
    if instrument.gas:
        words |= {f"channels:{name}": name for name in instrument.channels}
    lines = Lines.fit(rows, list(words)[1:])
    squares = ((lines.predict(rows) - rows["value"]) ** 2).groupby(rows["site"]).mean()
    texts = {}
    for site, (middle, *slopes) in lines.sensors.items():
        terms = {word: b for word, b in zip(words.values(), slopes, strict=True) if abs(b) > 1e-9}
        texts[site] = spell_line(middle - np.dot(slopes, [*lines.means.values()]), terms, ".4g")
    return pd.DataFrame(
        {"line": pd.Series(texts, dtype="str"), "line_rmse": squares[list(texts)] ** 0.5}
    )
