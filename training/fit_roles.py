"""Fit the models of page roles, or cross-validate them by system.

They start from `role_priors.toml`. Refit them before the profile of site maps. Both scripts build
sites on the programs that `.ci/run` installs, and on Debian's `dokuwiki`, `ikiwiki`,
`wordpress-l10n`, `wordpress-theme-twentytwentytwo` and `wordpress-theme-twentytwentythree`.
"""

import argparse
import json
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np

from sitemine_analysis import roles
from sitemine_analysis.pages import SHOWN_ROLES, Role
from sitemine_analysis.roles.features import Features
from sitemine_analysis.roles.model import Evidence, Weights, find_roles
from sitemine_analysis.roles.survey import Survey
from sitemine_analysis.sitemap.parents.fitting import fit_choice
from sitemine_analysis.sitemap.parents.scoring import weighted
from training.labelled_roles import RolesOfSite, labelled_sites_with_roles
from training.labelled_sites import survey_of

# Many sites lack one of these signals or another, so the fit must do without each at times.
_MAY_BE_MISSING = ("rel", "word", "robots", "type", "trail", "menu", "canonical")
_COPIES_WITH_GAPS = 6
_SHRINKAGE = 6
_ROWS_OF_CLASS = 60
_PRIORS = {
    judgement: {"bias": table.pop("bias")}
    | {f"{signal}.{name}": w for signal, weights in table.items() for name, w in weights.items()}
    for judgement, table in tomllib.loads(
        Path(__file__).with_name("role_priors.toml").read_text()
    ).items()
}
_LISTS = frozenset({Role.LISTING, Role.ARCHIVE})


@dataclass(frozen=True, slots=True)
class Example:
    site: RolesOfSite
    survey: Survey
    rows: dict[str, tuple[Features, np.ndarray]]
    """For each judgement, the features of the pages whose answer is known, and the answers."""


def example_of(site: RolesOfSite) -> Example:
    survey = survey_of(site.pages)
    evidence = Evidence(survey)
    right = [site.roles.get(head.url, frozenset()) for head in survey.heads]
    is_list = np.array([bool(roles) and roles <= _LISTS for roles in right])
    may_list = np.array([Role.LISTING in roles for roles in right])
    fills = evidence.of_pages["entries.fill"] > 0.7
    of_lists = evidence.of_lists(evidence.lists(is_list | (may_list & fills)), _PRIORS["archive"])
    is_judged = np.array(
        [bool(roles) and h.url != site.home for roles, h in zip(right, survey.heads, strict=True)]
    )
    is_first = evidence.of_pages["paging.is_later"] == 0
    is_utility = np.array([Role.UTILITY in roles for roles in right])

    def rows(
        features: Features, yes: frozenset[Role], among: np.ndarray
    ) -> tuple[Features, np.ndarray]:
        known = among & np.array([roles <= yes or roles.isdisjoint(yes) for roles in right])
        answers = np.array([roles <= yes for roles in right])
        return {name: values[known] for name, values in features.items()}, answers[known]

    return Example(
        replace(site, pages=[]),
        survey,
        {
            "utility": rows(evidence.of_pages, frozenset({Role.UTILITY}), is_judged),
            "list": rows(evidence.of_pages, _LISTS, is_judged & ~is_utility),
            "archive": rows(
                of_lists,
                frozenset({Role.ARCHIVE}),
                is_judged & is_first & (is_list | (may_list & fills)),
            ),
        },
    )


def fit(examples: Sequence[Example]) -> Weights:
    return {judgement: _fit_one(examples, judgement) for judgement in _PRIORS}


def _fit_one(examples: Sequence[Example], judgement: str) -> dict[str, float]:
    prior = _PRIORS[judgement]
    parts, answers, importance = zip(*_weighted_rows(examples, judgement), strict=True)
    is_yes, size = np.concatenate(answers), sum(map(len, answers))
    # A yes or a no is a choice between a page's features and none at all.
    features = {n: np.concatenate([*(part[n] for part in parts), np.zeros(size)]) for n in prior}
    change = fit_choice(
        features,
        np.tile(np.arange(size), 2),
        np.concatenate([is_yes, ~is_yes]),
        importance=np.tile(np.concatenate(importance), 2),
        offset=weighted(features, prior),
        shrinkage=_SHRINKAGE,
        signs={},
    )
    return {name: round(weight + change.get(name, 0), 2) for name, weight in prior.items()}


def _weighted_rows(
    examples: Sequence[Example], judgement: str
) -> Iterator[tuple[Features, np.ndarray, np.ndarray]]:
    """Each system counts alike, and a class of few pages counts for more than its share."""
    sites_of = Counter(example.site.system for example in examples)
    for example in examples:
        features, answers = example.rows[judgement]
        chance = Random(example.site.name)
        for answer in (False, True):
            among = np.flatnonzero(answers == answer).tolist()
            for copy in range(_COPIES_WITH_GAPS if among else 0):
                rows = chance.sample(among, min(len(among), _ROWS_OF_CLASS))
                gaps = {signal for signal in _MAY_BE_MISSING if copy and chance.random() < 0.4}
                part = {n: v[rows] * (n.partition(".")[0] not in gaps) for n, v in features.items()}
                weight = (
                    min(len(among), 25) ** 0.5 / len(rows) / sites_of[example.site.system] ** 0.5
                )
                yield part | {"bias": np.ones(len(rows))}, answers[rows], np.full(len(rows), weight)


def mistakes(example: Example, weights: Weights) -> Iterator[tuple[str, Role, frozenset[Role]]]:
    found = find_roles(example.survey, example.site.home, weights)
    for head, role in zip(example.survey.heads, found, strict=True):
        if role not in (right := example.site.roles.get(head.url, frozenset(Role))):
            yield head.url, role, right


def cross_validate(examples: Sequence[Example]) -> None:
    """Print, for each system, how often a model that never saw it hides or shows a page wrongly."""
    systems = list(dict.fromkeys(example.site.system for example in examples))
    has_junk = {
        e.site.system
        for e in examples
        if any(r.isdisjoint(SHOWN_ROLES) for r in e.site.roles.values())
    }
    manuals = [system for system in systems if system not in has_junk]
    for held_out in (*([s] for s in systems if s in has_junk), manuals[::2], manuals[1::2]):
        weights = fit([example for example in examples if example.site.system not in held_out])
        counts = Counter[str]()
        for example in (example for example in examples if example.site.system in held_out):
            for right in example.site.roles.values():
                counts["junk" if right.isdisjoint(SHOWN_ROLES) else "real"] += 1
            for _, role, right in mistakes(example, weights):
                if (role in SHOWN_ROLES) == right.isdisjoint(SHOWN_ROLES):
                    counts["shown" if role in SHOWN_ROLES else "hidden"] += 1
        print(
            f"{held_out[0] if len(held_out) == 1 else 'half of the rest':18}"
            f"hid {counts['hidden']} of {counts['real']} real pages, "
            f"showed {counts['shown']} of {counts['junk']} others"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true")
    options = parser.parse_args()
    examples = list(map(example_of, labelled_sites_with_roles()))
    if options.cross_validate:
        cross_validate(examples)
    else:
        path = Path(roles.__file__).with_name("weights.json")
        path.write_text(json.dumps(fit(examples), indent=1) + "\n")


if __name__ == "__main__":
    main()
