"""What an importer declares: how to recognise its input, and how to read it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from sitemine.items import Fetched
from sitemine.user_files.files import Warn


class Sample(NamedTuple):
    """The start of a file, after any gzip is undone. For a folder it is empty."""

    path: Path
    data: bytes
    text: str
    """The data decoded, without leading white space."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A response whose content cannot be had. It is named, and listed among the skipped URLs."""

    url: str
    cause: str


Record = Fetched | Unreadable


class Reader(Protocol):
    def __call__(
        self, paths: Sequence[Path], base: str | None, *, warn: Warn, largest: int
    ) -> Iterator[Record]:
        """Yield the pages. `base` is `--base-url`, and `largest` the most bytes in a body."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Importer:
    label: str
    """The format's name in messages."""
    recognises: Callable[[Sample], bool]
    read: Reader
    reads_together: bool = False
    """True if one file may refer to another. They are then read in one call, after the others."""
