"""The names that users may select from, and queries to start with."""

import tomllib
from importlib.resources import files

TABLES = (
    "crawls",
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

LISTING = f"""
SELECT m.name, (SELECT group_concat(name, ', ') FROM pragma_table_info(m.name)) AS columns
FROM sqlite_master m WHERE m.type = 'view' OR m.name IN {TABLES} ORDER BY m.name
"""


def example_queries() -> dict[str, dict[str, str]]:
    """Each has a `title` and its `sql`."""
    return tomllib.loads(files(__package__).joinpath("examples.toml").read_text(encoding="utf-8"))
