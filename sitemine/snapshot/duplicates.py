"""Choose the original among pages that read the same."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sitemine.store.snapshot import Visit


def find_originals(visits: Sequence[Visit], depths: dict[int, int]) -> dict[int, int]:
    """The URL id of each duplicate's original."""
    pages_with = Counter(visit.fingerprint for visit in visits)
    alike: defaultdict[bytes | None, list[Visit]] = defaultdict(list)
    for visit in visits:
        if visit.is_page and pages_with[visit.fingerprint] > 1:
            alike[visit.fingerprint].append(visit)

    originals: dict[int, int] = {}
    for group in alike.values():
        canonical = {page.canonical for page in group}
        original = min(
            group,
            key=lambda page: (
                "noindex" in page.robots,
                not page.is_seed,
                page.url not in canonical,
                "?" in page.url,
                depths.get(page.url_id, len(visits)),
                len(page.url),
                page.url,
            ),
        )
        originals |= {page.url_id: original.url_id for page in group if page is not original}
    return originals
