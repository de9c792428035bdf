"""Styled lines for a terminal. Crawled text goes through `printable` on its way in."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from rich.cells import cell_len
from rich.text import Text

from sitemine.terminal import printable

_NARROWEST_TEXT = 30


class Result(Protocol):
    def to_dict(self) -> dict[str, Any]: ...

    def lines(self, width: int) -> Iterable[Text]: ...


def line(*parts: tuple[str, str]) -> Text:
    """Pairs of text and style."""
    return Text.assemble(*((printable(text), style) for text, style in parts))


def wrapped(text: str, margin: str, width: int, style: str = "") -> Iterator[Text]:
    text, cells = printable(text), max(_NARROWEST_TEXT, width - len(margin))
    # Chinese and Japanese characters fill two cells each.
    characters = cells if text.isascii() else cells * len(text) // max(1, cell_len(text))
    for part in textwrap.wrap(text, characters, break_on_hyphens=False):
        yield Text.assemble((margin, "dim"), (part, style))


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"
