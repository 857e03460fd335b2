"""The config's models as an editor's JSON schema and as the reference page.

`python -m fairweather.config.schema` prints docs/config.md.
"""

import ast
import inspect
import json
from itertools import pairwise
from pathlib import Path
from types import GenericAlias
from typing import Any

import yaml
from pydantic import create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core.core_schema import ModelSchema

from fairweather import PIPELINE
from fairweather.config.load import ANALYSES, STAGES, Dataset, section_model
from fairweather.record.variables import Variable, built_in, symbol
from fairweather.settings import Strict


class _Described(GenerateJsonSchema):
    """Describes each field by the docstring under it.

    Pydantic's `use_attribute_docstrings` would parse the source at every import, in every job.
    """

    def model_schema(self, schema: ModelSchema) -> dict[str, Any]:
        described, model = super().model_schema(schema), schema["cls"]
        for base in reversed(model.__mro__):
            for name, text in _docstrings(base).items() if issubclass(base, Strict) else ():
                key = model.model_fields[name].alias or name
                described["properties"][key]["description"] = text
        return described


def _docstrings(model: type) -> dict[str, str]:
    module, name = ast.parse(Path(inspect.getfile(model)).read_bytes()), model.__name__
    bodies = [n.body for n in module.body if isinstance(n, ast.ClassDef) and n.name == name]
    return {
        ast.unparse(field.target): inspect.cleandoc(ast.literal_eval(after.value))
        for body in bodies
        for field, after in pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def config_schema() -> dict[str, Any]:
    """What a user's config may hold. It lists changes only, so no key of a section is required."""
    stages: dict[str, Any] = {name: (section_model(name) | None, None) for name in STAGES}
    analyses: dict[str, Any] = {name: (section_model(name) | None, None) for name in ANALYSES}
    chosen: Any = create_model("Analyses", __base__=Strict, **analyses)
    dataset = create_model("Dataset", __base__=Dataset, analyses=(chosen | None, None), **stages)
    datasets: Any = GenericAlias(dict, (str, dataset))
    whole = create_model(
        "Fairweather",
        __base__=Strict,
        datasets=(datasets | None, None),
        variables=(dict[str, Variable | None] | None, None),
        **stages,
        **analyses,
    )
    return _loosen(whole.model_json_schema(schema_generator=_Described))


def _loosen(schema: Any) -> Any:
    """Allow what the config's reader allows: keys left to their defaults, and numbers as names."""
    if isinstance(schema, list):
        return [_loosen(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "string" and "enum" not in schema:
        return {k: v for k, v in schema.items() if k != "format"} | {"type": ["string", "number"]}
    return {key: _loosen(value) for key, value in schema.items() if key != "required"}


def reference() -> str:
    """Every key with its default and its meaning, then the registry, as Markdown."""
    defaults = yaml.safe_load((PIPELINE / "config.yaml").read_text())
    own = {name: section_model(name) for name in (*STAGES, *ANALYSES)}
    sections: dict[str, Any] = {"datasets.NAME": Dataset, **own, "variables.NAME": Variable}
    contents = ", ".join(f"[`{path}`](#{path.replace('.', '').lower()})" for path in sections)
    parts = [_INTRODUCTION, f"Sections: {contents}, [the registry](#the-registry)."]
    for path, model in sections.items():
        parts += _tables(
            path, model.model_json_schema(schema_generator=_Described), defaults.get(path, {})
        )
    rows = [
        [
            f"`{name}`",
            f"as `{each.quantity}`" if each.quantity != name else symbol(each.unit),
            symbol(each.us_unit),
            " to ".join(f"{limit:g}" for limit in each.limits or ()),
            "text" if each.text else each.average,
            _plain(each.thresholds.model_dump(mode="json", exclude_none=True)),
        ]
        for name, each in built_in().items()
    ]
    header = ["Variable", "Unit", "US unit", "Limits", "Average", "Thresholds"]
    return "\n\n".join([*parts, "## The registry", _REGISTRY, _table(header, rows)])


def _tables(path: str, schema: dict[str, Any], defaults: Any, models: Any = None) -> list[str]:
    """A table of a model's keys, then those of the models inside it, each described once."""
    models = dict(schema.get("$defs", {})) if models is None else models
    rows, inner, blocks = [], [], []
    for key, field in schema["properties"].items():
        default = (defaults or {}).get(key, field.get("default"))
        shown = "required" if key in schema.get("required", []) and not defaults else ""
        meaning = " ".join(field.get("description", "").split())
        for suffix, name in _models_in(field):
            if isinstance(models.get(name), dict) and "properties" in models[name]:
                model, models[name] = models[name], f"{path}.{key}{suffix}"
                inner += _tables(models[name], model, None if suffix else default, models)
                default, shown = (default, shown) if suffix else (None, shown or "see below")
            elif isinstance(models.get(name), str):
                meaning += f" Its keys are those of `{models[name]}`."
        if _is_nested(default):
            shown, unshared = "see below", json.loads(json.dumps({key: default}))  # no anchors
            text = yaml.safe_dump(unshared, sort_keys=False, default_flow_style=None)
            blocks.append(f"```yaml\n{text}```")
        members = (each.get("items", each) for each in field.get("anyOf", [field]))
        choices = [word for each in members for word in each.get("enum", [])]
        meaning += f" Choices: {_plain(choices)}." if choices and choices != default else ""
        rows.append([f"`{key}`", shown or _plain(default), meaning])
    heading = f"{'###' if '.' in path.replace('.NAME', '') else '##'} `{path}`"
    about = schema["description"].partition("\n\n")[0]
    return [heading, about, _table(["Key", "Default", "Meaning"], rows), *blocks, *inner]


def _models_in(field: dict[str, Any], suffix: str = "") -> list[tuple[str, str]]:
    """The models that a field holds: how each is reached from it, and its name."""
    found = [(suffix, field["$ref"].rpartition("/")[2])] if "$ref" in field else []
    for member in field.get("anyOf", []):
        found += _models_in(member, suffix)
    for key, step in (("items", "[]"), ("additionalProperties", ".NAME")):
        if isinstance(field.get(key), dict):
            found += _models_in(field[key], suffix + step)
    return found


def _is_nested(value: Any) -> bool:
    """Whether a default is too deep for a cell of a table."""
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(isinstance(each, dict | list) for each in inside)


def _plain(value: Any) -> str:
    """A value, a list or a flat mapping, as words for a cell."""
    if isinstance(value, dict):
        return "; ".join(f"{key} {_plain(each)}" for key, each in value.items())
    if isinstance(value, list):
        return ", ".join(map(_plain, value)) or "`[]`"
    if isinstance(value, bool | float):
        value = str(value).lower().removesuffix(".0")
    return "" if value is None else f"`{value}`"


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


_REGISTRY = """\
Results are always in these units. A reading outside the limits is rejected. The thresholds are \
the least that the checks allow, in the variable's unit. One more sensor of any of them needs \
only `variables: {mast: {quantity: air_temperature, height: 10}}`."""

_INTRODUCTION = """\
# Config reference

<!-- Generated from the models by `make docs`. Edit their docstrings, not this page. -->

A config needs only `datasets:` and the keys that it changes. From the bottom up, the layers are \
the shipped `config.yaml`, the working directory's `config.yaml`, any `--configfile`, and \
`--config`. Mappings merge and lists are replaced; a file's `datasets:` replaces those below it. \
A dataset changes a section for itself under its own `ingest:`, `clean:` or `analyses:`.

Relative paths start at the folder of the config that names the dataset or, if none of the \
dataset's files is there, at the working directory. In a heading, `NAME` is a name of your \
choice and `[]` an item of a list; a default of several values is written `[a, b]`. Durations are \
written `30s`, `5min`, `1h` or `7D`. \
An unknown or repeated key stops the run before any job starts."""

if __name__ == "__main__":
    print(reference())
