"""Write a simulated dataset's raw files."""

from pathlib import Path

from fairweather.workflow.job import job
from fairweather.simulate.settings import Simulation

with job(snakemake, Simulation) as run:
    run.settings.write(Path(snakemake.output.folder))
