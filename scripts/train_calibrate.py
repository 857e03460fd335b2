"""Validate, fit and apply the calibration of a dataset's sensors."""

from fairweather.workflow.job import job
from fairweather.analyses.calibrate.apply import calibrate
from fairweather.analyses.calibrate.clock import MonitorClock
from fairweather.analyses.calibrate.settings import Settings
from fairweather.settings import HOUR
from fairweather.storage import read_table

with job(snakemake, Settings) as run:
    step = run.record.step
    ingested = read_table(snakemake.input.ingested) if step and step > HOUR else None
    clocks = {name: MonitorClock(*clock) for name, clock in snakemake.params.clocks.items()}
    results = calibrate(
        run.record, run.settings, clocks, ingested, snakemake.params.named_in_config
    )
    run.save(**results._asdict())
