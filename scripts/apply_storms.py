"""Give each event its storm, and catalogue the storms."""

from fairweather.workflow.job import job
from fairweather.analyses.storms.apply import find_storms
from fairweather.analyses.storms.settings import Settings

with job(snakemake, Settings) as run:
    found = find_storms(run.record, run.settings, snakemake.threads)
    run.save(**found._asdict())
