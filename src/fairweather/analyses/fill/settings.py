"""The `fill` section of the config."""

from datetime import timedelta
from typing import Any, Literal, get_args

from pydantic import Field

from fairweather.settings import Coverage, Duration, Margin, Seed, Strict, VariableName

Method = Literal["interpolation", "calendar_day", "physics", "own_record", "neighbours", "sensors"]
METHODS: tuple[Method, ...] = get_args(Method)
#: The methods that read nothing but the series itself.
BLIND = ("interpolation", "calendar_day", "own_record")
#: The most series of other variables that are read from one site.
OTHER_SERIES = 10

#: What `fairweather add` proposes to fill, of the variables that a file has.
_USUAL = (
    "air_temperature",
    "air_temperature_max",
    "air_temperature_min",
    "dew_point",
    "relative_humidity",
    "air_pressure",
    "wind_speed",
    "precipitation",
    "shortwave_down",
    "longwave_down",
)


class Settings(Strict):
    """Fill gaps, each with the method that did best on gaps of its length."""

    variables: list[VariableName] | None = Field(min_length=1)
    """The variables to fill; null is every numeric one. The others still serve as inputs."""
    methods: list[Method] = Field(min_length=1)
    """The methods that may be chosen."""
    lengths: list[Duration] = Field(min_length=1)
    """The lengths of the test gaps, besides one step. Those over a week are cut only if needed."""
    reach: float = Field(ge=1, le=10)
    """A gap is filled if it is at most this many times the longest test gap."""
    short_gap: Duration
    """A gap up to this long is seen from its edges: rain in it needs no other gauge."""
    open_gap: Duration
    """A longer gap at an end of the record is filled only from inputs that carry it."""
    season: Duration
    """So is a longer part of the year that the site never observed."""
    carried: float = Field(gt=0, le=1)
    """Inputs carry a value if they leave at most this share of the site's own error."""
    minimum_observed: int = Field(ge=20)
    """A site with fewer observed steps of a variable is not filled."""
    neighbours: int = Field(ge=0, le=40)
    """The most other stations that a site's model reads."""
    references: int = Field(ge=0, le=10)
    """The most references that it reads besides."""
    close_neighbours: int = Field(ge=0, le=10)
    """So many of the nearest give their other variables too."""
    random_features: int = Field(ge=0, le=2000)
    """The nonlinear features of the weather in each regression."""
    training_rows: int = Field(ge=1000)
    """The most steps that one regression learns from."""
    rounds: int = Field(ge=1, le=50)
    """How many times test gaps are cut and filled. Sites share them, at one a site at least."""
    hidden: float = Field(gt=0, le=0.4)
    """The share of a series that one round hides."""
    margin: Margin
    """The share of the squared error that a method must save to rank above a simpler one."""
    coverage: Coverage
    """The share of true values that the intervals should hold."""
    jobs: int | None = Field(ge=1, le=64)
    """How many jobs share the work; null sets it by the clean record's sites and length."""
    max_memory: float = Field(gt=0)
    """The gigabytes that one job may need. A record that would take more is refused."""
    seed: Seed
    """Places the test gaps, and draws the random features."""


def suggest(
    quantities: dict[str, str], step: timedelta | None, span: timedelta | None, settings: Settings
) -> dict[str, Any] | None:
    """Fill the usual weather variables of any record that has a clock and a hundred steps."""
    usual = [quantities[each] for each in _USUAL if each in quantities]
    if step is None or span is None or span < 100 * step or not usual:
        return None
    return {"variables": usual}
