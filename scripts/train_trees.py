"""Grow and cross-validate a dataset's decision trees."""

from fairweather.workflow.job import job
from fairweather.analyses.trees.apply import grow_trees
from fairweather.analyses.trees.settings import Settings

with job(snakemake, Settings) as run:
    run.save(**grow_trees(run.record, run.settings)._asdict())
