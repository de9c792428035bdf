"""A tab of the report."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Tab:
    name: str
    """Its template is `templates/views/NAME.html`, where `result` is the analysis's result."""
    title: str
    data: Callable[[Any], object] | None = None
    """Turns the result into JSON, which a script reads with `report.data(NAME)`."""
