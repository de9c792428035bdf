"""The list of features. Nothing of a feature is imported until it is asked for."""

from typing import NamedTuple


class Feature(NamedTuple):
    package: str
    """Its folder, as a name within `sitemine`."""
    commands: tuple[str, ...]
    """Each is an attribute of the package's `command` module."""
    result: str | None = None
    """The kind under which `run.DEFAULT_RUN` saves its result, if the report or SQL shows one."""


# In the order of the help.
FEATURES = (
    Feature("report", ("run", "report")),
    Feature("features.crawl", ("crawl",)),
    Feature("features.importing", ("import",)),
    Feature("features.map", ("map", "learn"), result="map"),
    Feature("features.audit", ("audit",), result="audit"),
    Feature("features.inventory", ("inventory",)),
    Feature("features.changes", ("changes",)),
    Feature("features.status", ("status",)),
    Feature("features.history", ("history",)),
    Feature("features.redirects", ("redirects",)),
    Feature("features.search", ("search",)),
    Feature("features.sql", ("sql", "serve")),
    Feature("features.mcp", ("mcp",)),
    Feature("features.export", ("export",)),
    Feature("features.topics", ("clusters",), result="clusters"),
    Feature("features.similar", ("similar",), result="nearest"),
    Feature("features.overlap", ("overlap",), result="overlap"),
    Feature("features.competing", ("competing",), result="competing"),
    Feature("features.link_suggestions", ("suggest-links",), result="suggest-links"),
    Feature("features.gaps", ("gaps",)),
    Feature("features.attach", ("attach",)),
    Feature("features.phrases", ("dig",), result="dig"),
    Feature("features.lists", ("top", "lists", "taxonomy"), result="lists"),
    Feature("features.schedule", ("schedule",)),
    Feature("features.snapshots", ("prune", "accept")),
)
