"""Where an element stands in relation to a page's headline."""

import re
from functools import cached_property, lru_cache

from sitemine.page.html.headline import Headline
from sitemine.page.html.tree import Node
from sitemine.page.html.walk import Walk
from sitemine_analysis.pages import Kind, Zone

_OTHER_MATTER = re.compile(
    r"(?<![a-z])(?:comments?(?![a-z])|comment-?list|repl(?:y|ies)|answers?(?![a-z])|related"
    r"|recommend|review|testimonial|recent|popular|trending|latest|teaser|carousel|slider"
    r"|events|pagination|biblio|citation|blockquote|quote|caption|credit|sidebar)",
    re.I,
)
_BODY = 1
# Blocks before and after the headline. A plain page has no row of buttons to get past.
_POST_OPENING = (5, 30)
_PLAIN_OPENING = (1, 4)
_LONGEST_LINE_BELOW = 80
_SHORTEST_PROSE = 200
_PARAGRAPHS_BEFORE_BYLINE = 1
_MOST_BLOCKS_IN_CARD = 12


class Surroundings:
    def __init__(self, walk: Walk, headline: Headline | None, *, may_be_post: bool) -> None:
        self.walk = walk
        self._verdicts: dict[int, bool] = {}
        self.headline = headline or Headline("", -1)
        self.may_be_post = may_be_post
        """Whether the page is worth a search beyond its opening."""
        self.near = self._near() if headline else range(0)
        """The blocks where a byline may be: around the headline, up to the start of the prose."""

    @cached_property
    def below(self) -> list[tuple[int, str]]:
        """The index and text of each later line that may be a byline, for its size and place."""
        start = self.near.stop if self.may_be_post else len(self.walk.blocks)
        return [
            (index, block[0])
            for index, block in enumerate(self.walk.blocks[start:], start)
            if block[2] != Zone.NAV and 0 < len(block[0]) <= _LONGEST_LINE_BELOW
        ]

    def is_own(self, index: int) -> bool:
        """Whether a block is part of the page's work, and not of a menu, comment or teaser."""
        blocks, (labels, parents, starts, ends, holders) = self.walk.blocks, self.walk.outline
        headline = self.headline.block
        zone = blocks[index].zone
        if zone in (Zone.NAV, Zone.HIDDEN) and (headline < 0 or zone != blocks[headline].zone):
            return False
        container = holders[index]
        while container > _BODY and not starts[container] <= headline < ends[container]:
            if container not in self._verdicts:
                is_other = _is_other_matter(labels[container]) or self._is_card(container)
                self._verdicts[container] = is_other
            if self._verdicts[container]:
                return False
            container = parents[container]
        # An article's footer is its own, and the site's is not.
        return zone != Zone.FOOTER or "/article" in blocks[index].place

    def block_of(self, element: Node) -> int | None:
        """The block in which an element's text starts."""
        _, _, starts, ends, _ = self.walk.outline
        node: Node | None = element
        while node is not None and node.mem_id not in self._containers:
            node = node.parent
        container = self._containers[node.mem_id] if node else 0
        indexes = range(starts[container], ends[container])
        if len(indexes) > 1 and node is not element and (words := element.text().split(None, 1)):
            holders, blocks = self.walk.outline.holders, self.walk.blocks
            own = (i for i in indexes if holders[i] == container and words[0] in blocks[i].text)
            return next(own, indexes[0])
        return indexes[0] if indexes else None

    def distance(self, index: int) -> int:
        """A byline more often follows the headline than precedes it."""
        after = index - self.headline.block
        return after if after >= 0 else -3 * after

    @cached_property
    def _containers(self) -> dict[int, int]:
        return {node.mem_id: index for index, node in enumerate(self.walk.containers)}

    def _near(self) -> range:
        at, paragraphs = self.headline.block, 0
        before, after = _POST_OPENING if self.may_be_post else _PLAIN_OPENING
        end = at
        for block in self.walk.blocks[at : at + after]:
            paragraphs += len(block.text) >= _SHORTEST_PROSE
            if paragraphs > _PARAGRAPHS_BEFORE_BYLINE:
                break
            end += 1
        return range(max(at - before, 0), end)

    def _is_card(self, container: int) -> bool:
        """True of a few lines under a heading that links to another story."""
        start, end = self.walk.outline.starts[container], self.walk.outline.ends[container]
        if end - start > _MOST_BLOCKS_IN_CARD or _names_author(self.walk.outline.labels[container]):
            return False
        return any(
            block.kind in Kind.HEADINGS
            and block.link_chars
            and block.text.count(" ") > 2
            and block.text not in self.headline.text
            for block in self.walk.blocks[start:end]
        )


@lru_cache(maxsize=4096)
def _is_other_matter(label: str) -> bool:
    return _OTHER_MATTER.search(label) is not None


def _names_author(label: str) -> bool:
    return "author" in label.lower()
