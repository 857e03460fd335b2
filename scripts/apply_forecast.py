"""Backtest every model, and forecast from the record's last day."""

from fairweather.workflow.job import job
from fairweather.analyses.forecast.apply import forecast
from fairweather.analyses.forecast.settings import Settings

with job(snakemake, Settings) as run:
    run.save(**forecast(run.record, run.settings)._asdict())
