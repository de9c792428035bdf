"""Weigh each signal by how well it agrees with the others on the site at hand.

A first guess at every page's parent shows which signals, which places on the page and which
listing pages are to be trusted here, and what a page's neighbours have chosen.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.sitemap.parents.candidates import Candidates
from sitemine_analysis.sitemap.parents.scoring import Features, compact, weighted
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.parents.tables import NONE, values_at

_PAGES_AT_ONCE = 2000
_VOTES = {
    "up": "up.names",
    "trail": "trail.names",
    "folder": "folder.names",
    "number": "number.names",
    "name": "name.names",
    "title": "title.names",
    "menu": "menu.nests",
    "contents": "contents.nests",
    "list": "list.share_of_listers",
}


def agreement(
    survey: Survey, pairs: Candidates, features: Features, weights: Mapping[str, float]
) -> Features:
    """`weights` give the first guess."""
    scores = weighted(features, weights)
    chances = pairs.chances(scores)
    guess = pairs.matrix(chances * (chances > 0.01))
    guess.eliminate_zeros()
    found = {"guess.chance": chances, "guess.behind": np.maximum(scores - pairs.most(scores), -12)}
    for signal, vote in _VOTES.items():
        own = {name: weight for name, weight in weights.items() if name.startswith(f"{signal}.")}
        by_others = pairs.chances(scores - weighted(features, own))
        votes = features[vote]
        found[f"agreed.{signal}"] = compact(votes * (votes @ by_others) / (1 + votes.sum()))
    found |= _places(survey, pairs, guess)
    found |= _neighbours(survey, pairs, guess, chances)
    return {name: compact(values) for name, values in found.items()}


def _places(survey: Survey, pairs: Candidates, guess: csr_array) -> Features:
    """How often a link or an entry that stands where this one does joins child and parent."""
    links, entries = survey.links, survey.entries
    keys = pairs.child * pairs.size + pairs.parent

    def trust(
        slot: np.ndarray, child: np.ndarray, parent: np.ndarray, where: np.ndarray
    ) -> np.ndarray:
        slot, child, parent = slot[where], child[where].astype(np.int64), parent[where]
        agreed = values_at(guess, child, parent)
        rates = (np.bincount(slot, agreed)[slot] - agreed) / (np.bincount(slot)[slot] + 1)
        wanted = child * pairs.size + parent
        at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        best = np.zeros(len(keys))
        np.maximum.at(best, at, rates * (keys[at] == wanted))
        return best

    nested = entries.under != NONE
    listed = survey.own & (entries.whole > 0)
    found = {
        "agreed.back_place": trust(
            links.slot,
            links.source,
            links.target,
            survey.outside_menu & (links.target != survey.home),
        ),
        "agreed.list_place": trust(entries.slot, entries.page, entries.source, listed),
        "agreed.nest_place": trust(entries.slot, entries.page, entries.under, nested),
        "agreed.lister": trust(entries.source, entries.page, entries.source, listed),
    }
    found |= {f"{name}_behind": values - pairs.most(values) for name, values in found.items()}
    return {name: compact(values) for name, values in found.items()}


def _neighbours(
    survey: Survey, pairs: Candidates, guess: csr_array, chances: np.ndarray
) -> Features:
    child, parent, folder = pairs.child, pairs.parent, survey.folder
    children = guess.sum(axis=0)
    previous, following = survey.previous[child], survey.following[child]
    members = csr_array((np.ones(pairs.size), (folder, np.arange(pairs.size))))
    listers = pairs.matrix(pairs.at(survey.listed_whole))
    listers.eliminate_zeros()
    own, layouts = pairs.at(guess), survey.layouts
    of_alike = pairs.products(layouts, guess.T @ layouts) - own * (layouts.sum(axis=1) > 0)[child]
    in_folder = (values_at(members @ guess, folder[child], parent) - own) * (parent != survey.home)
    likeliest = np.ravel(guess.argmax(axis=1))
    # In one call, since finding the ancestors is most of the work.
    lower, upper = np.concatenate([parent, previous]), np.concatenate([child, parent])
    above_parent, above_previous = np.split(_chance_above(guess, lower, upper), 2)
    return {
        "guess.child_leads": np.log1p(children[child]),
        "guess.reversed": above_parent,
        "guess.grandparent": pairs.at(guess @ guess),
        "guess.above_previous": above_previous + (previous == parent),
        "guess.parent_of_previous": values_at(guess, previous, parent),
        "guess.parent_of_next": values_at(guess, following, parent),
        "guess.parent_in_folder": in_folder / np.bincount(folder)[folder[child]],
        "guess.parent_of_alike": of_alike / (layouts @ layouts.sum(axis=0))[child].clip(1),
        "guess.lister_below": pairs.at(listers @ guess).clip(max=1),
        "guess.lister_above": pairs.at(listers)
        * values_at(survey.listed_by + survey.listed_deeper, child, likeliest[parent]),
        "guess.best": pairs.most(chances),
    }


def _chance_above(guess: csr_array, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """The chance that each of `upper` is up to three levels above its page of `lower`.

    A page whose guess is unsure has hundreds of possible ancestors, so only some are held at once.
    """
    chances = np.zeros(len(lower), np.float32)
    for first in range(0, guess.shape[0], _PAGES_AT_ONCE):
        if len(at := np.flatnonzero((lower >= first) & (lower < first + _PAGES_AT_ONCE))):
            parents = guess[first : first + _PAGES_AT_ONCE]
            grandparents = parents @ guess
            ancestors = parents + grandparents + grandparents @ guess
            chances[at] = values_at(ancestors, lower[at] - first, upper[at])
    return chances
