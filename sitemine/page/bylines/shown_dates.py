"""Find the date of publication in what a page shows."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitemine.page.bylines.dates import YEAR, WrittenDate, find_dates, read_date
from sitemine.page.bylines.surroundings import Surroundings
from sitemine.page.bylines.words import Words, words_for
from sitemine.page.html.tree import Node, attribute
from sitemine_analysis.pages import Kind

_PUBLISHED = re.compile(r"publish|pubdate|entry-date|post-?_?date|created", re.I)
_OTHER_DATE = re.compile(r"update|modif|edited|event|join|startDate|endDate", re.I)
_PARTING = re.compile(r"[|•·\n\t]| [-–—/] ")
_LONGEST_DATELINE = 160
_LONGEST_REST = 60
_CUE_LENGTH = 25
_MOST_MARKS = 40


class _Dateline(NamedTuple):
    block: int
    date: str
    is_sure: bool
    """Whether its markup or its words say that it is the date of publication."""


def shown_date(around: Surroundings, lang: str | None) -> str | None:
    found = [*_marked(around, lang), *_written(around, around.near, lang)]
    if near := [line for line in found if line.block in around.near]:
        best = min(near, key=lambda line: (not line.is_sure, around.distance(line.block)))
        found += _written_below(around, lang, like=best.block)
        return None if _heads_listing(around, best, found) else best.date
    found += _written_below(around, lang)
    # Further down, several dates are those of a listing or a discussion.
    below = [line.date for line in found if line.is_sure and line.block > around.headline.block]
    return below[0] if len({date[:10] for date in below}) == 1 else None


def _heads_listing(around: Surroundings, first: _Dateline, found: list[_Dateline]) -> bool:
    """Older dates follow in the same markup. In a discussion, those that follow are newer."""
    blocks = around.walk.blocks
    return first.block > around.headline.block and any(
        line.block > first.block + 1
        and line.date[:10] < first.date[:10]
        and blocks[line.block].place == blocks[first.block].place
        for line in found
    )


def _marked(around: Surroundings, lang: str | None) -> Iterator[_Dateline]:
    words, elements = words_for(lang), around.walk.noted["time"]
    if around.may_be_post:
        elements = around.walk.containers[0].css("[itemprop~=datePublished]") + elements
    for element in elements[:_MOST_MARKS]:
        index = around.block_of(element)
        if index is None or not around.is_own(index):
            continue
        names = f"{attribute(element, 'class')} {attribute(element, 'itemprop')}"
        is_sure = bool(_PUBLISHED.search(names)) or "pubdate" in element.attrs
        if not is_sure:
            shown = element.text().strip()
            before = around.walk.blocks[index].text.partition(shown[:10] or "\0")[0]
            if _OTHER_DATE.search(names) or _is_other_date(
                around, index, before + shown[:12], words
            ):
                continue
        if date := _date_of(element, lang):
            yield _Dateline(index, date, is_sure)


def _date_of(element: Node, lang: str | None) -> str | None:
    values = (*(attribute(element, name) for name in ("datetime", "content")), element.text())
    return next(filter(None, (read_date(value, lang) for value in values if value)), None)


def _written_below(
    around: Surroundings, lang: str | None, *, like: int | None = None
) -> Iterator[_Dateline]:
    """The dates in the same markup as the block `like`, or else those that say "Published"."""
    blocks, published = around.walk.blocks, words_for(lang).published.search
    dated = [index for index, text in around.below if YEAR.search(text)]
    if like is None:
        chosen = [
            at
            for at in dated
            if published(blocks[at].text) or published(blocks[at - 1].text[:_CUE_LENGTH])
        ]
    else:
        chosen = [at for at in dated if blocks[at].place == blocks[like].place]
    return _written(around, chosen[:_MOST_MARKS], lang)


def _written(around: Surroundings, indexes: Iterable[int], lang: str | None) -> Iterator[_Dateline]:
    blocks = around.walk.blocks
    for index in indexes:
        text = blocks[index].text
        if len(text) > _LONGEST_DATELINE or not YEAR.search(text):
            continue
        if index == around.headline.block or blocks[index].kind == Kind.CODE:
            continue
        words, start = words_for(lang), 0
        for found in find_dates(text, lang):
            before, start = text[start : found.start], found.end
            if not found.iso or _is_other_date(around, index, before, words):
                continue
            # "Register by 2 May" is a deadline, and names no author.
            if any(not before[by.end() :].strip() for by in words.by.finditer(before)):
                continue
            label = before or (blocks[index - 1].text if index else "")
            is_sure = _says_published(label, words)
            is_cued = words.published.search(before) or words.by.search(text)
            is_dateline = is_cued or _is_bare(text, found)
            # An unknown label is that of some other date: a release's, an event's or a deadline's.
            is_labelled = label.rstrip().endswith((":", "：")) and not is_sure
            if (
                is_dateline
                and not (is_labelled and not words.by.search(text))
                and around.is_own(index)
            ):
                yield _Dateline(index, found.iso, is_sure)


def _is_bare(text: str, date: WrittenDate) -> bool:
    """Whether a line is little more than its date, and no sentence."""
    is_sentence = text.endswith((".", "。")) and date.start > _CUE_LENGTH // 2
    return len(text) - (date.end - date.start) <= _LONGEST_REST and not is_sentence


def _says_published(label: str, words: Words) -> bool:
    """True of "Published on" and "| Posted:", and false of "Date of the next meeting"."""
    phrase = _PARTING.split(label)[-1].strip()
    return bool(words.published.match(phrase)) and phrase.count(" ") <= 1


def _is_other_date(around: Surroundings, index: int, before: str, words: Words) -> bool:
    blocks, outline = around.walk.blocks, around.walk.outline
    cue = before[-_CUE_LENGTH - 12 :]
    if words.other_date.search(cue):
        return True
    if words.published.search(cue):
        return False
    # A label may have a line of its own.
    label = blocks[index - 1].text if index else ""
    if len(label) <= _CUE_LENGTH and not YEAR.search(label) and words.other_date.search(label):
        return True
    return bool(_OTHER_DATE.search(outline.labels[outline.holders[index]]))
