"""The time to extract a page's list, against the time that parsel takes to parse the page."""

from functools import partial
from statistics import median
from timeit import repeat

from parsel import Selector

from sitemine import extract_list
from training.lists.labelled import cases


def main() -> None:
    ratios = []
    for case in (case for case in cases() if case.source.endswith("topk")):
        html = case.html
        ours = min(repeat(partial(extract_list, html, url=case.url), number=1, repeat=3))
        parse = min(repeat(partial(Selector, text=html, type="html"), number=1, repeat=3))
        ratios.append((ours / parse, bool(case.names)))
    print(f"median of all pages: {median(ratio for ratio, _ in ratios):.1f} times the parse")
    print(f"of pages with a list: {median(ratio for ratio, has_list in ratios if has_list):.1f}")


if __name__ == "__main__":
    main()
