"""Sensors that shift or drift against their twins, a monitor, a reference or their neighbours.

`daily` regresses a series' daily means on others', `comparison` chooses those others, `noise` and
`changepoints` test the residuals, `blame` says whose fault it is, and `search` is the check.
"""

from fairweather.clean.checks.shifts import search

__all__ = ["search"]
