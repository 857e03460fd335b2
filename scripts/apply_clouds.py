"""Train and save the cloud model, and fill the sky sensor's outages with it."""

from fairweather.workflow.job import job
from fairweather.analyses.clouds.apply import apply
from fairweather.analyses.clouds.settings import Settings

with job(snakemake, Settings) as run:
    model, tables = apply(run.record, run.settings)
    run.save(model=model.plain(), lookup=model.lookup, **tables)
