"""What a command costs in time and memory."""

import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from fairweather import PIPELINE

BIN = Path(sys.executable).parent

# A child starts with its parent's peak memory, so commands are started by a small one.
_LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print("", used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(status)
"""


class Cost(NamedTuple):
    """Wall-clock time, the CPU time of all processes, and the peak memory of the largest."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: Any, own_clock: bool = False) -> Cost:
    """Run a command that must succeed. With `own_clock`, it prints its own seconds last."""
    started = time.perf_counter()
    result = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True
    )
    seconds = time.perf_counter() - started
    if result.returncode:
        raise SystemExit(result.stderr[-2000:])
    *printed, cpu, kilobytes = result.stdout.split()
    return Cost(float(printed[-1]) if own_clock else seconds, float(cpu), int(kilobytes) / 1024)


def snakemake(folder: Path, *arguments: Any, checkout: Path = PIPELINE) -> Cost:
    """Run the pipeline of a checkout in `folder`."""
    command = BIN / "snakemake", "-s", checkout / "Snakefile", "-d", folder
    return measure("env", f"PYTHONPATH={checkout / 'src'}", *command, *arguments)
