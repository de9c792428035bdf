"""What a site map is made of, and how one is asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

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


class PlacedBy(StrEnum):
    """The evidence that put a section under its parent, from the strongest to the weakest."""

    ROOT = "root"
    PIN = "pin"
    BREADCRUMB = "breadcrumb"
    MENU = "menu"
    CATEGORY = "category"
    LANGUAGE = "language"
    FOLDER = "folder"
    NUMBER = "number"
    LIST = "list"
    LINK = "link"
    GUESS = "guess"

    @property
    def is_declared(self) -> bool:
        """Whether the site's authors, or the user, said so."""
        return self in ("root", "pin", "breadcrumb", "menu", "category", "language")


class Option(NamedTuple):
    """A page that could be another's parent."""

    url: str | None
    """None for a root that has no page."""
    chance: float
    evidence: tuple[PlacedBy, ...]


class Topic(NamedTuple):
    title: str
    summary: str
    keywords: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Placed:
    placed_by: PlacedBy = PlacedBy.GUESS
    confidence: float | None = None
    """The chance that the nearest leader above is the right one. None if nothing measured it."""
    options: tuple[Option, ...] = ()
    """The likeliest first. Only a page that is to be explained has them."""


def mean_confidence(parts: Iterable[Placed]) -> float | None:
    """A section with no page of its own is as sure as those in it."""
    known = [part.confidence for part in parts if part.confidence is not None]
    return round(fmean(known), 3) if known else None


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
class Node(Placed):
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
class Section(Placed):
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
    topics: tuple[Topic, ...] = ()
    """Those that its children have."""

    @property
    def is_made(self) -> bool:
        """Whether sitemine made this group, and the site has no such page or heading."""
        return self.url is None and self.placed_by in ("language", "folder", "guess")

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
                **topic._asdict(),
                url=None,
                pages=(),
                page_count=len(groups[topic.title]),
                children=tuple(groups[topic.title]),
                confidence=mean_confidence(groups[topic.title]),
            )
            for topic in self.topics
        )
        leading = [child for child in others if child.children] if groups else others
        rest = [child for child in others if not child.children] if groups else []
        return replace(self, children=(*leading, *topics, *rest))

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Section"]]:
        """This section and all below it, in reading order, each with its depth."""
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)
