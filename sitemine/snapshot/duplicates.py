"""Choose the original among pages that read the same."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sitemine.store.pages.snapshot import Fetch


def find_originals(fetches: Sequence[Fetch], depths: dict[int, int]) -> dict[int, int]:
    """The URL id of each duplicate's original."""
    pages_with = Counter(fetch.fingerprint for fetch in fetches)
    alike: defaultdict[bytes | None, list[Fetch]] = defaultdict(list)
    for fetch in fetches:
        if fetch.is_page and pages_with[fetch.fingerprint] > 1:
            alike[fetch.fingerprint].append(fetch)

    originals: dict[int, int] = {}
    for group in alike.values():
        canonical = {page.canonical for page in group}
        original = min(
            group,
            key=lambda page: (
                page.is_noindex,
                not page.is_seed,
                page.url not in canonical,
                "?" in page.url,
                depths.get(page.url_id, len(fetches)),
                len(page.url),
                page.url,
            ),
        )
        originals |= {page.url_id: original.url_id for page in group if page is not original}
    return originals
