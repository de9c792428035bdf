"""What a site map is made of, and how one is asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from sitemine_analysis.pages import Entry

DEEPEST = 24
"""No hierarchy is deeper. Anything that seems so is a chain, such as a paged archive."""


class Method(StrEnum):
    AUTO = "auto"
    CLASSIC = "classic"


class Ranking(StrEnum):
    """What a summary's sentences are compared with."""

    CENTROID = "centroid"
    KEYWORDS = "keywords"


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    min_pages: int = 1
    max_depth: int | None = None
    max_leaves: int | None = None

    def __post_init__(self) -> None:
        for name, least in (("min_pages", 1), ("max_depth", 0), ("max_leaves", 1)):
            value = getattr(self, name)
            if value is not None and value < least:
                raise ValueError(f"{name} must be at least {least}, got {value}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    """A section before it is described. Pages go by their number in the site."""

    leader: int | None
    pages: tuple[int, ...]
    """Those it holds directly, the leader first."""
    children: tuple["Node", ...] = ()
    name: str = ""
    """The title of a section that has no leader, or that is a language."""

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    title: str
    url: str | None
    pages: tuple[Entry, ...]
    """Those it holds directly, the leader first."""
    page_count: int
    keywords: tuple[str, ...]
    summary: str
    children: tuple["Section", ...]
    topic: str = ""
    """For a page in a long flat run, the label that it shares with the pages most like it."""

    def top_sections(self) -> dict[str, "Section"]:
        """For each page's URL, the root's child that it lies in; the root for a page on its own."""
        found = dict.fromkeys((entry.url for _, part in self.walk() for entry in part.pages), self)
        for child in self.children:
            if child.page_count > 1:
                found |= {entry.url: child for _, part in child.walk() for entry in part.pages}
        return found

    def by_topic(self) -> "Section":
        """The same tree for reading, with a section for each topic."""
        groups: dict[str, list[Section]] = {}
        for child in self.children:
            groups.setdefault(child.topic, []).append(child.by_topic())
        others = groups.pop("", [])
        topics = (
            Section(
                title=topic,
                url=None,
                pages=(),
                page_count=sum(child.page_count for child in group),
                keywords=(),
                summary="",
                children=tuple(group),
            )
            for topic, group in groups.items()
        )
        leading = [child for child in others if child.children] if groups else others
        rest = [child for child in others if not child.children] if groups else []
        return replace(self, children=(*leading, *topics, *rest))

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Section"]]:
        """This section and all below it, in reading order, each with its depth."""
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)
