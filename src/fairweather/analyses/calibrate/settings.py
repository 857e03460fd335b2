"""The `calibrate:` section."""

from datetime import timedelta
from typing import Any, Literal

from pydantic import Field

from fairweather.settings import (
    Completeness,
    Coverage,
    Duration,
    Folds,
    Margin,
    Seed,
    Strict,
    VariableName,
)

PARTICLES, GASES = ("pm25", "pm10"), ("o3", "no2", "so2", "co")

Term = Literal[
    "curvature",
    "humidity",
    "temperature",
    "swelling",
    "season",
    "history",
    "channels",
    "sensor",
    "drift",
    "episodes",
]


class Parameters(Strict):
    """The fitted correction."""

    terms: list[Term]
    """The parts of the model, besides a straight line. docs/calibrate.md describes each."""
    knot_spacing: Duration = Field(ge=timedelta(days=1))
    """A sensor's offset and gain are fitted this often, and interpolated between."""
    drift_memory: Duration = Field(gt=timedelta(0))
    """The e-folding time of a sensor's departures from its usual state."""
    episode_memory: Duration = Field(ge=timedelta(days=1))
    """The same for short departures, as when the kind of aerosol changes for some days."""
    history: Duration = Field(gt=timedelta(0))
    """The window of the running means with which a reading and the weather are compared."""
    outlier: float = Field(ge=1)
    """An error of this many standard deviations counts half, and a far larger one not at all."""


class Settings(Strict):
    """How sensors are paired with monitors, calibrated and scored."""

    make: Literal["auto", "purpleair", "other"]
    """`auto` takes a PurpleAir format, A and B channels or cf_atm to mean a PurpleAir."""
    monitors: dict[str, str | None]
    """The monitor's site for each sensor named here, or null for a sensor that is beside none."""
    channels: list[VariableName] | None
    """The unit's other readings that a correction may use. With null, a gas uses every other
    gas sensor, a particle size the other size, and both any variable of yours named `*_sensor`."""
    radius: float = Field(gt=0)
    """Where positions are known, a sensor is beside a monitor this many kilometres away or less."""
    max_shift: Duration = Field(le=timedelta(days=7))
    """The largest error of a clock that is looked for. `0h` turns the check off."""
    model: Parameters
    """The fitted correction's terms and windows."""
    margin: Margin
    """The share of the held-out squared error that a more complex method must save."""
    coverage: Coverage
    """The share of true values that the intervals should hold."""
    folds: Folds
    """The folds of each validation."""
    block: Duration = Field(gt=timedelta(0))
    """The length of a held-out block of time. A short record gets shorter blocks, one a fold."""
    completeness: Completeness
    """The share of its steps that an hourly or daily mean needs."""
    min_r2: float = Field(ge=0, lt=1)
    """A sensor is unfit if its R² with the monitor is lower, even allowing for the weather."""
    min_pairs: int = Field(ge=10)
    """With fewer steps that have both a reading and a reference, the run stops."""
    max_pairs: int = Field(ge=1000)
    """A larger number of pairs is thinned at random to this many."""
    slopes: list[float] = Field(min_length=1)
    """The guesses on the loss surface."""
    tree_depth: int = Field(ge=1, le=30)
    """The depth of the lesson's regression tree."""
    seed: Seed
    """For thinning, the tree's ties and the start of gradient descent."""


def suggest(
    quantities: dict[str, str], step: timedelta | None, span: timedelta | None, settings: Settings
) -> dict[str, Any] | None:
    """Calibrate a sensor that has its reference, or a PurpleAir, which has EPA's equation."""
    pairs = ({f"{name}_sensor", f"{name}_reference"} for name in PARTICLES + GASES)
    paired = any(pair <= set(quantities) for pair in pairs)
    enough = not (step and span) or span >= settings.min_pairs * step
    return {} if (paired and enough) or {"purpleair", "pm25_sensor_atm"} & set(quantities) else None
