"""A page's content, reduced to what Markdown can say."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple


class Style(NamedTuple):
    """In the order in which they nest, the outermost first."""

    struck: bool = False
    strong: bool = False
    emphasised: bool = False
    link: str = ""
    code: bool = False


class Run(NamedTuple):
    """Text in one style, or a picture with its description. The text "\\n" is a line break."""

    text: str
    style: Style = Style()
    picture: str = ""


@dataclass(slots=True)
class Paragraph:
    runs: list[Run] = field(default_factory=list)
    heading: int = 0
    """Its level, if it is a heading."""

    @property
    def text(self) -> str:
        return " ".join("".join(run.text for run in self.runs).split())


@dataclass(slots=True)
class Code:
    text: str
    language: str = ""


@dataclass(slots=True)
class Quote:
    parts: list["Part"] = field(default_factory=list)


@dataclass(slots=True)
class Item:
    """An item of a list. Items that follow each other are one list."""

    parts: list["Part"] = field(default_factory=list)
    number: int | None = None


@dataclass(slots=True)
class Table:
    """Each cell is the parts that it holds."""

    header: list[list["Part"]]
    rows: list[list[list["Part"]]]


class Rule:
    """A line between two paragraphs."""


Part = Paragraph | Code | Quote | Item | Table | Rule


def leaves(parts: Iterable[Part]) -> Iterator[Paragraph | Code]:
    for part in parts:
        if isinstance(part, Paragraph | Code):
            yield part
        elif isinstance(part, Quote | Item):
            yield from leaves(part.parts)
        elif isinstance(part, Table):
            for row in (part.header, *part.rows):
                yield from leaves(inner for cell in row for inner in cell)
