"""Gather a PDF's lines into paragraphs. The file itself knows only where each line stands."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sitemine.page.pdf.lines import Line, Style

Paragraph = list[Line]

# Word's bullets are in the private use area.
BULLET = re.compile(r"[•◦▪▫■□●○‣⁃►▶➢✓✔\ue000-\uf8ff]\s*|[-–*·∗] ")
ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)] ")
LEADER = re.compile(r"(?: ?[.·_]){5,} ?")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*\d{0,2}$")
_SIZE_TOLERANCE = 0.08
_WIDEST_SPACING = 2.5
"""From one line of a paragraph to the next, as a multiple of the type's size."""
_SPACING_TOLERANCE = 1.15
_NARROWEST_COLUMN = 16
"""As a multiple of the type's size."""
_WIDEST_LETTER = 0.72
"""As a share of the type's size, on average. A line that is wider has a table's gaps in it."""


def body_style(lines: Sequence[Line]) -> Style:
    letters: Counter[Style] = Counter()
    for line in lines:
        letters[line.style] += len(line.text)
    return max(letters, key=letters.__getitem__)


def is_code(line: Line, body: Style) -> bool:
    return line.style.is_monospaced and not body.is_monospaced


def is_larger(style: Style, other: Style) -> bool:
    return style.size > other.size * (1 + _SIZE_TOLERANCE)


def find_paragraphs(lines: Sequence[Line], body: Style) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for run in _runs(lines):
        is_whole = is_code(run[0], body) or (is_larger(run[0].style, body) and _is_title(run))
        first, *rest = [run] if is_whole else _split(run)
        if opening := _opening_of(first[0], paragraphs, body):
            opening += first
        else:
            paragraphs.append(first)
        paragraphs += rest
    return paragraphs


def _runs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Lines in one type that follow each other at its usual spacing."""
    spacings: defaultdict[float, Counter[float]] = defaultdict(Counter)
    for above, below in pairwise(lines):
        if _is_under(above, below):
            # A line that opens in lower case surely goes on from the last, so it counts for more.
            weight = 10 if below.text[0].islower() else 1
            spacings[above.style.size][round(above.baseline - below.baseline)] += weight
    usual = {size: counts.most_common(1)[0][0] for size, counts in spacings.items()}
    run = [lines[0]]
    for above, below in pairwise(lines):
        if not _is_under(above, below) or (
            above.baseline - below.baseline > _SPACING_TOLERANCE * usual[above.style.size] + 0.5
        ):
            yield run
            run = []
        run.append(below)
    yield run


def _is_under(above: Line, below: Line) -> bool:
    return (
        above.page == below.page
        and 0 < above.baseline - below.baseline <= _WIDEST_SPACING * above.style.size
        and below.left < above.right
        and _is_same_size(above, below)
        and (above.style[1:] == below.style[1:] or (_reads_on(above, below) and _is_wide(above)))
    )


def _is_same_size(line: Line, other: Line) -> bool:
    return not (is_larger(line.style, other.style) or is_larger(other.style, line.style))


def _is_title(run: Sequence[Line]) -> bool:
    """Its lines are broken for their look, and not because they were full."""
    return len(run) <= 3 and not any(
        BULLET.match(line.text) or LEADER.search(line.text) for line in run
    )


def _split(run: Sequence[Line]) -> Iterator[Paragraph]:
    # In a long run, one line may stick out of the column.
    right = sorted(line.right for line in run)[-2 if len(run) > 5 else -1]
    paragraph = [run[0]]
    for line in run[1:]:
        if _has_ended(paragraph, line, right):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _has_ended(paragraph: Paragraph, line: Line, right: float) -> bool:
    last, size = paragraph[-1], line.style.size
    if BULLET.match(line.text) or LEADER.search(last.text) or _is_row(last):
        return True
    ends_sentence = _SENTENCE_END.search(last.text) is not None
    is_item = BULLET.match(paragraph[0].text) or ITEM_NUMBER.match(paragraph[0].text)
    if ITEM_NUMBER.match(line.text) and (ends_sentence or is_item):
        return True
    # The room that the next line's first word would have taken, with some to spare.
    letters = 1 if is_unspaced(line.text[0]) else len(line.text.partition(" ")[0])
    word = (letters + 1) * (line.right - line.left) / len(line.text) + 2 * size
    if _reads_on(last, line):
        return right - last.right > max(word + 2 * size, (right - last.left) / 5)
    is_indented = line.left - last.left > size / 2 and len(paragraph) > 1
    return right - last.right > word or not _is_wide(last) or (ends_sentence and is_indented)


def _opening_of(line: Line, paragraphs: Sequence[Paragraph], body: Style) -> Paragraph | None:
    """The paragraph that this line goes on with, at the top of a new column or page."""
    if is_code(line, body) or BULLET.match(line.text) or ITEM_NUMBER.match(line.text):
        return None
    for paragraph in paragraphs[:-8:-1]:
        last = paragraph[-1]
        # Footnotes, in smaller type, come in between.
        if not is_larger(line.style, last.style):
            is_next = line.page == last.page + 1 or (
                line.page == last.page and line.baseline > last.baseline
            )
            is_alike = _is_same_size(last, line) and last.style[1:] == line.style[1:]
            is_full = len(paragraph) > 1 and last.right > paragraph[-2].right - 3 * last.style.size
            is_cut = _is_wide(last) and not (_is_row(last) or LEADER.search(last.text))
            goes_on = _reads_on(last, line) or (is_full and not _SENTENCE_END.search(last.text))
            return paragraph if is_next and is_alike and is_cut and goes_on else None
    return None


def _reads_on(last: Line, line: Line) -> bool:
    is_hyphenated = last.text[-1] in "-\xad" and last.text[-2:-1].isalpha()
    return is_hyphenated or (line.text[0].islower() and not _SENTENCE_END.search(last.text))


def _is_wide(line: Line) -> bool:
    return line.right - line.left >= _NARROWEST_COLUMN * line.style.size


def _is_row(line: Line) -> bool:
    letters = len(line.text) + sum(map(is_unspaced, line.text))
    return line.right - line.left > _WIDEST_LETTER * line.style.size * (letters + 4)


def is_unspaced(character: str) -> bool:
    """True in Chinese and Japanese, whose lines may break anywhere."""
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"
