"""Manuals on MkDocs whose hierarchy is in the menu alone, often under headings with no page."""

import json
import sys
from dataclasses import dataclass
from posixpath import dirname, relpath
from random import Random

from training.generated.blueprint import Blueprint, path_of
from training.generated.prose import Page, Writer, slug

_MKDOCS = (sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir")


@dataclass(frozen=True, slots=True)
class _Entry:
    title: str
    file: str | None  # None for a heading with no page.
    topic: str | None = None
    children: tuple["_Entry", ...] = ()


def plan(random: Random, *, material: bool) -> Blueprint:
    writer = Writer(random, "manual")
    site = Blueprint(command=_MKDOCS)
    # Material takes only an index.md as a section's page. Folder URLs keep that as flat as
    # the other pages.
    folder_urls = material or random.random() < 0.5
    entries = _outline(random, writer, material=material)
    pages = {"index.md": Page("Home", "/")}

    def visit(entry: _Entry, above: str) -> list[str]:
        paths = []
        if entry.file:
            stem = entry.file.removesuffix(".md").removesuffix("/index")
            url = f"/{stem}/" if folder_urls else f"/{stem}.html"
            site.place(url, under=above)
            pages[entry.file] = Page(entry.title, url, entry.topic)
            paths, above = [path_of(url)], url
        paths += [path for child in entry.children for path in visit(child, above)]
        if not entry.file:
            site.headings[entry.title] = paths
        return paths

    for entry in entries:
        visit(entry, "/")
    for file, page in pages.items():
        # MkDocs wants links between source files, and turns them into URLs itself.
        others = [
            Page(other.title, relpath(f"/{target}", f"/{dirname(file)}"), other.topic)
            for target, other in pages.items()
            if target != file
        ]
        site.files[f"docs/{file}"] = f"# {page.title}\n\n{writer.article(page, others)}"

    # JSON is valid YAML.
    site.files["mkdocs.yml"] = json.dumps(
        {
            "site_name": random.choice(writer.words["names"]),
            "use_directory_urls": folder_urls,
            "theme": _theme(random, material=material),
            "nav": [{"Home": "index.md"}, *(_nav(entry) for entry in entries)],
        }
    )
    return site


def _outline(random: Random, writer: Writer, *, material: bool) -> list[_Entry]:
    def leaves(topic: str, count: int) -> list[_Entry]:
        titles = [writer.title(topic) for _ in range(count)]
        return [_Entry(title, f"{slug(title)}.md", topic) for title in titles]

    def section(title: str, topic: str, children: list[_Entry]) -> _Entry:
        file = f"{slug(title)}/index.md" if material else f"{slug(title)}.md"
        return _Entry(title, file if title in indexed else None, topic, tuple(children))

    # The bundled theme cannot link a heading, so there a section's page is its first entry.
    indexed = random.sample(list(writer.groups), 2 if material else 1)
    indexed += random.sample(list(writer.topics), 6 if material else 3)
    entries = []
    for group, members in writer.groups.items():
        children = leaves(members[0], random.randint(1, 2))
        children += [section(t, t, leaves(t, random.randint(4, 8))) for t in members]
        entries.append(section(group, members[0], children))
    return [*entries, *(_Entry(title, f"{slug(title)}.md") for title in ("Changelog", "Licence"))]


def _nav(entry: _Entry) -> dict[str, object]:
    if not entry.children:
        return {entry.title: entry.file}
    index = [entry.file] if entry.file else []
    return {entry.title: [*index, *(_nav(child) for child in entry.children)]}


def _theme(random: Random, *, material: bool) -> dict[str, object]:
    # Highlighting and fonts would be fetched from other hosts.
    if not material:
        return {"name": "mkdocs", "highlightjs": False}
    layout = random.choice([[], ["navigation.tabs"], ["navigation.sections"]])
    features = ["navigation.indexes", "navigation.footer", *layout]
    return {"name": "material", "font": False, "features": features}
