"""Set parts as Markdown, through HTML so plain that the converter has nothing to guess."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

from sitemine.page.decoding import without_controls
from sitemine.page.markdown.lines import line_html, restore_punctuation, without_stand_ins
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

_OPTIONS = ConversionOptions(
    autolinks=False,
    bullets="-",
    compact_tables=True,
    extract_metadata=False,
    keep_inline_images_in=["a", "h1", "h2", "h3", "h4", "h5", "h6"],
    preprocessing=PreprocessingOptions(enabled=False),
)
_LONGEST_REPEATED_CELL = 1000
_REORDERING = re.compile("[\u2028-\u202e\u2066-\u2069]")


def write_parts(parts: Sequence[Part]) -> str:
    return restore_punctuation(convert(_html(parts), _OPTIONS).content or "").strip("\n")


def _html(parts: Sequence[Part]) -> str:
    written = [(part, html) for part in _unlisted(parts) if (html := _part(part))]
    # A rule is only worth having between two things.
    while written and isinstance(written[-1][0], Rule):
        written.pop()
    pieces: list[str] = []
    last: Part = Rule()
    for part, html in written:
        if isinstance(part, Item):
            tag = "ul" if part.number is None or part.number < 0 else "ol"
            start = f' start="{part.number}"' if tag == "ol" else ""
            if isinstance(last, Item) and _continues(last, part) and pieces[-1] == f"</{tag}>":
                pieces.pop()
            else:
                pieces.append(f"<{tag}{start}>")
            pieces += (html, f"</{tag}>")
        elif not (isinstance(part, Rule) and isinstance(last, Rule)):
            pieces.append(html)
        last = part
    return "".join(pieces)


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
            return _wrapped("p", _lines(part))
        case Paragraph():
            return _wrapped(f"h{part.heading}", line_html(_unbold(part.runs)))
        case Code():
            text = escape(_REORDERING.sub(" ", without_stand_ins(without_controls(part.text))))
            language = part.language and f' class="language-{part.language}"'
            return f"<pre><code{language}>{text}</code></pre>"
        case Quote():
            return _wrapped("blockquote", _html(part.parts))
        case Item():
            return _wrapped("li", _tightened(_html(part.parts)))
        case Table():
            return _table(part)
    return "<hr>"


def _wrapped(tag: str, html: str) -> str:
    return html and f"<{tag}>{html}</{tag}>"


def _lines(paragraph: Paragraph) -> str:
    return "<br>".join(filter(None, map(line_html, _split(paragraph))))


def _split(paragraph: Paragraph) -> Iterator[list[Run]]:
    groups = groupby(paragraph.runs, lambda run: run.text == "\n")
    return (list(runs) for is_break, runs in groups if not is_break)


def _unbold(runs: list[Run]) -> list[Run]:
    return [run._replace(style=run.style._replace(strong=False)) for run in runs]


def _tightened(item: str) -> str:
    """An item of one paragraph, with or without a list after it, needs no empty line."""
    first, _, rest = item.partition("</p>")
    is_simple = not rest or (rest.startswith(("<ul>", "<ol")) and rest.endswith(("</ul>", "</ol>")))
    return first.removeprefix("<p>") + rest if is_simple and item.startswith("<p>") else item


def _table(table: Table) -> str:
    seen: dict[int, str] = {}

    def value(cell: list[Part]) -> str:
        """A cell that spans rows is said again in each, unless it is long."""
        if id(cell) in seen:
            return seen[id(cell)]
        html = line_html(_one_line(cell, ";"), in_cell=True)
        seen[id(cell)] = html if len(html) <= _LONGEST_REPEATED_CELL else ""
        return html

    rows = [values for row in table.rows if any(values := list(map(value, row)))]
    header = [line_html(_unbold(_one_line(cell, "")), in_cell=True) for cell in table.header]
    if not rows and not any(header):
        return ""
    lines = [("th", header or [""] * len(rows[0])), *(("td", row) for row in rows)]
    cells = ("".join(f"<{tag}>{html}</{tag}>" for html in row) for tag, row in lines)
    return _wrapped("table", "".join(_wrapped("tr", row) for row in cells))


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
