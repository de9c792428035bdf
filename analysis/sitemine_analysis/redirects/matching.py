"""Pair old pages with new ones: by text, then by title and slug, then by place."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitemine_analysis.pages import Role
from sitemine_analysis.redirects.sides import Side
from sitemine_analysis.text.distance import title_distance

_SAME_TEXT = 0.5
_SOME_TEXT = 0.15
_CLOSE_NAME = 0.8
_RIVAL_TEXT = 0.2
"""Pages whose texts are this near to being the best match are lookalikes, as colours of a shirt."""
_WEIGHTS = (0.5, 0.25, 0.15, 0.1)


class Likeness(NamedTuple):
    """Each from 0 to 1."""

    text: float | None
    """None where a text is too short, or is a listing's, which changes with its items."""
    title: float
    slug: float
    place: float = 0

    @property
    def score(self) -> float:
        text = (self.title + self.slug) / 2 if self.text is None else self.text
        return sum(w * value for w, value in zip(_WEIGHTS, (text, *self[1:]), strict=True))

    @property
    def evidence(self) -> str:
        named = zip(("text", "title", "slug"), self, strict=False)
        parts = [
            f"same {name}" if value == 1 else f"{name} {value:.0%} alike"
            for name, value in named
            if value and value >= (_SOME_TEXT if name == "text" else _SAME_TEXT)
        ]
        return ", ".join([*parts, *["same place"] * (self.place == 1)])


class Match(NamedTuple):
    url: str
    score: float
    evidence: str


def match_pages(old: Side, new: Side) -> dict[str, Match]:
    """By the old URL. No new page is given twice, so a dropped page never takes its sibling's."""
    pairs = [pair for page in range(len(old.urls)) for pair in _plausible(old, new, page)]
    # Where the pages of a folder have gone settles between pages that are otherwise equal.
    moves: defaultdict[tuple[str, ...], Counter[tuple[str, ...]]] = defaultdict(Counter)
    for page, (other, _) in _best_first(pairs).items():
        moves[old.routes[page][:-1]][new.routes[other][:-1]] += 1

    def placed(page: int, other: int, likeness: Likeness) -> tuple[int, int, Likeness]:
        folder, new_folder = old.routes[page][:-1], new.routes[other][:-1]
        went = moves[folder]
        share = went[new_folder] / (went.total() + 1) * 2
        return (
            page,
            other,
            likeness._replace(
                place=1 if folder == new_folder else min(1, share * (went[new_folder] > 1))
            ),
        )

    found = {
        old.urls[page]: Match(new.urls[other], round(likeness.score, 2), likeness.evidence)
        for page, (other, likeness) in _best_first([placed(*pair) for pair in pairs]).items()
    }
    if old.home is not None and new.home is not None:
        found[old.urls[old.home]] = Match(new.urls[new.home], 1.0, "home page")
    return found


def _best_first(pairs: list[tuple[int, int, Likeness]]) -> dict[int, tuple[int, Likeness]]:
    found: dict[int, tuple[int, Likeness]] = {}
    taken: set[int] = set()
    for page, other, likeness in sorted(pairs, key=lambda pair: -pair[2].score):
        if page not in found and other not in taken:
            found[page] = other, likeness
            taken.add(other)
    return found


def _plausible(old: Side, new: Side, page: int) -> Iterator[tuple[int, int, Likeness]]:
    others = [] if page == old.home else [o for o in new.like(old, page) if o != new.home]
    texts = (new.sketches[others] == old.sketches[page]).mean(axis=1) * new.has_text[others]
    has_lookalikes = (texts > max(_SOME_TEXT, texts.max(initial=0) - _RIVAL_TEXT)).sum() > 1
    for other, text in zip(others, texts.tolist(), strict=True):
        roles = {old.roles[page], new.roles[other]}
        is_written = roles == {Role.CONTENT} and old.has_text[page] and new.has_text[other]
        names = (old.titles[page], new.titles[other]), (old.slugs[page], new.slugs[other])
        is_same = [one == two != "" for one, two in names]
        if not (any(is_same) or (text >= _SOME_TEXT and roles == {Role.CONTENT})):
            continue
        likeness = Likeness(text if is_written else None, *(_closeness(*pair) for pair in names))
        if is_written and text >= _SOME_TEXT and not any(is_same):
            is_near = text >= _SAME_TEXT or max(likeness.title, likeness.slug) >= _CLOSE_NAME
            fits = is_near and not has_lookalikes and not (text < 1 and _are_variants(*names[0]))
        elif is_written and text >= _SOME_TEXT:
            fits = not _are_variants(*names[0]) or is_same[1]
        elif is_written or len(roles) > 1:
            fits = all(is_same) or (
                old.routes[page] == new.routes[other] and likeness.title >= _SAME_TEXT
            )
        else:
            # A slug such as "2" is the last step of many addresses.
            fits = is_same[0] or (
                is_same[1] and not names[1][0].isdecimal() and likeness.title >= _SAME_TEXT
            )
        if fits or old.urls[page] == new.urls[other]:
            yield page, other, likeness


def _closeness(one: str, other: str) -> float:
    return 1 - title_distance(one, other) / max(len(one), len(other)) if one and other else 0.0


def _are_variants(one: str, other: str) -> bool:
    """True of titles that differ in one word alone, as "Shirt, red" and "Shirt, blue" do."""
    first, second = one.split(), other.split()
    changed = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(first) < 2 or len(changed) != 1:
        return False
    return not "".join(changed[0]).isalpha() or _closeness(*changed[0]) < _CLOSE_NAME
