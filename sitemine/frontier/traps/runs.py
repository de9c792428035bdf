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
from sitemine.items import ParsedResponse
from sitemine.page.signature import TOKEN
from sitemine.reasons import Reason
from sitemine.urls.identity import origin, path_of
from sitemine_analysis.addresses import natural_key


@dataclass(slots=True, kw_only=True)
class _SameText(Suspects):
    """The pages of a run that share one text. A calendar has such a group for each month's name."""

    made_up_links: frozenset[str] = frozenset()

    def has_own_links(self, links: list[str]) -> bool:
        return not shapes.shapes_of(links) <= self.made_up_links


@dataclass(slots=True, kw_only=True)
class _Run:
    """The pages of one shape."""

    shape: str
    texts: defaultdict[bytes, _SameText] = field(default_factory=lambda: defaultdict(_SameText))
    sample: list[str] = field(default_factory=list)
    in_a_row: int = 0
    is_endless: bool | None = None
    is_calendar: bool = False


class Runs:
    def __init__(self, evidence: Evidence, limit: int) -> None:
        self._evidence = evidence
        self._limit = limit
        self._runs: dict[str, _Run] = {}

    def observe(
        self, page: ParsedResponse, signature: bytes, first: tuple[str, int] | None
    ) -> bool:
        """Whether the page is a suspect. `first` said the same before, with that many links."""
        if not (first or self._runs) or "#" not in (shape := shapes.shape_of(page.url)):
            return False
        run = self._runs.setdefault(shape, _Run(shape=shape)) if first else self._runs.get(shape)
        if run is None or run.is_endless is False:
            return False
        same_text = run.texts[signature] if first else run.texts.get(signature)
        if (
            same_text is None
            or same_text.is_empty is False
            or (same_text.is_empty and same_text.has_own_links(page.targets))
        ):
            run.in_a_row = 0
            return False
        run.in_a_row += 1
        leads_on = bool(self._onward(run, page.url, page.targets))
        if not (leads_on or run.is_endless or self._is_day_of_calendar(page.url)):
            return False
        if first and first[1] == len(page.targets) and _is_counted_like(first[0], shape):
            self._doubt_first(same_text, first[0], page.targets)
        self._evidence.doubt(page, same_text)
        if len(run.sample) < min(PAGES_BEFORE_PROBE, self._limit):
            run.sample.append(page.url)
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
        for signature, same_text in run.texts.items():
            if same_text.pages and not same_text.is_probed:
                same_text.is_probed = True
                url = next(reversed(same_text.pages))
                self._evidence.suspicions.append(
                    partial(self._judge, run, signature, url, leads_on)
                )

    def _doubt_first(self, same_text: _SameText, url: str, links: list[str]) -> None:
        """Suspect the first page with this text too, which passed for real when it was alone."""
        if same_text.is_empty is None:
            same_text.pages.setdefault(url, links)
        else:
            self._evidence.on_empty(url)

    def _is_day_of_calendar(self, url: str) -> bool:
        """A day's page belongs to an endless calendar even without a link to the next day."""
        return shapes.has_date(url) and any(run.is_calendar for run in self._runs.values())

    async def _judge(
        self, run: _Run, signature: bytes, url: str, leads_on: bool, probe: Probe
    ) -> None:
        if run.is_endless is False or run.texts[signature].is_empty is not None:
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
                made_up = run.texts[signature_of(probed)]
                made_up.made_up_links |= shapes.shapes_of(links_of(probed))
                self._evidence.decide(made_up, is_empty=True, is_exempt=made_up.has_own_links)
            if run.texts[signature].is_empty:
                break
        run.is_endless = bool(run.is_endless)
        cleared = [run.texts[signature]] if run.is_endless else run.texts.values()
        for same_text in cleared:
            if not same_text.is_empty:
                self._evidence.decide(same_text, is_empty=False)

    def _onward(self, run: _Run, url: str, links: list[str]) -> list[str]:
        new = (link for link in links if link != url and self._evidence.is_new(link))
        return [
            link
            for link in new
            if link.startswith(origin(url)) and shapes.shape_of(link) == run.shape
        ]


def _is_counted_like(url: str, shape: str) -> bool:
    """Whether the URL is a numbered page of the run. Among tokens, the first page is real."""
    return shapes.shape_of(url) == shape and not TOKEN.search(path_of(url))
