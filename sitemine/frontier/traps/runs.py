"""A calendar or a listing that always has a next page.

A page of such a run is empty if it says and links to just what the server makes up for an
address far past any real end.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial

from sitemine.frontier.traps import shapes
from sitemine.frontier.traps.evidence import (
    PAGES_BEFORE_PROBE,
    Evidence,
    Probe,
    Suspects,
    links_of,
    signature_of,
)
from sitemine.items import PageItem
from sitemine.page.signature import TOKEN
from sitemine.page.urls import origin, path_of
from sitemine.reasons import Reason
from sitemine_analysis.addresses import natural_key


@dataclass(slots=True, kw_only=True)
class _Wording(Suspects):
    """A calendar has one for each month's name, in whatever language."""

    made_up_links: frozenset[str] = frozenset()

    def has_own_links(self, links: list[str]) -> bool:
        return not shapes.shapes_of(links) <= self.made_up_links


@dataclass(slots=True, kw_only=True)
class _Run:
    """The pages of one shape."""

    shape: str
    wordings: defaultdict[bytes, _Wording] = field(default_factory=lambda: defaultdict(_Wording))
    sample: list[str] = field(default_factory=list)
    in_a_row: int = 0
    is_endless: bool | None = None
    is_calendar: bool = False


class Runs:
    def __init__(self, evidence: Evidence, limit: int) -> None:
        self._evidence = evidence
        self._limit = limit
        self._runs: dict[str, _Run] = {}

    def observe(self, item: PageItem, signature: bytes, first: tuple[str, int] | None) -> bool:
        """Whether the page is a suspect. `first` said the same before, with that many links."""
        if not (first or self._runs) or "#" not in (shape := shapes.shape_of(item.url)):
            return False
        run = self._runs.setdefault(shape, _Run(shape=shape)) if first else self._runs.get(shape)
        if run is None or run.is_endless is False:
            return False
        wording = run.wordings[signature] if first else run.wordings.get(signature)
        if (
            wording is None
            or wording.is_empty is False
            or (wording.is_empty and wording.has_own_links(item.links))
        ):
            run.in_a_row = 0
            return False
        run.in_a_row += 1
        leads_on = bool(self._onward(run, item.url, item.links))
        if not (leads_on or run.is_endless or self._is_day_of_calendar(item.url)):
            return False
        if first and first[1] == len(item.links) and _is_counted_like(first[0], shape):
            self._doubt_first(wording, first[0], item.links)
        self._evidence.doubt(item, wording)
        if len(run.sample) < min(PAGES_BEFORE_PROBE, self._limit):
            run.sample.append(item.url)
        else:
            self._suspect(run, leads_on=leads_on)
        return True

    def cut(self, url: str) -> tuple[Reason, str] | None:
        run = self._runs.get(shapes.shape_of(url))
        if run is None or run.in_a_row < self._limit:
            return None
        kind = "calendar" if run.is_calendar or shapes.has_date(url) else "run of pages"
        return Reason.TRAP_ENDLESS, f"an endless {kind} at {run.shape}"

    def _suspect(self, run: _Run, *, leads_on: bool) -> None:
        for signature, wording in run.wordings.items():
            if wording.pages and not wording.is_probed:
                wording.is_probed = True
                url = next(reversed(wording.pages))
                self._evidence.suspicions.append(
                    partial(self._judge, run, signature, url, leads_on)
                )

    def _doubt_first(self, wording: _Wording, url: str, links: list[str]) -> None:
        """It was taken for real, since nothing had said the same yet."""
        if wording.is_empty is None:
            wording.pages.setdefault(url, links)
        else:
            self._evidence.on_empty(url)

    def _is_day_of_calendar(self, url: str) -> bool:
        """Such a page need not lead on, since its month does."""
        return shapes.has_date(url) and any(run.is_calendar for run in self._runs.values())

    async def _judge(
        self, run: _Run, signature: bytes, url: str, leads_on: bool, probe: Probe
    ) -> None:
        if run.is_endless is False or run.wordings[signature].is_empty is not None:
            return
        dated = shapes.in_far_years(url, run.sample)
        for far in dated or [shapes.far_along(url)]:
            probed = await probe(far)
            onward = self._onward(run, far, links_of(probed))
            if not (dated or TOKEN.search(path_of(url))):
                # Any page may link to the one before it. Only an endless run has a next one.
                onward = [link for link in onward if natural_key(link) > natural_key(far)]
            if probed and (onward or (dated and not leads_on)):
                run.is_endless, run.is_calendar = True, bool(dated)
                made_up = run.wordings[signature_of(probed)]
                made_up.made_up_links |= shapes.shapes_of(links_of(probed))
                self._evidence.rule(made_up, is_empty=True, is_exempt=made_up.has_own_links)
            if run.wordings[signature].is_empty:
                break
        run.is_endless = bool(run.is_endless)
        cleared = [run.wordings[signature]] if run.is_endless else run.wordings.values()
        for wording in cleared:
            if not wording.is_empty:
                self._evidence.rule(wording, is_empty=False)

    def _onward(self, run: _Run, url: str, links: list[str]) -> list[str]:
        new = (link for link in links if link != url and self._evidence.is_new(link))
        return [
            link
            for link in new
            if link.startswith(origin(url)) and shapes.shape_of(link) == run.shape
        ]


def _is_counted_like(url: str, shape: str) -> bool:
    """Of pages that differ in a token, the first is the real one."""
    return shapes.shape_of(url) == shape and not TOKEN.search(path_of(url))
