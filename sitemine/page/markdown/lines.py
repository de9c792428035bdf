"""Write runs of styled text as one line of Markdown."""

import re
import string
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from sitemine.output.escaping import markdown_inline, markdown_line_start, markdown_target
from sitemine.output.terminal import printable
from sitemine.page.markdown.parts import Run, Style

_LEVELS = Style._fields
_STRUCK, _LINK, _CODE = map(_LEVELS.index, ("struck", "link", "code"))
_MARKS = {"struck": "~~", "strong": "**", "emphasised": "*"}


class _Piece(NamedTuple):
    text: str
    """Markdown, or else code that has yet to get its backticks."""
    is_code: bool = False


def write_line(runs: Sequence[Run], *, in_cell: bool = False) -> str:
    """The runs hold no line break."""
    pieces = _styled(_spaced(runs), 0, " ", " ", starts_line=not in_cell)
    written = []
    # Backticks that touch would run together, so code that touches is one span.
    for is_code, group in groupby(pieces, lambda piece: piece.is_code):
        text = "".join(piece.text for piece in group)
        written.append(_code(text.replace("|", "\\|") if in_cell else text) if is_code else text)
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
        # At the start of a line, "[`a]: b`](c)" would be read as the definition of a link.
        if style.link and "]:" in text:
            style = style._replace(code=False)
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


def _styled(
    runs: list[Run], level: int, before: str, after: str, *, starts_line: bool
) -> Iterator[_Piece]:
    """Sets the styles from `level` inwards. `before` and `after` are the characters around."""
    if level == len(_LEVELS):
        yield from map(_Piece, _unstyled(runs, after, starts_line=starts_line))
        return
    groups = [list(group) for _, group in groupby(runs, lambda run: run.style[level])]
    for at, group in enumerate(groups):
        left = _neighbour(groups[at - 1][-1], -1) if at else before
        right = _neighbour(groups[at + 1][0], 0) if at + 1 < len(groups) else after
        value = group[0].style[level]
        if value and level == _CODE:
            yield _Piece("".join(run.text for run in group), is_code=True)
        elif value and (level == _LINK or _can_mark(group, level, left, right)):
            mark = _MARKS.get(_LEVELS[level])
            yield _Piece(mark or "[")
            yield from _styled(group, level + 1, " ", " ", starts_line=False)
            yield _Piece(mark or f"]({_address(str(value))})")
        else:
            yield from _styled(group, level + 1, left, right, starts_line=starts_line and not at)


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


def _unstyled(runs: list[Run], after: str, *, starts_line: bool) -> Iterator[str]:
    groups = [list(group) for _, group in groupby(runs, lambda run: bool(run.picture))]
    for at, group in enumerate(groups):
        if group[0].picture:
            yield from (f"![{markdown_inline(r.text)}]({_address(r.picture)})" for r in group)
            continue
        text = markdown_inline("".join(run.text for run in group))
        if starts_line and not at:
            text = markdown_line_start(text)
        if text.endswith("!") and after.endswith("["):
            text = text[:-1] + "\\!"
        yield text


def _code(text: str) -> str:
    ticks, gap = backticks_around(text, 1), " " * ("`" in (text[:1], text[-1:]))
    return f"{ticks}{gap}{text}{gap}{ticks}"


def _address(url: str) -> str:
    return markdown_target(printable(url))
