"""The names that users may select from, and queries to start with."""

import tomllib
from importlib.resources import files

from sqlalchemy import Connection, inspect

TABLES = (
    "crawls",
    "changes",
    "snapshot_stats",
    "attached",
    "analyses",
    "job_runs",
    "queries",
    "search_results",
    "lists",
    "list_items",
    "item_attributes",
    "taxonomy",
)
"""Every view is public too."""


def listing(connection: Connection) -> list[tuple[str, str]]:
    """Each public name with its columns."""
    inspector = inspect(connection)
    names = sorted([*inspector.get_view_names(), *TABLES])
    return [(name, ", ".join(c["name"] for c in inspector.get_columns(name))) for name in names]


def example_queries() -> dict[str, dict[str, str]]:
    """Each has a `title` and its `sql`."""
    return tomllib.loads(files(__package__).joinpath("examples.toml").read_text(encoding="utf-8"))
