"""Draw the seasons section."""

from fairweather.workflow.job import job
from fairweather.analyses.seasons.apply import Results
from fairweather.analyses.seasons.section import section
from fairweather.analyses.seasons.settings import Settings

with job(snakemake, Settings) as run:
    run.save(section=section(run.read(Results), run.display, run.settings))
