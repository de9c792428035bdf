"""The default hierarchy: score each page's candidate parents, and take the best tree."""

from collections import defaultdict

from sitemine_analysis.sitemap.headings import under_headings
from sitemine_analysis.sitemap.model import DEEPEST, Node, Option, PlacedBy
from sitemine_analysis.sitemap.order import AuthorsOrder
from sitemine_analysis.sitemap.parents.agreement import agreement
from sitemine_analysis.sitemap.parents.candidates import Candidates, find_candidates
from sitemine_analysis.sitemap.parents.features import describe_pairs
from sitemine_analysis.sitemap.parents.placement import Placement
from sitemine_analysis.sitemap.parents.scoring import Features
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.profile import Profile
from sitemine_analysis.sitemap.site import Site


def auto_hierarchy(site: Site, profile: Profile, explain: str | None = None) -> Node:
    survey = Survey(site)
    placement = Placement(*described_candidates(survey, profile), profile, survey.home)
    children = _children(placement.parents, survey.home)
    urls = dict(enumerate(page.url for page in site.pages))
    order = AuthorsOrder(site, survey.listed)
    sequels: defaultdict[int, list[int]] = defaultdict(list)
    for later, first in survey.sequels.items():
        sequels[first].append(later)

    downward = [survey.home]
    for page in downward:
        downward += children.get(page, ())
    nodes: dict[int, Node] = {}
    for page in reversed(downward):
        leader = page if page < len(site) else None
        below = [nodes.pop(child) for child in order.sorted(children.get(page, ()), parent=leader)]
        pages = () if leader is None else (page, *sequels.get(page, ()))
        placed_by, confidence = placement.reasons.get(page, (PlacedBy.ROOT, 1.0))
        options = placement.options(page) if explain and urls.get(page) == explain else ()
        nodes[page] = Node(
            leader=leader,
            pages=pages,
            children=under_headings(survey, leader, below),
            placed_by=placed_by,
            confidence=confidence,
            options=tuple(Option(urls.get(to), chance, by) for to, chance, by in options),
        )
    return nodes[survey.home]


def described_candidates(survey: Survey, profile: Profile) -> tuple[Candidates, Features]:
    pairs = find_candidates(survey)
    features = describe_pairs(survey, pairs)
    return pairs, features | agreement(survey, pairs, features, profile.first_guess)


def _children(parents: dict[int, int], root: int) -> defaultdict[int, list[int]]:
    """A chain is cut where it gets absurd."""
    children: defaultdict[int, list[int]] = defaultdict(list)
    for page, parent in sorted(parents.items()):
        children[parent].append(page)
    level = children[root]
    for _ in range(DEEPEST - 2):
        level = [child for page in level for child in children[page]]
    for page in level:
        for descendant in children[page]:
            children[page] += children.pop(descendant, ())
    return children
