"""From a column's name to the variable that it holds, by vocabulary.yaml."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from fairweather.ingest.units import common_name

_DATA = yaml.load(Path(__file__).with_name("vocabulary.yaml").read_bytes(), yaml.CBaseLoader)
_WORDS = {word: tags.split() for tags, words in _DATA["words"].items() for word in words.split()}
#: The tag of a word that the vocabulary lacks.
UNLISTED = "?"


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def is_called(name: str, kind: str) -> bool:
    """Whether a name is that of a `stamp`, a `site`, or a part of a date such as `year`."""
    test = re.search if kind in ("stamp", "event") else re.fullmatch
    return bool(test(_DATA[kind], re.sub(r"[\W_]", "", _plain(name))))


@cache
def tags(name: str) -> frozenset[str]:
    """What the words of a name, which has no unit in it, say."""
    text = _plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", name[:120]))
    for pattern, words in _DATA["phrases"].items():
        text = re.sub(pattern, words, text)
    return frozenset(tag for word in re.findall(r"[^\W\d_]+", text) for tag in _compound(word))


@cache
def _compound(word: str) -> tuple[str, ...]:
    """The tags of a word, of the words that it is run together from, or of one that it shortens."""
    if word in _WORDS:
        return tuple(_WORDS[word])
    for cut in range(len(word) - 3, 2, -1):
        first = word[:cut] if word[:cut] in _WORDS else word[:cut].removesuffix("s")
        if first in _WORDS and UNLISTED not in (rest := _compound(word[cut:])):
            return (*_WORDS[first], *rest)
    longer = {tuple(own) for full, own in _WORDS.items() if len(word) > 4 and full.startswith(word)}
    return longer.pop() if len(longer) == 1 else (UNLISTED,)


def readings(name: str) -> Iterator[tuple[str, str | None]]:
    """Ways to part a name into words and a unit: `Rain_mm_Tot`, `°C Air Temperature`, `tempf`."""
    yield name, None
    name = name[:120]
    starts = [found.end() for found in re.finditer(r"^|[\s_,(\[-]+", name)]
    ends = [found.start() for found in re.finditer(r"[\s_,()\]]+|$", name)]
    spans = {(start, end) for start in starts for end in ends if 0 < end - start < 25}
    spans |= {(end - length, end) for end in ends for length in range(1, min(end - 1, 11))}
    for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span)):
        text = name[start:end].strip(" _")
        unit = common_name(text) or common_name(re.sub("_(per_)?", "/", text))
        # What follows a factor is not the whole unit, and `10m` is a height.
        counted = re.search(
            r"\d$" if text == "m" else r"(?i)(0[.,]0*1|/10+|10+'?s)\W*$", name[:start]
        )
        if unit and not text.isdigit() and not counted:
            # In `Temperatur in °C`, unlike `Temp In (°C)` and `temp_in_c`, nothing is indoors.
            words = re.sub(r"[ (\[](in|en) $", "", name[:start])
            yield f"{words} {name[end:]}", unit


def rules(
    found: frozenset[str], steps: set[str], loose: bool = False
) -> Iterator[tuple[int, dict[str, Any]]]:
    """The rules that some tags fit, each with its rank. `steps` describe the table's spacing."""
    for rank, rule in enumerate(_DATA["rules"]):
        needs, unlisted = set(rule["needs"].split()), [UNLISTED] * (loose and "loose" in rule)
        fits = needs <= found <= needs.union(rule.get("may", "").split(), unlisted)
        if fits and rule.get("step") in (None, *steps):
            yield rank, rule
