from scrapy import Request
from scrapy.http import Response

from sitemine.downloads.meta import PENDING
from sitemine.downloads.requests import as_fetched
from sitemine.frontier.rechecks import NOT_MODIFIED
from sitemine.page.header_links import linking_headers


class UnchangedPageMiddleware:
    """Turns the 304 of a recrawl into the stored page, so that the user's code sees a page."""

    def process_response(self, request: Request, response: Response) -> Response:
        pending = request.meta.get(PENDING) if response.status == NOT_MODIFIED else None
        if pending and pending.copy and (pending.needs_body or _has_news(response)):
            restored: Response = pending.frontier.recheck.stored_response(response, pending.copy)
            return restored
        return response


def _has_news(not_modified: Response) -> bool:
    """New robots rules or links may come with a 304, and then the page is parsed again."""
    headers = as_fetched(not_modified.url, not_modified).headers
    return "x-robots-tag" in headers or bool(linking_headers(headers))
