"""Tell a site's endless parts from its large ones.

Nothing is refused for the look of its address. A look only raises a suspicion, which a request
for an address that should have no page then confirms or clears.
"""

from collections.abc import Callable, Collection, Iterable

from sitemine.frontier.traps.evidence import Evidence, Probe, signature_of
from sitemine.frontier.traps.growing_paths import GrowingPaths
from sitemine.frontier.traps.runs import Runs
from sitemine.frontier.traps.sessions import Sessions
from sitemine.items import ParsedResponse
from sitemine.page.document import Document
from sitemine.reasons import Reason

_LONGEST_EMPTY_PAGE = 5000


class Traps:
    def __init__(
        self,
        limit: int,
        *,
        site: str,
        is_new: Callable[[str], bool],
        on_empty: Callable[[str], None],
        known_empty: Collection[str] = (),
    ) -> None:
        """`limit` is how many empty pages in a row are fetched. 0 turns detection off."""
        self._limit = limit
        self._known_empty = known_empty
        self._evidence = Evidence(is_new=is_new, on_empty=on_empty)
        self._sessions = Sessions(self._evidence, site)
        self._paths = GrowingPaths(self._evidence, limit)
        self._runs = Runs(self._evidence, limit)
        self._first_with_signature: dict[bytes, tuple[str, int]] = {}
        self._long_pages: set[bytes] = set()

    def observe(self, page: ParsedResponse, depth: int) -> None:
        """Call before the page's links are queued."""
        # PDFs that differ only in figures are timetables or accounts, and no trap.
        if not self._limit or not (document := page.html_page):
            return
        self._sessions.observe(page)
        if not self._is_suspect(page, document, depth):
            self.trust(page.targets)

    def _is_suspect(self, page: ParsedResponse, document: Document, depth: int) -> bool:
        if depth == 0 and not self._first_with_signature:
            self._sessions.entrance = page.url
        # A signature is dear, and a long page is only suspect if it is an exact copy.
        is_long = len(document.text) > _LONGEST_EMPTY_PAGE
        if is_long and document.fingerprint not in self._long_pages:
            self._long_pages.add(document.fingerprint)
            return False
        signature = signature_of(page)
        if depth == 0:
            # A seed is never empty, so no page may match its number of links.
            self._first_with_signature.setdefault(signature, (page.url, -1))
            return False
        first = self._first_with_signature.setdefault(signature, (page.url, len(page.targets)))
        repeats = first[0] != page.url or page.url in self._known_empty
        return self._paths.observe(page, signature if repeats else None) or self._runs.observe(
            page, signature, first if repeats else None
        )

    def trust(self, urls: Iterable[str]) -> None:
        """Clear these URLs of suspicion, since a page with content of its own links to them."""
        self._evidence.trust(urls)

    def forget_pages(self) -> None:
        self._first_with_signature.clear()
        self._long_pages.clear()

    async def investigate(self, probe: Probe) -> None:
        while self._evidence.suspicions:
            await self._evidence.suspicions.pop()(probe)

    def refusal(self, url: str) -> tuple[Reason, str] | None:
        """Why not to fetch a queued URL after all."""
        twin = self._sessions.twin(url)
        found = (Reason.TRAP_SESSION, twin) if twin else self.cut(url)
        self.trust([url])
        return found

    def cut(self, url: str) -> tuple[Reason, str] | None:
        """Why not to queue a URL that only a trap's empty pages link to."""
        source = self._evidence.doubted.get(url)
        if source is None or not source.is_empty:
            return None
        return self._paths.cut(source) or self._runs.cut(url)
