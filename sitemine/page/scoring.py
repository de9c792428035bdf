"""Have the model of main text score pages' blocks, in batches, since NumPy's calls are costly."""

from collections.abc import Sequence

from sitemine_analysis.pages import PageBlocks


def score_pages(pages: Sequence[PageBlocks | None]) -> list[bytes | None]:
    """None for a page whose markup sets nothing apart, as in a plain text or a PDF."""
    wanted = {at: page for at, page in enumerate(pages) if page and _has_parts(page)}
    if not wanted:
        return [None] * len(pages)
    from sitemine_analysis.content.model import default_model  # Slow to import.

    scores = dict(zip(wanted, default_model().score(list(wanted.values())), strict=True))
    return list(map(scores.get, range(len(pages))))


def _has_parts(page: PageBlocks) -> bool:
    return any(block.link_chars or block.place != page.blocks[0].place for block in page.blocks)
