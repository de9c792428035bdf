"""Fit the title classifier: on labelled headlines, our own titles and those of labelled pages."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from sitemine.page.lists.source import ListSource
from sitemine_analysis.topk.numerals import languages_of, numbers, tokens
from sitemine_analysis.topk.titles import counts_in, read_title
from training.lists.labelled import DATA, FOLDS, Case

_OWN = Path(__file__).with_name("titles.txt")
_LEAST_WEIGHT = 0.03
_SCALE_OF_WORDS = 0.5


class Labelled(NamedTuple):
    text: str
    lang: str
    k: int | None
    """As it is written."""
    source: str
    fold: int


def written_titles() -> Iterator[Labelled]:
    for row in map(json.loads, (DATA / "titles" / "labels.jsonl").read_bytes().splitlines()):
        yield Labelled(row["title"], "", row["k"], "shared", crc32(row["id"].encode()) % FOLDS)
    source = ""
    for line in filter(None, _OWN.read_text("utf-8").splitlines()):
        if line.startswith("# "):
            source = "own, English" if line == "# English" else "own, others"
            continue
        text, marked = re.sub("[{}]", "", line), tokens("".join(re.findall("{(.*)}", line)))
        k = (
            next((k for *_, k in numbers(marked, languages_of(tokens(text)))), -1)
            if marked
            else None
        )
        yield Labelled(text, "", k, source, crc32(text.encode()) % FOLDS)


def titles_of(case: Case) -> Iterator[Labelled]:
    """A page may have a few items more or fewer than its title says."""
    if not case.has_title_label:
        return
    source = ListSource(case.html, case.url)
    for text in source.titles:
        written = [count.written for count in counts_in(text, source.lang)]
        near = [k for k in written if case.k and abs(k - case.k) <= 0.25 * case.k]
        k = min(near, key=lambda k: abs(k - (case.k or 0)), default=None)
        if k or not case.k:
            yield Labelled(text, source.lang, k, "pages", case.fold(FOLDS))


def fit(titles: Iterable[Labelled]) -> dict[str, float]:
    counts = [(c, title.k) for title in titles for c in counts_in(title.text, title.lang)]
    names = DictVectorizer()
    rows = names.fit_transform(
        {name: _scale(name) for name in count.features} for count, _ in counts
    )
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=500)
    model.fit(rows, [count.written == k for count, k in counts])
    fitted = zip(names.feature_names_, model.coef_[0].tolist(), strict=True)
    weights = ((name, round(weight * _scale(name), 2)) for name, weight in fitted)
    return {name: weight for name, weight in weights if abs(weight) >= _LEAST_WEIGHT}


def _scale(feature: str) -> float:
    """A single word must earn its weight harder than a kind of word, or the model learns rows."""
    return _SCALE_OF_WORDS if re.match(r"earlier|later|b2|a2|next|.*ending", feature) else 1


def report(titles: Sequence[Labelled], by_fold: Sequence[dict[str, float]]) -> None:
    for source in dict.fromkeys(title.source for title in titles):
        rows = []
        for text, lang, k, _, fold in (title for title in titles if title.source == source):
            found = [p.title.k for p in read_title(text, lang, by_fold[fold])[:1] if p.certain]
            rows.append((bool(k and found and found[0] in (k, k + 1)), bool(found), bool(k)))
        right, given, asked = np.sum(rows, axis=0)
        print(
            f"titles, {source:13}{len(rows):4}, precision {right / given:.3f}, "
            f"recall {right / asked:.3f}"
        )
