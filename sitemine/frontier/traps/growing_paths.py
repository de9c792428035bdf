"""Addresses that grow at every step: /docs/faq/faq/…, or /login?next=/login?next=…"""

from collections import defaultdict
from functools import partial
from urllib.parse import unquote

from sitemine.frontier.traps import shapes
from sitemine.frontier.traps.evidence import PAGES_BEFORE_PROBE, Evidence, Probe, Suspects, links_of
from sitemine.items import ParsedResponse
from sitemine.reasons import Reason
from sitemine.urls.identity import folder, path_of

_EXTRA_STEPS = 12


class _Path(Suspects):
    pass


class GrowingPaths:
    def __init__(self, evidence: Evidence, limit: int) -> None:
        self._evidence = evidence
        self._enough = min(PAGES_BEFORE_PROBE, limit)
        self._paths: defaultdict[bytes | frozenset[str], _Path] = defaultdict(_Path)

    def observe(self, page: ParsedResponse, repeated: bytes | None) -> bool:
        """Whether the page is a suspect. `repeated` is its signature, if another had it first."""
        steps = path_of(folder(page.url)).split("/")[1:-1]
        repeats_step = len(set(steps)) < len(steps)
        if not (repeated or repeats_step) or shapes.has_date(page.url):
            return False
        deeper = self._deeper(page.url, page.targets)
        # With a trail on it, each such page says something else. Its links are the same.
        again = {link.removeprefix(folder(page.url)).partition("/")[0] for link in deeper}
        key = frozenset(again) if repeats_step and again.intersection(steps) else repeated
        if not (deeper and key) or (path := self._paths[key]).is_empty is False:
            return False
        self._evidence.doubt(page, path)
        if len(path.pages) >= self._enough and not path.is_probed:
            path.is_probed = True
            self._evidence.suspicions.append(partial(self._judge, path, page.url, deeper[0]))
        return True

    def cut(self, source: Suspects) -> tuple[Reason, str] | None:
        return (Reason.TRAP_PATH, "a path that keeps growing") if type(source) is _Path else None

    async def _judge(self, path: _Path, url: str, deeper: str, probe: Probe) -> None:
        step, _, name = deeper.removeprefix(folder(url)).rpartition("/")
        grown = deeper if _wraps(deeper, url) else folder(url) + f"{step}/" * _EXTRA_STEPS + name
        self._evidence.decide(
            path, is_empty=bool(self._deeper(grown, links_of(await probe(grown))))
        )

    def _deeper(self, url: str, links: list[str]) -> list[str]:
        here = folder(url)
        return [
            link
            for link in filter(self._evidence.is_new, links)
            if _wraps(link, url) or (link.startswith(here) and folder(link) != here)
        ]


def _wraps(link: str, url: str) -> bool:
    """Whether the link holds the page's address, which holds another's already."""
    return "%3F" in url and path_of(url) in unquote(link.partition("?")[2])
