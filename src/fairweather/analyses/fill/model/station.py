"""What the models of one site's variables have in common."""

import numpy as np

from fairweather.analyses.fill.model.cycles import Cycles
from fairweather.analyses.fill.model.inputs import Input, channels
from fairweather.analyses.fill.model.panel import Panel
from fairweather.analyses.fill.settings import Settings
from fairweather.analyses.fill.support import Support
from fairweather.record import Record


class Station:
    """One site of a record, with its cycles and its calendar."""

    def __init__(
        self, record: Record, site: str, settings: Settings, whole: Record | None = None
    ) -> None:
        """`whole` is the record with its suspected spells, if `record` lacks them."""
        assert record.step
        self.record, self.site, self.settings, self.whole = record, site, settings, whole or record
        self.cycles = Cycles(record.times(site), record.step)
        self.support = Support(self.whole, site, settings)
        self._latest: dict[tuple[str, ...], Panel] = {}

    def panel(self, inputs: list[Input]) -> Panel:
        """The inputs as a panel. In a small network, the next variable has the same neighbours'."""
        names = tuple(each.name for each in inputs)
        if names in self._latest:
            return self._latest[names]
        if shared := not any(each.own for each in inputs):
            self._latest = {}
        # Centred, so that single precision is enough for a pressure.
        values = np.column_stack([np.float32(i.values - np.nanmean(i.values)) for i in inputs])
        panel = Panel(values, channels(inputs), self.cycles)
        if shared:
            self._latest[names] = panel
        return panel
