"""Tell a site's endless parts from its large ones.

Nothing is refused for the look of its address. A run of pages is a trap only if the pages say
nothing new, and the server proves to go on making them up far past any real end.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from sitemine.crawling import shapes
from sitemine.crawling.reasons import Reason
from sitemine.items import PageItem
from sitemine.page.urls import folder, origin
from sitemine_analysis.addresses import natural_key

_LONGEST_EMPTY_PAGE = 5000
_PAGES_BEFORE_PROBE = 20
_COPIES_OF_SESSION = 20
_EXTRA_STEPS = 12
_GROWING = "a path that keeps growing"


@dataclass(slots=True, kw_only=True)
class Run:
    """The pages of one shape that repeat an earlier page, but for their figures."""

    name: str
    pages: dict[str, list[str]] = field(default_factory=dict)
    """Those that lead on to more, with their links until the run has been judged."""
    in_a_row: int = 0
    probe: str | None = None
    is_endless: bool | None = None
    link_shapes: frozenset[str] = frozenset()
    """What a made-up page links to. A page that links to anything else is not empty."""


class Traps:
    def __init__(self, limit: int, is_new: Callable[[str], bool]) -> None:
        """`limit` is how many empty pages in a row are fetched. 0 turns detection off."""
        self.suspects: list[Run] = []
        """The runs whose `probe` is yet to be fetched and judged."""
        self._limit = limit
        self._is_new = is_new
        self._signatures: set[bytes] = set()
        self._runs: dict[str | bytes, Run] = {}
        self._doubted: dict[str, Run] = {}
        self._sessions = _Sessions()

    def observe(self, item: PageItem) -> None:
        """Call before the page's links are queued."""
        if not self._limit or not item.reading.fingerprint:
            return
        self._sessions.observe(item.url, item.reading.fingerprint)
        run = self._run_of(item)
        if run is None or run.is_endless is False:
            self.trust(item.links)
            return
        new = [url for url in item.links if self._is_new(url)]
        onward = self._onward(run, item.url, new)
        run.in_a_row += 1
        if onward or run.is_endless:
            self._doubted |= dict.fromkeys(new, run)
            run.pages[item.url] = [] if run.is_endless else item.links
        else:
            self.trust(item.links)
        if onward and run.probe is None and len(run.pages) >= min(_PAGES_BEFORE_PROBE, self._limit):
            grows = run.name == _GROWING
            run.probe = _grown(item.url, onward[0]) if grows else shapes.far_along(item.url)
            self.suspects.append(run)

    def trust(self, urls: Iterable[str]) -> None:
        """A page with something to say links to these."""
        if self._doubted:
            for url in urls:
                self._doubted.pop(url, None)

    def judge(self, run: Run, probed: PageItem | None) -> None:
        """`probed` is the answer to the run's probe."""
        links = list(dict.fromkeys(link.target for link in probed.reading.links)) if probed else []
        onward = self._onward(run, run.probe or "", filter(self._is_new, links))
        if run.probe and run.name != _GROWING and shapes.is_counted(next(iter(run.pages))):
            # Any page may link to the one before it. Only an endless run has a next one.
            onward = [url for url in onward if natural_key(url) > natural_key(run.probe)]
        run.is_endless = bool(onward)
        run.link_shapes = _link_shapes(links)
        for url, own in list(run.pages.items()):
            if not run.is_endless or not (
                run.name == _GROWING or _link_shapes(own) <= run.link_shapes
            ):
                self.trust(own)
                del run.pages[url]

    def refusal(self, url: str) -> tuple[Reason, str] | None:
        """Why not to fetch a queued URL after all."""
        twin = self._sessions.twin(url)
        found = (Reason.TRAP_SESSION, twin) if twin else self.cut(url)
        self._doubted.pop(url, None)
        return found

    def cut(self, url: str) -> tuple[Reason, str] | None:
        """Why not to queue a URL that only a trap's empty pages link to."""
        source = self._doubted.get(url)
        if source is None or not source.is_endless:
            return None
        if source.name == _GROWING:
            return Reason.TRAP_PATH, source.name
        run = self._runs.get(shapes.shape_of(url))
        if run and run.in_a_row >= self._limit:
            kind = "calendar" if shapes.has_date(url) else "run of pages"
            return Reason.TRAP_ENDLESS, f"an endless {kind} at {run.name}"
        return None

    def empty_pages(self) -> list[str]:
        return [url for run in self._runs.values() if run.is_endless for url in run.pages]

    def _run_of(self, item: PageItem) -> Run | None:
        """None if the page says something new."""
        if len(text := item.text or "") > _LONGEST_EMPTY_PAGE and not item.duplicate_of:
            return None
        signature = shapes.signature(item.url, item.title or "", text)
        repeats = signature in self._signatures
        self._signatures.add(signature)
        if not (repeats or self._runs):
            return None
        deeper = (url for url in item.links if _lies_below(url, item.url) and self._is_new(url))
        if repeats and not shapes.has_date(item.url) and any(deeper):
            return self._runs.setdefault(signature, Run(name=_GROWING))
        shape = shapes.shape_of(item.url)
        run = self._runs.get(shape)
        if repeats and run is None and "#" in shape:
            run = self._runs[shape] = Run(name=shape)
        if run and (
            not repeats or (run.is_endless and not _link_shapes(item.links) <= run.link_shapes)
        ):
            run.in_a_row = 0
            return None
        return run

    def _onward(self, run: Run, url: str, links: Iterable[str]) -> list[str]:
        others = (link for link in links if link != url and link.startswith(origin(url)))
        if run.name == _GROWING:
            return [link for link in others if _lies_below(link, url)]
        return [link for link in others if shapes.shape_of(link) == run.name]


class _Sessions:
    """Learns which part of an address is a session id: the one that never changes the page."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, bytes]] = {}
        self._copies: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._telling: set[str] = set()
        self._learned: set[str] = set()

    def observe(self, url: str, fingerprint: bytes) -> None:
        for name, rest in shapes.without_session(url):
            if name not in self._telling:
                first, content = self._first.setdefault(rest, (url, fingerprint))
                if content != fingerprint:
                    self._telling.add(name)
                    self._learned.discard(name)
                elif first != url:
                    copies = self._copies[name]
                    copies[rest] += 1
                    # Copies of a single page may be a wall in front of real ones.
                    if len(copies) > 1 and copies.total() >= _COPIES_OF_SESSION:
                        self._learned.add(name)

    def twin(self, url: str) -> str | None:
        """The fetched URL that differs from this one only in its session."""
        parts = shapes.without_session(url) if self._learned else ()
        found = (self._first.get(rest) for name, rest in parts if name in self._learned)
        return next((first[0] for first in found if first), None)


def _grown(url: str, deeper: str) -> str:
    step, _, name = deeper.removeprefix(folder(url)).rpartition("/")
    return folder(url) + f"{step}/" * _EXTRA_STEPS + name


def _lies_below(url: str, other: str) -> bool:
    return url.startswith(folder(other)) and folder(url) != folder(other)


def _link_shapes(urls: Iterable[str]) -> frozenset[str]:
    return frozenset(
        shapes.shape_of(url) for url in urls if url.startswith("http") and url.count("/") > 2
    )
