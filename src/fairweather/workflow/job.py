"""What every script does around its call to the library: log, limit threads, save, fail well."""

import gc
import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import pandas as pd
from pydantic import BaseModel
from threadpoolctl import threadpool_limits

from fairweather.errors import UserError
from fairweather.record import Record, read_record, write_record
from fairweather.report.display import Display
from fairweather.settings import Strict
from fairweather.storage import atomic_write, read_metadata, read_table, write_table
from fairweather.storage.raw import sha256, spelled

log = logging.getLogger("fairweather")

SettingsT = TypeVar("SettingsT", bound=BaseModel)
TablesT = TypeVar("TablesT", bound=tuple)

#: A job tells the terminal where it stands after this many seconds, and then ever less often.
_QUIET_SECONDS, _LONGEST_SILENCE = 10, 60


class NoSettings(Strict):
    """For a rule that has no `settings` param."""


@dataclass
class Job(Generic[SettingsT]):
    """A running rule: its checked settings, and the way to save its outputs."""

    snakemake: Any
    settings: SettingsT

    @cached_property
    def record(self) -> Record:
        """The rule's input `clean`."""
        return read_record(self.snakemake.input.clean)

    @cached_property
    def display(self) -> Display:
        """The rule's param `display`."""
        return Display.model_validate_json(self.snakemake.params.display)

    def read(self, tables: type[TablesT]) -> TablesT:
        """A named tuple of tables, each from the rule's input of the same name, or else None."""
        paths = map(self.snakemake.input.get, cast(Any, tables)._fields)
        return cast(Any, tables)._make(read_table(path) if path else None for path in paths)

    def save(self, **results: Any) -> None:
        """Write each result to the rule's output of the same name, as its suffix says."""
        for name, result in results.items():
            path = Path(self.snakemake.output[name])
            log.info("writing %s", path.name)
            if isinstance(result, Record):
                write_record(result, path, {"inputs": self._hashes})
            elif isinstance(result, pd.DataFrame):
                about = {"units": self._units(result), "inputs": self._hashes}
                write_table(result, path, about)
            elif name == "section":
                result.save(path, self.display.simulated)
            else:
                with atomic_write(path) as scratch:
                    _write_object(result, scratch, path.suffix)

    @cached_property
    def _inputs(self) -> list[Path]:
        names = [*self.snakemake.input, *self.snakemake.params.get("contents", {})]
        paths = map(Path, dict.fromkeys(names))
        return [f for path in paths for f in (sorted(path.rglob("[!.]*")) or [path]) if f.is_file()]

    @cached_property
    def _hashes(self) -> dict[str, str]:
        # A saved model's bytes hold memory addresses, which would make equal tables differ.
        return {spelled(path): sha256(path) for path in self._inputs if path.suffix != ".skops"}

    def _units(self, table: pd.DataFrame) -> dict[str, str | None]:
        """The units that the table states, or else that an input gave the same variable."""
        known: dict[str, str | None] = {}
        for path in self._inputs:
            if path.suffix == ".parquet" and path.parts[0] == "results":
                known |= read_metadata(path).get("units", {})
        known |= table.attrs.get("units", {})
        bases = {c: str(c).removesuffix("_lower").removesuffix("_upper") for c in table.columns}
        return {column: known[base] for column, base in bases.items() if base in known}


def _write_object(result: Any, path: Path, suffix: str) -> None:
    if suffix == ".skops":
        from fairweather.storage.models import save_model  # imports all of scikit-learn

        save_model(result, path)
    else:
        text = result.model_dump_json(indent=1) if isinstance(result, BaseModel) else result
        path.write_text(text, encoding="utf-8")


@contextmanager
def job(snakemake: Any, model: type[SettingsT]) -> Iterator[Job[SettingsT]]:
    """Run a script's body. Its log ends in `done` or in `error:` and the cause.

    Numerical libraries get one thread, so that sums are taken in one order and results do not
    depend on the cores. A rule that has `threads` spreads whole pieces of work over them.
    """
    started = time.monotonic()
    gc.freeze()  # the libraries' objects live to the end, so sweeping them is wasted
    progress = _Progress(": ".join([*snakemake.wildcards, snakemake.rule]))
    _open_log(snakemake.log[0], progress)
    try:
        settings = model.model_validate_json(snakemake.params.get("settings", "{}"))
        threading.Thread(target=progress.show, daemon=True).start()
        with threadpool_limits(1):
            yield Job(snakemake, settings)
    except (UserError, OSError) as error:
        log.error("error: %s", error)
        raise SystemExit(1) from None
    except Exception as error:
        log.exception("This is a fault in Fairweather.")
        log.error("error: %s: %s", type(error).__name__, error)
        raise SystemExit(1) from None
    finally:
        progress.finished.set()
    log.debug("done in %.2f s", time.monotonic() - started)


class _Progress(logging.Handler):
    """Shows that a long job is alive, with the last step that it logged."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title, self.step, self.finished = title, "working", threading.Event()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.INFO:
            self.step = record.getMessage()

    def show(self) -> None:
        started, pause = time.monotonic(), _QUIET_SECONDS
        while not self.finished.wait(pause):
            sys.stderr.write(f"  {self.title}: {self.step} ({time.monotonic() - started:.0f} s)\n")
            pause = min(pause + _QUIET_SECONDS, _LONGEST_SILENCE)


def _open_log(path: str, progress: logging.Handler) -> None:
    file = logging.FileHandler(path, mode="w", encoding="utf-8", errors="backslashreplace")
    logging.captureWarnings(True)
    logging.getLogger("py.warnings").addHandler(file)
    log.setLevel(logging.DEBUG)
    log.handlers = [file, progress]
    log.propagate = False
