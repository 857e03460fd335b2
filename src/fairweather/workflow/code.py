"""The library files that a script depends on, so that editing one reruns just its users.

Whole packages are listed, and no import is traced. Whatever is not known to belong to another
stage counts as shared, so a new file can cause a needless rerun but is never missed.
"""

import hashlib
import re
from fnmatch import translate
from functools import cache
from pathlib import Path

from fairweather import PACKAGE
from fairweather.config import ANALYSES
from fairweather.storage.raw import sha256

_hash = cache(sha256)

#: Each package that only some jobs use, by the word in their scripts' names.
_STAGES = {name: name for name in ("ingest", "clean", "simulate", "publish", "reanalysis")}
_STAGES |= {name: f"analyses/{name}" for name in ANALYSES}
_STAGES |= {"quality": "clean", "report": "report", "index": "report", "export": "export"}

#: What a stage uses of another.
_BORROWED = {"analyses/storms": ["simulate"], "clean": ["reanalysis"], "report": ["clean"]}

#: Files that only draw or word results, and those that only assemble whole pages.
_SECTIONS = ("report/*", "*/section*", "*/figures*", "*/form.*")
_PAGES = ("report/pages.py", "report/explorer.py", "report/templat*", "workflow/dashboard.py")

#: What reaches a job through its params, if at all.
_PLANNING: tuple[str, ...] = ("cli/*", "config/schema.py", "config/load.py", "prepare.py")
_PLANNING += tuple(f"workflow/{name}.py" for name in ("code", "lock", "outcome", "retire"))


def library(script: str) -> str:
    """A param that changes with the content of any file behind the script.

    As inputs, the files would each be dated and hashed again for every job.
    """
    hashes = "".join(map(_hash, files_behind(script)))
    return f"library {hashlib.sha256(hashes.encode()).hexdigest()[:16]}"


def files_behind(script: str) -> list[Path]:
    """The files behind `scripts/<script>.py`, whose name holds its stage's, as `plot_fill` does."""
    words = script.split("_")
    own = {_STAGES[word] for word in words if word in _STAGES} or set(_STAGES.values())
    own |= {borrowed for stage in own for borrowed in _BORROWED.get(stage, [])}
    unused = [*_PLANNING, *(f"{stage}/*" for stage in set(_STAGES.values()) - own - {"report"})]
    if "report" not in own:
        unused += _PAGES if "plot" in words or "publish" in own else _PAGES + _SECTIONS
    left_out = re.compile("|".join(map(translate, unused)))
    return [PACKAGE / name for name in _files() if not left_out.match(name)]


@cache
def _files() -> list[str]:
    paths = (path for path in PACKAGE.rglob("[!.]*[!~]") if path.is_file())
    names = (path.relative_to(PACKAGE).as_posix() for path in paths)
    return sorted(name for name in names if not name.startswith("pipeline/") and ".pyc" not in name)
