"""The time to extract a page's list, against the time that parsel takes to parse the page."""

from functools import partial
from statistics import median
from timeit import repeat

from parsel import Selector

from sitemine import extract_list
from training.fit_ranker import labelled_pages


def main() -> None:
    ratios = []
    for label, body in labelled_pages():
        ours = min(repeat(partial(extract_list, body, url=label["url"]), number=1, repeat=3))
        parse = min(repeat(partial(Selector, body=body, type="html"), number=1, repeat=3))
        ratios.append((ours / parse, bool(label["items"])))
    print(f"median of all pages: {median(ratio for ratio, _ in ratios):.1f} times the parse")
    print(f"of pages with a list: {median(ratio for ratio, has_list in ratios if has_list):.1f}")


if __name__ == "__main__":
    main()
