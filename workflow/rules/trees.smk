# Predict chosen columns with decision trees.


rule train_trees:
    """Grow and cross-validate a tree for each target."""
    input:
        clean="results/{dataset}/clean.parquet",
    output:
        scores="results/{dataset}/trees/scores.csv",
        nodes="results/{dataset}/trees/nodes.parquet",
        importances="results/{dataset}/trees/importances.csv",
        predictions="results/{dataset}/trees/predictions.csv",
    log:
        "logs/{dataset}/train_trees.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(30),
        runtime=runtime(0.01),
    params:
        code=library("train_trees"),
        settings=settings("trees"),
    script:
        "../../scripts/train_trees.py"


rule plot_trees:
    """Draw each tree and its importances."""
    input:
        **rules.train_trees.output,
    output:
        section="results/{dataset}/trees/section.json",
        figures=figures("trees"),
    log:
        "logs/{dataset}/plot_trees.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(0),
        runtime=runtime(0),
    params:
        code=library("plot_trees"),
        display=display,
    script:
        "../../scripts/plot_trees.py"
