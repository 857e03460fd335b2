"""`fairweather status`: each site's state, worst first, from the results of the clean stage."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from fairweather.clean.status import SiteStatus, Status, assess, severity
from fairweather.config import load_config
from fairweather.errors import UserError
from fairweather.report.display import Display, duration, plural


def status(path: Path, names: list[str], now: datetime, as_json: bool) -> tuple[str, bool]:
    """The text to print for some datasets, or for all, and whether anything needs attention."""
    if not path.is_file():
        raise UserError(
            f"{path} does not exist. Run this in the project's folder, or give --config."
        )
    config = load_config(project=path)
    entries: list[tuple[tuple[int, int], dict[str, Any], str]] = []
    asked = {name: config.dataset(name) for name in names}
    for name in asked or [name for name, each in config.datasets.items() if each.step]:
        target = Path("results", name, "quality/status.json")
        if not (path.parent / target).exists():
            reason = f"it has not been cleaned, or that failed. Run: snakemake {target}"
            entry = {"dataset": name, "site": None, "state": "not built", "reasons": [reason]}
            entries.append(((-1, 0), entry, f"{name}: NOT BUILT\n  ! {reason}"))
            continue
        stored = Status.model_validate_json((path.parent / target).read_bytes())
        display = config.display(name)
        for state in assess(stored, now, display):
            site = stored.sites[state.site]
            hours = None if state.age is None else round(state.age.total_seconds() / 3600, 2)
            told: dict[str, Any] = {
                "state": state.state,
                "reasons": state.reasons,
                "age_hours": hours,
            }
            entry = {"dataset": name, "site": state.site, **told, **site.model_dump(mode="json")}
            lines = [f"{name}, {state.site}: {state.state.upper()}"]
            lines += [f"  ! {reason}" for reason in state.reasons]
            if state.age is not None:
                last = f"{site.last_reading:%Y-%m-%d %H:%M %z}"
                lines += [f"  last reading: {last}, {duration(state.age)} ago"]
            entries.append((severity(state), entry, "\n".join(lines + _details(site, display))))
    entries.sort(key=lambda each: each[0])
    alarm = any(entry["state"] != "ok" for _, entry, _ in entries)
    if as_json:
        return json.dumps([entry for _, entry, _ in entries], indent=1), alarm
    return "\n".join(text for *_, text in entries) or "No dataset has a clock.", alarm


def _details(site: SiteStatus, display: Display) -> list[str]:
    shares = [f"{display.words(name)} {share:.0%}" for name, share in site.completeness.items()]
    lines = [f"  complete: {', '.join(shares)}"] if shares else []
    if site.battery is not None:
        lines.append(f"  battery: {site.battery:.1f} V")
    if site.brief_findings:
        lines.append(f"  {plural(site.brief_findings, 'brief finding')}: see quality/findings.csv")
    return lines
