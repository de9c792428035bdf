"""Fit the title classifier, trimmer, ranker and namer of top-k lists, and write them in topk/.

With `--cross-validate` it also scores each labelled page and query through models that were fitted
without its site. Each model learns from earlier ones that have not seen the page, as it will meet
them.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

import numpy as np

from sitemine.page.lists.source import ListSource
from sitemine_analysis.meaning import Meaning
from sitemine_analysis.topk.extract import cut_to, extract_list
from sitemine_analysis.topk.models import MODELS_FILE, TITLES_FILE, Blend, Models
from sitemine_analysis.topk.query import parse_query
from training.boosting import fit_classifier
from training.encoded import CachedMeaning
from training.lists import choices, title_classifier
from training.lists.choices import Choice
from training.lists.examples import NOTHING, Example, WordCounts
from training.lists.labelled import FOLDS, Case, cases, is_right

_T = TypeVar("_T")
_TRIMMER = {"num_leaves": 12, "min_data_in_leaf": 60, "lambda_l2": 3, "feature_fraction": 0.3}
_RANKER = {"num_leaves": 10, "min_data_in_leaf": 30, "lambda_l2": 10, "feature_fraction": 0.25}


def fit(labelled: Sequence[Case], meaning: Meaning) -> list[Models]:
    """The models without each fold, and last those that have seen all."""
    titles = list(title_classifier.written_titles())
    titles += (title for case in labelled for title in title_classifier.titles_of(case))
    parts = range(FOLDS + 1)
    classifiers = [title_classifier.fit(t for t in titles if t.fold != part) for part in parts]
    title_classifier.report(titles, classifiers)
    examples = [Example(c, classifiers[c.fold(FOLDS)]) for c in labelled if c.has_list_label]
    counts, folds = WordCounts.of(examples), [example.case.fold(FOLDS) for example in examples]
    for example in examples:
        example.read(counts.odds(without=example.case.site))

    def without(part: int, values: Sequence[Iterable[_T]]) -> list[_T]:
        return [
            value for own, fold in zip(values, folds, strict=True) if fold != part for value in own
        ]

    trimming = [list(example.trimming()) for example in examples]
    with ProcessPoolExecutor(2) as pool:
        trimmers = list(pool.map(_trimmer, (without(part, trimming) for part in parts)))
        ranking = [list(e.ranking(trimmers[e.case.fold(FOLDS)])) for e in examples]
        rankers = list(pool.map(_ranker, (without(part, ranking) for part in parts)))
    naming = [list(example.naming()) for example in examples]
    models = [
        Models(
            titles=classifiers[part],
            words=WordCounts.of(without(part, [[example] for example in examples])).odds(),
            trimmer=trimmers[part],
            ranker=rankers[part],
            namer=choices.fit(without(part, naming), penalty=2),
            ranker_by_meaning=NOTHING,
            namer_by_meaning=NOTHING,
        )
        for part in parts
    ]
    seen = [example.by_meaning(models[example.case.fold(FOLDS)], meaning) for example in examples]
    ranking, naming = ([pair[at] for pair in seen] for at in range(2))
    return [
        own._replace(
            ranker_by_meaning=choices.fit(without(part, ranking), penalty=20, offset=True),
            namer_by_meaning=choices.fit(without(part, naming), penalty=20, offset=True),
        )
        for part, own in enumerate(models)
    ]


def _trimmer(examples: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> Blend:
    rows, is_item, weights = map(np.concatenate, zip(*examples, strict=True))
    columns = {str(at): column for at, column in enumerate(rows.T)}
    alone = [Choice(rows[at : at + 1], is_item[at : at + 1], own) for at, own in enumerate(weights)]
    return Blend(
        fit_classifier(columns, is_item, weights, 200, **_TRIMMER), choices.fit(alone, penalty=10)
    )


def _ranker(rivals: Sequence[Choice]) -> Blend:
    return Blend(
        choices.fit_trees(rivals, 300, extra_trees=True, **_RANKER), choices.fit(rivals, penalty=4)
    )


def write(models: Models) -> None:
    titles, words, trimmer, ranker = models[:4]
    lines = [
        [line.weights.round(4).tolist(), round(line.bias, 4)]
        for line in (trimmer.line, ranker.line, *models[4:])
    ]
    saved = {TITLES_FILE: titles, MODELS_FILE: [words, [trimmer.trees, ranker.trees], lines]}
    for file, content in saved.items():
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        file.write_text(f"{text}\n", "utf-8")


def names_found(case: Case, models: Models, meaning: Meaning | None) -> list[str]:
    query = parse_query(case.query) if case.query else None
    found = extract_list(
        ListSource(case.html, case.url), query=query, meaning=meaning, models=models
    )
    found = cut_to(found, query.k) if found and query else found
    return [item.name for item in found.items] if found else []


def report(results: Iterable[tuple[Case, list[str]]]) -> None:
    rows = defaultdict(list)
    for case, names in results:
        wanted = case.names[: parse_query(case.query).k] if case.query else case.names
        rows[case.source.rpartition("/")[2]].append((is_right(names, wanted), names, wanted))
    for source, found in rows.items():
        right, given, asked = np.array([list(map(bool, row)) for row in found]).T
        print(
            f"{source:12}{len(found):4} cases, {right.mean():.3f} right, precision "
            f"{right[given].mean():.3f}, recall {right[asked].mean():.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true")
    given, labelled, meaning = parser.parse_args(), list(cases()), CachedMeaning()
    models = fit(labelled, meaning)
    write(models[-1])
    for name, used in (
        ("With the model", meaning),
        ("By words alone", None),
    ) * given.cross_validate:
        print(name)
        report((case, names_found(case, models[case.fold(FOLDS)], used)) for case in labelled)


if __name__ == "__main__":
    main()
