"""List everything that programs may rely on, one name to a line: what the manual shows.

python -m tests.release.surface > tests/release/surface.txt
"""

import inspect
import lzma
import re
import tempfile
from dataclasses import fields
from enum import EnumType
from pathlib import Path
from typing import get_args, get_type_hints

import typer
from scrapy.utils.misc import load_object

import sitemine
from sitemine import settings
from sitemine.addon import Addon
from sitemine.cli import app
from sitemine.items import Note, PageItem
from sitemine.providers.choice import _PROVIDERS
from sitemine.reasons import Reason
from sitemine.spiders.search import SearchSpider
from sitemine.spiders.site import SiteSpider
from sitemine.store import public
from sitemine.store.migrate import FORMAT
from sitemine.user_files import jobs
from sitemine_analysis.audit.registry import kinds
from sitemine_analysis.text.fields import Field
from tests.support.lists import TREE_PAGE
from tests.support.workspace import ROOT, Workspace

RESULTS = [
    ["map"],
    ["clusters"],
    ["dig"],
    ["similar", "/tea/1"],
    ["overlap"],
    ["competing"],
    ["suggest-links"],
    ["lists"],
    ["top", "3 tallest hills", "--offline"],
    ["audit"],
    ["inventory"],
    ["changes"],
    ["status"],
    ["history", "/tea/3"],
    ["redirects", "--from", "@1", "--to", "@2"],
    ["search", "kettle"],
    ["export"],
]
FOR_DEVELOPERS = ("architecture", "contributing")
# Their keys are data.
MAPPINGS = ("attached", "attributes", "counts", "diffs", "extracted")
FORMS = "to_dict to_csv"
ATTRIBUTES = {
    "site_map": f"{FORMS} to_markdown to_html root root.title root.url root.page_count "
    "root.keywords root.summary root.topic root.children root.pages root.pages.url "
    "root.pages.title root.placed_by root.confidence",
    "clusters": f"{FORMS} to_svg unclustered clusters clusters.label clusters.keywords "
    "clusters.pages clusters.children clusters.sections clusters.scattered has_topics misfiled",
    "similar": f"{FORMS} pages",
    "overlap": f"{FORMS} groups",
    "dig": f"{FORMS} to_networkx to_graphml to_svg nodes edges phrases",
    "lists": f"{FORMS} lists",
    "parse_title": "k concept head criterion time location",
    "extract_list": "title columns note items items.rank items.name items.attributes",
}


def commands():
    program = typer.main.get_command(app)
    hints = {info.name: get_type_hints(info.callback) for info in app.registered_commands}
    for name, command in {"": program, **program.commands}.items():
        prefix = f"sitemine {name}".strip()
        yield prefix
        for option in command.params:
            flags = [flag for flag in option.opts if flag.startswith("-")]
            yield from (f"{prefix} {flag}" for flag in flags or [option.name.upper()])
            hint = hints[name][option.name] if name else None
            for kind in (hint, *get_args(hint)):
                if isinstance(kind, EnumType):
                    yield from (f"{prefix} {flags[-1]} {choice}" for choice in kind)


def crawling():
    for spider in (SiteSpider, SearchSpider):
        for name, parameter in inspect.signature(spider).parameters.items():
            if parameter.kind == parameter.KEYWORD_ONLY:
                yield f"scrapy crawl {spider.name} -a {name}"
    classes = (Addon, SiteSpider, SearchSpider, *map(load_object, settings.ITEM_PIPELINES))
    yield from (f"class {kind.__module__}.{kind.__name__}" for kind in classes)
    for member in (SiteSpider.parse_page, PageItem.selector.fget):
        yield f"python {member.__qualname__}"
    yield from (f"setting {name}" for name in settings.DEFAULTS)
    yield from (f"item {field.name}" for field in fields(PageItem))
    yield from (f"jobs.toml {key}" for key in jobs._OF_FILE)
    yield from (f"jobs.toml jobs.NAME.{key}" for key in jobs._OF_CRAWL | jobs._OF_QUERY)
    values = {"skipped.reason": Reason, "pages.note": Note, "findings.kind": kinds()}
    for place, kind in (values | {"--fields": Field, "--provider": _PROVIDERS}).items():
        yield from (f"value {place} {value}" for value in kind)


def sql(work):
    views = work.column("SELECT name FROM sqlite_master WHERE type = 'view'")
    for table in (*views, *public.TABLES, "search_index"):
        names = work.column("SELECT name FROM pragma_table_info(?)", table)
        yield from (f"sql {table}.{name}" for name in names)


def results(work):
    for command in RESULTS:
        yield from (f"json {command[0]} {path}" for path in _paths(work.json(*command)))
        if command[0] not in ("top", "lists"):
            header = work.sitemine(*command, "--format", "csv").stdout.partition("\n")[0]
            # The kept database has an extracted field of this name, which is data.
            names = set(re.findall(r"\w+", header)) - {"heading"}
            yield from (f"csv {command[0]} {name}" for name in names)


def _paths(value, prefix=""):
    if isinstance(value, list):
        for part in value:
            yield from _paths(part, prefix)
    elif isinstance(value, dict):
        for key, part in value.items():
            yield prefix + key
            if key not in (*MAPPINGS, "children"):
                yield from _paths(part, f"{prefix}{key}.")


def python(work):
    mine = sitemine.open(work.db)
    for owner, prefix, names in ((sitemine, "", sitemine.__all__), (mine, "open().", dir(mine))):
        for name in names:
            if name == "__version__" or not name.startswith("_"):
                yield f"python {prefix}{name}"
                if inspect.isroutine(call := getattr(owner, name)):
                    yield from (f"python {prefix}{name}({p})" for p in _parameters(call))
    rows = {"pages": (), "search": ("kettle",), "audit": (), "changes": ()}
    for name, arguments in rows.items():
        yield from (f"python {name}()[{key}]" for key in getattr(mine, name)(*arguments)[0])
    arguments = {"similar": ["/tea/1"], "parse_title": ["top 3 hills"], "extract_list": [TREE_PAGE]}
    for name, paths in ATTRIBUTES.items():
        result = getattr(mine if hasattr(mine, name) else sitemine, name)(*arguments.get(name, ()))
        yield from (f"python {name}().{path}" for path in paths.split() if _has(result, path))


def _parameters(call):
    for position, (name, parameter) in enumerate(inspect.signature(call).parameters.items()):
        place = "" if parameter.kind == parameter.KEYWORD_ONLY else f"{position}: "
        yield place + name + ("" if parameter.default is parameter.empty else "=")


def _has(value, path):
    for name in path.split("."):
        value = value[0] if type(value) in (list, tuple) else value
        if not hasattr(value, name):
            return False
        value = getattr(value, name)
    return True


def surface(work):
    """`work` holds the kept database. A name counts if a page of the manual has it."""
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    manual = " ".join(page.read_text("utf-8") for page in pages if page.stem not in FOR_DEVELOPERS)
    words = set(re.findall(r"[\w-]+", manual))
    offered = {*commands(), *crawling(), *results(work), *python(work), *sql(work)}
    names = {line: re.findall(r"[\w-]+", line)[-1] for line in offered}
    return {line for line, name in names.items() if {name, name.lower()} & words}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        packed = Path(__file__).with_name(f"format_{FORMAT}.sqlite.xz").read_bytes()
        (work := Workspace(Path(folder))).write("sitemine.db", lzma.decompress(packed))
        print(*sorted(surface(work)), sep="\n")
