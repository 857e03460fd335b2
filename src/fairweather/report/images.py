"""A figure as the bytes of an image."""

import io
import warnings

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

from fairweather.report.kit import finish


def render(figure: Figure, simulated: bool) -> dict[str, bytes]:
    """The figure's images by suffix, the one for a page last.

    There is always a PNG, with a palette, which makes a page a third of the size. If no font here
    has some of its letters, there is also an SVG, whose text the reader's browser sets.
    """
    finish(figure, simulated)
    drawn, png, svg = io.BytesIO(), io.BytesIO(), io.BytesIO()
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing|Matplotlib currently does not support")
        frame = _lay_out(figure)
        figure.savefig(drawn, bbox_inches=frame, pil_kwargs={"compress_level": 0})
        if lacks_letters := any("Glyph" in str(each.message) for each in caught):
            for collection in (each for axes in figure.axes for each in axes.collections):
                collection.set_rasterized(True)
            with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
                figure.savefig(svg, format="svg", bbox_inches=frame, metadata={"Date": None})
    Image.open(drawn).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(png, "png")
    return {".png": png.getvalue()} | ({".svg": svg.getvalue()} if lacks_letters else {})


def _lay_out(figure: Figure) -> Bbox:
    """Fix the layout, and give the inches that hold the figure and any text that overruns it.

    `bbox_inches="tight"` would do the same, but measures every tick twice more.
    """
    FigureCanvasAgg(figure)  # which keeps its renderer, and with that the sizes of texts
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    loose: list[Artist] = [*figure.texts, *figure.legends]
    for axes in figure.axes:
        axes.apply_aspect()
        loose += [each for each in axes.get_children() if isinstance(each, Text | Legend)]
        loose += [axes.xaxis.label, axes.yaxis.label]
    boxes = (each.get_tightbbox() for each in loose if each.get_visible())
    whole = Bbox.union([figure.bbox, *(box for box in boxes if box and box.width > 0)])
    return whole.transformed(figure.dpi_scale_trans.inverted()).padded(0.05)
