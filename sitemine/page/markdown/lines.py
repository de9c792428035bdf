"""Write runs of styled text as one line of Markdown."""

import re
import string
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from sitemine.output.escaping import markdown_inline, markdown_line_start, markdown_target
from sitemine.output.terminal import printable
from sitemine.page.markdown.parts import Run, Style

_LEVELS = Style._fields
_STRUCK, _LINK, _CODE = map(_LEVELS.index, ("struck", "link", "code"))
_MARKS = {"struck": "~~", "strong": "**", "emphasised": "*"}


class _Piece(NamedTuple):
    kind: Literal["text", "code", "markup"]
    text: str


def write_line(runs: Sequence[Run], *, in_cell: bool = False) -> str:
    """The runs hold no line break."""
    written: list[str] = []
    # Text that touches is escaped as one, and backticks that touch would run together.
    for kind, group in groupby(_styled(_spaced(runs), 0, " ", " "), lambda piece: piece.kind):
        text = "".join(piece.text for piece in group)
        if kind == "code":
            text = _code(text.replace("|", "\\|") if in_cell else text)
        elif kind == "text":
            text = markdown_inline(text)
            text = text if written or in_cell else markdown_line_start(text)
        elif text.startswith("[") and written and written[-1].endswith("!"):
            written[-1] = written[-1][:-1] + "\\!"
        written.append(text)
    return "".join(written)


def backticks_around(code: str, least: int) -> str:
    """More backticks than any run of them in the code."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _spaced(runs: Sequence[Run]) -> list[Run]:
    """With single spaces, none at either end, and none just inside the marks of a style."""
    spaced: list[Run] = []
    has_gap = False
    for run in runs:
        text = printable(run.text)
        if not text.strip() and not run.picture:
            has_gap = has_gap or bool(text)
            continue
        style = run.style
        if spaced:
            last = spaced[-1].style
            is_cut = last.struck != style.struck and (text[:1] if last.struck else "a").isalnum()
            has_gap = has_gap or bool(run.picture and spaced[-1].picture)
            if has_gap or text.startswith(" ") or (is_cut and spaced[-1].text[-1:] not in "(["):
                spaced.append(Run(" ", _shared(last, style)))
        spaced.append(Run(" ".join(text.split()), style, run.picture))
        has_gap = text.endswith(" ")
    return spaced


def _shared(one: Style, other: Style) -> Style:
    """The styles that run on from one into the other. A style ends with any that is around it."""
    same = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=True))
    return Style(*(value for value, _ in same))  # type: ignore[arg-type]


def _styled(runs: list[Run], level: int, before: str, after: str) -> Iterator[_Piece]:
    """Sets the styles from `level` inwards. `before` and `after` are the characters around."""
    if level == len(_LEVELS):
        yield from map(_unstyled, runs)
        return
    groups = [list(group) for _, group in groupby(runs, lambda run: run.style[level])]
    for at, group in enumerate(groups):
        left = _neighbour(groups[at - 1][-1], -1) if at else before
        right = _neighbour(groups[at + 1][0], 0) if at + 1 < len(groups) else after
        value = group[0].style[level]
        if value and level == _CODE:
            yield _Piece("code", "".join(run.text for run in group))
        elif value and level == _LINK:
            # At the start of a line, "[`a]: b`](c)" would be read as the definition of a link.
            is_plain = "]:" in "".join(run.text for run in group)
            yield _Piece("markup", "[")
            yield from _styled(group, len(_LEVELS) if is_plain else _CODE, " ", " ")
            yield _Piece("markup", f"]({_address(str(value))})")
        elif value and _can_mark(group, level, left, right):
            yield (mark := _Piece("markup", _MARKS[_LEVELS[level]]))
            yield from _styled(group, level + 1, " ", " ")
            yield mark
        else:
            yield from _styled(group, level + 1, left, right)


def _edge(run: Run, end: int) -> str:
    """The character at one end of a run, or "[" if that may be the mark of a link or of code."""
    return "[" if run.picture or run.style.link or run.style.code else run.text[end]


def _neighbour(run: Run, end: int) -> str:
    """As `_edge`, with "*" first if the run may have stars of its own there."""
    edge = _edge(run, end)
    return f"*{edge}" if edge != " " and (run.style.strong or run.style.emphasised) else edge


def _can_mark(runs: list[Run], level: int, before: str, after: str) -> bool:
    """In `**Note:**this`, between punctuation and a letter, the stars would be shown as stars.

    So they may be where they touch other stars.
    """
    if level != _STRUCK and len(before + after) > 2:
        return False
    sides = ((before, runs[0], 0), (after, runs[-1], -1))
    return any(run.picture or any(map(str.isalnum, run.text)) for run in runs) and all(
        _is_boundary(outer) or (_edge(run, end).isalnum() and not any(run.style[level + 1 :]))
        for outer, run, end in sides
    )


def _is_boundary(character: str) -> bool:
    return character in f" {string.punctuation}‘’“”«»–—…、。，：；！？（）「」"


def _unstyled(run: Run) -> _Piece:
    if run.picture:
        return _Piece("markup", f"![{markdown_inline(run.text)}]({_address(run.picture)})")
    return _Piece("text", run.text)


def _code(text: str) -> str:
    ticks, gap = backticks_around(text, 1), " " * ("`" in (text[:1], text[-1:]))
    return f"{ticks}{gap}{text}{gap}{ticks}"


def _address(url: str) -> str:
    return markdown_target(printable(url))
