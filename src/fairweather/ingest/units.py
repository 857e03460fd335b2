"""Units as loggers and people spell them (units.yaml), converted by pint."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from fairweather.errors import nearest
from fairweather.record.variables import Variable

_DATA = yaml.load(Path(__file__).with_name("units.yaml").read_bytes(), yaml.CBaseLoader)
#: Grams a mole. A gas given by mass is converted at 20 °C and 1013 hPa, as Europe reports it.
_MOLAR_MASS = {"o3": 47.998, "no2": 46.006, "so2": 64.066, "co": 28.010, "co2": 44.009}


class Conversion(NamedTuple):
    """`standard = raw * factor + offset`."""

    factor: float
    offset: float = 0.0
    #: True for an amount, as J/m², that is yet to be divided by the seconds of its interval.
    per_second: bool = False


def _plain(unit: str) -> str:
    text = unit.replace("º", "°").replace("Â", "").replace("−", "-")
    text = unicodedata.normalize("NFKC", text).casefold()
    # The degree sign, also as a wrong encoding leaves it.
    text = re.sub(r"°|¬?∞|\u030a|(degrees?|[?\ufffd]+)(?=[\s_]*[cfk])", "deg", text)
    return re.sub(r"^delta|[\s_^*]", "", text.replace("m*m", "m2").replace("μ", "u"))


_SPELLINGS = {
    spelling: name
    for kind in _DATA["spellings"]
    for name, others in kind.items()
    for spelling in (_plain(name), *others.split())
}


def common_name(unit: str) -> str | None:
    """The name of a listed unit, however it is spelled: `°F` is `degF`."""
    return _SPELLINGS.get(_plain(unit))


def alternatives(unit: str) -> list[str]:
    """The listed units of the same kind as `unit`, or else itself."""
    return next((list(kind) for kind in _DATA["spellings"] if common_name(unit) in kind), [unit])


def split_scale(unit: str) -> tuple[float | None, str]:
    """Part `0.1 degC`, `10s deg`, `tenths of mm` or `degC/10` into a multiplier and a unit."""
    unit = re.sub(r"(?i)^(?:(?:tenths? of|1/10)\s+|deci(?=deg))", "0.1 ", unit)
    unit = re.sub(r"(?i)^(?:hundredths? of|1/100)\s+", "0.01 ", unit)
    if found := re.fullmatch(r"(?i)(\d*[.,]?\d+)(?:'?s (?:of )?)?[\s*]*([^-\d\s*/.,].*)", unit):
        return float(found[1].replace(",", ".")), found[2]
    if found := re.fullmatch(r"(.+?)\s*/\s*(10{1,6})", unit):
        return 1 / float(found[2]), found[1]
    return None, unit


def conversion(unit: str, variable: Variable) -> Conversion:
    """How to turn `unit` into the variable's own. Raises ValueError for one of another kind."""
    given, wanted = common_name(unit) or unit, common_name(variable.unit or "") or variable.unit
    if wanted is None or given in ("", wanted):
        return Conversion(1)
    found = _convert(given, wanted, (variable.quantity or "").split("_")[0])
    if found is None:
        raise ValueError(
            f"'{unit}' is the wrong kind of unit: it does not convert to {variable.unit}. "
            f"Check the column, and use one such as {', '.join(alternatives(wanted))}."
        )
    return found._replace(offset=0) if variable.difference else found


def stated_unit(texts: list[str], variable: Variable) -> str | None:
    """The first of `texts` that is a unit of the variable, in its plainest spelling."""
    for text in texts if variable.unit else []:
        scale, unit = split_scale(text)
        unit = "inHg" if variable.unit == "hPa" and common_name(unit) == "inch" else unit
        # pint knows many words as plain numbers, such as `count`.
        if common_name(unit) or variable.unit not in ("percent", "okta", "degree", "ppb", "ppm"):
            try:
                conversion(unit, variable)
            except ValueError:
                continue
            return f"{f'{scale:g} ' if scale else ''}{common_name(unit) or unit}"
    return None


@cache
def _convert(unit: str, wanted: str, substance: str) -> Conversion | None:
    import pint

    units = _registry()
    text = unicodedata.normalize("NFKC", unit).replace("−", "-").replace("**", "^")
    text = re.sub(r"(?<=[a-z])(-?\d)", r"^\1", text)  # m2, s-1
    try:
        # pint evaluates what it is given, so it gets no arithmetic.
        if not re.fullmatch(r"(?:[^\W\d]|[ /%°]|\*(?!\*)|\^-?\d(?![\d^*])){1,60}", text):
            raise pint.UndefinedUnitError(unit)
        zero, one = (units.Quantity(number, text) for number in (0.0, 1.0))
        root = units.get_root_units(wanted)[1]  # which tells an angle from a share
        if units.get_root_units(one.units)[1] == root:
            return Conversion(one.m_as(wanted) - zero.m_as(wanted), zero.m_as(wanted))
    except (pint.PintError, ValueError, TypeError, AssertionError, SyntaxError, ArithmeticError):
        raise ValueError(f"unknown unit '{unit}'. {nearest(unit, alternatives(wanted))}") from None
    if one.check("[energy]/[area]") and units.Quantity(1, wanted).check("[power]/[area]"):
        return Conversion((one / units.second).m_as(wanted), per_second=True)
    if one.check("[density]") and substance in _MOLAR_MASS:
        density = units.Quantity(_MOLAR_MASS[substance] / 24.055, "g/L")
        return Conversion((one / density).m_as(wanted))
    return None


@cache
def _registry() -> Any:
    import pint  # only here, so that planning a run does not wait for it

    units: Any = pint.UnitRegistry()
    for definition in _DATA["definitions"]:
        units.define(definition)
    return units
