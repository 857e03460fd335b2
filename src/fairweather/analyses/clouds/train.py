"""Make the models that fill outages."""

from datetime import timedelta
from typing import Any, NamedTuple

from fairweather.analyses.clouds.examples import Examples
from fairweather.analyses.clouds.model.features import feature_names
from fairweather.analyses.clouds.model.filler import Filler, make_filler
from fairweather.analyses.clouds.model.lookup import Lookup
from fairweather.analyses.clouds.model.single_reading import make_lookup
from fairweather.analyses.clouds.settings import Settings
from fairweather.modelling.scores import SELECTED


class CloudModel(NamedTuple):
    """By name, each set of sensors with its filler, the fullest first; then the single reading."""

    fillers: dict[str, tuple[list[str], Filler]]
    lookup: Lookup
    step: timedelta
    windows: list[timedelta]

    def plain(self) -> dict[str, Any]:
        """What `model.skops` holds. The lookup has a file of its own."""
        seconds = [each.total_seconds() for each in (self.step, *self.windows)]
        return {"fillers": self.fillers, "seconds": seconds}


def untrained(step: timedelta, settings: Settings) -> CloudModel:
    """The model of a record with too few nights to validate one on. It fills nothing."""
    return CloudModel({}, Lookup(axes=[], cells=[]), step, settings.windows)


def train(examples: Examples, settings: Settings) -> CloudModel:
    """Choose, calibrate and fit a classifier for each set of sensors that outages leave."""
    fillers = {}
    for number, sensors in enumerate(examples.sensor_sets):
        filler = make_filler(examples, feature_names(examples.rows, sensors), settings)
        fillers[f"reduced_{number}" if number else SELECTED] = sensors, filler
    return CloudModel(fillers, make_lookup(examples, settings), examples.step, settings.windows)
