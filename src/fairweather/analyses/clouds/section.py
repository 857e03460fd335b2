"""The cloud section of a dataset's page, made from the result tables."""

import pandas as pd

from fairweather.analyses.clouds import figures
from fairweather.analyses.clouds.figures import WORDS
from fairweather.analyses.clouds.form import web_form
from fairweather.analyses.clouds.model.lookup import Lookup
from fairweather.analyses.clouds.published.section import add_study
from fairweather.analyses.clouds.results import (
    CONTEXT,
    FEWEST_STEPS,
    HELD_OUT,
    MAJORITY,
    PERSISTENCE,
    SHORT_GAPS,
    SINGLE_READING,
    Results,
)
from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.sky import CLASSES, OBSERVED
from fairweather.analyses.clouds.thresholds import BOUNDS, SURELY_CLEAR
from fairweather.analyses.clouds.weather import REFERENCE
from fairweather.modelling.scores import SELECTED, by_metric
from fairweather.record import Record
from fairweather.record.variables import Variable, built_in
from fairweather.report.display import Display, duration, plural
from fairweather.report.section import Section, view
from fairweather.settings import DAY, HOUR

_LINKS = {
    "cloudiness.csv": "Every night step's class and probabilities",
    "nights.csv": "Each night's clear hours and longest spell",
    "months.csv": "The clear share of each month",
    "thresholds.csv": "Each day's thresholds",
    "scores.csv": "All scores",
    "confusion.csv": "All confusion matrices",
}

_LATEST_NIGHTS = 7

#: What the models work out for themselves, and so the dataset's own variables do not describe.
_DERIVED = {
    "temperature_change": Variable(unit="K/h", us_unit="delta_degF/h"),
    "humidity_change": Variable(unit="%/h"),
    "log_dust": Variable(label="log10 of the dust count"),
    "neighbours_sky": Variable(label="the sky at the nearest sites"),
}


def section(
    results: Results, display: Display, record: Record, settings: Settings, lookup: Lookup
) -> Section:
    """The finding, the nights, what counts as clear, the form, the evidence, and the study."""
    display = display.model_copy(update={"variables": built_in() | _DERIVED | display.variables})
    step_hours = pd.Timedelta(record.step) / HOUR
    page = Section("Cloud cover", _finding(results, settings, step_hours))
    _add_nights(page, results, record, settings)
    views = figures.sky_views(results.cloudiness, results.thresholds, record, display)
    caption = "The sky's readings by class. Choose a night, or zoom. Filled steps have no reading."
    page.chart(views, caption, timezone=display.timezone)
    _add_thresholds(page, results, display, settings)
    if not results.scores.empty:
        scores = by_metric(results.scores, validation=HELD_OUT)
        _add_scores(page, results, scores, display)
        if lookup.axes:
            page.heading("Is it clear tonight?")
            form, naive = scores["accuracy"][[SINGLE_READING, MAJORITY]]
            page.text(
                "A guess from one reading of the weather, for when the sky sensor is out. On "
                f"nights that it had not seen it was right {form:.0%} of the time, against "
                f"{naive:.0%} for always naming the commonest class."
            )
            page.html(web_form(lookup, display))
        _add_models(page, results, scores, display, step_hours)
    if not results.sweeps.empty:
        add_study(page, results, display)
    for name, text in _LINKS.items():
        page.link(f"clouds/{name}", text)
    return page


def _finding(results: Results, settings: Settings, step_hours: float) -> str:
    steps, counts = results.cloudiness, results.months.sum(numeric_only=True)
    if steps["cloudiness"].isna().all():
        return "The sky sensor has no reading by night, so nothing is classed."
    known = counts["nights"] - counts["unknown_nights"]
    finding = f"The sky was clear {steps['p_clear'].mean():.0%} of the time."
    if known:
        finding += (
            f" {counts['usable_nights']:,.0f} of {plural(known, 'night')} had a clear spell of "
            f"{duration(settings.usable_spell)} or more."
        )
    if not results.thresholds["confirmed"].all():
        finding += " That is uncertain: too few nights have shown what a clear sky reads."
    lacking = step_hours * (steps["source"] != OBSERVED).sum()
    fills = step_hours * steps["model"].value_counts()
    hours = plural(round(lacking, 0 if lacking > 10 else 1), "hour")
    if not lacking:
        return f"{finding} The sky sensor had no outage."
    if results.scores.empty:
        return (
            f"{finding} The sky sensor's {hours} of outage stay missing: a model for them takes "
            f"{FEWEST_STEPS} readings on {2 * settings.folds} nights."
        )
    if fills.empty:
        return f"{finding} Too little weather was recorded to fill the sensor's {hours} of outage."
    accuracy = by_metric(results.scores, validation=HELD_OUT)["accuracy"]
    share = "all" if steps["cloudiness"].notna().all() else f"{fills.sum():,.0f} of the"
    return (
        f"{finding} Filled {share} {hours} that the sky's record lacks. Expect "
        f"{(accuracy[fills.index] * fills).sum() / fills.sum():.0%} of those classes to be right; "
        f"always naming the commonest gets {accuracy[MAJORITY]:.0%}."
    )


def _add_nights(page: Section, results: Results, record: Record, settings: Settings) -> None:
    steps, months = results.cloudiness, results.months
    site, network = steps.groupby("site")["model"].count().idxmax(), len(record.sites) > 1
    page.figure(
        "calendar",
        figures.draw_calendar(steps[steps["site"] == site], record),
        "A column a night. A step stays missing where too little was recorded to fill it."
        + " This is the site with the most filled." * network,
    )
    caption = "A filled step counts by its probability of being clear."
    if months["site"].nunique() > 1:
        page.figure("sites", figures.draw_network(months), caption)
    else:
        months = months.iloc[::-1]
        table = {"Month": months["month"], "Clear (%)": 100 * months["clear_share"]}
        table["Usable nights"] = months["usable_nights"]
        table["Of nights known"] = months["nights"] - months["unknown_nights"]
        for kind in ("Observed", "Filled", "Missing"):
            table[f"{kind} (h)"] = months[f"{kind.lower()}_hours"]
        usable = f"A usable night has a clear spell of {duration(settings.usable_spell)} or more."
        page.table(pd.DataFrame(table), f"{usable} {caption}", digits=0)

    nights = results.nights.astype({"night": "datetime64[us]", "usable": "boolean"})
    nights = nights.sort_values("night", ascending=False, kind="stable").head(_LATEST_NIGHTS)
    table = {"Night of": nights["night"]} | ({"Site": nights["site"]} if network else {})
    table["Usable"] = nights["usable"]
    table |= {
        "Clear (h)": nights["clear_hours"],
        "Longest spell (h)": nights["longest_clear_hours"].astype(float),
    }
    table |= {"Filled (h)": nights["filled_hours"], "Missing (h)": nights["missing_hours"]}
    sky = record.find("sky_minus_ambient", "sky_temperature", "longwave_down", "cloud_cover") or ""
    links = [view(each.site, sky, each.night, each.night + DAY) for each in nights.itertuples()]
    page.table(pd.DataFrame(table), "The latest nights. Each links to its readings.", 1, links)


def _add_thresholds(page: Section, results: Results, display: Display, settings: Settings) -> None:
    observed = results.cloudiness[results.cloudiness["source"] == OBSERVED]
    if observed.empty:
        return
    site = observed["site"].value_counts().idxmax()
    thresholds = results.thresholds[results.thresholds["site"] == site]
    page.heading("What counts as clear")
    name = figures.signal_name(thresholds)
    text = (
        "The classes come from the reported cloud cover."
        if name == "cloud_cover"
        else "A clear sky is far colder than the air, and low cloud about as warm."
    )
    if thresholds["learned"].iloc[0]:
        clear, cloudy = settings.threshold_shares
        text += (
            f" This sensor's two levels are learned from its own record, the clear one from the "
            f"{duration(settings.clear_sky_window)} around each night. Clear ends {clear:.0%} of "
            f"the way from one to the other, and very cloudy begins at {cloudy:.0%}. "
            "To fix them instead, set clouds.thresholds."
        )
    else:
        low, high = (display.amount(name, thresholds[bound].iloc[0]) for bound in BOUNDS)
        text += f" The config fixes clear below {low}, and very cloudy from {high}."
    unsure = results.thresholds[~results.thresholds["confirmed"]]
    for (where, instrument), warmest in (
        unsure.groupby(["site", "instrument"])["clear_below"].max().items()
    ):
        surely = SURELY_CLEAR[instrument]
        judge = "fairweather predict calls it" if warmest > surely else "the sky counts as"
        text += (
            f" Too few nights at {where} have been steadily clear to rule out that its coldest "
            f"readings are cloud. Until more have, {judge} clear only below "
            f"{display.amount('sky_minus_ambient', surely)}."
        )
    steps = results.cloudiness
    if len(faulty := steps[steps["signal"].notna() & (steps["source"] != OBSERVED)]):
        first, last = faulty["time"].agg(["min", "max"])
        text += (
            f" At {', '.join(faulty['site'].unique())} the sensor read too cold for its own sky, "
            f"so {plural(len(faulty), 'step')} between {first:%Y-%m-%d} and {last:%Y-%m-%d} "
            "count as an outage."
        )
    if absent := [
        n for number, n in enumerate(CLASSES) if number not in set(observed["cloudiness"])
    ]:
        text += (
            f" The sky was never observed to be {' or '.join(absent)}. If it was so, the "
            "thresholds do not suit this sensor."
        )
    page.text(text)
    figure = figures.draw_signal(observed[observed["site"] == site], thresholds, display)
    page.figure("signal", figure, f"The observed steps at {site}, with the two thresholds.")


def _add_scores(page: Section, results: Results, scores: pd.DataFrame, display: Display) -> None:
    page.heading("How far to trust the filled classes")
    choice = results.choice[results.choice["model"] == SELECTED].set_index("candidate")
    block, losses = results.scores["block_days"].iloc[0] * DAY, choice["log_loss"]
    if choice.loc[PERSISTENCE, "chosen"]:
        why = (
            "goes by the sky just before and after each outage, and by how common each class is. "
            "The other weather, where there is any, did not clearly improve on that."
        )
    else:
        sensors = _sensors(choice["sensors"].iloc[0], display)
        why = (
            f"reads the weather before and after each step ({sensors}), "
            "and the sky at the outage's two edges. It is used because the weather cut the error "
            f"of its probabilities (log loss) by {1 - losses[CONTEXT] / losses[PERSISTENCE]:.0%}."
        )
    page.text(f"The model in use {why}")
    caption = f"The sky was hidden for {duration(block)} at a time, and each model made without it."
    page.figure("comparison", figures.draw_comparison(scores["accuracy"]), caption)
    lengths = SHORT_GAPS | {HELD_OUT: block}
    gaps = by_metric(results.scores, ["validation", "model"])["accuracy"].unstack()
    gaps = 100 * gaps.reindex(lengths)[[SELECTED, PERSISTENCE]].dropna()
    gaps = (
        gaps.rename(lambda name: duration(lengths[name])).rename(columns=WORDS).add_suffix(" (%)")
    )
    page.table(gaps.reset_index(names="Outage"), "Accuracy by the length of the outage.", 0)


def _sensors(names: str, display: Display) -> str:
    return ", ".join(
        "the reference's " * name.startswith(REFERENCE)
        + display.words(name.removeprefix(REFERENCE))
        for name in names.split(", ")
    )


def _add_models(
    page: Section, results: Results, scores: pd.DataFrame, display: Display, step_hours: float
) -> None:
    page.heading("The models and their scores", folded=True)
    chosen = results.choice[results.choice["chosen"]].set_index("model")
    fills = results.cloudiness["model"].value_counts().reindex(chosen.index, fill_value=0)
    table = {
        "Sensors": [_sensors(names, display) for names in chosen["sensors"]],
        "Method": chosen["candidate"].map(WORDS),
        "Filled (h)": step_hours * fills,
        "Accuracy (%)": 100 * scores["accuracy"].reindex(chosen.index),
    }
    caption = "Each set of sensors that an outage left working has its own model."
    page.table(pd.DataFrame(table), caption, 0)
    named = scores.filter(WORDS, axis="index").rename(WORDS).rename_axis("model")
    page.scores(
        named, "On held-out blocks. Lower log loss and calibration error are better.", display
    )
    figure = figures.draw_reliability(results.reliability, scores["calibration_error"][SELECTED])
    caption = "Honest probabilities lie on the line. A larger dot holds more held-out steps."
    page.figure("reliability", figure, caption)
    matrix = results.confusion.query("model == @SELECTED and validation == @HELD_OUT")
    matrix = matrix.pivot(index="observed", columns="predicted", values="steps").add_prefix(
        "Called "
    )
    page.table(matrix.reset_index(names="Observed"), "The held-out steps of the model in use.")
