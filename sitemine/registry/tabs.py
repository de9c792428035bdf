"""A view of the report, and its place in the menu."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Heading(StrEnum):
    """The menu's groups in their order, by what a reader wants to know."""

    START = "Start"
    TO_MEND = "What to mend"
    CONTENT = "What it is about"
    ADDRESSES = "What is there"


@dataclass(frozen=True, slots=True)
class Tab:
    name: str
    """Its template is `templates/views/NAME.html`, where `result` is the analysis's result."""
    title: str
    heading: Heading = Heading.CONTENT
    data: Callable[[Any], object] | None = None
    """Turns the result into JSON, which a script reads with `await part(NAME)`."""
    count: Callable[[Any], int] | None = None
    """How many things the view has. The menu shows it, and dims a view that has none."""
