"""Give each page its role. `training/fit_roles.py` fits the weights."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import compress

import numpy as np

from sitemine_analysis.addresses import natural_key
from sitemine_analysis.pages import Role
from sitemine_analysis.roles.conventions import read_address
from sitemine_analysis.roles.families import Lists
from sitemine_analysis.roles.features import Features, describe_pages
from sitemine_analysis.roles.paging import first_pages, pager_runs
from sitemine_analysis.roles.survey import Edge, Survey

Weights = Mapping[str, Mapping[str, float]]
"""The log odds of "utility", of "list", and of a list being an "archive"."""

# Hiding a real page is worse than showing an archive.
_ODDS_TO_HIDE = 0.4
_MOST_PROSE_OF_TOOL = 500


class Evidence:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._addresses = [read_address(head.url) for head in survey.heads]
        self.sequels = first_pages(
            [head.url for head in survey.heads],
            [head.title for head in survey.heads],
            lambda first, later: survey["before_entries"][later] < 300,
        )
        self.of_pages = describe_pages(survey, self._addresses, self.sequels)

    def lists(self, is_list: np.ndarray) -> Lists:
        return Lists(self._survey, self._addresses, self._turned(is_list) | self.sequels, is_list)

    def of_lists(self, lists: Lists, weights: Mapping[str, float]) -> Features:
        """A first guess shows which family leads, and the others are judged with that in view."""
        features = lists.features(self.of_pages)
        return features | {"family.outranked": lists.outranked(_odds(features, weights))}

    def _leads_folder(self, is_content: np.ndarray) -> np.ndarray:
        """Whether content lies right below a page's address. Hiding it would scatter a section."""
        below = Counter(a.steps[:-1] for a in compress(self._addresses, is_content.tolist()))
        return np.array(
            [
                below[a.steps] > 1
                and not (a.parameters or a.is_dated or a.is_numbered or a.has_word("archive"))
                for a in self._addresses
            ]
        )

    def _is_tool(self) -> np.ndarray:
        """A cart, a login or a search, by its address. A page that explains one has more to say."""
        survey = self._survey
        is_bare = survey["prose"] < _MOST_PROSE_OF_TOOL
        names_tool, is_search = np.array([(a.names_tool, a.is_search) for a in self._addresses]).T
        return np.asarray((names_tool & is_bare) | is_search)

    def _turned(self, is_list: np.ndarray) -> dict[int, int]:
        """The first page of each later one that a pager leads to. Most links lead to the first."""
        survey, edges = self._survey, self._survey.edges
        turns = edges.have(Edge.NUMBER | Edge.STEP)
        inlinks = np.bincount(edges.target[~turns], minlength=len(survey))
        inlinks = inlinks + len(survey) * (survey["in_menu"] + survey["in_sidebar"])
        turns &= is_list[edges.target]
        pagers = zip(edges.source[turns].tolist(), edges.target[turns].tolist(), strict=True)
        found: dict[int, int] = {}
        for run in pager_runs(
            pagers,
            [head.url for head in survey.heads],
            [f"{head.title} {head.h1}" for head in survey.heads],
        ):
            first = min(
                run,
                key=lambda page: (
                    page in self.sequels,
                    -inlinks[page],
                    natural_key(survey.heads[page].url),
                ),
            )
            found |= {page: self.sequels.get(first, first) for page in run if page != first}
        return found

    def roles(self, weights: Weights) -> list[Role]:
        is_utility = (_odds(self.of_pages, weights["utility"]) > _ODDS_TO_HIDE) | self._is_tool()
        is_list = (_odds(self.of_pages, weights["list"]) > 0) & ~is_utility
        is_archive = np.zeros_like(is_list)
        if is_list.any():
            lists = self.lists(is_list)
            features = self.of_lists(lists, weights["archive"])
            is_archive = is_list & (_odds(features, weights["archive"]) > _ODDS_TO_HIDE)
            is_archive &= ~self._leads_folder(~is_list & ~is_utility) & ~lists.declared(features)
            is_archive |= is_list & lists.is_later
        roles = (Role.CONTENT, Role.LISTING, Role.ARCHIVE, Role.UTILITY)
        return [roles[code] for code in (3 * is_utility + is_list + is_archive).tolist()]


def find_roles(survey: Survey, home: str | None, weights: Weights | None = None) -> list[Role]:
    """In the order of the survey's pages. The home page is never hidden."""
    roles = Evidence(survey).roles(weights or _default_weights()) if len(survey) else []
    if (number := survey.numbers.get(home or "")) is not None:
        is_list = roles[number] in (Role.LISTING, Role.ARCHIVE)
        roles[number] = Role.LISTING if is_list else Role.CONTENT
    return roles


def _odds(features: Features, weights: Mapping[str, float]) -> np.ndarray:
    odds = np.full(len(next(iter(features.values()))), weights["bias"], float)
    for name, values in features.items():
        odds += weights.get(name, 0) * values
    return odds


@cache
def _default_weights() -> Weights:
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return weights
