"""The manual's examples run, its links lead somewhere, and its reference is whole."""

import importlib
import inspect
import re
import shlex
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest

import doxa
from doxa.cli import main
from doxa.distributed import connect

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WRITERS = {
    ".csv": pd.DataFrame.to_csv,
    ".xlsx": pd.DataFrame.to_excel,
    ".parquet": pd.DataFrame.to_parquet,
    ".gz": lambda frame, path, index: frame.to_json(path, orient="records", lines=True),
}


def name(page):
    return str(page.relative_to(ROOT))


def examples(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def commands(page):
    lines = "".join(examples(page, "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("doxa ")]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")], ids=name)
def test_python_examples_run_in_order(page):
    names = {}
    for example in examples(page, "python"):
        exec(compile(example, name(page), "exec"), names)


def provide_inputs(arguments):
    """Save the demo's reviews as each table that a command reads, and train each absent model."""
    reviews = pd.read_csv(files("doxa.cli") / "demo-reviews.csv")
    reviews["team"] = reviews["product"]
    for before, argument in pairwise(arguments):
        path = Path(argument.replace("*", "part"))
        if before in ("--out", "--save-model") or path.exists():
            continue
        if path.suffix in WRITERS:
            path.parent.mkdir(parents=True, exist_ok=True)
            WRITERS[path.suffix](reviews, path, index=False)
        elif path.suffix == ".doxa":
            doxa.save(doxa.TextClassifier().fit(reviews["review"], reviews["team"]), path)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=name)
def test_commands_run_in_order(page):
    for command in commands(page):
        arguments = [argument.replace("/shared/", "shared/") for argument in command]
        provide_inputs(arguments)
        if "--scheduler" in arguments:
            with connect(workers=1) as client:
                arguments[arguments.index("--scheduler") + 1] = client.scheduler.address
                assert main(arguments) == 0, command
        else:
            assert main(arguments) == 0, command


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("package", ["doxa", "doxa.metrics", "doxa.distributed"])
def test_the_reference_lists_every_public_name(package):
    module = importlib.import_module(package)
    public = {f"{package}.{n}" for n in module.__all__ if not inspect.ismodule(getattr(module, n))}
    listed = re.findall(r"(?m)^::: (\S+)", (ROOT / "docs/reference/api.md").read_text("utf-8"))
    assert public - set(listed) == set()
