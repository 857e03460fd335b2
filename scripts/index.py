"""List every dataset's state and findings."""

from datetime import datetime

from fairweather.workflow.job import job
from fairweather.workflow.dashboard import Listing, index_page

with job(snakemake, Listing) as run:
    run.save(page=index_page(run.settings, {}, datetime.now().astimezone()))
