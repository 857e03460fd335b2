"""Make the calibration's section of a dataset's page."""

from fairweather.workflow.job import NoSettings, job
from fairweather.analyses.calibrate.apply import Results
from fairweather.analyses.calibrate.predict import load_calibration
from fairweather.analyses.calibrate.section import section
from fairweather.storage import read_table

with job(snakemake, NoSettings) as run:
    tables = {name: read_table(snakemake.input[name]) for name in Results._fields[1:]}
    results = Results(load_calibration(snakemake.input.model), **tables)
    run.save(section=section(results, run.display))
