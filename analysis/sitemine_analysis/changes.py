"""Compare what two snapshots of a site say."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from difflib import unified_diff
from typing import NamedTuple

from sitemine_analysis.text.titles import opening_part
from sitemine_analysis.text.words import split_words

_LONGEST_DIFF = 400
_MOST_LINES_COMPARED = 5000
_LEAST_LIKENESS = 0.8
_FEWEST_WORDS = 10
_QUOTED_OPENING = 50


class Sighting(NamedTuple):
    """What a snapshot found at a URL."""

    is_page: bool
    is_made: bool
    """True of an archive or a utility page, which the site's software makes."""
    is_copy: bool
    is_gone: bool
    fingerprint: bytes | None
    version: int | None

    @property
    def is_written(self) -> bool:
        return self.is_page and not self.is_made


class Turnover(NamedTuple):
    came: set[str]
    went: set[str]
    moves: dict[str, str]
    """Where each page now redirects to."""
    touched: set[str]
    """The pages that may have been edited."""


class Version(NamedTuple):
    text: str
    """The title, the description and the main text."""
    lead: str
    """The text up to the first entry of a list of links."""
    links: frozenset[int]
    """The ids of the URLs that the main text links to."""


def find_turnover(
    old: Mapping[str, Sighting],
    new: Mapping[str, Sighting],
    *,
    redirect_of: Callable[[str], str | None],
    is_exhaustive: bool,
) -> Turnover:
    """Sort the pages by what became of their URLs. If `is_exhaustive`, an absent one is gone."""
    # A new post adds a tag's page and shifts every archive, and is still one change.
    latest = {**old, **{url: seen for url, seen in new.items() if seen.is_page}}
    had, has = (
        {url for url, seen in side.items() if seen.is_page and not latest[url].is_made}
        for side in (old, new)
    )
    kept = {old[url].fingerprint for url in had & has}
    came = {url for url in has - had if not new[url].is_copy and new[url].fingerprint not in kept}
    left = {url for url in had - has if not old[url].is_copy}
    moves = {url: to for url in left if (to := redirect_of(url))}
    went = {u for u in left - moves.keys() if (new[u].is_gone if u in new else is_exhaustive)}
    touched = {
        url
        for url in had & has
        if old[url].version != new[url].version and not (old[url].is_copy and new[url].is_copy)
    }
    return Turnover(came - set(moves.values()), went, moves, touched)


def find_edits(
    differing: Mapping[str, Sequence[Version]],
    ids: Mapping[str, int],
    listings: Container[str],
    others: Mapping[int, str],
) -> Iterator[tuple[str, str, str]]:
    """Each edited page, with its text before and after.

    `others` are the texts of the pages that came, went or moved, by their URLs' ids.
    """
    changed = {url_id: [text] for url_id, text in others.items()}
    changed |= {ids[url]: [version.text for version in pair] for url, pair in differing.items()}
    for url, (first, second) in differing.items():
        # A listing's entries follow from the pages that came and went.
        is_relisted = url in listings and not others.keys().isdisjoint(first.links ^ second.links)
        was, now = (v.lead if is_relisted else v.text for v in (first, second))
        sources = [changed[page] for page in first.links | second.links if page in changed]
        if was != now and not _only_echoes(was, now, sources, are_teasers=url in listings):
            yield url, was, now


def text_diff(before: str, after: str) -> str:
    """A unified diff of the lines, without its file names."""
    old, new = before.split("\n"), after.split("\n")
    if len(old) + len(new) > _MOST_LINES_COMPARED:
        # difflib takes quadratic time, so leave out the lines that both have.
        same = set(old) & set(new)
        old, new = (
            [line for line in side if line not in same][:_LONGEST_DIFF] for side in (old, new)
        )
    lines = list(unified_diff(old, new, n=1, lineterm=""))[2:]
    more = [f"@@ and {len(lines) - _LONGEST_DIFF:,} more lines @@"] * (len(lines) > _LONGEST_DIFF)
    return "\n".join([*lines[:_LONGEST_DIFF], *more])


def _only_echoes(
    before: str, after: str, sources: Sequence[Sequence[str]], *, are_teasers: bool
) -> bool:
    """Whether two texts differ only in the titles or openings that they repeat of other pages.

    `sources` has the text of each version of each such page. Its first line is the title.
    """
    titles = {text.partition("\n")[0] for versions in sources for text in versions}
    # With and without the site's name, the longer first.
    names = sorted(titles | set(map(opening_part, titles)), key=len, reverse=True)
    quoted = "\n".join(text for versions in sources for text in versions) * are_teasers

    def own_lines(text: str) -> list[str]:
        title, *lines = text.split("\n")
        for name in filter(None, names):
            lines = [line.replace(name, "…") for line in lines]
        return [title, *(line for line in lines if line.strip()[:_QUOTED_OPENING] not in quoted)]

    return bool(sources) and own_lines(before) == own_lines(after)


def find_moves(gone: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """Pair pages that went with pages that came, by their texts. The first line is the title."""
    by_text: dict[str, list[str]] = {}
    by_title: dict[str, list[str]] = {}
    for url in sorted(new):
        by_text.setdefault(new[url], []).append(url)
        by_title.setdefault(new[url].partition("\n")[0], []).append(url)
    by_body = {new[url].partition("\n")[2]: url for url in sorted(new)}
    moves: dict[str, str] = {}
    taken: set[str] = set()
    for url, text in sorted(gone.items()):
        title, _, body = text.partition("\n")
        alike = by_title.get(title, [])[:20] + ([by_body[body]] if body in by_body else [])
        found = [
            *by_text.get(text, []),
            *(other for other in alike if _reads_alike(text, new[other])),
        ]
        if text.strip() and (other := next((u for u in found if u not in taken), None)):
            moves[url] = other
            taken.add(other)
    return moves


def _reads_alike(first: str, second: str) -> bool:
    one, other = (set(split_words(text)) for text in (first, second))
    return len(one) >= _FEWEST_WORDS and len(one & other) >= _LEAST_LIKENESS * len(one | other)
