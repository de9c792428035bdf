"""The content processor: items with a name, and attributes under inferred column names."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from sitemine_analysis.text.sentences import split_sentences
from sitemine_analysis.topk.lines import NO_HEADING, Line
from sitemine_analysis.topk.markup import Entry, absolute
from sitemine_analysis.topk.model import Item
from sitemine_analysis.topk.names import Name

_PAIR = re.compile(r"([^\W\d][^:：.!?]{1,28})[:：]\s*(.*)")
_PAIR_BREAK = re.compile(r"\s[|•·]\s")
_YEAR = re.compile(r"\(((?:18|19|20)\d\d)\)")
_YEAR_AFTER = re.compile(rf"(.+?)\s*{_YEAR.pattern}")
_LONGEST_DESCRIPTION = 300


def read_entries(
    lines: Sequence[Line], positions: Sequence[int], names: Sequence[Name], url: str | None
) -> list[Entry]:
    """In page order."""
    # The last item is no longer than the others, whatever follows it.
    longest = max(after - at for at, after in pairwise(positions))
    entries = []
    for at, limit, name in zip(
        positions, (*positions[1:], positions[-1] + longest), names, strict=True
    ):
        line, body = lines[at], []
        for other in lines[at + 1 : limit]:
            is_name = other.label == name.text
            if other.level <= min(line.level, NO_HEADING - 1) and not (other.is_aside or is_name):
                break
            body.append(other)
        # A year after a linked or bold name is no label.
        name = Name(line.label, "") if _YEAR.fullmatch(name.rest) else name
        entries.append(Entry(name.text, _attributes(line, name, body, url)))
    return _with_years_apart(entries)


def ranks_of(chosen: Sequence[Line]) -> list[int]:
    """The page's own numbers if they count steadily, and otherwise the position."""
    numbers, count = [line.number or 0 for line in chosen], len(chosen)
    steps = [after - before for before, after in pairwise(numbers)]
    if set(steps) in ({1}, {-1}) and min(numbers) > 0:
        return numbers
    is_reversed = chosen[0].holder is not None and chosen[0].holder.is_reversed
    counts_down = is_reversed or sum(step in (-1, -2) for step in steps) > len(steps) / 2
    return list(range(count, 0, -1) if counts_down else range(1, count + 1))


def as_items(
    entries: Sequence[Entry], ranks: Sequence[int]
) -> tuple[tuple[str, ...], tuple[Item, ...]]:
    """The columns that enough items have, and the items in order of rank."""
    used = Counter(column for entry in entries for column in entry.attributes)
    standard = ("description", "link", "image")
    columns = [
        name for name, count in used.items() if name not in standard and count >= len(entries) / 2
    ]
    columns += [name for name in standard if name in used]
    items = (
        Item(
            rank=rank, name=name, attributes={c: attributes[c] for c in columns if c in attributes}
        )
        for (name, attributes), rank in zip(entries, ranks, strict=True)
    )
    return tuple(columns), tuple(sorted(items, key=lambda item: item.rank))


def _attributes(line: Line, name: Name, body: Sequence[Line], url: str | None) -> dict[str, str]:
    is_label = line.level < NO_HEADING or line.label.startswith(name.rest)
    attributes = {"label": name.rest} if is_label and name.rest else {}
    rest = "" if is_label else name.rest
    texts = [rest, *(part.text for part in body if not part.is_aside and part.label != name.text)]
    prose = []
    for text, following in pairwise((*texts, "")):
        pairs = [_PAIR.fullmatch(part) for part in _PAIR_BREAK.split(text)]
        for pair in filter(None, pairs):
            if value := pair[2] or following:
                attributes.setdefault(pair[1].strip(), _shortened(value))
        if not pairs[0] and (len(text) > 40 or text is rest or text.endswith(".")):
            prose.append(text)
    link = next(filter(None, (absolute(url, part.href) for part in (line, *body[:3]))), "")
    image = next(filter(None, (absolute(url, part.image) for part in (line, *body))), "")
    found = {"description": _shortened(next(filter(None, prose), "")), "link": link, "image": image}
    return attributes | {name: value for name, value in found.items() if value}


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_DESCRIPTION:
        return text
    kept = ""
    for sentence in split_sentences(text[: 2 * _LONGEST_DESCRIPTION]):
        if len(kept) + len(sentence) > _LONGEST_DESCRIPTION:
            break
        kept += f"{sentence} "
    return kept.strip() or text[:_LONGEST_DESCRIPTION].rsplit(" ", 1)[0] + "…"


def _with_years_apart(entries: list[Entry]) -> list[Entry]:
    """ "Alien (1979)" is a name and a year, if most of the list is written so."""
    matches = [_YEAR_AFTER.fullmatch(entry.name) for entry in entries]
    if sum(map(bool, matches)) < 0.7 * len(entries):
        return entries
    return [
        Entry(match[1], {"Year": match[2], **entry.attributes}) if match else entry
        for entry, match in zip(entries, matches, strict=True)
    ]
