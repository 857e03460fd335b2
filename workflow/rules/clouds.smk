# Class the night sky, and fill the sky sensor's outages.


rule evaluate_clouds:
    """Score each classifier on shuffled rows and on held-out outages."""
    input:
        clean="results/{dataset}/clean.parquet",
    output:
        scores="results/{dataset}/clouds/scores.csv",
        confusion="results/{dataset}/clouds/confusion.csv",
        held_out="results/{dataset}/clouds/held_out.parquet",
        reliability="results/{dataset}/clouds/reliability.csv",
        sweeps="results/{dataset}/clouds/sweeps.csv",
        sample="results/{dataset}/clouds/sample.parquet",
        tree="results/{dataset}/clouds/tree.parquet",
        importances="results/{dataset}/clouds/importances.csv",
    log:
        "logs/{dataset}/evaluate_clouds.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(300),
        runtime=runtime(0.2),
    params:
        code=library("evaluate_clouds"),
        settings=settings("clouds"),
    script:
        "../../scripts/evaluate_clouds.py"


rule apply_clouds:
    """Train and save the model, fill the sky sensor's outages, and total the clear hours."""
    input:
        clean="results/{dataset}/clean.parquet",
    output:
        model="results/{dataset}/clouds/model.skops",
        lookup="results/{dataset}/clouds/single_reading.json",
        choice="results/{dataset}/clouds/choice.csv",
        cloudiness="results/{dataset}/clouds/cloudiness.parquet",
        nights="results/{dataset}/clouds/nights.csv",
        months="results/{dataset}/clouds/months.csv",
        thresholds="results/{dataset}/clouds/thresholds.csv",
    log:
        "logs/{dataset}/apply_clouds.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60),
        runtime=runtime(0.1),
    params:
        code=library("apply_clouds"),
        settings=settings("clouds"),
    script:
        "../../scripts/apply_clouds.py"


rule plot_clouds:
    """Make the cloud section of the dataset's page."""
    input:
        **rules.evaluate_clouds.output,
        **rules.apply_clouds.output,
        clean="results/{dataset}/clean.parquet",
    output:
        section="results/{dataset}/clouds/section.json",
        figures=figures("clouds"),
    log:
        "logs/{dataset}/plot_clouds.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(40),
        runtime=runtime(0.05),
    params:
        code=library("plot_clouds"),
        display=display,
        settings=settings("clouds"),
    script:
        "../../scripts/plot_clouds.py"
