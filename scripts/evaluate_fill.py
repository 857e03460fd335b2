"""Run every method on the real gaps and on test gaps, for a share of the sites and variables."""

from fairweather.workflow.job import job
from fairweather.analyses.fill.settings import Settings
from fairweather.analyses.fill.trials import estimate_gaps

with job(snakemake, Settings) as run:
    number, parts = map(int, snakemake.wildcards.part.split("of"))
    estimates = estimate_gaps(run.record, run.settings, number - 1, parts)
    run.save(**estimates._asdict())
