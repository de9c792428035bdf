"""Cut a page's main text into passages, each on one subject and short enough to encode."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitemine_analysis.pages import Block, Kind
from sitemine_analysis.text.sentences import split_sentences

LONGEST = 700
"""In characters, which is about 110 words of English."""
_HEADING_MARKS = "¶#§🔗\u200b \n"


class Passage(NamedTuple):
    headings: tuple[str, ...]
    """Those that it stands under, from the top down."""
    text: str


def passages(blocks: Iterable[Block], language: str = "") -> Iterator[Passage]:
    """Each heading starts one. A longer text is cut between blocks, or else between sentences."""
    above: list[Block] = []
    pieces: list[str] = []
    length = 0

    def finished(*, even_if_empty: bool = False) -> Iterator[Passage]:
        if (text := "".join(pieces).strip()) or (even_if_empty and above):
            yield Passage(tuple(heading.text for heading in above), text)
        pieces.clear()

    for block in blocks:
        if block.kind in Kind.HEADINGS and len(block.text) <= LONGEST:
            if text := " ".join(block.text.strip(_HEADING_MARKS).split()):
                # A heading with no text and no subheading would be in no passage otherwise.
                yield from finished(even_if_empty=bool(above) and above[-1].kind >= block.kind)
                above[:] = [heading for heading in above if heading.kind < block.kind]
                above.append(block._replace(text=text))
            continue
        for piece in _pieces(block, language):
            length = length if pieces else 0
            if piece.strip() and length + len(piece) > LONGEST:
                yield from finished()
                length = 0
            pieces.append(piece)
            length += len(piece)
    yield from finished(even_if_empty=True)


def _pieces(block: Block, language: str) -> Iterator[str]:
    """The block and a line break: whole, or else by sentences, lines of code or words."""
    text, start = f"{block.text}\n", 0
    if len(text) <= LONGEST:
        yield text
        return
    is_code = block.kind == Kind.CODE
    for part in text.split("\n") if is_code else split_sentences(text, language):
        end = max(start, text.find(part, start)) + len(part)
        while end - start > LONGEST:
            space = text.rfind(" ", start + LONGEST // 2, start + LONGEST)
            cut = space if space > 0 else start + LONGEST
            yield text[start:cut]
            start = cut
        yield text[start:end]
        start = end
    yield text[start:]
