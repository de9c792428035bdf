"""What the analyses ask of a sentence-embedding model, which they are handed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from sitemine_analysis.pages import Page

if TYPE_CHECKING:
    import numpy as np

OPENING = 900
"""In characters. It is more than the 128 tokens that a model reads of a text."""
MOST_PAGES_ENCODED = 1500
"""To look for one thing on a larger site, only the pages nearest by their words are encoded."""
_SHORT_TEXT = 200


class Meaning(Protocol):
    def reads(self, language: str) -> bool:
        """False if there is no model, or if it would only mislead in that language."""

    def encode(self, texts: Sequence[str], urls: Sequence[str] = ()) -> "np.ndarray":
        """A row of unit length for each text. With the URLs of their pages, they are kept."""


def opening(title: str, description: str, text: str) -> str:
    """The text that stands for a whole page."""
    headline = text.partition("\n")[0].rstrip("¶# ")
    # A title that repeats the headline adds only the site's name.
    parts = [] if headline and headline in title else [title]
    parts += [text[:OPENING], description if len(text) < _SHORT_TEXT else ""]
    return "\n".join(filter(None, parts))[:OPENING]


def encode_pages(meaning: Meaning, pages: Sequence[Page]) -> "np.ndarray":
    from sitemine_analysis.content.template import as_text  # Slow to import.

    texts = [opening(page.title, page.description, as_text(page.content)) for page in pages]
    return meaning.encode(texts, [page.url for page in pages])
