"""Clean, gap-fill, calibrate and report on weather and air-quality station records.

In a notebook::

    import fairweather as fw

    record = fw.prepare(fw.load_config("config.yaml"), "roof")  # read and clean
    filled = fw.fill(record, fw.defaults("fill")).filled
"""

from pathlib import Path

from lazy_loader import attach_stub

from fairweather.prepare import prepare as prepare

# The public names are listed in __init__.pyi, and imported when first used.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)

__version__ = "0.2.0"

PACKAGE = Path(__file__).resolve().parent

#: The folder that holds the Snakefile: inside the package in a wheel, else the checkout.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]
