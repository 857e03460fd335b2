"""Gather each variable's best values, and summarise their days, months and years."""

from fairweather.workflow.job import job
from fairweather.publish.best import Estimates, best_record, describe_variables, for_spreadsheet
from fairweather.publish.netcdf import write_netcdf
from fairweather.publish.section import notes, section
from fairweather.publish.settings import Settings
from fairweather.publish.shown import in_shown_units
from fairweather.publish.summary import summary
from fairweather.publish.workbook import write_workbook
from fairweather.storage import read_metadata

with job(snakemake, Settings) as run:
    settings, display, credit = run.settings, run.display, snakemake.params.credit
    record = best_record(run.record, *run.read(Estimates), display.variables)
    tables = summary(record, settings)
    run.save(
        record=record,
        spreadsheet=for_spreadsheet(record),
        variables=describe_variables(record),
        section=section(record, tables, display, settings),
        **tables._asdict(),
    )
    title = snakemake.wildcards.dataset + " (simulated)" * display.simulated
    hashes = read_metadata(snakemake.input.ingested)["inputs"]
    write_netcdf(record, snakemake.output.netcdf, title, credit, hashes)
    sheets, about = in_shown_units(tables, display), notes(display, settings, credit)
    write_workbook(sheets, snakemake.output.workbook, about, settings.max_sheet_rows)
