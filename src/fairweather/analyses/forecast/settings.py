"""The `forecast:` section of the config."""

from datetime import timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator

from fairweather.settings import DAY, Completeness, Margin, Seed, Strict, VariableName

Steps = Annotated[int, Field(ge=1, le=365)]
#: Support vector regression is quadratic in its examples, so their number has a ceiling.
Width = Annotated[int, Field(ge=6, le=5000)]


class Windows(Strict):
    """The published windowing operator, in days or months. Lists hold the values to try."""

    window_size: list[Steps] = Field(min_length=1)
    """How many past values make an example."""
    step_size: list[Steps] = Field(min_length=1)
    """How far the window moves between training examples."""
    training_width: list[Width] = Field(min_length=1)
    """How many of the latest windows a model is trained on."""
    testing_width: Width
    """How many windows after those it is validated on, inside the training period."""
    slides: PositiveInt
    """How many such validations are made, each one testing width earlier."""
    summary: Steps
    """The span of the total, average, maximum and minimum."""
    moving_average: Steps
    """The span of the moving average."""


class Published(Strict):
    """Support vector regression and the rectifier network of Hasan and Nath."""

    daily: Windows
    """The windows for daily values."""
    monthly: Windows
    """The windows for monthly values."""
    svr_cost: list[PositiveFloat] = Field(min_length=1)
    """The values of C to try."""
    network_penalty: list[PositiveFloat] = Field(min_length=1)
    """The weight penalties to try."""
    network_units: PositiveInt
    """The rectifiers in the network's hidden layer."""


class Settings(Strict):
    """Forecast daily values."""

    variables: list[VariableName] | None = Field(min_length=1)
    """What to forecast. If empty, temperature and rain or, lacking them, what there is."""
    sites: list[str] | None = Field(min_length=1)
    """Where to forecast. If empty, the most complete sites. The others still inform them."""
    most_sites: PositiveInt
    """How many sites are chosen if `sites` is empty."""
    horizons: Annotated[list[Steps], AfterValidator(lambda h: sorted(set(h)))] = Field(min_length=1)
    """How many days ahead to forecast."""
    test_share: float = Field(gt=0, le=0.5)
    """The share at the end of each site's record that the backtest covers."""
    refits: int = Field(ge=1, le=100)
    """How often the models are fitted and chosen during the backtest."""
    min_days: int = Field(ge=450)
    """The observed days needed before the first forecast: a year to fit, and more to validate."""
    completeness: Completeness
    """The share of its readings that a day needs, and of its days that a monthly mean needs."""
    coverage: float = Field(ge=0.5, le=0.99)
    """The share of observations that the intervals should hold."""
    interval_window: int = Field(ge=100)
    """How many of the latest errors size an interval. Whole years favour no season."""
    margin: Margin
    """The share of the squared error that a model must save to replace a simpler one."""
    wet_day: PositiveFloat
    """The least rain, in mm, that counts for the probability of rain."""
    neighbours: int = Field(ge=0)
    """The most other sites that inform one forecast, nearest first."""
    components: int = Field(ge=0)
    """The principal components of each variable among those sites that are predictors."""
    half_lives: list[PositiveFloat]
    """The half-lives, in days, of the running means that are predictors."""
    rectifiers: int = Field(ge=0)
    """The random ReLU features in the ridge regression."""
    published: Published
    """The published methods, which are scored and never selected."""
    seed: Seed
    """The seed of the rectifiers and the network."""

    @model_validator(mode="before")
    @classmethod
    def _without_trees(cls, given: Any) -> Any:
        """Configs of version 0.1 may count `trees`, which the model no longer has."""
        return (
            {k: v for k, v in given.items() if k != "trees"} if isinstance(given, dict) else given
        )

    @property
    def days_needed(self) -> int:
        """The observed days before a backtest. Fitting and validating each lose a horizon."""
        return self.min_days + 2 * max(self.horizons)


def suggest(
    quantities: dict[str, str], step: timedelta | None, span: timedelta | None, settings: Settings
) -> dict[str, Any] | None:
    """A forecast needs temperature or rain, by the day or finer, for long enough."""
    weather = any(name.startswith(("air_temperature", "precipitation")) for name in quantities)
    if not (weather and step and span) or step > DAY:
        return None
    return {} if span * (1 - settings.test_share) >= settings.days_needed * DAY else None
