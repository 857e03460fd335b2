"""The tree keeps the shape that docs/architecture.md describes."""

import ast
import re
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from fairweather import PACKAGE, PIPELINE
from fairweather.workflow.code import files_behind

SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path.read_text()
    for path in PACKAGE.rglob("*.py")
}
IMPORTS = {
    module: set(re.findall(r"^\s*from fairweather\.([\w.]+) import", source, re.MULTILINE))
    for module, source in SOURCES.items()
}
#: These put the stages together.
ABOVE = ("__init__", "cli", "config", "prepare", "workflow")


def part(module):
    return ".".join(module.split(".")[: 2 if module.startswith("analyses.") else 1])


def test_imports_have_no_cycle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) >= len(IMPORTS)


def test_no_stage_or_analysis_is_imported_by_another_or_by_a_shared_part():
    crossings = [
        (module, used)
        for module, imports in IMPORTS.items()
        for used in imports
        if part(module) not in (*ABOVE, part(used))
        and used != "config.text"  # which imports no stage
        and (part(used) in (*ABOVE, "ingest", "clean") or used.startswith("analyses."))
    ]
    assert crossings == []


def imported(path):
    """The library's files that a file imports, in any form and at any depth of its code."""
    names = set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1]) if node.level else None
            module = resolve_name("." * node.level + (node.module or ""), package)
            names |= {module, *(f"{module}.{alias.name}" for alias in node.names)}
    bases = [PACKAGE.parent.joinpath(*name.split(".")) for name in names]
    files = [file for base in bases for file in (base.with_suffix(".py"), base / "__init__.pyi")]
    return {file for file in files if file.is_file() and file != PACKAGE / "__init__.pyi"}


@pytest.mark.parametrize("script", sorted(PIPELINE.glob("scripts/*.py")), ids=lambda p: p.stem)
def test_a_rule_tracks_all_the_code_that_its_script_imports(script):
    found, waiting = set(), [script]
    while waiting:
        new = {f for f in imported(waiting.pop()) - found if f.parent.name != "config"}
        found |= new
        waiting += new
    display = PACKAGE / "report/display.py"  # which every job can load, and only sections use
    assert found - {display} - set(files_behind(script.stem)) == set()


@pytest.mark.parametrize(
    ("script", "tracked", "untracked"),
    [
        ("ingest", "ingest/formats/noaa.yaml", "clean/dataset.py"),
        ("clean", "record/__init__.pyi", "clean/section.py"),
        ("train_trees", "modelling/tree.py", "analyses/trees/section.py"),
        ("train_clouds", "analyses/clouds/train.py", "analyses/clouds/figures.py"),
        ("apply_fill", "config/plans.py", "report/kit.py"),
        ("plot_fill", "report/kit.py", "analyses/trees/section.py"),
        ("plot_clouds", "analyses/clouds/form.html", "report/templates/style.css"),
        ("report", "report/templates/style.css", "analyses/fill/section.py"),
        ("a_new_script", "analyses/fill/section.py", "cli/main.py"),
    ],
)
def test_a_rule_tracks_its_own_stage_and_no_other(script, tracked, untracked):
    files = files_behind(script)
    assert (PACKAGE / untracked).is_file()
    assert PACKAGE / tracked in files and PACKAGE / untracked not in files


def test_the_pins_satisfy_pyproject_and_conda_uses_the_same_list():
    project = tomllib.loads((PIPELINE / "pyproject.toml").read_text())["project"]
    lines = (PIPELINE / "requirements.txt").read_text().splitlines()
    assert all(re.match(r"[\w.-]+==[\w.]+( ;|$)", line) for line in lines)
    pins = [Requirement(line) for line in lines]
    for asked in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]
    ):
        versions = [str(p.specifier)[2:] for p in pins if p.name == canonicalize_name(asked.name)]
        assert versions and all(version in asked.specifier for version in versions), asked
    conda = yaml.safe_load((PIPELINE / "environment.yml").read_text())["dependencies"]
    assert conda[-1] == {"pip": ["-r requirements.txt", "-e ."]}


@pytest.mark.parametrize(
    "page", [PIPELINE / "README.md", *PIPELINE.glob("docs/*.md")], ids=lambda page: page.name
)
def test_links_in_the_docs_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
