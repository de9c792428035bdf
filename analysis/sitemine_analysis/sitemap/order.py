"""Put sibling pages in the order that the authors gave them."""

from collections.abc import Iterable, Sequence

from sitemine_analysis.sitemap.lists import Listing
from sitemine_analysis.sitemap.site import Site


class AuthorsOrder:
    def __init__(self, site: Site, listed: Sequence[Sequence[Listing]]) -> None:
        self._site = site
        self._listed = listed
        self._reading = _ranks(_reading_order(site))

    def sorted(self, siblings: Sequence[int], *, parent: int | None) -> list[int]:
        """By the source that names most of them. What it leaves out follows, by the others."""
        if len(siblings) < 2:
            return list(siblings)
        sources = [self._reading]
        for page in (parent, self._site.home, siblings[0]):
            if page is not None:
                entries = self._listed[page]
                whole = [entry for entry in entries if not entry.link.fragment]
                sources.append(_ranks(entry.page for entry in whole if not entry.in_template))
                sources.append(_ranks(entry.page for entry in entries))
                links = self._site.pages[page].links
                numbers = self._site.numbers
                sources.append(
                    _ranks(numbers[a.target] for a in links if not a.rel and a.target in numbers)
                )
        # Prefer an earlier source unless a later one names clearly more of them.
        named = [sum(page in source for page in siblings) for source in sources]
        first = next(at for at, count in enumerate(named) if count >= 0.7 * max(named))
        ranked = [sources[first], *sources]
        return sorted(siblings, key=lambda page: [s.get(page, len(s)) for s in ranked] + [page])


def _ranks(pages: Iterable[int]) -> dict[int, int]:
    return {page: rank for rank, page in enumerate(dict.fromkeys(pages))}


def _reading_order(site: Site) -> Iterable[int]:
    """The pages that "next" links lead through from the home page."""
    order: dict[int, None] = {}
    page = site.home
    while page is not None and page not in order:
        order[page] = None
        page = site.related(page, "next")
    return order if len(order) > 2 else ()
