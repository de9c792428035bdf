"""Fit the trimmer, ranker and namer of top-k lists, and write topk/models.json.

With `--cross-validate` it writes nothing, and scores each labelled page and query through models
that were fitted without its site.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from sitemine.page.lists.source import ListSource
from sitemine_analysis.topk.extract import cut_to, extract_list
from sitemine_analysis.topk.models import MODELS_FILE, Linear, Models
from sitemine_analysis.topk.query import parse_query
from training.lists import choices
from training.lists.choices import Choice
from training.lists.examples import Example, WordCounts
from training.lists.labelled import Case, cases, is_right

FOLDS = 5
_INNER_FOLDS = 4


def read_examples(labelled: Iterable[Case]) -> list[Example]:
    examples = [Example(case) for case in labelled if "tables" not in case.source]
    counts = WordCounts.of(examples)
    for example in examples:
        example.read(counts.odds(without=example.case.site))
    return examples


def fit(examples: Sequence[Example]) -> Models:
    """The ranker learns from trimmers that have not seen the page, as it will meet them."""
    trimming = [(e.case.fold(_INNER_FOLDS), _rows_apart(e)) for e in examples]

    def trimmer(without: int | None) -> Linear:
        rows = [row for fold, own in trimming if fold != without for row in own]
        return choices.fit(rows, penalty=10)

    trimmers = [trimmer(fold) for fold in range(_INNER_FOLDS)]
    ranking = [c for e in examples for c in e.ranking(trimmers[e.case.fold(_INNER_FOLDS)])]
    return Models(
        words=WordCounts.of(examples).odds(),
        trimmer=trimmer(None),
        ranker=choices.fit(ranking, penalty=4),
        namer=choices.fit([c for e in examples for c in e.naming()], penalty=2),
    )


def _rows_apart(example: Example) -> list[Choice]:
    return [
        Choice(rows[at : at + 1], are_items[at : at + 1], weights[at])
        for rows, are_items, weights in example.trimming()
        for at in range(len(rows))
    ]


def names_found(case: Case, models: Models | None) -> list[str]:
    query = parse_query(case.query) if case.query else None
    found = extract_list(ListSource(case.html, case.url), query=query, models=models)
    found = cut_to(found, query.k) if found and query else found
    return [item.name for item in found.items] if found else []


def report(results: Iterable[tuple[Case, list[str]]]) -> None:
    rows = defaultdict(list)
    for case, names in results:
        wanted = case.names[: parse_query(case.query).k] if case.query else case.names
        rows[case.source.removeprefix("more/")].append((is_right(names, wanted), names, wanted))
    for source, found in rows.items():
        right, given, asked = np.array([list(map(bool, row)) for row in found]).T
        print(
            f"{source:12}{len(found):4} cases, {right.mean():.3f} right, precision "
            f"{right[given].mean():.3f}, recall {right[asked].mean():.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true")
    given, labelled = parser.parse_args(), list(cases())
    examples = read_examples(labelled)
    if not given.cross_validate:
        words, *parts = fit(examples)
        saved = {
            name: [part.weights.round(4).tolist(), round(part.bias, 4)]
            for name, part in zip(Models._fields[1:], parts, strict=True)
        }
        MODELS_FILE.write_text(json.dumps({"words": words, **saved}, separators=(",", ":")) + "\n")
        return
    models = [fit([e for e in examples if e.case.fold(FOLDS) != fold]) for fold in range(FOLDS)]
    listed = [e for e in examples if e.case.source.endswith("topk") and e.case.names]
    held = np.mean([len(e.items) == len(e.case.names) for e in listed])
    cut = np.mean(
        [
            any(
                c.right.any()
                for c in e.ranking(models[e.case.fold(FOLDS)].trimmer)
                if c.weight == 1
            )
            for e in listed
        ]
    )
    print(f"A family holds the list on {held:.3f} of pages, and a cut is the list on {cut:.3f}.")
    report((case, names_found(case, models[case.fold(FOLDS)])) for case in labelled)


if __name__ == "__main__":
    main()
