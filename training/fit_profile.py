"""Refit the default profile of site maps.

python -m training.fit_profile                  writes the package's profile.json
python -m training.fit_profile --held-out DIR   writes DIR/NAME.json, fitted without that system
"""

import argparse
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from sitemine_analysis import sitemap
from sitemine_analysis.sitemap.compound import fit_together
from sitemine_analysis.sitemap.parents.agreement import agreement
from sitemine_analysis.sitemap.parents.fitting import fit_choice
from sitemine_analysis.sitemap.parents.placement import Placement
from sitemine_analysis.sitemap.parents.scoring import Features
from sitemine_analysis.sitemap.profile import Profile
from sitemine_analysis.trees import Tree
from training import cms, generated
from training.boosting import exported
from training.examples import Example, examples_of, with_signals_hidden
from training.labelled_sites import manifests
from training.real_sites import WEBSITES

# Features that can only speak for a pair, or only against it. Left free, the trees would learn
# the quirks of the sites at hand.
_FOR = """
    back.alone back.returned back.share_at_top contents.nests contents.nests_loosely
    declared.breadcrumb declared.category declared.menu filed.names folder.above folder.fills_list
    folder.listed folder.listed_from_inside folder.names guess.above_previous guess.behind
    guess.chance guess.lister_above guess.parent_in_folder guess.parent_of_alike
    guess.parent_of_next guess.parent_of_previous layout.like_rest_of_list layout.share_listed
    link.down link.down_in_text link.share_of_citers list.exclusive list.fills_page list.has
    list.has_whole list.in_rare_place list.of_titles list.run_of_titles list.share_of_listers
    menu.first_under_label menu.index_under_label menu.nests menu.top_level name.names
    number.names role.listing_above root.lists title.names trail.continues trail.missing
    trail.names trail.names_root up.missing up.names up.names_root wider.names
    """.split()
_AGAINST = """
    aid.named contents.nests_elsewhere declared.other filed.names_other folder.names_other
    folder.uproots guess.grandparent guess.lister_below guess.reversed layout.likeness
    link.no_nearer_home link.to_whole_site list.alphabetical list.gathers_others list.has_deeper
    list.is_divided list.is_mutual list.is_reversed list.lone_extract list.share_of_site
    list.skips_levels menu.nests_elsewhere menu.side_by_side number.names_other number.not_above
    role.item_above root.is_divided trail.names_other up.names_other
    """.split()

_FOLDS = 4
_AS_CRAWLED = ("whole", "bare")
_TREES = 220
_BOOSTING = {
    "learning_rate": 0.08,
    "num_leaves": 10,
    "max_bin": 31,
    "feature_fraction_bynode": 0.15,
    "min_data_in_leaf": 300,
    "lambda_l2": 20,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 0,
    "verbose": -1,
}


def fit(examples: Sequence[Example]) -> Profile:
    """A profile whose confidences are the model's own chances."""
    chance = Random(0)
    real = [example for example in examples if example.variant in _AS_CRAWLED]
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
    return Profile(
        first_guess=first_guess,
        trees=_fit_trees(features, groups, is_true, importance),
        together=fit_together([example.linked for example in real]),
        calibration={"odds": 1},
    )


def _signs(features: Features) -> dict[str, int]:
    return {
        name: (name in _FOR or name.startswith("agreed.")) - (name in _AGAINST) for name in features
    }


def _fit_trees(
    features: Features, groups: np.ndarray, is_true: np.ndarray, importance: np.ndarray
) -> list[Tree]:
    """The loss is that of a choice among each page's candidates, which are consecutive rows."""
    import lightgbm  # Only this script needs it.

    names = list(features)
    is_first = np.diff(groups, prepend=-1) != 0
    starts, group = np.flatnonzero(is_first), is_first.cumsum() - 1

    def slopes(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[group])
        chances = odds / np.add.reduceat(odds, starts)[group]
        return importance * (chances - is_true), importance * chances * (1 - chances)

    settings = _BOOSTING | {
        "objective": slopes,
        "monotone_constraints": list(_signs(features).values()),
    }
    matrix = np.column_stack([features[name] for name in names]).astype(np.float32)
    model = lightgbm.train(settings, lightgbm.Dataset(matrix, params={"max_bin": 31}), _TREES)
    return exported(model, names)


def placed(example: Example, profile: Profile) -> Placement:
    survey, pairs, features = example.survey, example.pairs, example.features
    features = features | agreement(survey, pairs, features, profile.first_guess)
    return Placement(pairs, features, profile, survey.home)


def calibrate(placements: Sequence[tuple[Example, Placement]]) -> dict[str, float]:
    """A logistic regression on placements by profiles that never saw their sites."""
    tables, right, importance = [], [], []
    for example, placement in placements:
        rows, signs = placement.signs()
        known = np.isin(example.pairs.child[rows], list(example.parents))
        tables.append(np.column_stack(list(signs.values()))[known])
        right.append(example.is_true[rows][known])
        importance.append(np.full(known.sum(), 100 / known.sum()))
    model = LogisticRegression(fit_intercept=False, C=0.1)
    model.fit(np.vstack(tables), np.concatenate(right), sample_weight=np.concatenate(importance))
    return {name: round(float(w), 3) for name, w in zip(signs, model.coef_[0], strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--held-out", type=Path, metavar="DIR")
    folder = parser.parse_args().held_out
    with ProcessPoolExecutor() as pool:
        found = pool.map(examples_of, [*manifests(), *generated.SITES, *WEBSITES, *cms.SITES])
        examples = [example for of_site in found for example in of_site]
    systems = list(dict.fromkeys(_system(example.site) for example in examples))
    folds = [systems[start::_FOLDS] for start in range(_FOLDS)]
    held_out = [[e for e in examples if _system(e.site) in fold] for fold in folds]
    profiles = [fit([e for e in examples if _system(e.site) not in fold]) for fold in folds]
    # Generated sites and CMS demonstrations are too regular to say how sure one may be.
    real = {*manifests(), *WEBSITES}
    placements = [
        [(e, placed(e, profile)) for e in part if e.site in real and e.variant in _AS_CRAWLED]
        for part, profile in zip(held_out, profiles, strict=True)
    ]
    if folder is None:
        profile = replace(fit(examples), calibration=calibrate([*chain(*placements)]))
        Path(sitemap.__file__).with_name("profile.json").write_text(profile.to_json())
        return
    folder.mkdir(parents=True, exist_ok=True)
    for at, (fold, profile) in enumerate(zip(folds, profiles, strict=True)):
        calibration = calibrate([*chain(*placements[:at], *placements[at + 1 :])])
        for name in fold:
            (folder / f"{name}.json").write_text(
                replace(profile, calibration=calibration).to_json()
            )


def _system(site: str) -> str:
    return site.partition("-")[0] if site in cms.SITES else site


if __name__ == "__main__":
    main()
