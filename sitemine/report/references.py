"""What the report's pages refer to: their links, or their resources."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

from sitemine.output.packing import by_column, left_out

_MOST_REFERENCES = 2_000_000


class References:
    """A reference that many pages share, as a menu's link is, is kept once."""

    def __init__(self, urls: Sequence[str], found: Iterable[Sequence[Any]]) -> None:
        """Each of `found` is a page's URL, and then the reference's fields."""
        self._numbers: dict[tuple[Hashable, ...], int] = {}
        self._by_page = {url: array("I") for url in urls}
        for row in found:
            if (numbers := self._by_page.get(row[0])) is not None:
                numbers.append(self._numbers.setdefault(tuple(row[1:]), len(self._numbers)))

    def __len__(self) -> int:
        return len(self._numbers)

    def data(self, fields: Sequence[str], noun: str, view: str) -> dict[str, Any]:
        """Of too many, the most repeated are left out. `view` is the SQL view that has all."""
        uses = Counter(chain.from_iterable(self._by_page.values()))
        total = room = uses.total()
        for number, count in uses.most_common():
            if room <= _MOST_REFERENCES:
                break
            room -= count
            del uses[number]
        # Numbered anew in the order of the pages, which is the same in every database.
        numbers = {old: new for new, old in enumerate(uses)}
        distinct, source = list(self._numbers), f"The SQL view “{view}”"
        return by_column(fields, (distinct[old] for old in numbers), source, len(numbers)) | {
            "byPage": [
                [numbers[old] for old in held if old in numbers] for held in self._by_page.values()
            ],
            "leftOut": left_out(total - room, f"{noun}, those that most pages repeat", source),
        }
