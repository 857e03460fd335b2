"""The memory that a job of fill needs, so that a record too large is refused before any model.

The sizes are peaks of allocated bytes on simulated records, rounded up.
"""

from fairweather.analyses.fill.settings import OTHER_SERIES, Settings
from fairweather.errors import UserError
from fairweather.record import Record

#: The libraries and a regression's training rows, and each variable's test gaps.
FIXED, TESTS = 500e6, 150e6
#: While a site is modelled: for each of its steps, and for each step of each series that it reads.
STEP, INPUT = 200, 150
#: For each value of the filled table, for one that is missing, and for one that is estimated.
VALUE, MISSING, ESTIMATED = 50, 60, 350


def gigabytes(record: Record, settings: Settings, names: list[str], estimated: int) -> float:
    """What it takes to fill the variables `names`, whose gaps within reach hold so many values."""
    table, longest = record.table, max(rows.stop - rows.start for rows in record.rows.values())
    modelling = longest * (STEP + INPUT * _most_inputs(record, settings))
    applying = sum(VALUE * len(table) + MISSING * table[name].isna().sum() for name in names)
    held = 2 * table.memory_usage().sum() + TESTS * len(names) + ESTIMATED * estimated
    return (FIXED + held + max(modelling, applying)) / 1e9


def refuse_vast_fill(record: Record, settings: Settings, names: list[str], estimated: int) -> None:
    """Stop if a job would need more than `settings.max_memory`."""
    if (needed := gigabytes(record, settings, names, estimated)) > settings.max_memory:
        raise UserError(
            f"fill would need up to {needed:.1f} GB for these {len(record.table):,} rows, and "
            f"fill.max_memory is {settings.max_memory:g}. Lengthen the dataset's `step`, shorten "
            "it with `since`, list fewer fill.variables, or lower fill.neighbours and "
            "fill.close_neighbours. If the machine has the memory, raise fill.max_memory."
        )


def _most_inputs(record: Record, settings: Settings) -> int:
    """The most series that one model can read. A direction is two."""
    series = [1 + each.circular for each in record.variables.values() if not each.text]
    others, own = min(sum(series) - 1, OTHER_SERIES), "sensors" in settings.methods
    near = (
        (len(record.rows) - 1, settings.neighbours),
        (len(record.references), settings.references),
    )
    counts = [min(pair) for pair in near if "neighbours" in settings.methods]
    close = sum(min(count, settings.close_neighbours) for count in counts)
    return sum(counts) * max(series) + (close + own) * others
