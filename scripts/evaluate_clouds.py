"""Score each cloud classifier on held-out outages, and run the published study."""

from fairweather.workflow.job import job
from fairweather.analyses.clouds.evaluate import evaluate
from fairweather.analyses.clouds.settings import Settings

with job(snakemake, Settings) as run:
    run.save(**evaluate(run.record, run.settings))
