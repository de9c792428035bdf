"""Tell which text and pictures of a tree belong to the blocks that are main text."""

from bisect import bisect_left
from collections.abc import Collection, Sequence

from sitemine.page.decoding import without_controls
from sitemine.page.document import Markup
from sitemine.page.html.contexts import SHOWN
from sitemine.page.html.tree import Node
from sitemine_analysis.pages import Block, Zone

_MOST_LABELS = 3


class MainContent:
    """Follows a reader through the tree, in page order, to know which block it is in."""

    def __init__(self, blocks: Sequence[Block], markup: Markup, main: Collection[int]) -> None:
        self._blocks, self._outline, self._elements = blocks, markup.outline, markup.containers
        self._containers = {node.mem_id: at for at, node in enumerate(markup.containers)}
        self._worded = [at for at, block in enumerate(blocks) if block.text]
        chosen = [at for at in self._worded if at in main]
        self._main = [at for at in chosen if blocks[at].zone != Zone.HIDDEN] or chosen
        self._is_main = set(self._main)
        self._container = self._block = self._letters_read = 0
        self._cached = (-1, "")

    def enter(self, element: Node) -> None:
        if (at := self._containers.get(element.mem_id)) is not None:
            self._container = at
            self._move_to(self._outline.starts[at])

    def leave(self, element: Node) -> None:
        if (at := self._containers.get(element.mem_id)) is not None:
            self._container = self._outline.parents[at]
            self._move_to(self._outline.ends[at])

    def takes_text(self, text: str) -> bool:
        """Pass over the next text. One element can hold several blocks, parted by empty lines."""
        if letters := _letters(text):
            at, start = self._block, self._letters_read
            while self._is_own(at + 1) and (found := self._letters_of(at).find(letters, start)) < 0:
                at, start = at + 1, 0
            self._block = at
            self._letters_read = found + len(letters) if self._is_own(at + 1) else 1
        return self._block in self._is_main

    def takes_element(self, element: Node) -> bool:
        """Whether any of the text in or around an element that is read whole is main text."""
        if (at := self._containers.get(element.mem_id)) is None:
            at = self._container
        return self._holds(self._main, at)

    def lacks(self, element: Node) -> bool:
        """Whether the element has text, and none of it is main text."""
        at = self._containers.get(element.mem_id)
        return at is not None and self._holds(self._worded, at) and not self._holds(self._main, at)

    def takes_picture(self, zone: str) -> bool:
        """Whether a picture at this point is in a main block, between two, or beside one."""
        if self._letters_read:
            return self._block in self._is_main
        at = self._around_picture()
        start, end = self._outline.starts[at], self._outline.ends[at]
        after = bisect_left(self._main, self._block)
        sides = [b for b in self._main[max(after - 1, 0) : after + 1] if start <= b < end]
        if not sides or zone not in (*SHOWN, self._blocks[sides[0]].zone):
            return False
        if len(sides) == 2:
            return True
        # Outside the element that holds the main text, a picture is the site's.
        is_outside = self._elements[at].tag == "body" and self._has_wrapper(at)
        return self._is_beside(sides[0]) and not is_outside

    def _is_beside(self, block: int) -> bool:
        """A label or a trail may stand between a leading picture and the title."""
        here, there = bisect_left(self._worded, self._block), bisect_left(self._worded, block)
        if there < here:
            return there == here - 1
        return there - here <= _MOST_LABELS and all(
            self._blocks[at].zone == Zone.BREADCRUMB
            or (self._blocks[at].zone in SHOWN and not self._blocks[at].link_chars)
            for at in self._worded[here:there]
        )

    def _around_picture(self) -> int:
        """The nearest container that has text, other than the picture's own caption."""
        at = self._container
        while at and (not self._holds(self._worded, at) or self._is_figure(at)):
            at = self._outline.parents[at]
        return at

    def _is_figure(self, at: int) -> bool:
        label = self._outline.labels[at]
        return ("figure" in label or "caption" in label) and not self._holds(self._main, at)

    def _has_wrapper(self, body: int) -> bool:
        at = self._outline.holders[self._main[0]]
        while at > body and self._outline.ends[at] <= self._main[-1]:
            at = self._outline.parents[at]
        return at > body and self._elements[at].tag != "p"

    def _holds(self, blocks: list[int], container: int) -> bool:
        first = bisect_left(blocks, self._outline.starts[container])
        return first < len(blocks) and blocks[first] < self._outline.ends[container]

    def _is_own(self, block: int) -> bool:
        holders = self._outline.holders
        return block < len(holders) and holders[block] == holders[block - 1] == self._container

    def _letters_of(self, block: int) -> str:
        if self._cached[0] != block:
            self._cached = (block, _letters(self._blocks[block].text))
        return self._cached[1]

    def _move_to(self, block: int) -> None:
        self._block, self._letters_read = block, 0


def _letters(text: str) -> str:
    return without_controls("".join(text.split()))
