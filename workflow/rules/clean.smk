# From the ingested table to the clean one, and the page's account of data quality.


rule clean:
    """Merge repeated rows, run the quality checks and resample to the dataset's step."""
    input:
        unpack(reanalysis),
        table="results/{dataset}/ingested.parquet",
        ledger="results/{dataset}/ingest/ledger.csv",
        set_aside="results/{dataset}/ingest/set_aside.csv",
        sites="results/{dataset}/ingest/sites.csv",
    output:
        record="results/{dataset}/clean.parquet",
        rows="results/{dataset}/quality/rows.csv",
        flags="results/{dataset}/quality/flags.csv",
        rejected="results/{dataset}/quality/rejected.csv",
        calendar="results/{dataset}/quality/calendar.parquet",
        findings="results/{dataset}/quality/findings.csv",
        readings="results/{dataset}/quality/readings.parquet",
        corrections="results/{dataset}/quality/corrections.csv",
        status="results/{dataset}/quality/status.json",
    log:
        "logs/{dataset}/clean.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60),
        runtime=runtime(0.05),
    params:
        code=library("clean"),
        settings=lambda wildcards: as_param(CONFIG.clean_plan(wildcards.dataset)),
        contents=correction_contents,
    script:
        "../../scripts/clean.py"


rule plot_quality:
    """Draw the calendar, and list the findings and the corrections."""
    input:
        rows="results/{dataset}/quality/rows.csv",
        flags="results/{dataset}/quality/flags.csv",
        rejected="results/{dataset}/quality/rejected.csv",
        calendar="results/{dataset}/quality/calendar.parquet",
        findings="results/{dataset}/quality/findings.csv",
        corrections="results/{dataset}/quality/corrections.csv",
        state="results/{dataset}/quality/status.json",
        ledger="results/{dataset}/ingest/ledger.csv",
    output:
        section="results/{dataset}/quality/section.json",
        figures=figures("quality"),
    log:
        "logs/{dataset}/plot_quality.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(40),
        runtime=runtime(0.05),
    params:
        code=library("plot_quality"),
        display=display,
    script:
        "../../scripts/plot_quality.py"
