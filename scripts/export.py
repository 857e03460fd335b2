"""Copy a result table for spreadsheets."""

from fairweather.workflow.job import NoSettings, job
from fairweather.storage import read_table

with job(snakemake, NoSettings) as run:
    table = read_table(snakemake.input.table)
    run.save(spreadsheet=table.query(snakemake.params.rows) if snakemake.params.rows else table)
