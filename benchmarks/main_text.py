"""The speed of extraction against trafilatura, and what manuals keep of their content."""

import time
from collections import Counter
from collections.abc import Callable
from statistics import mean

import trafilatura

from sitemine.page.html.parse import parse_document
from sitemine.page.scoring import score_pages
from sitemine_analysis.content.selection import Selector, learn_selector
from sitemine_analysis.content.template import as_text
from sitemine_analysis.pages import Block, Kind
from training.labelled_manuals import FITTED, HELD_OUT, manual_pages, true_blocks
from training.labelled_text import ScoredBlocks, web_pages, word_scores, words_of

PAGES_IN_BATCH = 50
PAGES_OF_MANUAL = 150


def extract(pages: list[bytes]) -> list[str]:
    documents = [
        parse_document("https://page.test/", html, "text/html; charset=utf-8") for html in pages
    ]
    scores = score_pages([document.for_scoring for document in documents])
    scored = (ScoredBlocks(d.title, d.blocks, s) for d, s in zip(documents, scores, strict=True))
    return [as_text(page.blocks[at] for at in Selector().main(page)) for page in scored]


def against_trafilatura() -> None:
    """They take turns, a batch at a time, so that both meet the same noise."""
    rows = list(web_pages())
    extractors: dict[str, Callable[[list[bytes]], list[str]]] = {
        "sitemine": extract,
        "trafilatura": lambda pages: [trafilatura.extract(html) or "" for html in pages],
    }
    seconds = dict.fromkeys(extractors, 0.0)
    f1: dict[str, list[float]] = {name: [] for name in extractors}
    for start in range(0, len(rows), PAGES_IN_BATCH):
        labels, pages = zip(*rows[start : start + PAGES_IN_BATCH], strict=True)
        for name, extractor in extractors.items():
            began = time.process_time()
            texts = extractor(list(pages))
            seconds[name] += time.process_time() - began
            for text, label in zip(texts, labels, strict=True):
                f1[name].append(word_scores(text, Counter(words_of(label["text"])))[2])
    for name in extractors:
        print(
            f"{name:12}{len(rows) / seconds[name]:6.0f} pages a CPU second, F1 {mean(f1[name]):.3f}"
        )
    print(f"sitemine is {seconds['trafilatura'] / seconds['sitemine']:.1f}× as fast.")


def kept_of_manual(name: str, selectors: tuple[str, str]) -> dict[str, float]:
    """Of the content that the site's template leaves, the share of each kind that is main text."""
    paths = manual_pages(name)
    documents = [
        parse_document("https://manual.test/", path.read_bytes())
        for path in paths[:: len(paths) // PAGES_OF_MANUAL + 1]
    ]
    selector = learn_selector(documents)
    offered, kept = Counter[str](), Counter[str]()
    for document in documents:
        left, main = selector.split(document)
        is_content = true_blocks(document, *selectors)
        for counts, indexes in ((offered, left), (kept, set(left) & set(main))):
            counts.update(_kind(document.blocks[at]) for at in indexes if is_content[at])
    return {kind: kept[kind] / offered[kind] for kind in sorted(offered)}


def _kind(block: Block) -> str:
    if block.kind in (Kind.CODE, Kind.ROW):
        return "code" if block.kind == Kind.CODE else "rows"
    return "links" if 2 * block.link_chars > len(block.text) else "prose"


def main() -> None:
    against_trafilatura()
    for name, selectors in (FITTED | HELD_OUT).items():
        shares = (f"{kind} {share:.3f}" for kind, share in kept_of_manual(name, selectors).items())
        print(f"{name:14}{'fitted' if name in FITTED else 'held out':10}", *shares)


if __name__ == "__main__":
    main()
