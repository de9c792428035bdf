"""Pick the sets of lines that might be the list.

Lines that share their markup form a family. A family is a candidate as it is, by its numbering,
and in each of several ways of cutting it down to k.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from lxml.etree import _Element

from sitemine_analysis.topk.lines import Line
from sitemine_analysis.topk.titles import read_title

GENERIC = re.compile(
    r"""(?ix) \W* (?: (?:the|a|my|our|some|in)\s)? (?:
    conclusions?|summary|final\s(?:thoughts?|words?|verdict|take\w*|notes?)|bottom\sline|wrap\w*[\s-]\w*\s?up|
    (?:key\s)?takeaways?|introduction|overview|faqs?\b|frequently\sasked|related|(?:table\sof\s)?contents|
    references|sources|further\sreading|read\s(?:more|next|also)|more\s(?:from|on|like|stories|in)|
    about\s(?:the|us|me)|author|comments?\b|leave\sa|share\b(?:\sthis|$)|subscribe|sign\sup|newsletter|
    you\s(?:may|might)|recommended|recent\s|latest\s(?:posts|news|articles)|popular\sposts|categories|
    methodology|how\s(?:we|i|to\s(?:choose|pick|select))\b|why\s(?:you\s\w+\s)?trust|what\sto\slook|
    bonus|honou?rable\smention|runners?[\s-]up|ready\sto\b|get\sstarted$|next\ssteps|closing|advertisement|
    sponsored|pros\b|cons\b|pricing$|(?:key\s)?features:?$|tl;?dr|also\s(?:read|consider)|see\salso|
    fazit|zusammenfassung|inhalt|conclusi[oó]n|conclusão|заключение|вывод|итог|まとめ )"""
)
_MARKED = re.compile(r"#\d|\d+[.)]\s")
_MOST_FAMILIES = 120
_LONGEST_LEAD = 220
_LONGEST_PLAIN_HEADING = 70


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    lines: tuple[Line, ...]
    """In page order."""
    numbers: tuple[int, ...] = ()
    """Each line's number, if the candidate was found by them."""
    kind: str
    cut: str = ""
    family: Sequence[Line] = ()
    """The lines that it was cut from, less headings such as "Conclusion"."""

    @property
    def left_out(self) -> int:
        return max(0, len(self.family) - len(self.lines))


def candidates(lines: Sequence[Line], k: int) -> list[Candidate]:
    found: dict[tuple[int, ...], Candidate] = {}
    numbered = list(_numbered(lines, k))
    # Headings that count from 1 to k leave no doubt, and are the commonest case.
    plain = [
        c for c in numbered if c.kind == "heading" and sorted(c.numbers) == list(range(1, k + 1))
    ]
    plain = [c for c in plain if not any(line.furniture for line in c.lines)]
    for candidate in plain or (*numbered, *_unnumbered(lines, k)):
        key = tuple(line.index for line in candidate.lines)
        if len(key) >= 2 and (key not in found or candidate.left_out < found[key].left_out):
            found[key] = candidate
    # Where the page counts its items, no other cut of the same lines can be the list.
    counted = [(set(key), c) for key, c in found.items() if c.numbers and _counts_well(c, k)]
    counted.sort(key=lambda pair: (len(pair[0]) != k, -len(pair[0])))
    for whole, best in counted:
        if tuple(sorted(whole)) in found:
            found = {
                key: other
                for key, other in found.items()
                if other is best or len(whole.intersection(key)) < 0.7 * len(key)
            }
    return list(found.values())


def _counts_well(candidate: Candidate, k: int) -> bool:
    numbers = candidate.numbers
    breaks = sum(abs(after - before) != 1 for before, after in pairwise(numbers))
    if len(numbers) == k:
        return candidate.cut in ("run", "restarts") or breaks <= k / 8
    return candidate.cut == "run" and len(numbers) > max(k, 4) and not breaks and 1 in numbers


def announces(line: Line, k: int) -> bool:
    """True of the title, and of a heading such as "The 10 best tents" that opens the list."""
    return line.level < 7 and str(k) in line.text and k in _sizes_in(line.text)


@lru_cache(maxsize=1024)
def _sizes_in(text: str) -> frozenset[int]:
    return frozenset(parse.title.k for parse in read_title(text) if parse.certain)


def kind_of(line: Line) -> str:
    if line.level < 7:
        return "heading"
    if line.tag in ("li", "dt", "summary"):
        return "item"
    return "bold" if line.bold else "link" if line.link else "plain"


def _numbered(lines: Sequence[Line], k: int) -> Iterator[Candidate]:
    families: defaultdict[str, list[tuple[Line, int]]] = defaultdict(list)
    for line in lines:
        if line.number is None:
            continue
        named = line if _is_name(line.label) else _line_after_badge(lines, line)
        # A gallery's "3 of 20" is no rank, where the name has one of its own.
        if named and (named is line or not _MARKED.match(named.text)):
            apart = "" if named is line else "badge "
            keys = [f"{apart}{line.path} {line.style}", f"{apart}{line.tag} {bool(line.bold)}"]
            keys += [f"{apart}heading"] * (line.level < 7) + ["any"] * (
                not line.furniture and not apart
            )
            for key in keys:
                if not families[key] or families[key][-1][0].index < named.index:
                    families[key].append((named, line.number))
    for key, members in families.items():
        if len(members) >= 2:
            yield from _sequences(members, k, mixed=key == "any")


def _is_name(label: str) -> bool:
    return (
        len(label) > 1
        and any(map(str.isalpha, label))
        and not re.fullmatch(r"(?i)(?:of|von|de|/)\s*\d+", label)
    )


def _is_numeral(line: Line) -> bool:
    """True of a name such as "300", which is too large to be a rank."""
    return line.text.isdecimal() and len(line.text) > 2


def _line_after_badge(lines: Sequence[Line], badge: Line) -> Line | None:
    """The name that a number on a line of its own belongs to."""
    if badge.label[:1].isdigit() and (len(badge.label) > 3 or _MARKED.match(badge.text)):
        return badge
    following = [line for line in lines[badge.index + 1 : badge.index + 5] if _is_name(line.label)]
    if not following:
        return None
    return next((line for line in following if line.level < 7), following[0])


def _sequences(members: list[tuple[Line, int]], k: int, *, mixed: bool) -> Iterator[Candidate]:
    """Runs of numbers that count up or down, passing over strays, and runs that restart."""

    def candidate(run: list[tuple[Line, int]], cut: str) -> Candidate:
        chosen, numbers = zip(*run, strict=True)
        kind = Counter(map(kind_of, chosen)).most_common(1)[0][0]
        return Candidate(
            lines=chosen, numbers=numbers, kind=kind, cut=cut, family=[line for line, _ in members]
        )

    if len(members) == k and _has_ties([number for _, number in members]):
        yield candidate(members, "run")
        return
    for step in (1, -1):
        runs = _runs(members, step)
        for run in sorted(runs, key=len, reverse=True)[:6]:
            yield candidate(run, "run")
            if len(run) - k in (1, 2) and step == 1 and GENERIC.match(run[k][0].label):
                yield candidate(run[:k], "run")
        if step == 1 and not mixed:
            whole = [run for run in runs if run[0][1] == 1 and len(run) > 1]
            for start in range(len(whole[:20])):
                for end in range(start + 2, min(len(whole), start + 12) + 1):
                    if sum(map(len, whole[start:end])) == k:
                        joined = sorted(
                            (p for run in whole[start:end] for p in run), key=lambda p: p[0].index
                        )
                        yield candidate(joined, "restarts")
    if not mixed:
        yield candidate(members, "as numbered")


def _has_ties(numbers: list[int]) -> bool:
    """True of 1, 2, 2, 4 and of its countdown."""
    ranks = sorted(numbers)
    in_order = numbers in (ranks, ranks[::-1]) and len(ranks) / 2 < len(set(ranks)) < len(ranks)
    return in_order and all(ranks.index(rank) + 1 == rank for rank in ranks)


def _runs(members: list[tuple[Line, int]], step: int) -> list[list[tuple[Line, int]]]:
    runs: list[list[tuple[Line, int]]] = []
    for pair in members:
        recent = runs[:-9:-1]
        # The nearest run that it continues, or else a long one with a number missing.
        fitting = [run for run in recent if run[-1][1] + step == pair[1]]
        fitting = fitting or [
            run for run in recent if len(run) > 1 and run[-1][1] + 2 * step == pair[1]
        ]
        if fitting:
            same = [run for run in fitting if run[-1][0].path == pair[0].path]
            run = (same or fitting)[0]
            run.append(pair)
            runs.append(
                runs.pop(next(at for at in range(len(runs) - 1, -1, -1) if runs[at] is run))
            )
        else:
            runs.append([pair])
    return sorted(runs, key=lambda run: run[0][0].index)


def _unnumbered(lines: Sequence[Line], k: int) -> Iterator[Candidate]:
    families: defaultdict[tuple[str, object], list[Line]] = defaultdict(list)
    previous = None
    for line in lines:
        for key in _family_keys(line, previous):
            families[key].append(line)
        previous = line
    plausible = [item for item in families.items() if len(item[1]) >= max(2, 0.7 * k)]
    plausible.sort(key=lambda item: (item[0][0] == "plain", abs(len(item[1]) - k)))
    headings = [line for line in lines if line.level < 7 and not line.furniture]
    seen: set[tuple[int, ...]] = set()
    for (kind, _), family in plausible[:_MOST_FAMILIES]:
        if (indexes := tuple(line.index for line in family)) not in seen:
            seen.add(indexes)
            yield from _cuts(kind, family, k, lines, headings)


def _family_keys(line: Line, previous: Line | None) -> Iterator[tuple[str, object]]:
    is_entry = line.level < 7 or line.tag == "li"
    if not (_is_name(line.text if is_entry else line.label) or (is_entry and _is_numeral(line))):
        return
    kind = kind_of(line)
    opens = previous is None or previous.element is not line.element
    if kind == "heading":
        yield kind, (line.path, line.style)
        yield kind, (line.path, bool(line.bold), bool(line.link))
        yield kind, line.path
        if not line.furniture:
            yield kind, line.tag
            yield from [(kind, "any")] * (line.level > 1)
        return
    if line.furniture:
        return
    if (item := _list_item(line, previous)) is not None:
        yield "item", item.getparent()
        yield "item", (line.path, bool(line.bold))
    if line.bold and len(line.bold) < _LONGEST_LEAD:
        yield "bold", line.path
        yield "bold", (line.path, len(line.bold) >= len(line.label) - 1)
    if kind == "link" and opens:
        yield kind, (line.path, line.style)
    if kind == "plain":
        if not line.label[0].isalnum() and line.label[0] not in "\"“'‘(":
            yield "item", (line.path, line.label[0])
        elif line.tag != "p" or line.style[-1] != ">":
            yield kind, (line.path, line.style)
        if len(line.text) < _LONGEST_PLAIN_HEADING and not line.text.endswith((".", ":")):
            yield kind, (line.path, line.text.isupper(), line.text.endswith("?"))
        if previous and previous.level < 7 and len(line.text) < _LONGEST_LEAD:
            yield kind, (previous.path, line.path)


def _list_item(line: Line, previous: Line | None) -> _Element | None:
    """The list item that this line opens."""
    if "/li" not in line.path[-14:] and line.tag not in ("dt", "summary"):
        return None
    item = (
        line.element
        if line.tag in ("li", "dt", "summary")
        else next(line.element.iterancestors("li"), None)
    )
    if item is None or previous is None:
        return item
    continues = previous.element is item or any(
        part is item for part in previous.element.iterancestors("li")
    )
    return None if continues else item


def _cuts(
    kind: str, family: list[Line], k: int, lines: Sequence[Line], headings: list[Line]
) -> Iterator[Candidate]:
    repeats = Counter(line.text for line in family)
    own = [line for line in family if not GENERIC.match(line.label) and not announces(line, k)]
    distinct = list({line.text: line for line in own if repeats[line.text] < 3}.values())
    distinct.sort(key=lambda line: line.index)

    def candidate(chosen: Sequence[Line], cut: str) -> Candidate:
        numbers = tuple(line.number or 0 for line in chosen)
        # A few missing or mistyped numbers do not make a list unnumbered.
        counted = sum(abs(a - b) == 1 for a, b in pairwise(numbers)) > 0.6 * len(numbers)
        return Candidate(
            lines=tuple(chosen),
            numbers=numbers if counted else (),
            kind=kind,
            cut=cut,
            family=distinct,
        )

    yield candidate(distinct, "")
    yield candidate(family, "")
    if len(distinct) <= k or len(distinct) > 4 * k + 20:
        return
    for heading in headings:
        if (
            announces(heading, k)
            and len(after := [line for line in distinct if line.index > heading.index]) >= k
        ):
            yield candidate(after[:k], "window")
    parts = _parts(distinct, headings)
    for start in range(len(parts) if len(parts) > 1 else 0):
        size = 0
        for end in range(start, len(parts)):
            size += len(parts[end])
            if size == k:
                yield candidate(
                    [line for part in parts[start : end + 1] for line in part], "sections"
                )
    if kind == "plain" or len(distinct) > 2 * k + 8:
        return
    for start in range(len(distinct) - k + 1):
        yield candidate(distinct[start : start + k], "window")
    traits = [
        traits_of(line, lines, after)
        for line, after in zip(distinct, _ends(distinct, lines), strict=True)
    ]
    for column in zip(*traits, strict=True):
        for wanted in (True, False):
            if column.count(wanted) == k:
                yield candidate(
                    [line for line, has in zip(distinct, column, strict=True) if has == wanted],
                    "trait",
                )
    yield candidate(_most_typical(distinct, traits, k), "typical")


def _parts(family: list[Line], headings: list[Line]) -> list[list[Line]]:
    """The family, split wherever a heading of higher rank comes between."""
    breaks = [heading.index for heading in headings if heading.level < family[0].level]
    parts: defaultdict[int, list[Line]] = defaultdict(list)
    for line in family:
        parts[bisect_left(breaks, line.index)].append(line)
    return list(parts.values())


def _ends(family: Sequence[Line], lines: Sequence[Line]) -> list[int]:
    return [
        body_end(line, after, lines)
        for line, after in zip(family, [*family[1:], None], strict=True)
    ]


def body_end(line: Line, following: Line | None, lines: Sequence[Line]) -> int:
    """The index past the last line that belongs to an item."""
    limit = following.index if following else min(len(lines), line.index + 60)
    for other in lines[line.index + 1 : limit]:
        if other.level <= line.level and other.level < 7 and not (other.furniture and following):
            return other.index
    return limit


def traits_of(line: Line, lines: Sequence[Line], end: int) -> tuple[bool, ...]:
    """Marks of an item's wording and of what follows it, which true items tend to share."""
    body, label = lines[line.index : end], line.label
    length = body[-1].offset + len(body[-1].text) - line.offset
    return (
        label.endswith("?"),
        ":" in label or " – " in label or " - " in label or " — " in label,
        bool(line.link),
        line.number is not None,
        label[:1] in "\"“'‘",
        label.endswith((")", ".")),
        len(label.split()) > 5,
        any(part.image for part in body),
        any(part.tag == "li" for part in body[1:]),
        any(part.level < 7 for part in body[1:]),
        any(part.bold for part in body[1:]),
        any(part.href for part in body[1:3]),
        length > len(line.text) + 60,
        length > 900,
    )


def _most_typical(family: list[Line], traits: list[tuple[bool, ...]], k: int) -> list[Line]:
    shares = [sum(column) / len(traits) for column in zip(*traits, strict=True)]
    oddness = [
        sum(abs(has - share) ** 2 for has, share in zip(row, shares, strict=True)) for row in traits
    ]
    kept = sorted(
        range(len(family)), key=lambda at: oddness[at] + 0.2 * (at in (0, len(family) - 1))
    )[:k]
    return [family[at] for at in sorted(kept)]
