"""The sentences of a page that could stand in a summary, and how well each would."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from sitemine_analysis.pages import Block, Kind, Page
from sitemine_analysis.text.sentences import is_whole_prose, split_sentences

_PER_PAGE = 14
_LONGEST = 380
_LEAD_WEIGHT = 1.7
_BLOCKS_IN_CARD = 4

# These cues are English. In other languages, a sentence's place on its page decides alone.
_SAYS_WHAT_IT_IS = re.compile(
    r"\b(?:[Tt]his|[Tt]hese|[Tt]he following) (?:\w+ )?(?:chapter|section|part|appendix|page|"
    r"document|documentation|guide|manual|book|tutorial|article|module|package|class|library|"
    r"reference|site|handbook|how-?to|HOWTO)s?\b|\bdescribed in this\b|^Welcome to\b|"
    r"^This is (?:the|an?) (?:\w+ )?(?:documentation|manual|guide|reference|home|site|blog)\b"
)
_DEFINES = re.compile(
    r"^[^,]{2,70}? (?:is an?|is the|are the|provides|implements|allows|lets you|offers|defines|"
    r"supports|contains|describes|explains|covers)\b"
)
_LEANS_ON_CONTEXT = re.compile(
    r"(?:It|Its|They|Their|He|She|That|Those|This|These|Such|Here|But|And|Or|So|Also|Then|Thus|"
    r"Hence|However|Therefore|Otherwise|Instead|Similarly|Likewise|Furthermore|Moreover|"
    r"Additionally|Alternatively|Finally|First|Second|Next|Now|Again|Both|Another|"
    r"The (?:other|latter|former|same|first|second|rest)|For (?:example|instance)|"
    r"In (?:addition|particular|contrast|this case|that case|other words|fact)|As a result|"
    r"On the other hand|Of course)\b"
)
_ASIDE = re.compile(
    r"\b(?:deprecated|outdated|need of update)\b|, see\b|"
    r"^(?:See|Note|Warning|Please|Refer|Click|If|For (?:more|further|details|"
    r"information|a full|full|introductory)|Written by|Author|In this example|"
    r"(?:New|Changed|Deprecated|Added|Available) (?:in|since))\b|\b(?:above|below|as follows|"
    r"the following|previous (?:section|chapter|example)|[Ss]ee (?:Section|Chapter|also)|"
    r"(?:Table|Figure|Example|Section|Chapter) (?:\d+|[A-Z]))\b|\?$"
)
_QUOTATION = re.compile(r"(?i)epigraph|testimonial|quote\b(?!/)|warning|admonition")
_POINTS_AHEAD = re.compile(
    r"\b(?:follow\w*|below|these|this|example|e\.g\.|are|is|includ\w+|as|to|of|by|with|use)\W*$|"
    r"\bfollowing\b"
)
_SMALL_PRINT = re.compile(
    r"©|^Copyright\b|\b(?:[Aa]ll rights reserved|uses? cookies|enable JavaScript|"
    r"is free software;|is written by|"
    r"Last (?:updated|modified)|Permission is (?:hereby )?granted|[Ll]icensed under)\b"
)


class Quote(NamedTuple):
    text: str
    position: int
    """Its number among the page's sentences. Neighbours in a paragraph differ by one."""
    merit: float
    """How likely it is, whatever its words, to say what the page is about."""
    needs_previous: bool


def quotes(page: Page, title: str, leads_others: bool = False) -> Sequence[Quote]:
    """The first whole sentences of the page's description and main text.

    Only a word of `title` may open one in lower case, as the name of a program does.
    """
    found: dict[str, Quote] = {}
    position = 0
    for paragraph, weight in _paragraphs(page, _lines_of_entries(page) if leads_others else ()):
        position += 1
        for number, text in enumerate(split_sentences(paragraph, page.written_in)):
            position += 1
            if text not in found and _is_quotable(text, title, opens=number == 0):
                is_lead = number == 0 and weight >= 1 and all(q.merit < 0.5 for q in found.values())
                says_what = bool(_SAYS_WHAT_IT_IS.search(text))
                merit = weight * _merit(text, is_lead=is_lead, says_what=says_what)
                merit /= 1 + 0.25 * len(found)
                leans = bool(_LEANS_ON_CONTEXT.match(text))
                leans |= number > 0 and text[0].islower()
                itself = says_what or (leans and not found and not number)
                found[text] = Quote(text, position, merit, leans and not itself)
            if len(found) == _PER_PAGE:
                return list(found.values())
    return list(found.values())


def _lines_of_entries(page: Page) -> set[str]:
    """What a page says of others, after its link to each: an item's card, a subsection's line."""
    blocks = page.blocks[:]
    opened = {a.block: a.target for a in page.links if a.leads and a.target != page.url}
    runs: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for at in page.main_indexes:
        near = range(at, max(-1, at - _BLOCKS_IN_CARD), -1)
        entry = next((n for n in near if n in opened and blocks[n].zone == blocks[at].zone), None)
        if entry is not None and _is_prose(blocks[at]):
            runs[blocks[entry].place, blocks[at].place][blocks[at].text] = opened[entry]
    return {text for run in runs.values() if len(set(run.values())) > 1 for text in run}


def _paragraphs(page: Page, left_out: Container[str]) -> Iterator[tuple[str, float]]:
    if page.description:
        yield _closed(page.description), 1.3
    headings = paragraphs = 0
    for block, following in pairwise([*page.content, Block("")]):
        headings += block.kind in Kind.HEADINGS
        if _is_prose(block) and block.text not in left_out:
            # What stands before the first subheading introduces the whole page.
            weight = (1.0 if headings <= 1 else 0.75) * (0.5 if block.level else 1.0)
            weight *= 0.3 if _QUOTATION.search(block.place) or block.text[0] == "“" else 1.0
            text = block.text.replace("\n", " ")
            paragraphs += weight >= 1
            if (
                paragraphs == weight == 1
                and text.endswith(":")
                and following.link_chars
                and not _POINTS_AHEAD.search(text)
            ):
                # An overview's only sentence often leads into its list of pages.
                text = f"{text[:-1]}."
            yield from ((cell, weight) for cell in text.split("\t"))


def _closed(description: str) -> str:
    """Authors often leave the full stop off a description. Programs cut one off at a limit."""
    unfinished = description[-1].isalnum() and description[0].isupper() and description.isascii()
    return f"{description}." if unfinished and 40 <= len(description) < 140 else description


def _is_prose(block: Block) -> bool:
    return (
        block.quotable
        and block.kind in (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW)
        and 2 * block.link_chars < len(block.text)
    )


def _is_quotable(text: str, title: str, *, opens: bool) -> bool:
    if len(text) > _LONGEST or not is_whole_prose(text) or _SMALL_PRINT.search(text):
        return False
    if _stock_openings().match(text):
        return False
    # A paragraph that opens in lower case usually carries on from a piece of code.
    first_word = text.partition(" ")[0]
    return not (opens and first_word.islower()) or first_word in title.lower().split()


@cache
def _stock_openings() -> re.Pattern[str]:
    languages = tomllib.loads(files(__package__).joinpath("stock_openings.toml").read_text("utf-8"))
    openings = (opening.strip() for listed in languages.values() for opening in listed.split(","))
    return re.compile(
        rf"\W*(?:{'|'.join(map(re.escape, openings))})(?![\w(-])(?! (?:is|are|of|by)\b)", re.I
    )


def _merit(text: str, *, is_lead: bool, says_what: bool) -> float:
    merit = 1.0
    if says_what:
        merit = 1.8
    elif _DEFINES.match(text):
        merit = 1.3
    if _ASIDE.search(text):
        merit *= 0.7 if merit > 1.5 else 0.3
    elif is_lead:
        # Authors open with what the page is, and the shorter they put it the better.
        return merit * _LEAD_WEIGHT
    return merit * (0.6 if len(text) < 45 else 0.8 if len(text) > 280 else 1.0)
