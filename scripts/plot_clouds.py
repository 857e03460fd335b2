"""Make the cloud section of a dataset's page."""

from fairweather.workflow.job import job
from fairweather.analyses.clouds.model.lookup import Lookup
from fairweather.analyses.clouds.results import Results
from fairweather.analyses.clouds.section import section
from fairweather.analyses.clouds.settings import Settings

with job(snakemake, Settings) as run:
    lookup = Lookup.load(snakemake.input.lookup)
    run.save(section=section(run.read(Results), run.display, run.record, run.settings, lookup))
