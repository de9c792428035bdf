"""The part of the Python API that needs no database."""

from sitemine.meaning.unstored import UnstoredMeaning
from sitemine.page.decoding import decode_html
from sitemine.page.lists.source import ListSource
from sitemine_analysis.topk import extract
from sitemine_analysis.topk.model import TopList
from sitemine_analysis.topk.query import parse_query
from sitemine_analysis.topk.titles import parse_title

__all__ = ["extract_list", "parse_title"]


def extract_list(
    html: bytes | str, *, url: str | None = None, query: str | None = None
) -> TopList | None:
    """The list that the page's title promises, or the one that answers the query, cut to its k."""
    text = html if isinstance(html, str) else decode_html(html)[0]
    asked = parse_query(query) if query else None
    found = extract.extract_list(ListSource(text, url), query=asked, meaning=UnstoredMeaning())
    return extract.cut_to(found, asked.k) if found and asked else found
