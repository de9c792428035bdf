"""Pages that are alike for their form or their language, and not for their subject."""

import re
from collections import defaultdict

import numpy as np

from sitemine_analysis.pages import Kind, Page
from sitemine_analysis.text.detection import primary
from sitemine_analysis.text.vectors import PageVectors

_SECTION_NUMBER = re.compile(r"^\w+(?:\.\d+)+\.?\s")
_VERSION = re.compile(r"\d+(?:\.\d+)+\w*")
_SHARE_OF_CODE = 0.9
_FEWEST_PAGES = 10
_SHARE_OF_LANGUAGE = 0.15


def series(vectors: PageVectors, rows: np.ndarray) -> list[np.ndarray]:
    """Release notes, whose titles differ only in a version, and source listings.

    Where they are nearly all that there is, their subjects are the site's.
    """
    found: defaultdict[str | None, list[int]] = defaultdict(list)
    for row in np.sort(rows).tolist():
        pattern, versions = _VERSION.subn("", _SECTION_NUMBER.sub("", vectors.titles[row]))
        if versions:
            found[pattern].append(row)
        elif _is_listing(vectors.pages[row]):
            found[None].append(row)
    groups = [np.array(group) for group in found.values() if len(group) >= _FEWEST_PAGES]
    return groups if 4 * sum(map(len, groups)) < 3 * len(rows) else []


def _is_listing(page: Page) -> bool:
    """Plain text is often served in a `<pre>` too, but with no headline."""
    blocks = page.content
    code = sum(len(block.text) for block in blocks if block.kind == Kind.CODE)
    return bool(page.h1) and code > _SHARE_OF_CODE * sum(len(block.text) for block in blocks)


def by_language(vectors: PageVectors, rows: np.ndarray) -> list[np.ndarray]:
    """The rows of each common language, in their order. The rare ones go together."""
    languages = np.array([primary(vectors.pages[row].written_in) for row in rows])
    least = max(_FEWEST_PAGES, _SHARE_OF_LANGUAGE * len(rows))
    names, counts = np.unique(languages, return_counts=True)
    is_rare = np.isin(languages, names[counts < least])
    if is_rare.any():
        languages[is_rare] = "?" if is_rare.sum() >= least else names[counts.argmax()]
    return [rows[languages == name] for name in np.unique(languages)]
