"""Fetch content before what a CMS generates around it.

A view is a page's history, its print version, or a listing under a filter.
"""

from sitemine.frontier.priority import Rank
from sitemine_analysis.roles.conventions import read_address


def rank_of_link(source: str, source_rank: int, target: str, rel: str) -> int:
    address = read_address(target)
    if (address.options or ":" in address.path + address.name) and address.is_view_of(
        read_address(source)
    ):
        return Rank.VIEW
    if address.options:
        return max(source_rank, Rank.ARCHIVE)
    relations = rel.split()
    if (
        ("category" not in relations and not {"tag", "author"}.isdisjoint(relations))
        or address.is_dated
        or address.has_word("archive")
    ):
        return Rank.ARCHIVE
    return source_rank if address.is_numbered else Rank.CONTENT
