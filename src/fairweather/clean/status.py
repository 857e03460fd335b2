"""Each site's state: what the clean stage stores of it, and what that means on a given day.

Judging needs no numerical library, so that `fairweather status` answers at once.
"""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from fairweather.clean.settings import Alarms
from fairweather.report.display import Display, duration, plural
from fairweather.settings import DAY, Duration, Strict

#: From worst to best. All but the last need attention.
STATES = ("silent", "faulty", "incomplete", "low battery", "ok")


class OpenFinding(Strict):
    """A suspect episode that the keeper has not settled, or a rejection in the last days."""

    variable: str
    kind: str
    verdict: Literal["rejected", "suspect"]
    start: datetime
    end: datetime
    """Local times."""


class SiteStatus(Strict):
    """What is known of a site, whatever today's date is."""

    last_reading: datetime | None
    """When its last reading was taken, or that reading's interval ended, with its offset."""
    completeness: dict[str, float]
    """For each variable that the site measures, the share of its last days that has values."""
    battery: float | None
    """The lowest voltage of its last day."""
    low_battery: float | None
    findings: list[OpenFinding]
    """Those that lasted a day or more."""
    brief_findings: int


class Status(Strict):
    """The contents of quality/status.json. A table with no clock has no sites here."""

    step: Duration | None
    alarms: Alarms
    sites: dict[str, SiteStatus]


class State(NamedTuple):
    """A site's worst state, one of `STATES`, with a phrase for each thing that needs attention."""

    site: str
    state: str
    reasons: list[str]
    last_reading: datetime | None
    age: timedelta | None


def assess(status: Status, now: datetime, display: Display | None = None) -> list[State]:
    """Each site's state at the instant `now`, which has a zone, worst first."""
    states = []
    for name, site in status.sites.items():
        age = max(now - site.last_reading, timedelta()) if site.last_reading else None
        troubles = _troubles(status, site, age, display or Display(variables={}))
        state = troubles[0][0] if troubles else "ok"
        states.append(State(name, state, [why for _, why in troubles], site.last_reading, age))
    return sorted(states, key=severity)


def severity(state: State) -> tuple[int, int]:
    """A key that sorts the worst first."""
    return STATES.index(state.state), -len(state.reasons)


def _troubles(
    status: Status, site: SiteStatus, age: timedelta | None, display: Display
) -> list[tuple[str, str]]:
    alarms, troubles = status.alarms, []
    if age is None:
        troubles.append(("silent", "it has no readings"))
    elif alarms.silent and age > max(alarms.silent, 3 * (status.step or DAY)):
        troubles.append(("silent", f"silent for {duration(age)}"))
    for each in site.findings:
        period = f"from {each.start:%Y-%m-%d} to {each.end:%Y-%m-%d}"
        words = f"{display.words(each.variable)} is {each.verdict} ({each.kind}) {period}"
        troubles.append(("faulty", words))
    days = plural(alarms.recent / DAY, "day")
    for name, share in site.completeness.items():
        if share < alarms.completeness:
            words = f"{display.words(name)} is {share:.0%} complete in its last {days}"
            troubles.append(("incomplete", words))
    if site.battery is not None and site.low_battery and site.battery < site.low_battery:
        words = f"the battery fell to {site.battery:.1f} V, under {site.low_battery:.1f} V"
        troubles.append(("low battery", words))
    return troubles
