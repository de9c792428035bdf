"""What clusters are made of, and how they are asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from sitemine_analysis.pages import Entry
from sitemine_analysis.text.fields import Field, Weighting


class Method(StrEnum):
    AUTO = "auto"
    THRESHOLD = "threshold"
    HIERARCHICAL = "hierarchical"


class Similarity(StrEnum):
    BLEND = "blend"
    COSINE = "cosine"
    MEANING = "meaning"
    PHRASES = "phrases"


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    method: Method = Method.AUTO
    similarity: Similarity = Similarity.BLEND
    threshold: float | None = None
    k: int | None = None
    fields: tuple[Field, ...] = tuple(Field)
    weighting: Weighting = Weighting.SUBLINEAR

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise ValueError(f"threshold is a similarity, from 0 to 1, got {self.threshold}")
        if self.k is not None and self.k < 1:
            raise ValueError(f"k must be at least 1, got {self.k}")
        if self.threshold is not None and self.method == Method.AUTO:
            raise ValueError("a threshold needs the method threshold or hierarchical")
        if self.k is not None and (self.threshold is not None or self.method == Method.THRESHOLD):
            raise ValueError("k and a threshold each decide the number of clusters; give only one")


class Share(NamedTuple):
    """How many of a topic's pages lie in a section."""

    title: str
    url: str | None
    page_count: int


class Misfiled(NamedTuple):
    """A page that lies in one section and reads like another."""

    url: str
    title: str
    section: str
    section_url: str | None
    similarity: float
    suggested: str
    suggested_url: str | None
    suggested_similarity: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster:
    label: str
    keywords: tuple[str, ...]
    pages: tuple[Entry, ...]
    """Every member, the most typical first."""
    children: tuple["Cluster", ...] = ()
    sections: tuple[Share, ...] = ()
    """The largest share first."""

    @property
    def scattered(self) -> bool:
        """Whether it lies in three sections or more, none of which has half of it."""
        counts = [share.page_count for share in self.sections if share.page_count > 1]
        return len(counts) > 2 and 2 * counts[0] < sum(share.page_count for share in self.sections)

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Cluster"]]:
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Branch:
    """A node of a dendrogram. A leaf is a page, or a group too small to draw in full."""

    label: str = ""
    size: int = 1
    similarity: float = 1.0
    """The mean similarity between its two children."""
    children: tuple["Branch", ...] = ()

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Branch"]]:
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Clustering:
    clusters: tuple[Cluster, ...]
    """The largest first."""
    unclustered: tuple[Entry, ...]
    dendrogram: Branch | None
    coordinates: Mapping[str, tuple[float, float]]
    """Where the pages of the largest clusters lie on a 2-D map, by URL."""
    has_topics: bool = True
    """False if the clusters are no better than those that chance would give."""
    misfiled: tuple[Misfiled, ...] = ()
