"""Make the decision trees' section of a dataset's page."""

from fairweather.workflow.job import NoSettings, job
from fairweather.analyses.trees.apply import Results
from fairweather.analyses.trees.section import section

with job(snakemake, NoSettings) as run:
    run.save(section=section(run.read(Results), run.display))
