# The one final record, its summaries, and the copies of result tables for spreadsheets.


rule publish:
    """Gather each variable's best values, and summarise their days, months and years."""
    input:
        unpack(estimates),
        clean="results/{dataset}/clean.parquet",
        ingested="results/{dataset}/ingested.parquet",
    output:
        record="results/{dataset}/publish/record.parquet",
        spreadsheet="results/{dataset}/publish/record.csv",
        variables="results/{dataset}/publish/variables.csv",
        netcdf="results/{dataset}/publish/record.nc",
        daily="results/{dataset}/publish/daily.csv",
        monthly="results/{dataset}/publish/monthly.csv",
        yearly="results/{dataset}/publish/yearly.csv",
        normals="results/{dataset}/publish/normals.csv",
        records="results/{dataset}/publish/records.csv",
        workbook="results/{dataset}/publish/summary.xlsx",
        section="results/{dataset}/publish/section.json",
        figures=figures("publish"),
    log:
        "logs/{dataset}/publish.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60),
        runtime=runtime(0.1),
    params:
        code=library("publish"),
        settings=settings("publish"),
        display=display,
        credit=lambda wildcards: CONFIG.about(wildcards.dataset)["credit"],
    script:
        "../../scripts/publish.py"
