"""Get the reanalysis at a dataset's stations."""

import time
from pathlib import Path

from fairweather.workflow.job import job
from fairweather.config.plans import ReanalysisPlan
from fairweather.storage import read_table

with job(snakemake, ReanalysisPlan) as run:
    found = run.settings.run(read_table(snakemake.input.table), read_table(snakemake.input.sites))
    run.save(**found._asdict())
    if found.cells["offline"].any():
        Path(snakemake.output.cells).with_name(".offline").write_text(str(time.time()))
