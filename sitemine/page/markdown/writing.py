"""Write a page's parts as Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from sitemine.page.decoding import without_controls
from sitemine.page.markdown.lines import backticks_around, write_line
from sitemine.page.markdown.parts import (
    Code,
    Item,
    Paragraph,
    Part,
    Quote,
    Rule,
    Run,
    Style,
    Table,
    leaves,
)

_HIGHEST_NUMBER = 999_999_999
_LONGEST_REPEATED_CELL = 1000
_REORDERING = re.compile("[\u2028-\u202e\u2066-\u2069]")


def write_parts(parts: Sequence[Part]) -> str:
    return "\n\n".join(text for _, text in _blocks(parts))


def _blocks(parts: Sequence[Part]) -> list[tuple[Part, str]]:
    """Each part that has something to show, with its Markdown. The items of a list are one."""
    groups: list[list[tuple[Part, str]]] = []
    last: Part = Rule()
    for part in _unlisted(parts):
        # A rule is only worth having between two things.
        if (text := _part(part)) and not (isinstance(part, Rule) and isinstance(last, Rule)):
            if not (isinstance(part, Item) and isinstance(last, Item) and _continues(last, part)):
                groups.append([])
            groups[-1].append((part, text))
            last = part
    blocks: list[tuple[Part, str]] = []
    delimiter = ")"
    for group in groups[:-1] if isinstance(last, Rule) else groups:
        first, text = group[0]
        is_numbered = isinstance(first, Item) and _is_numbered(first)
        # Only another delimiter keeps a numbered list apart from one just before it.
        delimiter = "." if is_numbered and delimiter == ")" else ")"
        blocks.append((first, _list(group, delimiter) if isinstance(first, Item) else text))
    return blocks


def _list(items: Sequence[tuple[Part, str]], delimiter: str) -> str:
    written = []
    for item, text in items:
        assert isinstance(item, Item)
        marker = f"{item.number}{delimiter} " if _is_numbered(item) else "- "
        written.append(marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text))
    is_loose = any("\n\n" in text for _, text in items)
    return ("\n\n" if is_loose else "\n").join(written)


def _is_numbered(item: Item) -> bool:
    return item.number is not None and 0 <= item.number <= _HIGHEST_NUMBER


def _unlisted(parts: Sequence[Part]) -> Iterator[Part]:
    """A bullet with a heading and more is a section that a list only lays out."""
    for part in parts:
        if isinstance(part, Item) and part.number is None and len(part.parts) > 1:
            first = next(leaves(part.parts), None)
            if isinstance(first, Paragraph) and first.heading:
                yield from _unlisted(part.parts)
                continue
        yield part


def _continues(last: Item, item: Item) -> bool:
    """Markdown counts up by itself, so any other number must start a list."""
    return item.number == (None if last.number is None else last.number + 1)


def _part(part: Part) -> str:
    """Empty if the part has nothing to show."""
    match part:
        case Paragraph(heading=0):
            return "  \n".join(filter(None, map(write_line, _split(part))))
        case Paragraph():
            text = write_line(_unbold(part.runs))
            return text and f"{'#' * part.heading} {text}"
        case Code():
            text = _REORDERING.sub(" ", without_controls(part.text)).strip("\n")
            fence = backticks_around(text, 3)
            return text and f"{fence}{part.language}\n{text}\n{fence}"
        case Quote():
            lines = write_parts(part.parts).splitlines()
            return "\n".join(f"> {line}" if line else ">" for line in lines)
        case Item():
            return _item(_blocks(part.parts))
        case Table():
            return _table(part)
    return "---"


def _split(paragraph: Paragraph) -> Iterator[list[Run]]:
    groups = groupby(paragraph.runs, lambda run: run.text == "\n")
    return (list(runs) for is_break, runs in groups if not is_break)


def _unbold(runs: list[Run]) -> list[Run]:
    return [run._replace(style=run.style._replace(strong=False)) for run in runs]


def _item(blocks: Sequence[tuple[Part, str]]) -> str:
    """A list after an item's one paragraph needs no empty line, unless it starts past 1."""
    match blocks:
        case [(Paragraph(heading=0), text), (Item(number=None | 1), items)]:
            return f"{text}\n{items}"
    return "\n\n".join(text for _, text in blocks)


def _table(table: Table) -> str:
    seen: dict[int, str] = {}

    def value(cell: list[Part]) -> str:
        """A cell that spans rows is said again in each, unless it is long."""
        if id(cell) in seen:
            return seen[id(cell)]
        text = write_line(_one_line(cell, ";"), in_cell=True)
        seen[id(cell)] = text if len(text) <= _LONGEST_REPEATED_CELL else ""
        return text

    rows = [values for row in table.rows if any(values := list(map(value, row)))]
    header = [write_line(_unbold(_one_line(cell, "")), in_cell=True) for cell in table.header]
    if not rows and not any(header):
        return ""
    width = max(map(len, (header, *rows)))
    lines = (row + [""] * (width - len(row)) for row in (header, ["---"] * width, *rows))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _one_line(cell: list[Part], separator: str) -> list[Run]:
    """A cell cannot break a line without HTML, and a mere space would make "1 200" of two lines."""
    runs: list[Run] = []
    last = ""
    for line in _cell_lines(cell):
        text = "".join(run.text for run in line).strip()
        if not text and not any(run.picture for run in line):
            continue
        if last and last[-1] not in ".,:;!?" and text and not text.startswith("("):
            while not runs[-1].text.strip() and not runs[-1].picture:
                runs.pop()
            runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
            runs.append(Run(separator))
        runs += (Run(" "), *line)
        last = text
    return runs


def _cell_lines(parts: list[Part]) -> Iterator[list[Run]]:
    for part in parts:
        if isinstance(part, Paragraph):
            yield from _split(part)
        elif isinstance(part, Code):
            yield from ([Run(line, Style(code=True))] for line in part.text.split("\n"))
        elif isinstance(part, Item | Quote):
            if isinstance(part, Item) and part.number is not None:
                yield [Run(f"{part.number}.")]
            yield from _cell_lines(part.parts)
