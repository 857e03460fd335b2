"""Make the data-quality section of a dataset's page."""

from pathlib import Path

from fairweather.workflow.job import NoSettings, job
from fairweather.clean.dataset import Cleaned
from fairweather.clean.section import quality_section
from fairweather.clean.status import Status
from fairweather.storage import read_table

with job(snakemake, NoSettings) as run:
    ledger = read_table(snakemake.input.ledger)
    status = Status.model_validate_json(Path(snakemake.input.state).read_bytes())
    run.save(
        section=quality_section(run.read(Cleaned)._replace(status=status), ledger, run.display)
    )
