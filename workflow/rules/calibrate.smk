# Calibrate low-cost sensors against a monitor.


rule train_calibrate:
    """Check the clocks, score each method on held-out data, and apply the best."""
    input:
        clean="results/{dataset}/clean.parquet",
        ingested="results/{dataset}/ingested.parquet",
    output:
        model="results/{dataset}/calibrate/model.json",
        calibrated="results/{dataset}/calibrate/calibrated.parquet",
        sensors="results/{dataset}/calibrate/sensors.csv",
        daily="results/{dataset}/calibrate/daily.csv",
        drift="results/{dataset}/calibrate/drift.parquet",
        trends="results/{dataset}/calibrate/drift_trends.csv",
        scores="results/{dataset}/calibrate/scores.csv",
        heldout="results/{dataset}/calibrate/heldout.parquet",
        performance="results/{dataset}/calibrate/performance.csv",
        aqi="results/{dataset}/calibrate/aqi.csv",
        guesses="results/{dataset}/calibrate/lesson/guesses.csv",
        surface="results/{dataset}/calibrate/lesson/surface.csv",
        descent="results/{dataset}/calibrate/lesson/descent.csv",
        equations="results/{dataset}/calibrate/lesson/equations.csv",
        tree="results/{dataset}/calibrate/lesson/tree.csv",
    log:
        "logs/{dataset}/train_calibrate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60),
        runtime=runtime(0.1),
    params:
        code=library("train_calibrate"),
        settings=calibrate_settings,
        clocks=monitor_clocks,
        named_in_config=sites_named_in_config,
    script:
        "../../scripts/train_calibrate.py"


rule plot_calibrate:
    """Draw the calibration and its evidence."""
    input:
        **rules.train_calibrate.output,
    output:
        section="results/{dataset}/calibrate/section.json",
        figures=figures("calibrate"),
    log:
        "logs/{dataset}/plot_calibrate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(10),
        runtime=runtime(0.01),
    params:
        code=library("plot_calibrate"),
        display=display,
    script:
        "../../scripts/plot_calibrate.py"
