"""Make the storms' section of a dataset's page."""

from fairweather.workflow.job import NoSettings, job
from fairweather.analyses.storms.results import Evaluation, Results
from fairweather.analyses.storms.section import section

with job(snakemake, NoSettings) as run:
    run.save(section=section(run.read(Results), run.read(Evaluation), run.display))
