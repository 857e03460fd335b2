"""Choose a method for each gap length, size the intervals, and fill."""

from fairweather.workflow.job import job
from fairweather.analyses.fill.apply import apply, fill
from fairweather.analyses.fill.settings import Settings
from fairweather.analyses.fill.trials import Estimates
from fairweather.storage import read_table

with job(snakemake, Settings) as run:
    paths = zip(*(snakemake.input.get(name, []) for name in Estimates._fields), strict=True)
    parts = [Estimates(*map(read_table, pair)) for pair in paths]
    results = apply(run.record, parts, run.settings) if parts else fill(run.record, run.settings)
    tables = results._asdict() | {"filled": results.as_record(run.record)}
    run.save(**tables)
