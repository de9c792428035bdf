"""Find compound documents: groups of pages that read as one.

After Dmitriev and others, "As We May Perceive". A logistic regression judges each pair of linked
pages. Where the paper then cuts the weighted graph by its own method, this takes its communities.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.special import expit

from sitemine_analysis.addresses import folders
from sitemine_analysis.sitemap.parents.candidates import Candidates, likeliest
from sitemine_analysis.sitemap.parents.scoring import Features, weighted
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.parents.tables import values_at
from sitemine_analysis.sitemap.profile import Weights
from sitemine_analysis.text.vectors import Sketcher

_LINKS_PER_PAGE = 12


class LinkedPairs(NamedTuple):
    features: Features
    together: np.ndarray


def find_sections(survey: Survey, weights: Weights) -> list[list[int]]:
    pairs = _linked_pairs(survey)
    chances = expit(weighted(_describe(survey, pairs), weights))
    likely = chances > 0.5
    graph: nx.Graph[int] = nx.empty_graph(survey.size)
    edges = (
        pairs.child[likely].tolist(),
        pairs.parent[likely].tolist(),
        (chances[likely] ** 4).tolist(),
    )
    graph.add_weighted_edges_from(zip(*edges, strict=True))
    return sorted(sorted(pages) for pages in nx.community.louvain_communities(graph, seed=0))


def judged_pairs(survey: Survey, parents: Mapping[int, int]) -> LinkedPairs:
    """Examples from a hierarchy, in which a leader and its childless pages are one document."""
    leaders = set(parents.values())
    document = np.full(survey.size + 1, -1)
    for page in (*parents, *leaders):
        document[page] = page if page in leaders else parents[page]
    pairs = _linked_pairs(survey)
    first, second = document[pairs.child], document[pairs.parent]
    known = (first >= 0) | (second >= 0)
    features = {name: values[known] for name, values in _describe(survey, pairs).items()}
    return LinkedPairs(features, (first == second)[known])


def fit_together(examples: Sequence[LinkedPairs]) -> dict[str, float]:
    """Each site counts alike, and so do its pairs that belong together and those that do not."""
    # Slow to import, and mapping needs none.
    from sitemine_analysis.sitemap.parents.fitting import fit_choice

    together = np.concatenate([example.together for example in examples])
    sizes = [np.bincount(e.together, minlength=2)[e.together.astype(int)] for e in examples]
    importance = np.where(together, 100, 200) / np.concatenate(sizes)
    # A logistic regression is a choice between the pair's features and none.
    features = {
        name: np.concatenate([*(e.features[name] for e in examples), np.zeros(len(together))])
        for name in examples[0].features
    }
    return fit_choice(
        features,
        np.tile(np.arange(len(together)), 2),
        np.concatenate([together, ~together]),
        importance=np.tile(importance, 2),
        shrinkage=1,
        signs={},
    )


def _linked_pairs(survey: Survey) -> Candidates:
    """Each pair once, and only a few for each page, since a menu links everything."""
    kept = likeliest(survey, survey.linked, _LINKS_PER_PAGE)
    pages = np.arange(survey.size)
    kept += survey.flags(survey.following, pages, survey.following >= 0)
    first, second = (kept + kept.T).sorted_indices().nonzero()
    return Candidates(first[first < second], second[first < second], survey.size + 1)


def _describe(survey: Survey, pairs: Candidates) -> Features:
    first, second, site = pairs.child, pairs.parent, survey.site
    lengths = np.log1p(survey.listed_whole.sum(axis=0))
    inlinks = np.log1p(survey.linked.sum(axis=1))
    depths = np.array([len(folders(page.url)) for page in site.pages])
    same_folder = survey.folder[first] == survey.folder[second]
    sketches = Sketcher(site.vectors.matrix).columns()
    ways = {
        "link.any": survey.linked,
        "link.in_text": survey.cited,
        "link.listed": survey.listed_whole,
        "link.in_contents": survey.run_of_titles,
        "link.at_top": survey.back_alone,
    }
    features = {"bias": np.ones(len(first))}
    for name, matrix in ways.items():
        down, up = values_at(matrix, first, second), values_at(matrix, second, first)
        features |= {name: np.maximum(down, up), f"{name}_both_ways": np.minimum(down, up)}
    for name, named in {**survey.pointers, "next": survey.following}.items():
        features[f"{name}.joins"] = (named[first] == second) | (named[second] == first)
        features[f"{name}.shared"] = (named[first] == named[second]) & (named[first] >= 0)
    return features | {
        "link.shorter_list": np.minimum(lengths[first], lengths[second]),
        "link.longer_list": np.maximum(lengths[first], lengths[second]) / np.log1p(survey.size),
        "link.popularity": np.maximum(inlinks[first], inlinks[second]) / np.log1p(survey.size),
        "link.home": (first == survey.home) | (second == survey.home),
        "url.same_folder": same_folder,
        "url.same_small_folder": same_folder
        * (1 - np.bincount(survey.folder) / survey.size)[survey.folder[first]],
        "url.other_depth": depths[first] != depths[second],
        "text.likeness": np.sum([pairs.products(part, part) for part in sketches], axis=0),
    }
