"""The `clouds:` section of the config."""

from datetime import timedelta
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from fairweather.settings import DAY, Duration, Margin, Strict, VariableName


def _check_order(pair: tuple[float, float]) -> tuple[float, float]:
    if not pair[0] < pair[1]:
        raise ValueError(f"found {list(pair)}. Give two different numbers, the lower first.")
    return pair


Finite = Annotated[float, Field(allow_inf_nan=False)]
Share = Annotated[float, Field(gt=0, lt=1)]
Span = Annotated[Duration, Field(gt=timedelta(0))]
Thresholds = Annotated[tuple[Finite, Finite], AfterValidator(_check_order)]


class UsualThresholds(Strict):
    """Where clear ends and where very cloudy begins, for each kind of sensor. Null: learned."""

    infrared: Thresholds | None
    """Kelvin, for an infrared thermometer that looks at the zenith."""
    longwave: Thresholds | None
    """Kelvin, for a pyrgeometer. It sees the whole sky in all wavelengths, so reads warmer."""
    cloud_cover: Thresholds
    """Oktas, for reported cloud cover."""


class Settings(Strict):
    """Night cloud classes, and the filling of a sky sensor's outages."""

    thresholds: Thresholds | None
    """Sky minus ambient, in kelvin, where clear ends and where very cloudy begins. Null: they
    are learned from the record, for each day."""
    usual_thresholds: UsualThresholds
    """What applies where `thresholds` is null, and to reported cloud cover."""
    format_thresholds: dict[str, Thresholds | None]
    """By a source's `format`, the published values that stand where `thresholds` is null."""
    clear_sky_window: Annotated[Duration, Field(ge=3 * DAY)]
    """The span of time around each day from which its clear-sky level is learned."""
    threshold_shares: Annotated[tuple[Share, Share], AfterValidator(_check_order)]
    """Where learned thresholds lie, from the clear-sky level (0) to the overcast one (1)."""
    least_contrast: float = Field(gt=0, allow_inf_nan=False)
    """Kelvin. A learned clear-sky level is at least this much colder than the overcast one."""
    usable_spell: Span
    """A night is usable if it has a clear spell this long."""
    max_age: Span
    """`predict --latest` does not trust a reading of the sky that is older than this."""
    ignore: list[VariableName]
    """Variables to use neither as the sky's signal nor as predictors."""
    night_only: bool
    """False classes the day too. Daily and longer steps are always all classed."""
    dark_below: Finite
    """It is night while `daylight` reads less than this."""
    sun_below: float = Field(ge=-90, le=90)
    """With no `daylight` reading, it is night while the sun is lower than this, in degrees."""
    interpolate: Duration
    """The longest gap in a predictor that is bridged by a straight line."""
    block: Annotated[Duration, Field(ge=DAY)]
    """Held-out blocks are the multiple of this that is nearest to the typical real outage."""
    folds: int = Field(ge=3, le=20)
    """How many folds the blocks are dealt to. One in so many shuffled rows is held out too."""
    nearest_sites: int = Field(ge=0, le=50)
    """How many other sites' sky sensors are averaged into one predictor."""
    windows: list[Span] = Field(min_length=1)
    """The spans, before and after each step, over which each sensor's movement is described."""
    ridge_alpha: float = Field(gt=0, allow_inf_nan=False)
    """The penalty of the ridge regression on the weather, in rows of data."""
    logistic_c: float = Field(ge=0, allow_inf_nan=False)
    """The inverse penalty of the logistic regression beside it. 0 leaves it out."""
    extra_trees: int = Field(ge=0, le=1000)
    """The extremely randomised trees on top of the ridge. 0 leaves them out."""
    margin: Margin
    """The share of the log loss that the weather must save to be used at all."""
    trees: int = Field(ge=1, le=10_000)
    """The size of the published study's random forest."""
    most_trees: int = Field(ge=3, le=10_000)
    """Where the sweep over forest sizes ends. The study goes to 1000."""
    neighbours: int = Field(ge=1, le=500)
    """The k of the published study's k-nearest neighbours."""
    most_neighbours: int = Field(ge=2, le=500)
    """Where the sweep over k ends."""
    scored_rows: int = Field(ge=500)
    """The most labelled steps to score on. A longer record is sampled."""
    training_rows: int = Field(ge=500)
    """The most labelled steps that a model which fills outages learns from."""
    training_step: Span
    """Such a model learns from at most one row in each span of this length."""
    seed: int = Field(ge=0, lt=2**31)
    """Seeds every sample, shuffle and model."""

    @model_validator(mode="after")
    def _take_published_thresholds(self, info: ValidationInfo) -> Self:
        formats = (info.context or {}).get("formats", ())
        published = next(filter(None, map(self.format_thresholds.get, formats)), None)
        given = self.thresholds or self.usual_thresholds.infrared
        return (
            self.model_copy(update={"thresholds": published}) if published and not given else self
        )


def suggest(
    quantities: dict[str, str], step: timedelta | None, span: timedelta | None, settings: Settings
) -> dict[str, Any] | None:
    """The config entry for a sky sensor, or for reported cloud with enough nights to model."""
    sensors = [
        {"sky_minus_ambient"},
        {"sky_temperature", "sensor_temperature"},
        {"sky_temperature", "air_temperature"},
        {"longwave_down", "air_temperature"},
    ]
    if step is None or span is None:
        return None
    reported = "cloud_cover" in quantities and span >= max(30 * DAY, 500 * step)
    if not (reported or (span >= DAY and any(sensor <= set(quantities) for sensor in sensors))):
        return None
    # With nothing to tell night by, the whole day is classed.
    return {} if quantities.keys() & {"latitude", "daylight"} else {"night_only": False}
