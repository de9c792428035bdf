"""The subjects that another site covers, and ours does not or only thinly."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sitemine_analysis.advice.coverage import find_uncovered
from sitemine_analysis.clusters.labels import Labeller
from sitemine_analysis.meaning import Meaning
from sitemine_analysis.pages import Entry, Page, Role
from sitemine_analysis.text.titles import short_titles
from sitemine_analysis.text.vectors import PageVectors


class Gap(NamedTuple):
    label: str
    keywords: tuple[str, ...]
    theirs: tuple[Entry, ...]
    """The most typical first."""
    ours: tuple[Entry, ...]
    """Our nearest pages, whether or not they are on the subject."""
    covered: int
    """How many of our pages are on it."""


class _WithoutBrands:
    """A site's name would make its pages alike, and unlike the other's."""

    def __init__(self, meaning: Meaning, names: Iterable[str]) -> None:
        self._meaning, self.reads = meaning, meaning.reads
        either = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
        self._names = re.compile(rf"\b(?:{either})\b" if either else "(?!)")

    def encode(self, texts: Sequence[str], urls: Sequence[str] = ()) -> np.ndarray:
        return self._meaning.encode([self._names.sub("", text) for text in texts], urls)


def find_gaps(
    ours: Sequence[Page], theirs: Sequence[Page], meaning: Meaning | None = None
) -> list[Gap]:
    """The widest first. All the pages are in one language, or else `meaning` reads them all."""
    (ours, our_name), (theirs, their_name) = _unbranded(ours), _unbranded(theirs)
    vectors = PageVectors(theirs)
    if not (ours and theirs and vectors.matrix.nnz):
        return []
    meaning = meaning and _WithoutBrands(meaning, (our_name, their_name))
    found = sorted(find_uncovered(ours, theirs, meaning), key=lambda group: -group.width)
    rows = {page.url: row for row, page in enumerate(vectors.pages)}
    groups = [np.array([rows[page.url] for page in group.theirs]) for group in found]
    labeller = Labeller(vectors)
    subjects = (subject for group in groups for subject in labeller.describe_siblings([group]))
    return [
        Gap(
            label=subject.label if len(subject.pages) > 1 else subject.pages[0].title,
            keywords=subject.keywords,
            theirs=subject.pages,
            ours=tuple(Entry(page.url, page.title) for page in group.nearest),
            covered=group.covered,
        )
        for subject, group in zip(subjects, found, strict=True)
    ]


def _unbranded(pages: Sequence[Page]) -> tuple[list[Page], str]:
    """The pages with something to say, under their own titles; and the site's name."""
    titles = short_titles(pages)
    own = [
        replace(page, title=page.title and title)
        for page, title in zip(pages, titles.pages, strict=True)
        if page.role == Role.CONTENT
    ]
    return own, titles.site_name
