"""Runs of text as the HTML that the converter is given.

The converter either escapes every hyphen and full stop, or lets `<` and `![` through. So text is
escaped here, and its punctuation crosses the converter in stand-ins that mean nothing to it.
"""

import re
import string
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby, takewhile

from sitemine.output.escaping import markdown_inline, markdown_line_start, markdown_target
from sitemine.output.terminal import printable
from sitemine.page.markdown.parts import Run, Style

# Unicode sets these 32 aside for a program's own use.
_STAND_INS = "".join(map(chr, range(0xFDD0, 0xFDF0)))
_TO_STAND_INS = str.maketrans(string.punctuation, _STAND_INS)
_FROM_STAND_INS = str.maketrans(_STAND_INS, string.punctuation)
_STAND_IN = re.compile(f"[{_STAND_INS}]")
_TAGS = ("del", "strong", "em", "a", "code")
_LINK, _CODE = _TAGS.index("a"), _TAGS.index("code")


def without_stand_ins(text: str) -> str:
    """For crawled text, in which they would turn into punctuation that nobody escaped."""
    return _STAND_IN.sub("\ufffd", text)


def restore_punctuation(markdown: str) -> str:
    return markdown.translate(_FROM_STAND_INS)


def line_html(runs: Sequence[Run], *, in_cell: bool = False) -> str:
    """The runs hold no line break."""
    html = _styled(_spaced(runs), 0, " ", " ", in_cell, starts_line=not in_cell)
    # Backticks that touch would run together.
    return html.replace("</code><code>", "")


def _spaced(runs: Sequence[Run]) -> list[Run]:
    """With single spaces, none at either end, and none just inside the marks of a style."""
    spaced: list[Run] = []
    has_gap = False
    for run in runs:
        text = without_stand_ins(printable(run.text))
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
    runs: list[Run], level: int, before: str, after: str, in_cell: bool, *, starts_line: bool
) -> str:
    """Sets the styles from `level` inwards. `before` and `after` are the characters around."""
    if level == len(_TAGS):
        return "".join(_unstyled(runs, after, starts_line=starts_line))
    groups = [list(group) for _, group in groupby(runs, lambda run: run.style[level])]
    pieces = []
    for at, group in enumerate(groups):
        left = _neighbour(groups[at - 1][-1], -1) if at else before
        right = _neighbour(groups[at + 1][0], 0) if at + 1 < len(groups) else after
        value, tag = group[0].style[level], _TAGS[level]
        if value and level == _CODE:
            pieces.append(_code("".join(run.text for run in group), in_cell))
        elif value and (level == _LINK or _can_mark(group, level, left, right)):
            inner = _styled(group, level + 1, " ", " ", in_cell, starts_line=False)
            href = f' href="{_address(str(value))}"' if level == _LINK else ""
            pieces.append(f"<{tag}{href}>{inner}</{tag}>")
        else:
            is_first = starts_line and not at
            pieces.append(_styled(group, level + 1, left, right, in_cell, starts_line=is_first))
    return "".join(pieces)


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
    if _TAGS[level] != "del" and len(before + after) > 2:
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
            for run in group:
                description = markdown_inline(run.text).translate(_TO_STAND_INS)
                yield f'<img src="{_address(run.picture)}" alt="{description}">'
            continue
        text = markdown_inline("".join(run.text for run in group))
        if starts_line and not at:
            text = markdown_line_start(text)
        if text.endswith("!") and after.endswith("["):
            text = text[:-1] + "\\!"
        yield text.translate(_TO_STAND_INS)


def _code(text: str, in_cell: bool) -> str:
    """The converter must see the backticks, to choose longer ones around them."""
    pieces = (text.replace("|", "\\|") if in_cell else text).split("`")
    return f"<code>{'`'.join(piece.translate(_TO_STAND_INS) for piece in pieces)}</code>"


def _address(url: str) -> str:
    return escape(markdown_target(without_stand_ins(printable(url))))
