rule retrieve_reanalysis:
    """Get ERA5 at a dataset's stations from Open-Meteo, for the days that the cache lacks."""
    input:
        table="results/{dataset}/ingested.parquet",
        sites="results/{dataset}/ingest/sites.csv",
    output:
        series="results/{dataset}/reanalysis/series.parquet",
        cells="results/{dataset}/reanalysis/cells.csv",
    log:
        "logs/{dataset}/retrieve_reanalysis.log",
    localrule: True  # a cluster's nodes may have no network
    conda:
        ENVIRONMENT
    params:
        code=library("retrieve_reanalysis"),
        settings=lambda wildcards: as_param(CONFIG.reanalysis_plan(wildcards.dataset)),
        offline=last_offline,
    script:
        "../../scripts/retrieve_reanalysis.py"
