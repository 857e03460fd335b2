# Fill the gaps. The size of the clean record decides how many jobs share the work.


checkpoint plan_fill:
    """Wait for the clean record, whose sites and length are not known before."""
    input:
        "results/{dataset}/clean.parquet",
    output:
        touch("results/{dataset}/fill/parts/planned"),


rule evaluate_fill:
    """Run every method on the real gaps and on test gaps, for a share of the sites and variables."""
    input:
        clean="results/{dataset}/clean.parquet",
    output:
        candidates=temp("results/{dataset}/fill/parts/{part}/candidates.parquet"),
        trials=temp("results/{dataset}/fill/parts/{part}/trials.parquet"),
    log:
        "logs/{dataset}/evaluate_fill/{part}.log",
    wildcard_constraints:
        part=r"\d+of\d+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60),
        runtime=runtime(1),
    params:
        code=library("evaluate_fill"),
        settings=settings("fill"),
    script:
        "../../scripts/evaluate_fill.py"


rule apply_fill:
    """Choose a method for each gap length, size the intervals, and fill."""
    input:
        clean="results/{dataset}/clean.parquet",
        candidates=fill_parts(rules.evaluate_fill.output.candidates),
        trials=fill_parts(rules.evaluate_fill.output.trials),
    output:
        filled="results/{dataset}/fill/filled.parquet",
        gaps="results/{dataset}/fill/gaps.csv",
        choices="results/{dataset}/fill/choices.csv",
        scores="results/{dataset}/fill/scores.csv",
    log:
        "logs/{dataset}/apply_fill.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(100),
        runtime=runtime(1),
    params:
        code=library("apply_fill"),
        settings=settings("fill"),
    script:
        "../../scripts/apply_fill.py"


rule plot_fill:
    """Draw the longest gaps, and the errors by gap length."""
    input:
        **rules.apply_fill.output,
        clean="results/{dataset}/clean.parquet",
    output:
        section="results/{dataset}/fill/section.json",
        figures=figures("fill"),
    log:
        "logs/{dataset}/plot_fill.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(50),
        runtime=runtime(0.1),
    params:
        code=library("plot_fill"),
        settings=settings("fill"),
        display=display,
    script:
        "../../scripts/plot_fill.py"
