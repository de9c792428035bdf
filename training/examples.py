"""Sites and their variations as rows to fit on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from sitemine_analysis.sitemap.compound import LinkedPairs, judged_pairs
from sitemine_analysis.sitemap.parents.candidates import Candidates, find_candidates
from sitemine_analysis.sitemap.parents.features import describe_pairs
from sitemine_analysis.sitemap.parents.scoring import Features
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.site import Site
from training import cms, real_sites, variations
from training.labelled_sites import labelled, manifests
from training.variations import Labelled, Variation

_PAGES_PER_SITE = 100
_HIDDEN_SHARE = 0.5
_IMPORTANCE = {"whole": 1.0, "bare": 1.0, "small": 0.25}
_REMAKES = 7
_SHARE_OF_CHANGES = 0.4
_REMAKINGS: list[Variation] = [
    variations.without_trails,
    variations.without_drop_downs,
    variations.without_categories,
    variations.without_dates,
    variations.with_related,
    variations.with_catch_all,
    variations.with_extract,
    variations.without_roles,
    variations.flat_addresses,
]
_VARIATIONS: dict[str, list[Variation]] = {
    "flat": [variations.flat_addresses, variations.with_indexes],
    "plain": [variations.without_numbers, variations.without_steps, variations.without_menus],
    "misfiled": [variations.misleading_folders, variations.without_numbers],
    "small": [variations.cut_small, variations.flat_addresses],
    "covered": [variations.with_contents_apart],
    "indexed": [variations.with_indexes, variations.without_steps],
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    site: str
    variant: str
    survey: Survey
    pairs: Candidates
    features: Features
    parents: dict[int, int]
    linked: LinkedPairs
    importance: np.ndarray
    """For each pair. It is 0 for the pages that are left out of the fit."""

    @property
    def is_true(self) -> np.ndarray:
        return _is_true(self.pairs, self.parents)


def examples_of(name: str) -> list[Example]:
    chance = Random(name)
    return [_example(name, variant, site, chance) for variant, site in _variants(name, chance)]


def with_signals_hidden(example: Example, chance: Random) -> Example:
    """Where many signals agree, a fit would credit each with only a share of its worth."""
    signals = sorted({name.partition(".")[0] for name in example.features} - {"root", "declared"})
    hidden = {signal for signal in signals if chance.random() < _HIDDEN_SHARE}
    hidden.add("declared")
    features = {
        name: values * (name.partition(".")[0] not in hidden)
        for name, values in example.features.items()
    }
    shown = np.array([chance.random() < 0.5 for _ in range(example.pairs.size)])
    return replace(
        example, features=features, importance=example.importance * shown[example.pairs.child]
    )


def _variants(name: str, chance: Random) -> Iterator[tuple[str, Labelled]]:
    if name in real_sites.WEBSITES or name in cms.SITES:
        whole = labelled(name)
        yield "whole", whole
        for _ in range(_REMAKES if name in real_sites.WEBSITES else 2):
            changes = [vary for vary in _REMAKINGS if chance.random() < _SHARE_OF_CHANGES]
            yield "remade", _varied(whole, changes, chance)
        return
    is_manual = name in manifests()
    yield "whole", labelled(name if is_manual else f"{name}.0")
    bare = labelled(f"{name}.bare" if is_manual else f"{name}.1")
    yield "bare", bare
    other = chance.choice(("plain", "misfiled", "indexed", "covered")) if is_manual else "indexed"
    for key in ("flat", other, "small"):
        yield key, _varied(bare, _VARIATIONS[key], chance)


def _varied(site: Labelled, changes: Iterable[Variation], chance: Random) -> Labelled:
    for vary in changes:
        site = vary(site, chance)
    return site


def _example(name: str, variant: str, known: Labelled, chance: Random) -> Example:
    site = Site(known.pages, known.home)
    survey = Survey(site)
    pairs = find_candidates(survey)
    features = describe_pairs(survey, pairs)
    numbered = ((site.numbers[child], site.numbers[url]) for child, url in known.parents.items())
    parents = {child: parent for child, parent in numbered if child not in survey.sequels}
    # A page that declares no parent is put under the home page, which need not be meant.
    undeclared = np.zeros(pairs.size, bool)
    undeclared[[c for c, p in parents.items() if p == site.home and c not in site.targets(p)]] = (
        True
    )
    importance = _importance(pairs, parents, chance) * np.where(undeclared, 0.3, 1)[pairs.child]
    linked = judged_pairs(survey, parents)
    # Only the numbers are needed from here on, and the pages of all sites would not fit in memory.
    del survey.site, survey.listed, survey.declared
    return Example(
        site=name,
        variant=variant,
        survey=survey,
        pairs=pairs,
        features=features,
        parents=parents,
        linked=linked,
        importance=importance * _IMPORTANCE.get(variant, 0.5),
    )


def _importance(pairs: Candidates, parents: dict[int, int], chance: Random) -> np.ndarray:
    """Each site counts alike, and a page counts more the more pages a mistake would move."""
    below = Counter(above for page in parents for above in ancestors(parents, page))
    weights = np.zeros(pairs.size)
    found = pairs.child[_is_true(pairs, parents)].tolist()
    leaves = [page for page in found if not below[page]]
    chosen = chance.sample(leaves, min(len(leaves), _PAGES_PER_SITE))
    weights[chosen] = len(leaves) / max(1, len(chosen))
    for page in found:
        if below[page]:
            weights[page] = (1 + below[page]) ** 0.7
    importance: np.ndarray = (weights * _PAGES_PER_SITE / weights.sum())[pairs.child]
    return importance


def ancestors(parents: dict[int, int], page: int) -> list[int]:
    """Up to the root, which is left out."""
    chain: list[int] = []
    while (page := parents.get(page, -1)) in parents and page not in chain:
        chain.append(page)
    return chain


def _is_true(pairs: Candidates, parents: dict[int, int]) -> np.ndarray:
    true = np.array([parents.get(page, -1) for page in range(pairs.size)])
    matches: np.ndarray = true[pairs.child] == pairs.parent
    return matches
