rule apply_forecast:
    """Backtest every model, and forecast from the record's last day."""
    input:
        clean="results/{dataset}/clean.parquet",
    output:
        backtest="results/{dataset}/forecast/backtest.parquet",
        forecast="results/{dataset}/forecast/forecast.csv",
        monthly="results/{dataset}/forecast/monthly.csv",
        windows="results/{dataset}/forecast/windows.csv",
        correlations="results/{dataset}/forecast/correlations.csv",
        scores="results/{dataset}/forecast/scores.csv",
        targets="results/{dataset}/forecast/targets.csv",
    log:
        "logs/{dataset}/apply_forecast.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60),
        runtime=runtime(5),
    params:
        code=library("apply_forecast"),
        settings=settings("forecast"),
    script:
        "../../scripts/apply_forecast.py"


rule plot_forecast:
    """Draw the forecast section."""
    input:
        **rules.apply_forecast.output,
    output:
        section="results/{dataset}/forecast/section.json",
        figures=figures("forecast"),
    log:
        "logs/{dataset}/plot_forecast.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
        runtime=runtime(0.1),
    params:
        code=library("plot_forecast"),
        settings=settings("forecast"),
        display=display,
    script:
        "../../scripts/plot_forecast.py"
