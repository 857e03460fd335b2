"""The building blocks of every config section."""

import re
from datetime import timedelta
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from fairweather.errors import nearest

HOUR, DAY, YEAR = timedelta(hours=1), timedelta(days=1), timedelta(days=365.2425)

_UNITS = {
    "D": (DAY, "d|days?"),
    "h": (HOUR, "h|hr|hours?"),
    "min": (timedelta(minutes=1), "mins?|minutes?"),
    "s": (timedelta(seconds=1), "s|sec|seconds?"),
}


class Strict(BaseModel):
    """A frozen mapping that refuses unknown keys. A field's docstring is its reference text."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in given:
                if key not in known and key not in cls.model_fields:
                    context = {"key": key, "hint": nearest(str(key), known)}
                    raise PydanticCustomError("unknown_key", "unknown key. {hint}", context)
        return given


def parse_duration(given: Any) -> timedelta:
    """Read `90s`, `5min`, `18h` or `7D`."""
    if isinstance(given, timedelta):
        return given
    for length, spelling in _UNITS.values():
        if found := re.fullmatch(rf"(?i)(\d{{1,6}}(?:\.\d+)?)?\s*(?:{spelling})", str(given)):
            return float(found[1] or 1) * length
    raise ValueError(f"'{given}' is not a duration. Write it as 30s, 5min, 1h or 7D.")


def format_duration(duration: timedelta) -> str:
    """Write a duration in the largest unit that holds it whole."""
    for unit, (length, _) in _UNITS.items():
        if not duration % length:
            return f"{duration // length}{unit}"
    return f"{duration.total_seconds()}s"


def _check_step(step: timedelta) -> timedelta:
    if step < timedelta(seconds=1) or (DAY % step and step % DAY):
        raise ValueError(
            f"{format_duration(step)} is no step. Use a second or more that divides the day "
            "evenly (5min, 1h), or a whole number of days."
        )
    return step


def _check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        from zoneinfo import available_timezones

        raise ValueError(
            f"unknown time zone '{name}'. {nearest(name, sorted(available_timezones()))} "
            "A clock that stays five hours behind UTC all year is UTC-5. For part of an hour, "
            "name a place that keeps it, such as Asia/Kolkata or Australia/Darwin."
        ) from None
    return name


def _name_offset(name: Any) -> Any:
    """Give `UTC-5` its name in the zone database, whose sign is the other way round."""
    found = re.fullmatch(r"(?i)(?:UTC|GMT)?([+-]\d\d?)(?::?00)?", str(name))
    return f"Etc/GMT{-int(found[1]):+d}" if found else name


def _check_variable(name: str, info: ValidationInfo) -> str:
    registry = (info.context or {}).get("variables")
    if registry is not None and name not in registry:
        raise ValueError(
            f"unknown variable '{name}'. {nearest(name, registry)} "
            "Declare a new one under `variables:`."
        )
    return name


Duration = Annotated[
    timedelta,
    BeforeValidator(parse_duration),
    PlainSerializer(format_duration, when_used="json"),
    WithJsonSchema({"type": "string", "format": "duration, as 5min"}),
]
Step = Annotated[Duration, AfterValidator(_check_step)]
Zone = Annotated[str, BeforeValidator(_name_offset), AfterValidator(_check_zone)]
VariableName = Annotated[str, AfterValidator(_check_variable)]
Coverage = Annotated[float, Field(gt=0, lt=1)]
Completeness = Annotated[float, Field(gt=0, le=1)]
Folds = Annotated[int, Field(ge=2, le=50)]
Margin = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0)]
