rule apply_seasons:
    """Cluster the days of the year, and divide it into contiguous seasons."""
    input:
        clean="results/{dataset}/clean.parquet",
    output:
        climatology="results/{dataset}/seasons/climatology.csv",
        labels="results/{dataset}/seasons/labels.csv",
        centroids="results/{dataset}/seasons/centroids.csv",
        calendar="results/{dataset}/seasons/calendar.csv",
        scores="results/{dataset}/seasons/scores.csv",
        left_out="results/{dataset}/seasons/left_out.csv",
    log:
        "logs/{dataset}/apply_seasons.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60),
        runtime=runtime(2),
    params:
        code=library("apply_seasons"),
        settings=settings("seasons"),
    script:
        "../../scripts/apply_seasons.py"


rule plot_seasons:
    """Draw the seasons section."""
    input:
        **rules.apply_seasons.output,
    output:
        section="results/{dataset}/seasons/section.json",
        figures=figures("seasons"),
    log:
        "logs/{dataset}/plot_seasons.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
        runtime=runtime(0.1),
    params:
        code=library("plot_seasons"),
        settings=settings("seasons"),
        display=display,
    script:
        "../../scripts/plot_seasons.py"
