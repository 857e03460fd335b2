"""The `publish:` section of the config."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from fairweather.settings import Completeness, Strict


class Settings(Strict):
    """The summaries of the published record. Temperatures are in °C, and rain in mm."""

    completeness: Completeness
    """The share of a day that its mean needs. A total needs all of it."""
    missing_days: PositiveInt
    """A month that lacks this many days has no mean and no count of days."""
    missing_days_in_a_row: PositiveInt
    """Nor has one that lacks this many in a row."""
    heating_base: float
    """Heating degree days add up how far each day's mean is below this."""
    cooling_base: float
    """Cooling degree days add up how far it is above this."""
    growing_base: float
    """Growing degree days add up how far it is above this."""
    frost_day: float
    """A frost day's minimum is below this."""
    summer_day: float
    """A summer day's maximum is above this."""
    wet_day: float = Field(gt=0)
    """A wet day has at least this much."""
    dry_day_completeness: Completeness
    """A day with less is dry if this share of it was observed, and its fills do not make it wet."""
    normal_period: tuple[int, int]
    """The first and last year of the normals."""
    normal_completeness: Completeness
    """The share of those years in which a calendar month needs a value."""
    fewest_years: PositiveInt | None
    """A series that does not cover the period is compared with the mean of all its years, if it
    has this many. With null, it has no normal."""
    usual_days: int = Field(ge=1, le=365)
    """On the page, a date's usual range of temperature is the mean of so many days around it."""
    usual_years: int = Field(ge=1)
    """It is shown once there are so many earlier years."""
    max_sheet_rows: int = Field(ge=1, le=1_048_575)
    """A longer table is left out of the workbook, which says so. The default is Excel's limit."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.normal_period[1] < self.normal_period[0]:
            raise ValueError("`normal_period` ends before it begins. Write it as [1991, 2020].")
        return self
