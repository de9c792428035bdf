"""Split a long flat run of pages by topic, so that a reader can find a way through it."""

import re
from collections.abc import Iterator

import numpy as np

from sitemine_analysis.progress import tracked
from sitemine_analysis.sitemap.model import Node
from sitemine_analysis.sitemap.parents.pointers import section_number
from sitemine_analysis.sitemap.site import Site

_LONG_RUN = 30
_SMALLEST_TOPIC = 3
_FIGURES = re.compile(r"[\d.-]+")


def topics_of_runs(site: Site, root: Node) -> dict[int, str]:
    """The label of each page in a long run that is like others there."""
    runs = list(_long_runs(site, root))
    if not runs:
        return {}
    # Slow to import, and many sites have no such run.
    from sitemine_analysis.clusters.build import fine_topics

    labels: dict[int, str] = {}
    found = zip(runs, fine_topics(site.vectors, runs), strict=True)
    for run, topics in tracked("dividing long sections", found, len(runs)):
        groups = [group for group in topics if len(group) >= _SMALLEST_TOPIC]
        if len(groups) > 1:
            clusters = site.labeller.describe_siblings(groups, within=run)
            for group, cluster in zip(groups, clusters, strict=True):
                labels |= dict.fromkeys(group.tolist(), cluster.label)
    return labels


def _long_runs(site: Site, root: Node) -> Iterator[np.ndarray]:
    for node in root.walk():
        run = [
            child.pages[0]
            for child in node.children
            if len(child.pages) == 1 and not child.children
        ]
        numbered = sum(bool(section_number(site.titles.pages[page])) for page in run)
        patterns = {_FIGURES.sub("", site.titles.pages[page]) for page in run}
        # Numbered pages, and a series such as releases, are meant to be read in their order.
        if len(run) > _LONG_RUN and 2 * numbered < len(run) < 2 * len(patterns):
            yield np.array(run)
