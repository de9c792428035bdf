"""Refit the default profile of site maps.

python -m training.fit_profile                  writes the package's profile.json
python -m training.fit_profile --held-out DIR   writes DIR/NAME.json, fitted without that system
"""

import argparse
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from sitemine_analysis import sitemap
from sitemine_analysis.sitemap.compound import fit_together
from sitemine_analysis.sitemap.parents.agreement import agreement
from sitemine_analysis.sitemap.parents.fitting import fit_choice
from sitemine_analysis.sitemap.parents.scoring import Features, boosted
from sitemine_analysis.sitemap.profile import Profile, Tree
from training import cms, generated
from training.examples import Example, examples_of, with_signals_hidden
from training.labelled_sites import manifests
from training.real_sites import MANIFEST, WEBSITES

# Features that can only speak for a pair, or only against it. Left free, the trees would learn
# the quirks of the sites at hand.
_FOR = """
    back.alone back.at_top back.in_template back.links back.returned back.share_at_top
    contents.nests contents.nests_loosely contents.nests_often filed.names role.listing_above
    folder.above folder.fills_list
    folder.listed folder.listed_from_inside folder.names guess.above_previous guess.behind
    guess.chance guess.parent_in_folder guess.parent_of_next guess.parent_of_previous link.down
    link.down_in_text link.share_of_citers list.exclusive list.fills_page list.has
    list.has_by_title list.has_whole list.is_shortest list.links_back list.of_titles
    list.run_of_titles list.share_of_listers menu.first_under_label menu.index_under_label
    menu.nests menu.top_level name.names number.names order.before order.nearest_lister
    order.previous_and_lists root.lists text.like_rest_of_list text.likeness title.names
    trail.continues trail.missing trail.names trail.names_root up.missing up.names up.names_root
    """.split()
_AGAINST = """
    aid.named contents.nests_elsewhere folder.archive folder.deeper folder.names_other
    folder.uproots guess.grandparent guess.reversed link.no_nearer_home link.to_whole_site
    list.alphabetical list.gathers_others list.has_deeper list.is_mutual list.is_reversed
    list.of_passages list.repeats_childs list.share_of_site list.skips_level list.skips_levels
    menu.nests_elsewhere number.names_other number.not_above number.only_parent order.after
    filed.names_other role.item_above trail.names_other up.names_other
    """.split()

# An author's Up link, breadcrumb or category should win even where the fit saw nothing like it.
# Uprooting a folder is too rare to learn, and moves all its pages at once.
_CORRECTION = {"up.names": 5.0, "trail.names": 6.0, "filed.names": 3.0, "folder.uproots": -2.5}
_FOLDS = 4


def fit(examples: Sequence[Example]) -> Profile:
    chance = Random(0)
    real = [example for example in examples if example.variant in ("whole", "bare")]
    examples = [*examples, *(with_signals_hidden(e, chance) for e in real for _ in range(2))]
    kept = [example.importance > 0 for example in examples]

    def stacked(column: Callable[[int, Example], np.ndarray]) -> np.ndarray:
        return np.concatenate([column(at, e)[kept[at]] for at, e in enumerate(examples)])

    def table(parts: Sequence[Features]) -> Features:
        return {name: stacked(lambda at, _: parts[at][name]) for name in parts[0]}  # noqa: B023

    is_true, importance = stacked(lambda _, e: e.is_true), stacked(lambda _, e: e.importance)
    groups = stacked(lambda at, e: e.pairs.child * len(examples) + at)
    features = table([example.features for example in examples])
    first_guess = fit_choice(
        features, groups, is_true, importance=importance, shrinkage=3, signs=_signs(features)
    )
    features |= table([agreement(e.survey, e.pairs, e.features, first_guess) for e in examples])
    trees = _fit_trees(features, is_true, importance)
    together = fit_together([example.linked for example in real])
    return Profile(first_guess=first_guess, trees=trees, together=together, correction=_CORRECTION)


def _signs(features: Features) -> dict[str, int]:
    return {
        name: (name in _FOR or name.startswith("agreed.")) - (name in _AGAINST) for name in features
    }


def _fit_trees(features: Features, is_true: np.ndarray, importance: np.ndarray) -> list[Tree]:
    names = list(features)
    matrix = np.column_stack([features[name] for name in names])
    model = HistGradientBoostingClassifier(
        max_iter=240,
        learning_rate=0.07,
        max_leaf_nodes=8,
        max_bins=32,
        max_features=0.12,
        min_samples_leaf=300,
        l2_regularization=5,
        monotonic_cst=list(_signs(features).values()),
        early_stopping=False,
        random_state=0,
    ).fit(matrix, is_true, sample_weight=importance)

    def exported(nodes: Any, at: int = 0) -> Tree:
        node = nodes[at]
        if node["is_leaf"]:
            return round(float(node["value"]), 4)
        branches = [exported(nodes, node[side]) for side in ("left", "right")]
        return [names[node["feature_idx"]], float(f"{node['num_threshold']:.7g}"), *branches]

    # scikit-learn has no public way to its trees, so check that we read them right.
    trees = [exported(predictor.nodes) for (predictor,) in model._predictors]
    sample = {name: values[::50] for name, values in features.items()}
    gaps = model.decision_function(matrix[::50]) - boosted(sample, trees)
    assert np.median(abs(gaps - np.median(gaps))) < 0.01
    return trees


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--held-out", type=Path, metavar="DIR")
    folder = parser.parse_args().held_out
    with ProcessPoolExecutor() as pool:
        found = pool.map(examples_of, [*manifests(), *generated.SITES, *WEBSITES, *cms.SITES])
        examples = [example for of_site in found for example in of_site]
    if folder is None:
        Path(sitemap.__file__).with_name("profile.json").write_text(fit(examples).to_json())
        return
    folder.mkdir(parents=True, exist_ok=True)
    manuals = [entry["name"] for entry in json.loads(MANIFEST.read_bytes())]
    systems = dict.fromkeys(map(_system, cms.SITES))
    names = [*(name for name in manuals if name in manifests()), *WEBSITES, *systems]
    for fold in (names[start::_FOLDS] for start in range(_FOLDS)):
        profile = fit([example for example in examples if _system(example.site) not in fold])
        for name in fold:
            (folder / f"{name}.json").write_text(profile.to_json())


def _system(site: str) -> str:
    return site.partition("-")[0] if site in cms.SITES else site


if __name__ == "__main__":
    main()
