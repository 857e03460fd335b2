"""The storms' part of a dataset's page."""

import pandas as pd

from fairweather.analyses.storms import figures
from fairweather.analyses.storms.results import KEYS, Evaluation, Results
from fairweather.modelling.scores import SELECTED, by_metric
from fairweather.report.display import Display, plural
from fairweather.report.section import Section

_COLUMNS = {
    "record": "Pass",
    "storm": "Storm",
    "start": "From (s)",
    "end": "To (s)",
    "closest_approach": "Closest (s)",
    "events": "Events",
    "confidence": "Confidence",
    "matched": "Matches a label",
    "model": "Method",
    "setting": "Setting",
    "f1": "Noise: quantile of density",
    "f2": "Noise: fewest neighbours",
    "f3": "Quantile at which clusters split",
    "f4": "Smallest cluster (share)",
    "f5": "Smallest cluster (events)",
    "f6": "Extrapolation (durations)",
    "detected": "Reported",
    "found": "Found",
    "recall": "Share found",
    "recall_under_16": "Under 16 events",
    "recall_16_to_39": "16 to 39",
    "recall_40_or_more": "40 or more",
    "false_per_record": "False a pass",
}
_WHOLE = ["start", "end", "closest_approach", "detected", "found"]


def section(results: Results, evaluation: Evaluation, display: Display) -> Section:
    """The storms that were found and missed, the scores, and then the published study."""
    page = Section("Storms", _finding(results, evaluation.scores, display))
    caption = "Each colour is a storm, with its fitted curve. Grey events are noise."
    if results.events["missed"].notna().any():
        caption += " Ringed events belong to a labelled storm that was missed."
    page.figure("gallery", figures.gallery(results.events, results.curves), caption)
    views = figures.pass_views(results.events, results.curves, display)
    page.chart(views, "Any pass, with its storms and their curves.", "seconds into the pass")
    if len(catalogue := results.catalogue.astype({"record": str})):
        caption = (
            f"The first {min(12, len(catalogue))} of {plural(len(catalogue), 'storm')}. Confidence "
            "is the chance of matching a true storm, as calibrated on simulated passes."
        )
        page.table(_in_words(catalogue.head(12)), caption)
    page.heading("Beside other methods")
    _scores(page, evaluation.scores, "compared", "Each method on {}.")
    _study(page, evaluation)
    page.link("storms/events.csv", "Each event's storm and its probability")
    page.link("storms/catalogue.csv", "The catalogue of storms")
    page.link("storms/curves.parquet", "Their curves")
    page.link("storms/scores.csv", "Scores")
    page.link("storms/search.csv", "The search over Method 1's settings")
    page.link("storms/study.csv", "The simulation study")
    return page


def _finding(results: Results, scores: pd.DataFrame, display: Display) -> str:
    events, own = results.events, by_metric(scores, subset="all").loc[SELECTED]
    count = events.dropna(subset="probability").groupby(KEYS, observed=True).ngroups
    passes = plural(count, "simulated pass" if display.simulated else "pass")
    finding = f"Found {plural(len(results.catalogue), 'storm')} in {passes}."
    if "found" in own:
        finding += (
            f" They match {own['found']:,.0f} of {plural(own['storms'], 'labelled storm')}, "
            f"with {own['false_per_record']:.2f} false storms a pass."
        )
    if unusable := events["probability"].isna().sum():
        finding += f" Left out for want of a pass, a time or a TEC: {plural(unusable, 'event')}."
    return finding


def _study(page: Section, tables: Evaluation) -> None:
    page.study(
        "The published study: Method 1",
        "Burr, Mielke and Jacobson, Identifying Storms in Noisy Radio Frequency Data via Satellite "
        "(Los Alamos, LA-UR-01-4874, 2001). Their Method 1 rejects sparse events, clusters the "
        "rest, and extends each cluster along a parabola. It found 24 of 59 storms, with none "
        "false, in 30 real passes that are not public and on which its settings were checked.",
    )
    caption = "Step by step. Settings A find clusters, and nearby settings B must confirm them."
    page.figure("stages", figures.stages(tables.stages), caption)
    if len(noise := tables.noise.dropna()):
        page.figure("noise", figures.noise_trade(noise), "Each of its two thresholds, alone.")
    if len(search := tables.search):
        caption = f"The best of {len(search)} settings (A), and the best one near it (B)."
        page.table(_in_words(search[search["setting"].isin(["A", "B", "BA"])]), caption)
        _scores(page, tables.scores, "tuning", "Those settings on the {} that chose them.")
        _scores(page, tables.scores, "after tuning", "On the other {}.")
    shown = tables.evidence.merge(tables.stages[KEYS].head(1))
    caption = "The study's two rival methods choose by BIC, the Bayesian information criterion."
    page.figure("evidence", figures.evidence(shown), caption)
    passes = plural(tables.study["passes"].iloc[0], "simulated pass")
    caption = f"{passes} a point, each with two storms. The less apart, the more they overlap."
    page.figure("study", figures.study(tables.study), caption)


def _scores(page: Section, scores: pd.DataFrame, subset: str, caption: str) -> None:
    table = by_metric(scores, subset=subset).rename(figures.NAMES).reset_index()
    if subset == "compared" and "found" in table:
        caption += " A storm is found when one cluster mostly coincides with it; others are false."
    page.table(_in_words(table), caption.format(plural(table["count"].iloc[0], "pass")))


def _in_words(table: pd.DataFrame) -> pd.DataFrame:
    whole = {name: table[name].round().astype(int) for name in table.filter(_WHOLE)}
    return table.assign(**whole).filter(_COLUMNS).dropna(axis=1, how="all").rename(columns=_COLUMNS)
