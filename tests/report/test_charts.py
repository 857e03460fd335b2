"""What is put into the pages, without a browser."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fairweather.report.chart import Layer, View, chart, thin
from fairweather.report.images import render
from fairweather.report.kit import WIDTH, legend, subplots
from fairweather.report.templating import template


def layer(values, style="observed"):
    return Layer(style, style, pd.DataFrame({"x": range(len(values)), "y": values}), step=1)


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=300), st.integers(4, 40))
def test_thinning_keeps_the_extremes_and_the_ends_in_order(values, most):
    rows = thin(layer(values), most).rows
    assert len(rows) <= most + 4
    assert (rows["y"].min(), rows["y"].max()) == (min(values), max(values))
    assert rows["x"].iloc[[0, -1]].tolist() == [0, len(values) - 1]
    assert rows["x"].is_monotonic_increasing


def test_flagged_values_stay_whole_when_the_rest_is_thinned():
    noise = np.random.default_rng(0).normal(size=50_000)
    view = View({}, "", "", [layer(noise), layer(noise[:300], "suspect")])
    observed, suspect = chart([view], 1000)["views"][0]["layers"]
    assert observed["count"] <= 704 and observed["of"] == 50_000
    assert suspect["count"] == 300


def test_letters_that_no_font_here_has_are_left_to_the_browser():
    assert list(render(subplots("Zürich")[0], False)) == [".png"]
    rare = "\N{EGYPTIAN HIEROGLYPH A001}"
    assert rare in render(subplots(rare)[0], False)[".svg"].decode()


@pytest.mark.parametrize("where", ["title", "legend", "label"])
def test_text_that_is_wider_than_its_figure_is_not_cut_off(where):
    figure, axes = subplots("A finding")
    long = "A site with a long name " * 6
    axes.plot([1, 2], label=long if where == "legend" else "short")
    axes.set(title=long * (where == "title"), xlabel=long * (where == "label"))
    legend(figure)
    image = np.asarray(Image.open(io.BytesIO(render(figure, True)[".png"])).convert("L"))
    assert image[[0, -1]].min() > 240 and image[:, [0, -1]].min() > 240
    assert image.shape[1] > 1.2 * WIDTH * figure.dpi


def test_backticks_mark_code_and_all_else_stays_text():
    block = {"kind": "text", "text": "Run `snakemake <x>` & <b>see</b>"}
    shown = template("blocks.html").module.parts(
        [{"text": None, "folded": False, "blocks": [block]}]
    )
    assert "Run <code>snakemake &lt;x&gt;</code> &amp; &lt;b&gt;see&lt;/b&gt;" in shown
