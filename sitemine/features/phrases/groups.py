"""The commonest shared phrases of a site, of its sections and of its topics."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitemine_analysis.clusters.model import Cluster
from sitemine_analysis.dig.shared import SharedPhrase, SharedPhrases
from sitemine_analysis.sitemap.model import Section

_FOR_SITE, _FOR_PART = 100, 10
_FEWEST_PAGES = 3


class PhraseGroup(NamedTuple):
    kind: str
    """One of site, section and topic."""
    name: str
    url: str | None
    phrases: list[SharedPhrase]


def phrase_groups(
    shared: SharedPhrases, maps: Iterable[Section] = (), topics: Iterable[Cluster] = ()
) -> Iterator[PhraseGroup]:
    """The site's comes first, and is the only one that may be empty."""
    yield PhraseGroup("site", "", None, shared.commonest(_FOR_SITE))
    for depth, section in (pair for root in maps for pair in root.walk()):
        if depth and section.page_count >= _FEWEST_PAGES:
            urls = [url for _, part in section.walk() for url, _ in part.pages]
            if phrases := shared.commonest(_FOR_PART, urls):
                yield PhraseGroup("section", section.title, section.url, phrases)
    for topic in topics:
        if phrases := shared.commonest(_FOR_PART, [url for url, _ in topic.pages]):
            yield PhraseGroup("topic", topic.label, None, phrases)
