"""Merge, check and resample a dataset's ingested table."""

from fairweather.workflow.job import job
from fairweather.config.plans import CleanPlan
from fairweather.reanalysis.joining import Reanalysis
from fairweather.record.ingested import Ingested

with job(snakemake, CleanPlan) as run:
    reanalysis = run.read(Reanalysis) if snakemake.input.get("series") else None
    run.save(**run.settings.run(run.read(Ingested), reanalysis)._asdict())
