"""A table of findings that the user knows of, and does not want to hear of again."""

from collections.abc import Iterable
from pathlib import Path

from sitemine.errors import SitemineError
from sitemine.user_files.files import name_lines
from sitemine.user_files.tables import as_cell, read_tables
from sitemine_analysis.audit.model import Finding
from sitemine_analysis.audit.registry import kinds

COLUMNS = ("kind", "url")

Accepted = set[tuple[str, str]]


def key_of(finding: Finding) -> tuple[str, str]:
    """Not its source, or each new page would bring the template's faults back."""
    return finding.kind, as_cell(finding.url)


def as_rows(findings: Iterable[Finding]) -> list[tuple[str, str]]:
    return sorted(set(map(key_of, findings)))


def read_accepted(path: Path) -> Accepted:
    """Any table with the columns `kind` and `url` will do, such as an audit's own."""
    sheets = []
    for table in read_tables(path):
        rows = [(number, cells) for number, cells in table if any(cells)]
        for at, (_, cells) in enumerate(rows):
            header = [cell.lower() for cell in cells]
            if set(COLUMNS) <= set(header):
                named = {n: dict(zip(header, row, strict=False)) for n, row in rows[at + 1 :]}
                sheets.append(_read_rows(path, named))
                break
    if not sheets:
        raise SitemineError(
            f"{path} lacks the columns kind and url. "
            "Make it with: sitemine audit --write-accepted FILE"
        )
    return {key for sheet in sheets for key in sheet}


def _read_rows(path: Path, rows: dict[int, dict[str, str]]) -> Accepted:
    known = kinds()
    if bad := [n for n, row in rows.items() if row.get("kind") not in known or not row.get("url")]:
        raise SitemineError(
            f"{path}, {name_lines(bad)}: give a kind of finding, such as broken-link, and a URL."
        )
    return {(row["kind"], row["url"]) for row in rows.values()}
