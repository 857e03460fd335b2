"""The index: each dataset's dates, last reading and state, worst first."""

import json
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from fairweather import __version__
from fairweather.clean.status import STATES, Status, assess
from fairweather.report.display import Display, duration
from fairweather.report.templating import template
from fairweather.settings import DAY, Strict

INDEX = Path("results/index.html")

_ORDER = ("failed", "not built", *STATES)
_MOST_REASONS, _MOST_NAMES = 5, 4


class Listed(Strict):
    """A dataset as the index needs it."""

    sections: list[Path]
    display: Display


class Listing(Strict):
    """The datasets of a run, by name."""

    datasets: dict[str, Listed]


def index_page(listing: Listing, failures: Mapping[str, str], now: datetime) -> str:
    """The page, from whatever results there are. `failures` gives each failed dataset's cause."""
    cards = [_card(name, each, failures.get(name), now) for name, each in listing.datasets.items()]
    cards.sort(key=lambda card: (_ORDER.index(card["state"]), -card["troubles"]))
    return template("index.html").render(cards=cards, today=now.date(), version=__version__)


def _card(name: str, dataset: Listed, failure: str | None, now: datetime) -> dict[str, Any]:
    folder = INDEX.with_name(name)
    built = not failure and (folder / "report.html").exists()
    paths = [path for path in dataset.sections if built and path.exists()]
    sections = [json.loads(path.read_text()) | {"id": path.parent.name} for path in paths]
    states, daily, state = [], False, "failed" if failure else "not built"
    if built:
        status = Status.model_validate_json((folder / "quality/status.json").read_bytes())
        states, daily = assess(status, now, dataset.display), (status.step or DAY) >= DAY
        state = states[0].state if states else "ok"
    unwell = [each for each in states if each.reasons]
    # Sites with one reason share a line, and each site's worst comes before any site's second.
    sites_with: dict[str, list[str]] = {}
    ranked = [(n, each.site, why) for each in unwell for n, why in enumerate(each.reasons)]
    for _, site, why in sorted(ranked, key=lambda entry: entry[0]):
        sites_with.setdefault(why, []).append(site)
    reasons = [
        f"{', '.join(sites) if len(sites) <= _MOST_NAMES else f'{len(sites)} sites'}: {why}"
        for why, sites in sites_with.items()
    ]
    heard = [(each.last_reading, each.age) for each in states if each.last_reading]
    last, age = max(heard, default=(None, None))
    return {
        "name": name,
        "built": built,
        "simulated": dataset.display.simulated,
        "state": state,
        "troubles": len(reasons),
        "reasons": [failure] if failure else reasons[:_MOST_REASONS],
        "others": max(len(reasons) - _MOST_REASONS, 0),
        "sites": len(states),
        "unwell": len(unwell),
        "dates": next((each["dates"] for each in sections if each["dates"]), None),
        "last": last and f"{_moment(last, daily)}, {duration(age)} ago",
        "sections": sections,
    }


def _moment(end: datetime, daily: bool) -> str:
    """The end of a reading's interval or, for a day's, that day."""
    return f"{end - DAY:%Y-%m-%d}" if daily else f"{end:%Y-%m-%d %H:%M}"
