"""Draw the forecast section."""

from fairweather.workflow.job import job
from fairweather.analyses.forecast.apply import Results
from fairweather.analyses.forecast.section import section
from fairweather.analyses.forecast.settings import Settings

with job(snakemake, Settings) as run:
    results = run.read(Results)
    run.save(section=section(results, run.display, run.settings))
