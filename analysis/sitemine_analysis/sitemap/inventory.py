"""State what a section holds, where its authors do not say.

The square brackets show that the words are not theirs. Between them are figures and the site's own
words, so that it serves a site in any language.
"""

import re
from collections.abc import Sequence

import numpy as np

from sitemine_analysis.sitemap.model import Node
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.names import name_key
from sitemine_analysis.text.titles import shortened

_NAMED_IN_FULL = 6
_LONGEST_LIST = 220
_EXAMPLES = 6
_TITLES_READ = 200
_SUBJECTS = 4
_LONGEST_TITLE = 90


class Inventory:
    def __init__(self, site: Site, titles: Sequence[str]) -> None:
        self._site, self._titles = site, titles

    def of(self, node: Node, title: str) -> str:
        pages = [page for part in node.walk() for page in part.pages if page != node.leader]
        if not pages:
            return ""
        # No count, since the section's own would differ from it by the leader.
        period = self._period(pages)
        sections = [child for child in node.children if child.children]
        in_sections = sum(len(part.pages) for child in sections for part in child.walk())
        if 2 * in_sections > len(pages) and len(sections) > 1:
            return f"[{period}{self._listed([self._name(child) for child in sections])}.]"
        names = [self._titles[page] for page in pages]
        if len(names) <= _NAMED_IN_FULL or sum(map(len, names)) <= 2 * _LONGEST_LIST:
            return f"[{period}{self._listed(names)}.]"
        found = self._site.labeller.describe(np.array(pages))
        typical = [self._titles[self._site.numbers[entry.url]] for entry in found.pages]
        # A word of the text that no two titles have is seldom a subject.
        titles = [name_key(name) for name in typical[:_TITLES_READ]]
        subjects: list[str] = []
        for word in (*re.split(", | · ", found.label), *found.keywords):
            said = name_key(" ".join((title, *subjects)))
            if name_key(word) not in said and sum(name_key(word) in own for own in titles) > 1:
                subjects.append(word)
        about = f"On {', '.join(subjects[:_SUBJECTS])}. " * (len(subjects) > 1)
        # From all over the section, since its most typical pages are often of one kind.
        spread = [typical[at * len(typical) // _EXAMPLES] for at in range(_EXAMPLES)]
        return f"[{period}{about}{self._listed([*spread, *typical])}.]"

    def _name(self, node: Node) -> str:
        return node.name or self._titles[node.pages[0]]

    def _period(self, pages: Sequence[int]) -> str:
        months = sorted(filter(None, (self._site.pages[page].published_at[:7] for page in pages)))
        if 2 * len(months) <= len(pages):
            return ""
        return " to ".join(dict.fromkeys((months[0], months[-1]))) + ": "

    def _listed(self, names: Sequence[str]) -> str:
        shown: list[str] = []
        distinct = dict.fromkeys(shortened(name, _LONGEST_TITLE) for name in names)
        for name in distinct:
            if shown and sum(map(len, shown)) + len(name) > _LONGEST_LIST:
                break
            shown.append(name)
        rest = len(distinct) - len(shown)
        return "; ".join(shown) + f"; and {rest:,} more" * bool(rest)
