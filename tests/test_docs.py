"""The manual agrees with the product."""

import re

import pytest

from docs import generate
from sitemine import settings
from sitemine.reasons import Reason
from tests.support.workspace import ROOT

PAGES = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md")}


def test_the_reference_is_what_the_code_gives():
    stale = [path.name for path, text in generate.pages().items() if PAGES[path.name] != text]
    assert not stale, "Run: python docs/generate.py"
    assert set(generate.SHARED) <= set(re.findall(r"--[\w-]+", PAGES["reference.md"]))


def test_the_reference_has_exactly_our_settings():
    ours = {name for name in vars(settings) if name.startswith("SITEMINE_")}
    assert set(re.findall(r"SITEMINE_\w+", PAGES["reference.md"])) == ours


def test_every_reason_view_and_column_is_described(work, sample_site):
    work.store(sample_site)
    views = work.column("SELECT name FROM sqlite_master WHERE type = 'view'")
    columns = [
        c for view in views for c in work.column("SELECT name FROM pragma_table_info(?)", view)
    ]
    assert {*Reason, *views, *columns} <= set(re.findall(r"[\w-]+", PAGES["database.md"]))


@pytest.mark.parametrize("name", ["../README.md", *PAGES])
def test_links_lead_to_files_and_headings(name):
    page = ROOT / "docs" / name
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
