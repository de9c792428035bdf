"""The report's one view of advice."""

from typing import Any

from sitemine.features.gaps.forms import COLUMNS as GAP_COLUMNS
from sitemine.output.packing import by_column
from sitemine.snapshot.results import SiteResults
from sitemine.store.results import analyses

ON_REQUEST = {"competing": "competing", "suggest-links": "links"}
"""These cost as much as the map, so a larger site shows them only if they are saved."""
MOST_PAGES_UNASKED = 300
_GAPS = ("against", *GAP_COLUMNS)


def advice_data(site: SiteResults, results: dict[str, Any]) -> dict[str, Any]:
    """Each part is None if its analysis has not run."""
    data: dict[str, Any] = {"overlap": results["overlap"].report_data()}
    for name, part in ON_REQUEST.items():
        table = results[name].table() if name in results else None
        data[part] = table and by_column(table.columns, table.rows, f"“sitemine {name}”")
    with site.database.read(site.crawl) as connection:
        saved = analyses.latest_of_each(connection, site.crawl, "gaps")
        rows = [
            row
            for result in saved
            if not result.parameters.get("is_private")
            for row in result.rows("gap_pages")
        ]
    return data | {"gaps": by_column(_GAPS, rows, "“sitemine gaps”") if saved else None}


def count_advice(data: dict[str, Any]) -> int:
    """As many as the view has rows."""
    gaps = data["gaps"] and data["gaps"]["columns"]
    parts = (data[name] for name in ("overlap", *ON_REQUEST.values()))
    rows = sum(len(next(iter(part["columns"].values()))) for part in parts if part)
    return rows + (len(set(zip(gaps["against"], gaps["number"], strict=True))) if gaps else 0)
