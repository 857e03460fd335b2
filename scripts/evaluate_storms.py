"""Score every method, search Method 1's factors and run the simulation study."""

from fairweather.workflow.job import job
from fairweather.analyses.storms.evaluate import evaluate
from fairweather.analyses.storms.settings import Settings
from fairweather.storage import read_table

with job(snakemake, Settings) as run:
    events = read_table(snakemake.input.events)
    run.save(**evaluate(events, run.settings, snakemake.threads)._asdict())
