"""A fitted decision tree as a table of nodes, which can be saved, read and drawn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from sklearn.tree import BaseDecisionTree

LEAF = -1  # scikit-learn's mark for "no child"


def tree_nodes(
    fitted: "BaseDecisionTree",
    features: Sequence[str],
    classes: Sequence[str] | None,
    depth: int = 3,
) -> pd.DataFrame:
    """List the nodes of a tree down to `depth`, each before its children, "yes" before "no".

    `classes` names the entries of `fitted.classes_`, in that order; it is None for a regression.

    Columns: `node`, `parent` (-1 at the root), `depth`, `feature` and `threshold` (the question
    "feature <= threshold"; missing where the table ends), `share` of the training rows,
    `prediction` (a class name or a mean) and `continues` (the tree goes on below `depth`).
    A classifier adds `class_index` and `purity`, the share of the node's rows in that class.
    """
    tree = fitted.tree_
    rows = []
    pending = [(0, -1, 0)]
    while pending:
        node, parent, level = pending.pop()
        splits = tree.children_left[node] != LEAF
        shown = splits and level < depth
        row: dict[str, Any] = {
            "node": node,
            "parent": parent,
            "depth": level,
            "feature": features[tree.feature[node]] if shown else None,
            "threshold": tree.threshold[node] if shown else float("nan"),
            "share": tree.n_node_samples[node] / tree.n_node_samples[0],
            "continues": bool(splits and not shown),
        }
        value = tree.value[node, 0]
        if classes is None:
            row["prediction"] = value[0]
        else:
            best = int(value.argmax())
            row |= {"prediction": classes[best], "class_index": best, "purity": value[best]}
        rows.append(row)
        if shown:
            pending.append((int(tree.children_right[node]), node, level + 1))
            pending.append((int(tree.children_left[node]), node, level + 1))
    return pd.DataFrame(rows)
