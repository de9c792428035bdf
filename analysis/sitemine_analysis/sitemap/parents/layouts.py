"""Tell which pages are built alike, as a site's products are, or its events."""

from collections import Counter
from collections.abc import Hashable

import numpy as np

from sitemine_analysis.sitemap.site import Site

_MOST_TRAITS = 96
_PAGES_TO_LEARN_FROM = 500
_UNIVERSAL = 0.9
_LONGEST_LABEL = 25


def layouts(site: Site) -> np.ndarray:
    """A unit vector for each page, and zeros for the stand-in root. Rare traits weigh most."""
    sample = range(0, len(site), len(site) // _PAGES_TO_LEARN_FROM + 1)
    pages_with = Counter(trait for page in sample for trait in _traits(site, page))
    telling = [(t, n) for t, n in pages_with.most_common() if 2 < n < _UNIVERSAL * len(sample)]
    columns = {trait: at for at, (trait, _) in enumerate(telling[:_MOST_TRAITS])}
    vectors = np.zeros((len(site) + 1, len(columns)), np.float32)
    for page in range(len(site)):
        vectors[page, [columns[trait] for trait in _traits(site, page) if trait in columns]] = 1
    vectors *= np.log([len(sample) / count for _, count in telling[:_MOST_TRAITS]])
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))


def _traits(site: Site, number: int) -> dict[Hashable, None]:
    """The containers of its blocks, labels such as "Speaker:", and the shape of its address."""
    page, steps = site.pages[number], site.routes[number]
    blocks = page.blocks[:]
    labels = (
        block.text for block in blocks if len(block.text) <= _LONGEST_LABEL and not block.link_chars
    )
    facts = (steps[:-1][:1], len(steps), page.role, bool(page.published_at), page.types)
    return dict.fromkeys((*enumerate(facts), *(block.place for block in blocks), *labels))
