"""Where a station stands, and what it is for."""

from typing import Literal

from pydantic import Field

from fairweather.settings import Strict

EARTH_RADIUS_KM = 6371.0


class Site(Strict):
    """A station's position and role."""

    latitude: float | None = Field(default=None, ge=-90, le=90)
    """Degrees north."""
    longitude: float | None = Field(default=None, ge=-180, le=180)
    """Degrees east."""
    elevation: float | None = None
    """Metres above sea level."""
    role: Literal["station", "reference"] = "station"
    """A `reference`, such as an airport, informs the checks and the models at its own step. It is
    never filled, forecast, counted or published."""
