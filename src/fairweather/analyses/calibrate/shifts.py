"""Size and undo the shifts that the checks found in a sensor."""

from collections.abc import Collection

import pandas as pd

from fairweather.analyses.calibrate.model.lines import Lines
from fairweather.analyses.calibrate.readings import WEATHER, Episode, Instrument


def sized_on(instrument: Instrument, pairs: pd.DataFrame, fewest: int) -> Instrument:
    """Size each shift that has the `fewest` pairs inside it and outside. Others keep their size.

    A gas cell gets the offset, and a particle sensor the factor, that brings its mean back to
    what it used to read at such concentrations and in such weather.
    """

    def sized(shift: Episode) -> Episode:
        inside, outside = (pairs[pairs["sensor"] == name] for name in (shift.sensor, shift.site))
        if shift.kind != "shift" or min(len(inside), len(outside)) < fewest:
            return shift
        inverse = {"signal": "reference", "reference": "signal"}
        line = Lines.fit(outside.rename(columns=inverse), WEATHER, robust=True)
        due, read = line.predict(inside.rename(columns=inverse)).mean(), inside["signal"].mean()
        if instrument.gas or min(due, read) <= 0:
            return shift.model_copy(update={"scale": 1, "offset": due - read})
        return shift.model_copy(update={"scale": due / read, "offset": 0})

    return instrument.model_copy(update={"episodes": tuple(map(sized, instrument.episodes))})


def unsized(instrument: Instrument) -> Instrument:
    """Forget the sizes that the checks found, since they saw the pairs that will be held out."""
    episodes = (each.model_copy(update={"scale": 1, "offset": 0}) for each in instrument.episodes)
    return instrument.model_copy(update={"episodes": tuple(episodes)})


def rejoin(instrument: Instrument, readings: pd.DataFrame, known: Collection[str]) -> pd.DataFrame:
    """Undo each sized shift that has no terms, and give its rows their site's, if that is `known`.

    `shifted` keeps the signal as it was.
    """
    sized = (each for each in instrument.episodes if (each.scale, each.offset) != (1, 0))
    shifts = [s for s in sized if s.kind == "shift" and s.sensor not in known and s.site in known]
    mended = undo(instrument.model_copy(update={"episodes": tuple(shifts)}), readings)
    sites = mended["sensor"].replace({each.sensor: each.site for each in shifts})
    return mended.assign(sensor=sites, shifted=readings["signal"])


def undo(instrument: Instrument, readings: pd.DataFrame) -> pd.DataFrame:
    """The readings with the shifts taken out of `signal`."""
    shifts = {each.sensor: each for each in instrument.episodes if each.kind == "shift"}
    if not shifts:
        return readings
    scale = readings["sensor"].map({name: each.scale for name, each in shifts.items()})
    offset = readings["sensor"].map({name: each.offset for name, each in shifts.items()})
    return readings.assign(signal=readings["signal"] * scale.fillna(1) + offset.fillna(0))
