"""Get one folder of published files."""

from pathlib import Path

from fairweather.workflow.job import NoSettings, job
from fairweather.storage.downloads import retrieve_files
from fairweather.storage.raw import DOWNLOADS, published

with job(snakemake, NoSettings):
    retrieve_files([DOWNLOADS / name for name in published(snakemake.wildcards.folder)], Path())
