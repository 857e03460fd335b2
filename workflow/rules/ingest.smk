# From raw files to one table.


rule ingest:
    """Read a dataset's raw files into standard units, and account for every line."""
    input:
        raw=raw_files,
    output:
        table="results/{dataset}/ingested.parquet",
        ledger="results/{dataset}/ingest/ledger.csv",
        set_aside="results/{dataset}/ingest/set_aside.csv",
        sites="results/{dataset}/ingest/sites.csv",
    log:
        "logs/{dataset}/ingest.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(40),
        runtime=runtime(0.02),
    params:
        code=library("ingest"),
        settings=lambda wildcards: as_param(CONFIG.ingest_plan(wildcards.dataset)),
        contents=raw_contents,
    script:
        "../../scripts/ingest.py"
