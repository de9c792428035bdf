from scrapy import Request
from scrapy.http import Response

from sitemine.downloads.meta import PENDING
from sitemine.frontier.rechecks import NOT_MODIFIED


class UnchangedPageMiddleware:
    """Turns the 304 of a recrawl into the stored page, so that the user's code sees a page."""

    def process_response(self, request: Request, response: Response) -> Response:
        pending = request.meta.get(PENDING) if response.status == NOT_MODIFIED else None
        # New robots rules may come with a 304, and then the page is parsed again.
        if pending and pending.copy and (pending.needs_body or "X-Robots-Tag" in response.headers):
            restored: Response = pending.frontier.recheck.stored_response(response, pending.copy)
            return restored
        return response
