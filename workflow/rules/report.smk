# Each dataset's pages, the tables that they link to, and the index of them all.


rule export:
    """Copy a result table for spreadsheets."""
    input:
        table="results/{dataset}/{table}.parquet",
    output:
        spreadsheet="results/{dataset}/{table}.csv",
    log:
        "logs/{dataset}/export/{table}.log",
    wildcard_constraints:
        table="|".join(SPREADSHEETS.values()),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(40),
        runtime=runtime(0.05),
    params:
        code=library("export"),
        rows=lambda wildcards: "model == 'selected'" * wildcards.table.endswith("backtest"),
    script:
        "../../scripts/export.py"


rule report:
    """Gather a dataset's record and sections into one page that can be mailed."""
    input:
        unpack(explored),
        spreadsheets=spreadsheets,
        sections=lambda wildcards: sections(wildcards.dataset),
        ingested="results/{dataset}/ingested.parquet",
    output:
        page="results/{dataset}/report.html",
        pages=directory("results/{dataset}/pages"),
    log:
        "logs/{dataset}/report.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(10),
        runtime=runtime(0.02),
    params:
        code=library("report"),
        settings=settings("report"),
        display=display,
        about=lambda wildcards: json.dumps(CONFIG.about(wildcards.dataset)),
    script:
        "../../scripts/report.py"


rule index:
    """List every dataset's state, worst first, with links to its page."""
    input:
        pages=expand("results/{dataset}/report.html", dataset=CONFIG.datasets),
        states=expand("results/{dataset}/quality/status.json", dataset=CONFIG.datasets),
    output:
        page="results/index.html",
    log:
        "logs/index.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=library("index"),
        settings=lambda wildcards: listing().model_dump_json(exclude_defaults=True),
        today=str(date.today()),  # a station falls silent without any file changing
        last_failure=LAST_FAILURE.read_text() if LAST_FAILURE.exists() else "",
    script:
        "../../scripts/index.py"
