"""Read a dataset's raw files into one table in standard units."""

from fairweather.workflow.job import job
from fairweather.config.plans import IngestPlan

with job(snakemake, IngestPlan) as run:
    run.save(**run.settings.run()._asdict())
