"""Numbers in a table's cells, with whichever decimal mark its author's locale has."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

_NUMBER = re.compile(
    r"(?P<before>[%$€£¥₹]?)(?P<sign>[-+−]?)[$€£¥₹]?(?P<digits>(?!0\d)\d[\d.,]{0,24})"
    r"(?P<power>e[-+]?\d\d?)?(?P<after>[%$€£¥₹]?)",
    re.I | re.A,
)
_SPACING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))|\s+(?=[%$€£¥₹]$)|(?<=^[%$€£¥₹])\s+")
_WITH_MARK = {
    ".": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?"),
    ",": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The one that most of these cells need. "1,234" can be read with either."""
    votes: Counter[str] = Counter()
    for match in filter(None, map(_match, cells)):
        marks = [mark for mark, form in _WITH_MARK.items() if form.fullmatch(match["digits"])]
        votes.update(marks if len(marks) == 1 else ())
    return max(votes, key=votes.__getitem__, default=None)


def likely_mark(cells: Sequence[str]) -> str:
    """Where no cell decides: "1.234" beside "950" is a count, and so is "1,234"."""
    digits = [match["digits"] for match in map(_match, cells) if match]
    return "," if any(map(str.isdecimal, digits)) and any("." in own for own in digits) else "."


def read_number(cell: str, mark: str) -> Decimal | None:
    """A percentage becomes a fraction, as a workbook holds it."""
    if not (match := _match(cell)) or not _WITH_MARK[mark].fullmatch(match["digits"]):
        return None
    digits = match["digits"].replace("," if mark == "." else ".", "").replace(",", ".")
    number = Decimal(f"{match['sign'].replace('−', '-')}{digits}{match['power'] or ''}")
    return number / 100 if "%" in (match["before"], match["after"]) else number


def _match(cell: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(_SPACING.sub("", cell))
