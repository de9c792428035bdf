"""Pages whose main text is known, with how many words of each block belong to it."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sitemine.page.html.parse import parse_document
from sitemine_analysis.pages import Block, PageBlocks
from training.real_sites import SHARED

_GRAM = 4


class ScoredBlocks(NamedTuple):
    title: str
    blocks: Sequence[Block]
    scores: bytes | None
    is_html: bool = True
    lang: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelledPage:
    url: str
    host: str
    kind: str
    page: PageBlocks
    label: Counter[str]
    words: list[int]
    """How many each block has."""
    true_words: list[float]

    def scores(self, is_main: Sequence[bool]) -> tuple[float, float, float]:
        """Precision, recall and F1 over words."""
        texts = (block.text for block, kept in zip(self.page.blocks, is_main, strict=True) if kept)
        return word_scores(" ".join(texts), self.label)


def word_scores(text: str, label: Counter[str]) -> tuple[float, float, float]:
    found = Counter(words_of(text))
    right = (found & label).total()
    precision, recall = right / (found.total() or 1), right / (label.total() or 1)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def web_pages() -> Iterator[tuple[dict[str, Any], bytes]]:
    """The labels and the HTML of the pages from WCXB, by Murrough Foley."""
    folder = SHARED / "data" / "text"
    with gzip.open(folder / "labels.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            data = gzip.decompress((folder / "pages" / f"{row['id']}.html.gz").read_bytes())
            yield row, data.decode("utf-8", "replace").encode()


def labelled_web_pages() -> list[LabelledPage]:
    return [labelled(row["url"], row["type"], html, row["text"]) for row, html in web_pages()]


def labelled(url: str, kind: str, html: bytes, text: str) -> LabelledPage:
    document = parse_document("https://page.test/", html, "text/html; charset=utf-8")
    assert document.for_scoring
    blocks = [words_of(block.text) for block in document.blocks]
    return LabelledPage(
        url=url,
        host=(urlsplit(url).hostname or url).removeprefix("www."),
        kind=kind,
        page=document.for_scoring,
        label=Counter(words_of(text)),
        words=list(map(len, blocks)),
        true_words=_align(blocks, text),
    )


def _align(blocks: list[list[str]], text: str) -> list[float]:
    """Long runs of the label's words are placed first, so that a repeat gets no credit twice."""
    page, label = [word for block in blocks for word in block], words_of(text)
    unused = Counter(_grams(label))
    grams = list(_grams(page))
    runs = [
        list(run) for hit, run in groupby(range(len(grams)), lambda at: grams[at] in unused) if hit
    ]
    is_true = [False] * len(page)
    for at in (at for run in sorted(runs, key=len, reverse=True) for at in run):
        if unused[grams[at]] > 0:
            unused[grams[at]] -= 1
            is_true[at : at + _GRAM] = [True] * _GRAM
    ends = list(accumulate(map(len, blocks)))
    true = [float(sum(is_true[end - len(b) : end])) for b, end in zip(blocks, ends, strict=True)]
    # A short line, or one that the label puts in another order, is known by the words left over.
    left = Counter(label) - Counter(word for word, hit in zip(page, is_true, strict=True) if hit)
    lines = f" {' '.join(label)} "
    placed = [at for at, count in enumerate(true) if count] or [0]
    open_blocks = (at for at, block in enumerate(blocks) if true[at] < len(block) <= 2 * _GRAM)
    for at in sorted(open_blocks, key=lambda at: min(abs(at - other) for other in placed)):
        words = Counter(blocks[at])
        if not true[at] and words <= left and f" {' '.join(blocks[at])} " in lines:
            true[at], left = len(blocks[at]), left - words
    return true


def _grams(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_GRAM)), strict=False)
