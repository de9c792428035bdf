"""Topic clusters in each of their formats."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from rich.text import Text

from sitemine.errors import SitemineError
from sitemine.features.topics.dendrogram import draw_dendrogram
from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, shortened, wrapped
from sitemine.output.packing import by_column
from sitemine.output.terminal import counted
from sitemine_analysis.clusters.model import Branch, Cluster, Misfiled
from sitemine_analysis.pages import Entry

TYPICAL = 3
_SECTIONS_SHOWN = 4


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class ClusterReport(Tabular):
    clusters: tuple[Cluster, ...]
    unclustered: tuple[Entry, ...]
    dendrogram: Branch | None
    coordinates: Mapping[str, tuple[float, float]] = field(repr=False, compare=False)
    """Where pages lie on the report's 2-D map, by URL."""
    has_topics: bool
    misfiled: tuple[Misfiled, ...]
    model: str | None = None
    """None if the pages were compared by their words alone."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "clusters": [_as_dict(cluster) for cluster in self.clusters],
            "unclustered": [entry.url for entry in self.unclustered],
            "has_topics": self.has_topics,
            "misfiled": [page._asdict() for page in self.misfiled],
            "model": self.model,
        }

    def table(self) -> Table:
        rows: list[tuple[object, ...]] = []
        for cluster in self.clusters:
            finer = {entry.url: child.label for child in cluster.children for entry in child.pages}
            rows += [(cluster.label, finer.get(entry.url), *entry) for entry in cluster.pages]
        rows += [(None, None, *entry) for entry in self.unclustered]
        return Table(("cluster", "finer_cluster", "url", "title"), rows)

    def to_svg(self) -> str:
        if self.dendrogram is None:
            raise SitemineError("A dendrogram needs two clusters, or the hierarchical method.")
        return draw_dendrogram(self.dendrogram)

    def report_data(self) -> dict[str, Any]:
        members = (
            (url, number, finer.get(url), *self.coordinates.get(url, (None, None)))
            for number, cluster in enumerate(self.clusters)
            for finer in [{e.url: child.label for child in cluster.children for e in child.pages}]
            for url, _ in cluster.pages
        )
        source = "“sitemine clusters --format csv”"
        return {
            "topics": [
                {
                    "label": cluster.label,
                    "keywords": cluster.keywords,
                    "size": len(cluster.pages),
                    "scattered": cluster.scattered,
                }
                for cluster in self.clusters
            ],
            "members": by_column(("url", "topic", "finer", "x", "y"), members, source),
            "misfiled": by_column(Misfiled._fields, self.misfiled, "“sitemine clusters”"),
        }

    def lines(self, width: int) -> Iterator[Text]:
        for cluster in self.clusters:
            yield line(
                (cluster.label, "bold"), (f"  {counted(len(cluster.pages), 'page')}", "cyan")
            )
            yield from wrapped(" · ".join(cluster.keywords), "  ", width, "green")
            if cluster.sections:
                yield from wrapped(_sections(cluster), "  ", width, "cyan")
            for entry in cluster.pages[:TYPICAL]:
                yield line((f"  {shortened(entry.title, 60)}", ""), (f"  {entry.url}", "dim"))
            for child in cluster.children:
                yield line(
                    ("  └─ " if child is cluster.children[-1] else "  ├─ ", "dim"),
                    (child.label, "bold"),
                    (f"  {counted(len(child.pages), 'page')}", "cyan"),
                    (f"  {' · '.join(child.keywords)}", "green"),
                )
            yield Text()
        yield from self._against_sections()
        if not self.has_topics:
            yield from wrapped(self.lack_of_topics, "", width, "yellow")
        if self.clusters:
            rest = f", and {counted(len(self.unclustered), 'page')} in none" * bool(
                self.unclustered
            )
            yield Text(f"{counted(len(self.clusters), 'cluster')}{rest}.")

    @property
    def lack_of_topics(self) -> str:
        if self.clusters:
            return "These pages have no real topics: the clusters are no better than chance."
        return (
            "These pages have no real topics: they are all alike, all different, or too short to "
            "tell. To group them anyway, run sitemine clusters --k N."
        )

    def _against_sections(self) -> Iterator[Text]:
        scattered = [c for top in self.clusters for _, c in top.walk() if c.scattered]
        if scattered:
            yield Text("Topics that are scattered over many sections", "bold")
            for cluster in scattered:
                yield line((f"  {cluster.label}", ""), (f"  {_sections(cluster)}", "dim"))
            yield Text()
        if self.misfiled:
            yield Text("Pages that read like another section", "bold")
            for page in self.misfiled:
                yield line((f"  {shortened(page.title, 60)}", ""), (f"  {page.url}", "dim"))
                yield line((f"    is in {page.section}, and would suit {page.suggested}", "cyan"))
            yield Text()


def _sections(cluster: Cluster) -> str:
    shown, rest = cluster.sections[:_SECTIONS_SHOWN], cluster.sections[_SECTIONS_SHOWN:]
    named = ", ".join(f"{shortened(share.title, 30)} ({share.page_count:,})" for share in shown)
    return f"In {named}" + f" and {len(rest):,} more" * bool(rest)


def _as_dict(cluster: Cluster) -> dict[str, Any]:
    return {
        "label": cluster.label,
        "keywords": list(cluster.keywords),
        "pages": [entry.url for entry in cluster.pages],
        "typical": [entry._asdict() for entry in cluster.pages[:TYPICAL]],
        "sections": [share._asdict() for share in cluster.sections],
        "scattered": cluster.scattered,
        "children": [_as_dict(child) for child in cluster.children],
    }
