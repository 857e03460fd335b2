rule simulate:
    """Write a simulated dataset's raw files."""
    output:
        folder=directory("results/{dataset}/raw"),
    log:
        "logs/{dataset}/simulate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(0),
        runtime=runtime(0),
    params:
        code=library("simulate"),
        settings=lambda wildcards: as_param(CONFIG.datasets[wildcards.dataset].simulate),
    script:
        "../../scripts/simulate.py"
