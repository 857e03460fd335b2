# The checked config, and the functions that rules use to draw on it.

import atexit
import json
import os
import re
import sys
import time
from functools import cache
from pathlib import Path

from fairweather import PIPELINE
from fairweather.config import ANALYSES, load_config
from fairweather.errors import UserError
from fairweather.storage.raw import DOWNLOADS, published, registered, registry
from fairweather.workflow.code import library
from fairweather.workflow.contents import contents, plain
from fairweather.workflow.lock import clear_stale_lock, keep_lock_if_killed
from fairweather.workflow.outcome import failed_datasets, outcome
from fairweather.workflow.retire import retire

STARTED = time.time() - 0.01  # files are stamped by a coarser clock

# Jobs inherit these. By default glibc hands each freed array back to the system, and a long
# record then spends a sixth of its time in page faults.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 * 2**20))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**30))

ENVIRONMENT = str(PIPELINE / "environment.yml")

try:
    CONFIG = load_config(
        *workflow.config_settings.configfiles,
        project=Path("config.yaml"),
        changes=dict(workflow.config_settings.config),
    )
except UserError as error:
    sys.exit(f"Config error: {error}")

if workflow.is_main_process:
    MARK = clear_stale_lock()


wildcard_constraints:
    dataset=r"\w[\w-]*",


onstart:
    if workflow.non_local_exec:
        keep_lock_if_killed(MARK)
    for move in retire(CONFIG):
        print(move, file=sys.stderr)


onsuccess:
    atexit.register(print, outcome(CONFIG.datasets, STARTED, True), file=sys.stderr)


onerror:
    index_with_failures()
    atexit.register(print, outcome(CONFIG.datasets, STARTED, False), file=sys.stderr)


def settings(section):
    """A param with one section's settings and no more. As text, any change to it is seen."""
    return lambda wildcards: as_param(CONFIG.settings(wildcards.dataset, section))


def as_param(model):
    return model.model_dump_json(by_alias=True, exclude_unset=True)


def display(wildcards):
    """A param with what a section needs to show a dataset's variables."""
    return CONFIG.display(wildcards.dataset).model_dump_json(exclude_defaults=True)


@cache
def raw_paths(dataset):
    """What ingest reads. A file that is missing fails that job alone, not the whole run."""
    plan = CONFIG.ingest_plan(dataset)
    if CONFIG.datasets[dataset].simulate:
        return [plan.folders.start]
    return sorted({path.parent if registered(path) else path for path in plan.files()})


def is_made(path):
    """Whether a rule makes the path, so that its date can be trusted."""
    return path.parts[0] == "results" or (path.is_relative_to(DOWNLOADS) and not path.is_file())


def raw_files(wildcards):
    """The inputs of ingest. A user's files are judged by `raw_contents`, not by their dates."""
    paths = filter(plain, raw_paths(wildcards.dataset))
    return [str(path) if is_made(path) else ancient(str(path)) for path in paths]


def raw_contents(wildcards):
    """A param with the SHA-256 of each of a user's raw files."""
    own = [path for path in raw_paths(wildcards.dataset) if not (is_made(path) and plain(path))]
    return contents(own, wildcards.dataset)


def parts(dataset):
    """The parts of a dataset's page, in order."""
    timed = CONFIG.datasets[dataset].step
    return ["quality", *(["publish"] if timed else []), *CONFIG.analyses(dataset)]


def sections(dataset):
    return [f"results/{dataset}/{part}/section.json" for part in parts(dataset)]


def figures(part):
    """The output that holds a section's figures, marked for `snakemake --report`."""
    return report(
        directory(f"results/{{dataset}}/{part}/figures"),
        patterns=["{name}.png"],
        caption=str(PIPELINE / "workflow/report/figure.rst"),
        category="{dataset}",
        subcategory=part,
        labels={"figure": "{name}"},
    )


def memory(per_mb):
    """Megabytes for a job that needs `per_mb` for each megabyte of its input."""
    return lambda wildcards, input, attempt: int(attempt * (1000 + per_mb * input.size_mb))


def runtime(per_mb):
    """Minutes for a job that needs `per_mb` for each megabyte of its input."""
    return lambda wildcards, input, attempt: int(attempt * (10 + per_mb * input.size_mb))
