"""The demo's blog, which has categories, tags, paging and a login."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.workspace import ROOT


def blog_pages():
    """The HTML, by path."""
    with TemporaryDirectory() as name:
        runpy.run_path(str(ROOT / "examples" / "sample_site.py"))["build"](Path(name))
        return {
            str(file).removeprefix(name).removesuffix("index.html"): file.read_text("utf-8")
            for file in sorted(Path(name).rglob("*.html"))
        }
