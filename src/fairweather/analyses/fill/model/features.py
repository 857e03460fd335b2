"""What the regression is given: cycles, inputs with their leads and lags, and interactions."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from fairweather.analyses.fill.model.cycles import Cycles, Design
from fairweather.analyses.fill.model.inputs import Input, channels
from fairweather.analyses.fill.model.panel import Panel, standardise
from fairweather.analyses.fill.model.station import Station
from fairweather.modelling.features import RandomReLU, lag, trailing_mean


class Priors(NamedTuple):
    """The prior standard deviation of each kind of coefficient; a neighbour's reading has 1.

    A column is multiplied by it, because a ridge shrinks small columns most. They were set on the
    records of `benchmarks/fill.py`. A pair is for steps under a day, and for longer ones.
    """

    cycles: float = 0.2
    own_sensor: float = 0.5
    other_variable: float = 0.15
    lags: tuple[float, float] = (0.7, 0.12)
    running_means: tuple[float, float] = (1, 0.25)
    interactions: tuple[float, float] = (3.2, 5.5)
    free: float = 10
    """For the constant, and for the neighbours' mean, which a site follows into unseen weather."""


class Features:
    """The regressors of one site and variable. None depends on the series to be filled.

    `design` is for the mean, and `variance_design` for the logarithm of the error's size.
    """

    def __init__(
        self, station: Station, inputs: list[Input], priors: Priors, n_components: int
    ) -> None:
        self.cycles = cycles = station.cycles
        size, daily = cycles.terms.size, cycles.day == 1
        self.panel: Panel | None = None
        linear = weather = np.empty((size, 0), np.float32)
        if inputs:
            nearest = [each.name for each in inputs if each.alike]
            inputs = sorted(inputs, key=lambda each: each.name)  # as for the site's other variables
            alike = [[each.name for each in inputs].index(name) for name in nearest]
            self.panel = station.panel(inputs)
            linear = _leads_and_lags(self.panel, inputs, cycles, priors)
            weather = _weather(self.panel, inputs, alike, cycles)
        units = RandomReLU(n_components if inputs else 0, random_state=station.settings.seed)
        units.fit(weather)

        def for_mean(rows: np.ndarray) -> np.ndarray:
            terms = priors.cycles * cycles.terms.at(rows)
            terms[:, 0] = priors.free
            interactions = priors.interactions[daily] * units.transform(weather[rows])
            return np.hstack([terms, linear[rows], interactions], dtype=np.float32)

        def for_variance(rows: np.ndarray) -> np.ndarray:
            return np.hstack([cycles.terms.at(rows), weather[rows], np.abs(weather[rows])])

        self.design, self.variance_design = Design(for_mean, size), Design(for_variance, size)


def _leads_and_lags(
    panel: Panel, inputs: list[Input], cycles: Cycles, priors: Priors
) -> np.ndarray:
    hour, daily, alike = cycles.hour, cycles.day == 1, [each.alike for each in inputs]
    prior = np.array(
        [1 if i.alike else priors.own_sensor if i.own else priors.other_variable for i in inputs],
        np.float32,
    )
    levels, anomalies = panel.levels * prior, panel.anomalies * prior
    lags = [lag(anomalies if daily else levels, steps) for steps in (hour, -hour)]
    means = [trailing_mean(anomalies[::way], 4 * hour)[::way] for way in (1, -1)]
    if not daily:
        # Within a day, one step is much like the next, and the news is in the differences.
        lags, means = [each - levels for each in lags], [each - anomalies for each in means]
        means.append(uniform_filter1d(anomalies, cycles.day + 1, axis=0))
        # A record of under ten weeks has few slow swings to learn from.
        means = [min(0.3 + len(levels) / cycles.day / 100, 1) * each for each in means]
    columns = [levels, *(priors.lags[daily] * each for each in lags)]
    columns += [priors.running_means[daily] * each for each in means]
    if any(alike):
        columns.append(priors.free * levels[:, alike].mean(axis=1, keepdims=True))
    return np.hstack(columns)


def _weather(panel: Panel, inputs: list[Input], alike: list[int], cycles: Cycles) -> np.ndarray:
    """A few numbers for the state of the weather, on which the relations between sites depend.

    The hour, the season and the wind's direction weigh most, and the neighbours' contrasts least.
    `alike` has the positions of the very variable that is filled, the nearest first.
    """
    hour = cycles.hour
    columns = [1.4 * cycles.phase(np.arange(len(panel.levels)))]
    for group in channels(inputs):
        mean = panel.levels[:, group].mean(axis=1, keepdims=True)
        if cycles.day > 1 and not inputs[group[0]].own:
            mean = uniform_filter1d(mean, 3 * hour, axis=0)
        columns.append(standardise(mean) * (1.7 if inputs[group[0]].direction else 1))
    if alike:
        mean = panel.levels[:, alike].mean(axis=1, keepdims=True)
        changes = lag(mean, -hour) - lag(mean, hour), mean - trailing_mean(mean, 6 * hour)
        columns.append(standardise(panel.anomalies[:, alike].mean(axis=1, keepdims=True)))
        columns.append(standardise(np.hstack([panel.levels[:, alike[:5]] - mean, *changes])) / 2)
    return np.hstack(columns).clip(-4, 4)
