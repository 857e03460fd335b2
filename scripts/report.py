"""Gather a dataset's record and sections into its pages."""

from pathlib import Path

from fairweather.workflow.job import job
from fairweather.record import read_record
from fairweather.report.explorer import record_views
from fairweather.report.pages import About, dataset_pages
from fairweather.report.settings import Settings
from fairweather.storage import atomic_write, read_metadata, read_table

with job(snakemake, Settings) as run:
    given, views = snakemake.input, []
    if given.get("record"):
        tables = read_record(given.record), run.record, read_table(given.rejected)
        views = record_views(*tables, run.display, run.settings.neighbours)
    about = About.model_validate_json(snakemake.params.about)
    sections, hashes = list(map(Path, given.sections)), read_metadata(given.ingested)["inputs"]
    Path(snakemake.output.pages).mkdir(exist_ok=True)
    for name, text in dataset_pages(about, sections, views, hashes, run.display, run.settings):
        with atomic_write(Path(snakemake.output.page).parent / name) as scratch:
            scratch.write_text(text, encoding="utf-8")
