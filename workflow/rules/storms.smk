# Find storms in satellite passes, and compare the detector with the published methods.


rule apply_storms:
    """Give each event its storm, and catalogue the storms."""
    input:
        clean="results/{dataset}/clean.parquet",
    output:
        events="results/{dataset}/storms/events.parquet",
        catalogue="results/{dataset}/storms/catalogue.csv",
        curves="results/{dataset}/storms/curves.parquet",
    log:
        "logs/{dataset}/apply_storms.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: min(16, 1 + int(10 * input.size_mb))
    resources:
        mem_mb=memory(400),
        runtime=runtime(2),
    params:
        code=library("apply_storms"),
        settings=settings("storms"),
    script:
        "../../scripts/apply_storms.py"


rule evaluate_storms:
    """Score every method, search Method 1's factors and run the simulation study."""
    input:
        events=rules.apply_storms.output.events,
    output:
        scores="results/{dataset}/storms/scores.csv",
        timings="results/{dataset}/storms/timings.csv",
        search="results/{dataset}/storms/search.csv",
        noise="results/{dataset}/storms/noise.csv",
        stages="results/{dataset}/storms/stages.parquet",
        evidence="results/{dataset}/storms/evidence.parquet",
        study="results/{dataset}/storms/study.csv",
    log:
        "logs/{dataset}/evaluate_storms.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: min(4, 1 + int(5 * input.size_mb))
    resources:
        mem_mb=memory(100),
        runtime=runtime(2),
    params:
        code=library("evaluate_storms"),
        settings=settings("storms"),
    script:
        "../../scripts/evaluate_storms.py"


rule plot_storms:
    """Draw the storms section."""
    input:
        **rules.evaluate_storms.output,
        **rules.apply_storms.output,
    output:
        section="results/{dataset}/storms/section.json",
        figures=figures("storms"),
    log:
        "logs/{dataset}/plot_storms.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(30),
        runtime=runtime(0.1),
    params:
        code=library("plot_storms"),
        display=display,
    script:
        "../../scripts/plot_storms.py"
