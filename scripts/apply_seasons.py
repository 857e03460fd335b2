"""Cluster the days of the year, and divide it into contiguous seasons."""

from fairweather.workflow.job import job
from fairweather.analyses.seasons.apply import find_seasons
from fairweather.analyses.seasons.settings import Settings

with job(snakemake, Settings) as run:
    run.save(**find_seasons(run.record, run.settings)._asdict())
