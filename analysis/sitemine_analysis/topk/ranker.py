"""Score candidate lists by size, numbering, emphasis, share of the page and likeness of items.

The score is linear, and a candidate must beat 0, which stands for "no list".
`training/fit_ranker.py` refits the weights and writes `ranker.json`.
"""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise, takewhile
from math import log1p
from statistics import median
from typing import TypeVar

from sitemine_analysis.topk.candidates import GENERIC, Candidate, body_end, traits_of
from sitemine_analysis.topk.lines import Line
from sitemine_analysis.topk.taxonomy import instance_share
from sitemine_analysis.topk.titles import TitleParse

_T = TypeVar("_T")

# Set by hand, because the labelled pages come with no taxonomy. It adds, and never vetoes.
_IS_A_WEIGHT = 4.0
_SAMPLED_ITEMS = 25


@cache
def default_weights() -> Mapping[str, float]:
    weights: dict[str, float] = json.loads(files(__package__).joinpath("ranker.json").read_bytes())
    return weights


class Ranker:
    def __init__(
        self, lines: Sequence[Line], parse: TitleParse, structured: Collection[str]
    ) -> None:
        """`structured` holds the names in the page's JSON-LD lists, in lower case."""
        self._lines = lines
        self._parse = parse
        self._structured = structured
        self._length = lines[-1].offset + len(lines[-1].text) + 1
        self._headline = next((line.index for line in lines if line.level == 1), 0)
        self._bodies: dict[tuple[int, int], tuple[int, tuple[bool, ...]]] = {}
        prose = Counter(line.path for line in lines if len(line.text) > 120 and not line.furniture)
        self._prose_path = prose.most_common(1)[0][0].split("/") if prose else []
        self._times = Counter(line.label.lower() for line in lines)
        self._title_words = {
            word for word in lines[self._headline].text.lower().split() if len(word) > 3
        }
        head = (parse.title.head or "").lower()
        self._head = head[: max(4, len(head) - 2)]

    def score(
        self, candidate: Candidate, weights: Mapping[str, float], instances: Collection[str]
    ) -> float:
        learned = sum(
            weights.get(name, 0.0) * value for name, value in self.features(candidate).items()
        )
        return learned + _IS_A_WEIGHT * instance_share(
            [line.label for line in candidate.lines], instances
        )

    def features(self, candidate: Candidate) -> dict[str, float]:
        count, k = len(candidate.lines), self._parse.title.k
        counted = self._counted(candidate)
        features = {
            "any": 1.0,
            "title_uncertain": float(not self._parse.certain),
            "exactly_k": float(count == k),
            "exactly_k_and_many": (count == k) * min(log1p(k), 3.0) / 3,
            "off_by": min(1.0, 3 * abs(count - k) / k),
            "few": float(count < min(k, 5)),
            f"kind_{candidate.kind}": 1.0,
            f"cut_{candidate.cut or 'none'}".replace(" ", "_"): 1.0,
            "left_out": min(1.5, candidate.left_out / count),
            "counted": counted,
            "counted_to_k": counted * (count == k),
            "counted_from_one": counted * (1 in candidate.numbers[:1] + candidate.numbers[-1:]),
            "counted_up_to_k": counted * (k in candidate.numbers[:1] + candidate.numbers[-1:]),
            "ordered_list": float("/ol/li" in candidate.lines[0].path[-20:]),
            "before_headline": float(candidate.lines[0].index < self._headline),
            "introduced": self._introduced(candidate.lines[0]),
            "heading_level": (candidate.lines[0].level % 7) / 4,
            "ends_its_family": float(
                candidate.left_out > 0 and candidate.lines[-1] is candidate.family[-1]
            ),
            "starts_its_family": float(
                candidate.left_out > 0 and candidate.lines[0] is candidate.family[0]
            ),
        }
        return features | self._wording(candidate) | self._layout(candidate)

    @staticmethod
    def _counted(candidate: Candidate) -> float:
        """How nearly the items' numbers go up or down one at a time."""
        steps = [after - before for before, after in pairwise(candidate.numbers)]
        return max(steps.count(1), steps.count(-1)) / len(steps) if steps else 0.0

    def _introduced(self, first: Line) -> float:
        """Whether the heading or sentence before the list names its size or its subject."""
        earlier = self._lines[max(0, first.index - 8) : first.index]
        heading = next((line for line in reversed(earlier) if line.level < first.level), None)
        texts = [line.text.lower() for line in (*earlier[-1:], *([heading] if heading else []))]
        sized = any(str(self._parse.title.k) in text.split() for text in texts)
        return 0.5 * sized + 0.5 * any(self._head and self._head in text for text in texts)

    def _wording(self, candidate: Candidate) -> dict[str, float]:
        items = _sample(candidate.lines)
        labels = [line.label for line in items]

        def share(flags: Sequence[object]) -> float:
            return sum(map(bool, flags)) / len(items)

        return {
            "generic": min(
                1.0, sum(bool(GENERIC.match(line.label)) for line in candidate.lines) / 2
            ),
            "questions": share([label.endswith("?") for label in labels]),
            "echoes_title": share([self._echoes(label) for label in labels]),
            "repeated": 1 - len(set(labels)) / len(items),
            "furniture": share([line.furniture for line in items]),
            "links_within_page": share([line.href.startswith("#") and line.link for line in items]),
            "whole_links": share([len(line.link) >= len(line.label) for line in items]),
            "emphasised": share([line.bold for line in items]),
            "in_json_ld": share([label.lower() in self._structured for label in labels]),
            "named_elsewhere": share([self._times[label.lower()] > 1 for label in labels]),
            "same_opening": Counter(
                " ".join(label.lower().split()[:2]) for label in labels
            ).most_common(1)[0][1]
            / len(items),
            "long": share(
                [
                    len(label) > 90 and not (line.bold or line.link)
                    for line, label in zip(items, labels, strict=True)
                ]
            ),
            "other_lists": share(
                [line.number is not None and not candidate.numbers for line in items]
            ),
            "first_is_about_list": float(
                self._is_about_list(labels[0]) and not self._is_about_list(labels[1])
            ),
            "last_is_about_list": float(
                self._is_about_list(labels[-1]) and not self._is_about_list(labels[-2])
            ),
            "very_short": share([len(label) < 4 for label in labels]),
            "apart_from_prose": min(
                4, min(map(self._steps_from_prose, {line.path for line in items}))
            )
            / 4,
            "one_path": Counter(line.path for line in items).most_common(1)[0][1] / len(items),
            "one_style": Counter(line.style for line in items).most_common(1)[0][1] / len(items),
        }

    def _steps_from_prose(self, path: str) -> int:
        """How far up the tree one must go from the page's paragraphs to reach this path."""
        shared = takewhile(
            lambda pair: pair[0] == pair[1], zip(self._prose_path, path.split("/"), strict=False)
        )
        return max(0, len(self._prose_path) - 1 - len(list(shared)))

    def _is_about_list(self, label: str) -> bool:
        words = set(label.lower().split())
        return label.endswith("?") or self._echoes(label) or len(words & self._title_words) > 1

    def _echoes(self, label: str) -> bool:
        """True of a heading about the list, such as "Choosing among these laptops"."""
        head = self._parse.title.head
        return bool(head and f" {head.lower()}" in label.lower())

    def _layout(self, candidate: Candidate) -> dict[str, float]:
        lines = candidate.lines
        pairs = _sample(list(zip(lines, [*lines[1:], None], strict=True)))
        sizes, traits = zip(*(self._body(line, after) for line, after in pairs), strict=True)
        logs = [log1p(size) for size in sizes]
        usual = median(logs)
        shares = [sum(column) / len(traits) for column in zip(*traits, strict=True)]
        oddest = max(_oddness(row, shares) for row in traits)
        gaps = [log1p(after.index - before.index) for before, after in pairwise(lines)]
        return {
            "share_of_page": min(1.0, sum(sizes) * len(lines) / len(sizes) / self._length) ** 0.5,
            "body_size": min(usual, 7.0) / 7,
            "uneven_bodies": min(1.5, sum(abs(size - usual) for size in logs) / len(logs)),
            "smallest_body": min(3.0, usual - min(logs)) / 3,
            "widest_gap": min(3.0, max(gaps) - median(gaps)) / 3,
            "unlike": sum(share * (1 - share) for share in shares),
            "oddest_item": oddest / 3,
            "neighbours_odd": self._odd_neighbours(candidate, shares),
            "under_other_headings": sum(
                any(other.level < line.level for other in self._lines[line.index : after.index])
                for line, after in pairs
                if after
            )
            / len(pairs),
            "pictures": shares[7],
            "starts_late": lines[0].offset / self._length,
        }

    def _odd_neighbours(self, candidate: Candidate, shares: list[float]) -> float:
        """How unlike the items the family's lines just before and after them are."""
        family, lines = candidate.family, candidate.lines
        if not candidate.left_out:
            return 0.0
        before = [line for line in family if line.index < lines[0].index][-1:]
        after = [line for line in family if line.index > lines[-1].index][:1]
        rows = [
            self._body(line, lines[0] if line in before else None)[1] for line in before + after
        ]
        return min((_oddness(row, shares) / 3 for row in rows), default=0.3)

    def _body(self, line: Line, following: Line | None) -> tuple[int, tuple[bool, ...]]:
        key = (line.index, following.index if following else -1)
        if key not in self._bodies:
            end = body_end(line, following, self._lines)
            # With no heading to end it, the last item would run on to the end of the page.
            end = min(end, line.index + 3) if following is None and line.level == 7 else end
            after = self._lines[end].offset if end < len(self._lines) else self._length
            self._bodies[key] = (after - line.offset, traits_of(line, self._lines, end))
        return self._bodies[key]


def _oddness(traits: Sequence[bool], shares: Sequence[float]) -> float:
    return sum((has - share) ** 2 for has, share in zip(traits, shares, strict=True))


def _sample(items: Sequence[_T]) -> Sequence[_T]:
    """Both ends of a long list, which is where strays are."""
    half = _SAMPLED_ITEMS // 2
    return items if len(items) <= _SAMPLED_ITEMS else [*items[:half], *items[-half:]]
