import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from fairweather.analyses.trees.apply import grow_trees
from fairweather.analyses.trees.examples import gather
from fairweather.analyses.trees.section import section
from fairweather.analyses.trees.train import fit, train
from fairweather.config import defaults
from fairweather.errors import UserError
from fairweather.modelling.tree import tree_nodes
from fairweather.report.display import Display
from fairweather.report.tree import draw_tree


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    size, kind = rng.random(200), rng.choice(["flat", "house"], 200)
    return pd.DataFrame(
        {"size": size, "kind": kind, "price": 10.0 * (size > 0.5) + (kind == "house")}
    )


def grow(record, **targets):
    return grow_trees(record, defaults("trees", targets=targets, depths=[2, 8]))


def held_out(trees, target, model, metric):
    scores = trees.scores[trees.scores["validation"].ne("training rows")]
    return scores.set_index(["target", "model", "metric"])["value"][target, model, metric]


def test_nodes_describe_the_tree_and_the_drawing_shows_them():
    fitted = DecisionTreeClassifier().fit([[0], [1], [2], [3]], [0, 1, 1, 1])
    nodes = tree_nodes(fitted, ["dew_point"], ["clear", "$x^$"], 3)
    assert nodes["prediction"].tolist() == ["$x^$", "clear", "$x^$"]
    assert nodes["share"].tolist() == [1, 0.25, 0.75]
    figure = draw_tree(nodes, "A tree")
    figure.draw_without_rendering()
    assert figure.axes[0].texts[0].get_text() == "dew point\n≤ 0.5?\n100% of rows"
    assert tree_nodes(fitted, ["dew_point"], ["a", "b"], 0)["continues"].tolist() == [True]


def test_text_is_classified_and_numbers_are_regressed(table, make_record):
    table.loc[0, "size"] = np.nan
    trees = grow(make_record(table), kind={}, price={})
    assert held_out(trees, "kind", "selected", "accuracy") > 0.98
    assert held_out(trees, "price", "selected", "mae") < 0.2
    root = trees.nodes[trees.nodes["target"] == "price"].iloc[0]
    assert (root["feature"], root["threshold"]) == ("size", pytest.approx(0.5, abs=0.02))
    assert list(section(trees, Display(variables={})).figures) == [
        "tree_1",
        "importances_1",
        "tree_2",
        "importances_2",
    ]


@pytest.mark.parametrize("target", ["price", "kind"])
def test_a_deep_tree_cut_short_answers_as_a_shallow_one(table, make_record, target):
    table["price"] += np.random.default_rng(1).normal(size=200)
    examples = gather(make_record(table), target, defaults("trees", targets={target: {}}))
    rows, depths = examples.rows, [0, 1, 2, 8]
    cut = fit(rows, examples, 8, 0).predict_by_depth(rows, depths)
    for depth, answers in zip(depths, cut.T, strict=True):
        assert answers.tolist() == pytest.approx(
            fit(rows, examples, depth, 0).predict(rows).tolist()
        )


def test_duplicates_earn_no_score_and_noise_gets_the_naive_answer(make_record):
    noise = pd.DataFrame(np.random.default_rng(1).random((80, 2)), columns=["x", "y"])
    record = make_record(pd.concat([noise] * 4))
    deep = grow(record, y={"depth": 30})
    assert held_out(deep, "y", "selected", "rmse") > held_out(deep, "y", "baseline", "rmse")
    chosen = grow(record, y={})
    assert len(chosen.nodes) == 1
    assert not section(chosen, Display(variables={})).figures


@given(st.lists(st.integers(0, 3), min_size=240, max_size=240))
def test_every_row_is_held_out_with_its_own_block_of_time(make_record, values):
    time = pd.date_range("2024", periods=240, freq="D")
    record = make_record(pd.DataFrame({"time": time, "x": values, "y": values}), step="1D")
    trees = grow(record, y={"depth": 2})
    assert trees.predictions["fold"].tolist() == [day // 7 % 5 for day in range(240)]
    assert set(trees.scores["validation"]) == {"held-out time", "training rows"}


def test_a_category_that_fixes_the_target_gives_a_tree_that_knows_it(make_record):
    kinds = np.random.default_rng(0).integers(0, 8, 400)
    table = pd.DataFrame({"kind": [f"k{n}" for n in kinds], "price": 14.0 * kinds})
    assert held_out(grow(make_record(table), price={}), "price", "selected", "rmse") < 1


@pytest.mark.parametrize("factor", [1e39, 1e-12])
def test_the_size_of_a_feature_does_not_matter(table, make_record, factor):
    table["size"] *= factor
    table.loc[0, "size"] = 1e300
    trees = grow(make_record(table), price={})
    assert trees.nodes["threshold"].iloc[0] == pytest.approx(0.5 * factor, rel=0.05, abs=0)


def test_the_scored_predictions_are_those_of_the_tree_in_use(table, make_record):
    settings = defaults("trees", targets={"price": {}})
    table["price"] += np.random.default_rng(1).normal(size=200)
    scored = grow_trees(make_record(table), settings).predictions.query("fold == 0")
    examples = gather(make_record(table), "price", settings)
    tree = train(examples.rows.drop(scored["row"]), examples, settings)
    assert tree.predict(examples.rows.loc[scored["row"]]).tolist() == scored["predicted"].tolist()


@pytest.mark.parametrize(
    ("targets", "rows", "words"),
    [
        ({}, 200, "targets is empty"),
        ({"prize": {}}, 200, "'price'"),
        ({"price": {"features": ["price"]}}, 200, "not the target itself"),
        ({"kind": {"task": "regression"}}, 200, "only be classified"),
        ({"size": {"task": "classification"}}, 200, "200 classes"),
        ({"price": {}}, 6, "too few"),
    ],
)
def test_what_cannot_be_grown_is_refused(table, make_record, targets, rows, words):
    with pytest.raises(UserError, match=words):
        grow(make_record(table.head(rows)), **targets)


def test_homes_gives_the_lessons_tree(example):
    trees = grow(example("homes"), city={"depth": 2}, price={})
    city = trees.nodes[trees.nodes["target"] == "city"]
    assert (city["feature"].iloc[0], city["threshold"].iloc[0]) == ("elevation", 30.5)
    assert city["depth"].max() == 2
    assert (
        held_out(trees, "price", "selected", "mae")
        < held_out(trees, "price", "baseline", "mae") / 2
    )
