"""Adapt a profile to a user's examples, so that it does better on sites of their kind."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from sitemine_analysis.pages import Page
from sitemine_analysis.sitemap.auto import described_candidates
from sitemine_analysis.sitemap.compound import fit_together, judged_pairs
from sitemine_analysis.sitemap.parents.fitting import fit_choice
from sitemine_analysis.sitemap.parents.placement import Placement, bound
from sitemine_analysis.sitemap.parents.scoring import score
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.profile import Profile, default_profile
from sitemine_analysis.sitemap.site import Site

# Past this many, more examples from one site say little more about other sites.
_WEIGHT_OF_EXAMPLES = 100
_SHRINKAGE = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    profile: Profile
    examples: int
    right_before: int
    right_after: int


def learn_profile(
    pages: Iterable[Page],
    *,
    home: str | None,
    parents: Mapping[str, str | None],
    hidden: Iterable[Page] = (),
) -> Lesson:
    """`parents` gives the leader's URL for each example page, or None for the root."""
    site, base = Site(pages, home, hidden), default_profile()
    survey = Survey(site)
    wanted = {
        site.numbers[child]: survey.home if parent is None else site.numbers[parent]
        for child, parent in parents.items()
        if child not in (parent, home) and site.numbers[child] not in survey.sequels
    }
    pairs, features = described_candidates(survey, base)
    is_true = (
        np.array([wanted.get(page, -1) for page in range(pairs.size)])[pairs.child] == pairs.parent
    )
    if not is_true.any():
        raise ValueError(
            "no link, list or address joins an example page to its leader, so there is nothing to "
            "learn; to move such pages, pin them"
        )
    rows = np.isin(pairs.child, pairs.child[is_true])
    correction = fit_choice(
        {name: values[rows] for name, values in features.items()},
        pairs.child[rows],
        is_true[rows],
        importance=np.full(rows.sum(), min(1, _WEIGHT_OF_EXAMPLES / is_true.sum())),
        offset=bound(score(features, base), features)[rows],
        shrinkage=_SHRINKAGE,
        signs={},
    )
    for name, weight in base.correction.items():
        correction[name] = round(weight + correction.get(name, 0), 3)
    linked = judged_pairs(survey, wanted)
    has_both = linked.together.any() and not linked.together.all()
    together = fit_together([linked]) if has_both else base.together
    profile = replace(base, correction=correction, together=together)

    def right(profile: Profile) -> int:
        found = Placement(pairs, features, profile, survey.home).parents
        return sum(found[child] == parent for child, parent in wanted.items())

    return Lesson(
        profile=profile, examples=len(wanted), right_before=right(base), right_after=right(profile)
    )
