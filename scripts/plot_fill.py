"""Make the fill section of a dataset's page."""

from fairweather.workflow.job import job
from fairweather.analyses.fill.apply import Results
from fairweather.analyses.fill.section import section
from fairweather.analyses.fill.settings import Settings

with job(snakemake, Settings) as run:
    run.save(section=section(run.read(Results), run.display, run.settings, run.record))
