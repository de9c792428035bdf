"""Render self-contained HTML pages and SVG pictures."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sitemine.output.scripts import bundle
from sitemine.output.terminal import counted


def render(template: str, *, styles: list[str], scripts: list[str], **values: Any) -> str:
    """The page's policy lets only these scripts run, and lets it load nothing."""
    script = bundle(scripts, _asset)
    digest = b64encode(sha256(script.encode()).digest()).decode()
    return (
        _environment()
        .get_template(template)
        .render(
            style=Markup("\n".join(map(_asset, ["base.css", *styles]))),
            script=Markup(script),
            policy=f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
            **values,
        )
    )


def render_fragment(template: str, **values: Any) -> str:
    """An SVG picture or a piece of HTML, to stand alone, in a page or in a notebook."""
    return _environment().get_template(template).render(**values)


def _asset(name: str) -> str:
    [path] = (folder / name for folder in _folders("assets") if (folder / name).exists())
    return path.read_text(encoding="utf-8")


@cache
def _folders(name: str) -> list[Path]:
    """The folders of that name. The report and each feature keep their own."""
    package = Path(__file__).parents[1]
    return [*package.glob(f"*/{name}"), *package.glob(f"features/*/{name}")]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_folders("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["counted"] = counted
    environment.filters["number"] = "{:,}".format
    return environment
