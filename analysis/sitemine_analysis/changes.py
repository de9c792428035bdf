"""Compare what two snapshots of a site say."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import unified_diff

from sitemine_analysis.text.titles import opening_part
from sitemine_analysis.text.words import split_words

_LONGEST_DIFF = 400
_MOST_LINES_COMPARED = 5000
_LEAST_LIKENESS = 0.8
_FEWEST_WORDS = 10
_QUOTED_OPENING = 50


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


class Echoes:
    """A page that repeats the title or the opening of a changed page has not itself changed."""

    def __init__(self, changed: Mapping[int, Sequence[str]]) -> None:
        """For each changed page, the text of each of its versions. The first line is the title."""
        self._changed = changed

    def differ(self, before: str, after: str, linked: Iterable[int], *, are_teasers: bool) -> bool:
        """Apart from what they repeat of the `linked` pages."""
        sources = [self._changed[page] for page in linked if page in self._changed]
        # With and without the site's name, the longer first.
        titles = {text.partition("\n")[0] for versions in sources for text in versions}
        names = sorted(titles | set(map(opening_part, titles)), key=len, reverse=True)
        quoted = "\n".join(text for versions in sources for text in versions) * are_teasers

        def own_lines(text: str) -> list[str]:
            title, *lines = text.split("\n")
            for name in filter(None, names):
                lines = [line.replace(name, "…") for line in lines]
            return [
                title,
                *(line for line in lines if line.strip()[:_QUOTED_OPENING] not in quoted),
            ]

        return before != after and (not sources or own_lines(before) != own_lines(after))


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
