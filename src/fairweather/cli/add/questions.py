"""Asking at a terminal what the files do not say."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter, ValidationError

from fairweather.cli.add.sources import Group
from fairweather.config.text import UNKNOWN, unknowns
from fairweather.errors import nearest
from fairweather.ingest.settings import Stamp
from fairweather.ingest.units import alternatives, conversion, split_scale
from fairweather.ingest.zones import offset_of
from fairweather.record.variables import Variable
from fairweather.settings import HOUR, Zone

#: Each key's question, and the type of its answer.
_QUESTIONS: dict[str, tuple[str, Any]] = {
    "timezone": ("Which time zone is the clock in, as Europe/Copenhagen or UTC-5?", Zone),
    "latitude": ("The file is a grid. At which latitude is the site, in degrees north?", float),
    "longitude": ("At which longitude, in degrees east?", float),
    "time": ("No column reads as dates with a year. Which holds the stamps?", str),
    "time_format": ("Day and month fit both ways. Which format, as %d/%m/%Y or %m/%d/%Y?", str),
    "start": ("The rows have no stamps. When is the first, as 2021-03-14?", str),
    "site": ("Which site are the files of?", str),
    "site_column": ("Rows of one stamp disagree. Which column names their site?", str),
    "short_rows": ("Do the short rows hold the leading columns, yes or no?", bool),
    "long_rows": ("Do the extra cells of the long rows come last, yes or no?", bool),
    "decimal": ("Is the decimal mark , or .?", Literal[",", "."]),
    "from": ("Which column holds it?", str),
    "stamp": ("Does a stamp mark the start or the end of the interval of '{}'?", Stamp),
    "running_total": ("Is '{}' a running total, yes or no?", bool),
}
#: What is asked of keys that a terminal settles in other ways.
_WRITTEN = {
    "step": "How far apart are the rows, as 10min, 1h or 1D?",
    "unit": "Which unit is '{}' in?",
    UNKNOWN: "Which variable is in '{}'? Put its name here, or delete the entry to leave it out.",
}


def ask(entry: dict[str, Any], groups: list[Group], variables: dict[str, Variable]) -> bool:
    """Replace each `FILL_IN` that the user answers. Returns whether any was."""
    before = repr((entry, groups))
    with suppress(EOFError):
        for keys in (entry, *entry.get("sites", {}).values()):
            _ask_keys(keys)
        for group in groups:
            if group.keys.get("timezone") == UNKNOWN:
                group.keys["timezone"] = _answer(_offset(entry), TypeAdapter(Zone).validate_python)
            _ask_keys(group.keys, skip="timezone")
            columns = group.keys.get("columns", {})
            if UNKNOWN in columns:
                _ask_variables(columns, group.names, variables)
            for name, column in columns.items():
                if name != UNKNOWN:
                    _ask_keys(column)
                    _ask_unit(column, variables[name], column.get("from", name))
    return repr((entry, groups)) != before


def open_questions(entry: dict[str, Any], path: str) -> list[str]:
    """Each key that is still `FILL_IN`, with what it asks."""
    lines = []
    for key in unknowns(entry, path):
        *parents, last = key.removeprefix(f"{path}.").split(".")
        own: Any = entry
        for parent in parents:
            own = own[int(parent) if isinstance(own, list) else parent]
        name = (own[last] if last == UNKNOWN else own).get("from", UNKNOWN)
        question = _WRITTEN.get(last) or _QUESTIONS[last][0]
        question = _offset(entry) if parents and last == "timezone" else question
        if name == UNKNOWN and last == UNKNOWN:
            question = "Name each variable, as in `air_temperature: {from: '#2', unit: degC}`."
        lines.append(f"{key}: {question.replace('{}', name if name != UNKNOWN else 'the file')}")
    return lines


def _offset(entry: dict[str, Any]) -> str:
    """The question for a source whose clock does not follow the dataset's zone."""
    zone = ZoneInfo("UTC" if entry["timezone"] == UNKNOWN else entry["timezone"])
    hours = (offset_of("LST", zone, date.today().year) or HOUR * 0) / HOUR
    return f"Its clock keeps one offset all year. Which? Local standard time is UTC{hours:+g}."


def _answer(question: str, read: Callable[[str], Any]) -> Any:
    """Ask until `read` takes the answer. An empty one leaves the question open."""
    while text := input(f"{question} ").strip():
        try:
            return read(text)
        except ValidationError as error:
            print(error.errors()[0]["msg"].removeprefix("Value error, "))
        except ValueError as error:
            print(error)
    return UNKNOWN


def _ask_keys(keys: dict[str, Any], skip: str = "") -> None:
    for key, (question, kind) in _QUESTIONS.items():
        if keys.get(key) == UNKNOWN and key != skip:
            question = question.replace("{}", str(keys.get("from")))
            keys[key] = _answer(question, TypeAdapter(kind).validate_python)


def _ask_variables(
    columns: dict[str, Any], names: list[str], variables: dict[str, Variable]
) -> None:
    def known(name: str) -> str:
        if name not in variables:
            raise ValueError(f"Unknown variable. {nearest(name, variables)}")
        return name

    given = columns[UNKNOWN].get("from", "")
    for name in names if given == UNKNOWN else [given]:
        what = f"'{name}'" if name else "the file"
        variable = _answer(f"Which variable is in {what}? Enter leaves it out.", known)
        if variable != UNKNOWN:
            columns.pop(UNKNOWN, None)
            columns[variable] = {"from": name} if name else {}
            columns[variable] |= {"unit": UNKNOWN} if variables[variable].unit else {}
        elif given not in ("", UNKNOWN):
            del columns[UNKNOWN]


def _ask_unit(column: dict[str, Any], variable: Variable, name: str) -> None:
    def fitting(unit: str) -> str:
        conversion(split_scale(unit)[1], variable)
        return unit

    if column.get("unit") == UNKNOWN:
        choices = ", ".join(alternatives(variable.unit or "")[:4])
        column["unit"] = _answer(f"Which unit is '{name}' in, as {choices}?", fitting)
