"""A URL from the moment that it is requested until it is settled: stored, or skipped."""

from typing import NoReturn

from scrapy import Request

from sitemine.errors import ConnectionLostError, SitemineError
from sitemine.frontier.priority import UNLINKED
from sitemine.frontier.queue import Frontier
from sitemine.items import Fetched, ParsedResponse
from sitemine.reasons import Reason
from sitemine.store.crawl.earlier import StoredCopy
from sitemine.urls.identity import normalise


class PendingUrl:
    """Settles its URL once the response and every item from it have been dealt with.

    So a crawl that dies in between fetches the URL again, and loses none of the user's items.
    """

    def __init__(
        self,
        frontier: Frontier,
        url: str,
        copy: StoredCopy | None = None,
        *,
        needs_body: bool = True,
    ) -> None:
        self.frontier = frontier
        self.url = url
        self.depth = frontier.depth_of(url)
        self.copy = copy
        """The page as the last snapshot has it."""
        self.needs_body = needs_body
        """False if an unchanged page can be settled from its stored rows, with no item."""
        self.parsed: ParsedResponse | None = None
        self.custom_request: Request | None = None
        """The request that the user's code made for it, if that has headers or data."""
        self.unreturned_links: set[str] = set()
        """Links that went to the spider middlewares as requests, and have not come out again."""
        self.why_not_stored = (Reason.DROPPED, "a middleware or a pipeline dropped it")
        self.is_settled = False
        self._holds = 1

    def __reduce__(self) -> NoReturn:
        # With JOBDIR, Scrapy then keeps the request in memory. The frontier is what resumes.
        raise TypeError("a pending URL belongs to one process")

    def hold(self) -> None:
        """Put off settling until one more `release`."""
        self._holds += 1

    def release(self) -> None:
        self._holds -= 1
        if not self._holds:
            self.settle()

    def settle(self, failure: tuple[Reason, str] | None = None) -> None:
        """Only the first call counts."""
        if self.is_settled:
            return
        self.is_settled = True
        why = failure or self.why_not_stored
        if self.parsed:
            try:
                self.frontier.settle(self.parsed, filtered=self.unreturned_links, if_not_stored=why)
            except Exception as error:
                # A URL left in flight would hold up the crawl for ever.
                self.frontier.skip(self.url, Reason.ERROR, repr(error))
                raise
            target = self.parsed.redirect_to
            if target and self.custom_request and self.frontier.is_queued(target):
                self.frontier.custom_requests.setdefault(target, self.custom_request)
        else:
            self.frontier.skip(self.url, *why)
        # Scrapy's requests and responses form cycles, which would keep the tree alive.
        self.parsed = None

    def put_back(self, halt: SitemineError) -> None:
        if not self.is_settled:
            self.is_settled = True
            self.frontier.put_back(self.url, halt)

    def settle_unchanged(self, fetched: Fetched) -> None:
        assert self.copy
        self.is_settled = True
        try:
            self.frontier.settle_unchanged(fetched, self.copy)
        except ConnectionLostError as error:
            self.frontier.put_back(self.url, error)


def queue_request(frontier: Frontier, request: Request, parent: PendingUrl | None) -> None:
    """Take a request from a callback or a spider middleware as a link on the page of `parent`."""
    url = request.url
    if not (parent and url in parent.unreturned_links):
        url = frontier.scope.rules.dust.clean(normalise(url) or url)
    if parent and url in parent.unreturned_links:
        # It is queued with the page's other links, after the detectors of traps have seen them.
        parent.unreturned_links.remove(url)
    else:
        frontier.add(url, UNLINKED if parent is None or parent.depth is None else parent.depth + 1)
        if not frontier.is_queued(url):
            return
    has_meta = request.meta.keys() - {"verbatim_url"}
    if has_meta or request.headers or request.cookies or request.cb_kwargs:
        frontier.custom_requests[url] = request
