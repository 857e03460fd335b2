"""The study's four classifiers and two sweeps, on shuffled rows and again on held-out time."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegressionCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier

from fairweather.analyses.clouds.examples import Examples, sample, thin
from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.sky import CLASSES, Floats, answers, cloud_class, one_hot
from fairweather.modelling.splitters import ShuffledRows
from fairweather.modelling.tree import tree_nodes
from fairweather.settings import HOUR

Classes = NDArray[np.intp]

#: The most steps in the scatter plots. More would only cover each other.
_PLOTTED = 1500


def predictors(rows: pd.DataFrame) -> pd.DataFrame:
    """Those of the study's seven predictors that vary at a station."""
    names = ("air_temperature", "relative_humidity", "air_pressure", "dust")
    table = rows.reindex(columns=[f"{name}: now" for name in names]).set_axis(names, axis=1)
    # Its dew point is by Clausius-Clapeyron, with L/Rv = 5423 K.
    share = np.log(table["relative_humidity"].clip(lower=0.1) / 100)
    table["dew_point"] = 1 / (1 / (table["air_temperature"] + 273) - share / 5423) - 273
    table["humidity_change"] = rows.get("relative_humidity: change per hour", np.nan)
    table["temperature_change"] = rows.get("air_temperature: change per hour", np.nan)
    table["log_dust"] = np.log10(table.pop("dust").clip(lower=1))
    return table.loc[:, table.max() > table.min()]


def final_predictors(rows: pd.DataFrame) -> Floats:
    """The four that it keeps, standardised: (rows, up to 4). A missing value becomes the mean."""
    table = predictors(rows)
    moisture = "dew_point" if "dew_point" in table else "relative_humidity"
    table = table.filter(["air_temperature", "air_pressure", moisture, "log_dust"])
    return ((table - table.mean()) / table.std()).fillna(0).to_numpy(float)


def replicate(examples: Examples, settings: Settings) -> tuple[list[pd.DataFrame], pd.DataFrame]:
    """The four classifiers' `answers` under both validations, and both sweeps' accuracies."""
    rows, points = examples.rows[["time", "hour", "level"]], final_predictors(examples.rows)
    classes, shuffled = cloud_class(rows["level"]), ShuffledRows(settings.folds, settings.seed)
    splits = [(shuffled.label, *split) for split in islice(shuffled.split(rows), 1)]
    splits += [(examples.splitter.label, *split) for split in examples.splitter.split(rows)]
    in_use = {"forest": settings.trees, "knn": settings.neighbours}
    sizes = {"forest": log_spaced(10**0.5, settings.most_trees)}
    sizes["knn"] = log_spaced(1, settings.most_neighbours)
    found, accuracies = [], []
    for number, (label, train, test) in enumerate(splits if points.size else [], 1):
        logging.getLogger(__name__).info("the study's split %d of %d", number, len(splits))
        # Near-copies are what the shuffled score lives on. Across blocks they only cost time.
        spaced = train if label == shuffled.label else thin(rows.iloc[train], HOUR).index.to_numpy()
        for name, sweep, known in (
            ("forest", grow_forest, spaced),
            ("knn", poll_neighbours, train),
        ):
            steps = sorted({*sizes[name], in_use[name]})
            for size, votes in sweep(
                points[known], classes[known], points[test], steps, settings.seed
            ):
                right = votes.argmax(axis=1) == classes[test]
                parts = np.array_split(right, 3 if label == shuffled.label else 1)
                accuracies += [(name, label, size, part.mean()) for part in parts]
                if size == in_use[name]:
                    found.append(answers(rows.iloc[test], name, votes).assign(validation=label))
        for name, known in (("logistic", spaced), ("tree", train)):
            votes = _fit_once(name, points[known], classes[known], points[test], settings.seed)
            found.append(answers(rows.iloc[test], name, votes).assign(validation=label))
    sweeps = pd.DataFrame(accuracies, columns=["model", "validation", "size", "accuracy"])
    folds = sweeps.groupby(["model", "validation", "size"], as_index=False)["accuracy"]
    return found, folds.agg(accuracy="mean", spread="std")


def _fit_once(name: str, train: Floats, classes: Classes, test: Floats, seed: int) -> Floats:
    model = DecisionTreeClassifier(random_state=seed)
    common = np.bincount(classes)[classes] >= (5 if name == "logistic" else 1)  # for its 3 folds
    if name == "logistic" and len(set(classes[common])) > 1:
        options = {"l1_ratios": (0,), "scoring": "accuracy", "use_legacy_attributes": False}
        model = OneVsRestClassifier(
            LogisticRegressionCV(
                Cs=np.logspace(-3, 1, 5), cv=3, solver="newton-cholesky", **options
            )
        )
    model.fit(train[common], classes[common])
    return model.predict_proba(test) @ one_hot(model.classes_)


def log_spaced(first: float, last: int) -> list[int]:
    """Up to 25 whole numbers. From 10 ** 0.5 to 1000, they are the study's tree counts."""
    return sorted({int(size + 1e-9) for size in np.geomspace(first, last, 25)})


def grow_forest(
    train: Floats, classes: Classes, test: Floats, sizes: Sequence[int], seed: int
) -> Iterator[tuple[int, Floats]]:
    """Grow one forest, and give the probabilities of its first trees for each of `sizes`."""
    forest = RandomForestClassifier(max(sizes), random_state=seed).fit(train, classes)
    votes, test = np.zeros((len(test), len(CLASSES))), np.ascontiguousarray(test, np.float32)
    for size, tree in enumerate(forest.estimators_, 1):
        votes[:, forest.classes_] += tree.predict_proba(test, check_input=False)
        if size in sizes:
            yield size, votes / size


def poll_neighbours(
    train: Floats, classes: Classes, test: Floats, sizes: Sequence[int], seed: int
) -> Iterator[tuple[int, Floats]]:
    """Find the most neighbours once, and give the vote of the nearest k for each of `sizes`."""
    search = NearestNeighbors(n_neighbors=min(max(sizes), len(train))).fit(train)
    nearest = classes.astype(np.int8)[search.kneighbors(test, return_distance=False)]
    for size in sizes:
        votes = [(nearest[:, :size] == each).mean(axis=1) for each in range(len(CLASSES))]
        yield size, np.column_stack(votes)


def explore(examples: Examples, seed: int) -> dict[str, pd.DataFrame]:
    """From the seven predictors: a `sample` to plot, the top of a `tree`, and its `importances`."""
    table, classes = predictors(examples.rows), cloud_class(examples.rows["level"])
    nodes, gains = pd.DataFrame(columns=["node"]), []
    if len(table.columns):
        tree = DecisionTreeClassifier(random_state=seed).fit(table.fillna(table.mean()), classes)
        nodes = tree_nodes(tree, list(table), [CLASSES[each] for each in tree.classes_])
        gains = tree.feature_importances_
    return {
        "sample": sample(table.assign(cloudiness=classes), _PLOTTED, seed),
        "tree": nodes,
        "importances": pd.DataFrame({"feature": table.columns, "importance": gains}),
    }
