"""Fit the list ranker on the labelled pages, and write topk/ranker.json.

The model is a softmax over a page's candidates and "no list". It first prints the precision
and recall of five-fold cross-validation, with each site's pages in one fold.
"""

import gzip
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from rapidfuzz import fuzz
from scipy.optimize import minimize
from scipy.special import logsumexp

from sitemine.page.decoding import decode_html
from sitemine_analysis.topk import ranker
from sitemine_analysis.topk.candidates import announces, candidates
from sitemine_analysis.topk.content import as_items, read_entries
from sitemine_analysis.topk.markup import parse_html, titles_of
from sitemine_analysis.topk.promised import ListPage, promises, ranks_of
from training.real_sites import SHARED

FOLDER = SHARED / "data" / "topk"
FOLDS = 5
PENALTY = 0.08


@dataclass
class Case:
    label: dict[str, Any]
    features: list[dict[str, float]]
    right: list[bool]

    @property
    def fold(self) -> int:
        site = urlsplit(self.label["url"] or "").hostname or self.label["id"]
        return zlib.crc32(site.removeprefix("www.").encode()) % FOLDS


def labelled_pages() -> list[tuple[dict[str, Any], bytes]]:
    labels = map(json.loads, (FOLDER / "labels.jsonl").read_bytes().splitlines())
    return [
        (row, gzip.decompress((FOLDER / "pages" / f"{row['id']}.html.gz").read_bytes()))
        for row in labels
    ]


def is_right(names: Sequence[str], wanted: Sequence[str]) -> bool:
    def agree(name: str, label: str) -> bool:
        short, long = sorted((" ".join(text.casefold().split()) for text in (name, label)), key=len)
        return (len(short) > 1 and short in long and len(name) <= len(label) + 100) or fuzz.ratio(
            short, long
        ) >= 80

    return len(names) == len(wanted) and sum(map(agree, names, wanted)) >= 0.9 * len(wanted)


def read_case(
    label: dict[str, Any], body: bytes, *, unnumbered: bool = False, k_off_by: int = 0
) -> Case:
    selector = parse_html(decode_html(body)[0])
    wanted = promises(titles_of(selector))
    page, case = ListPage(selector, label["url"]), Case(label, [], [])
    for line in page.lines if unnumbered else ():
        if line.number is not None and line.level > 1 and not announces(line, label["k"]):
            line.text, line.number = line.label or "-", None
    for _, reading in wanted if page.lines else ():
        reading = reading._replace(title=replace(reading.title, k=reading.title.k + k_off_by))
        judge = page.ranker(reading)
        for candidate in candidates(page.lines, reading.title.k):
            case.features.append(judge.features(candidate))
            _, items = as_items(read_entries(candidate, page.lines, None), ranks_of(candidate))
            case.right.append(is_right([item.name for item in items], label["items"]))
    return case


def harder_copies(pages: Sequence[tuple[dict[str, Any], bytes]]) -> list[Case]:
    """Numbered lists are many and easy. Take their numbers off, or make their titles wrong."""
    numbered = [page for page in pages if page[0]["order"] == "ascending"]
    copies = [read_case(*page, unnumbered=True) for page in numbered]
    long = [page for page in numbered if page[0]["k"] >= 8]
    copies += [read_case(*page, k_off_by=(1, -1, 2)[n % 3]) for n, page in enumerate(long[::3])]
    return [case for case in copies if any(case.right)]


def fit(cases: Sequence[Case]) -> dict[str, float]:
    names = sorted({name for case in cases for features in case.features for name in features})
    # The last row is "no list", which is right where no candidate is.
    problems = [
        (
            np.array([[row.get(name, 0.0) for name in names] for row in (*case.features, {})]),
            np.array([*case.right, not any(case.right)]),
        )
        for case in cases
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = PENALTY * weights @ weights, 2 * PENALTY * weights
        for rows, right in problems:
            scores = rows @ weights
            of_all, of_right = logsumexp(scores), logsumexp(scores[right])
            total += of_all - of_right
            slope += np.exp(scores - of_all) @ rows - np.exp(scores[right] - of_right) @ rows[right]
        return total, slope

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, found, strict=True)}


def choice(case: Case, weights: dict[str, float]) -> int | None:
    scores = [
        sum(weights.get(name, 0) * value for name, value in row.items()) for row in case.features
    ]
    return int(np.argmax(scores)) if scores and max(scores) > 0 else None


def main() -> None:
    pages = labelled_pages()
    cases = [read_case(*page) for page in pages]
    examples = cases + harder_copies(pages)
    verdicts = []
    for fold in range(FOLDS):
        weights = fit([case for case in examples if case.fold != fold])
        chosen = ((case, choice(case, weights)) for case in cases if case.fold == fold)
        verdicts += [case.right[number] for case, number in chosen if number is not None]
    lists = sum(bool(case.label["items"]) for case in cases)
    print(f"cross-validated precision {np.mean(verdicts):.3f}, recall {sum(verdicts) / lists:.3f}")
    Path(ranker.__file__).with_suffix(".json").write_text(
        json.dumps(fit(examples), indent=2) + "\n"
    )


if __name__ == "__main__":
    main()
