"""Fills the templates, and inlines the styles and scripts that they need."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)


def render(template: str, **context: object) -> str:
    """A filled template. Every value is escaped, and the result can be written as UTF-8."""
    page = _environment().get_template(template).render(context)
    return page.encode("utf-8", "replace").decode()


def read_wording(name: str) -> dict[str, Any]:
    """The report's words in one language, or its "notes" in all."""
    return tomllib.loads(_read(f"wording/{name}.toml"))


@cache
def bundle(entry: str) -> Markup:
    """A script module and all that it imports, as one module. They share its top-level names."""
    sources: dict[Path, str] = {}

    def visit(path: Path) -> None:
        if path not in sources:
            source = _read(path)
            for imported in _IMPORT.findall(source):
                visit((path.parent / imported).resolve())
            sources[path] = _IMPORT.sub("", source)

    visit(_FOLDER / entry)
    return Markup("\n".join(sources.values()))


def _read(path: str | Path) -> str:
    return (_FOLDER / path).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["asset"] = lambda path: Markup(_read(path))
    environment.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "allow_nan": False,
        "separators": (",", ":"),
    }
    return environment
