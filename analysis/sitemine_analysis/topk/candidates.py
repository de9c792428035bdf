"""The candidate picker: families of lines that share a tag path or a look, and runs that count.

It is generous. A family may hold a conclusion or an advert too, for the trimmer to take out.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from sitemine_analysis.topk.lines import NO_HEADING, Line, is_named

Family = tuple[int, ...]
"""The places of its lines in the page."""

_MOST_FAMILIES = 80
_MOST_RUNS = 4
_OPEN_RUNS = 8
_SHORT_LINE = 80
_LONG_LINE = 160


def families(lines: Sequence[Line], fewest: int) -> list[Family]:
    """The smallest first."""
    by_look: defaultdict[Hashable, list[int]] = defaultdict(list)
    last_heading = [0] * (NO_HEADING + 1)
    for at, line in enumerate(lines):
        last_heading[line.level] = at
        if line.is_title:
            continue
        for look in _looks(line, max(last_heading[: line.level])) if is_named(line) else ():
            by_look[look].append(at)
    alike = dict.fromkeys(map(tuple, by_look.values()))
    alike |= dict.fromkeys([_without_repeats(lines, f) for f in alike if len(f) > fewest])
    found = dict.fromkeys((*counting_runs(lines, range(len(lines))), *alike))
    return sorted((family for family in found if len(family) >= fewest), key=len)[-_MOST_FAMILIES:]


def _without_repeats(lines: Sequence[Line], family: Family) -> Family:
    """Items differ, and the "Pros" and "Cons" under each do not."""
    times = Counter(lines[at].text for at in family)
    firsts = {lines[at].text: at for at in reversed(family) if times[lines[at].text] < 3}
    return tuple(sorted(firsts.values()))


def counting_runs(lines: Sequence[Line], among: Sequence[int]) -> list[Family]:
    """Lines whose numbers go up or down, passing over strays."""
    by_look: defaultdict[Hashable, list[int]] = defaultdict(list)
    for at in among:
        if (line := lines[at]).number is not None and is_named(line) and not line.is_title:
            for look in (None, line.level < NO_HEADING, (line.path, line.style, bool(line.bold))):
                by_look[look].append(at)
    found: list[Family] = []
    for members in dict.fromkeys(map(tuple, by_look.values())):
        runs = [run for step in (1, -1) for run in _runs(lines, members, step)]
        found += [members, *map(tuple, sorted(runs, key=len, reverse=True)[:_MOST_RUNS])]
    return [family for family in dict.fromkeys(found) if len(family) > 1]


def _runs(lines: Sequence[Line], members: Family, step: int) -> list[list[int]]:
    runs: list[list[int]] = []

    def misfit(run: list[int], line: Line) -> tuple[float, bool]:
        last = lines[run[-1]]
        steps = ((line.number or 0) - (last.number or 0)) * step
        is_skip = steps == 2 and len(run) > 1 and last.path == line.path
        return 0 if steps == 1 else 1 if is_skip else 2, last.path != line.path

    for at in members:
        recent = range(len(runs) - 1, max(-1, len(runs) - 1 - _OPEN_RUNS), -1)
        best = min(recent, key=lambda run: misfit(runs[run], lines[at]), default=None)
        goes_on = best is not None and misfit(runs[best], lines[at])[0] < 2
        runs.append([*runs.pop(best), at] if best is not None and goes_on else [at])
    return runs


def _looks(line: Line, section: int) -> Iterator[Hashable]:
    is_heading, is_short = line.level < NO_HEADING, len(line.label) < _SHORT_LINE
    is_all_bold = len(line.bold) + 2 >= len(line.label) > 2
    # A plain paragraph has no name to give.
    if len(line.label) < _LONG_LINE or is_heading or line.bold or line.holder is not None:
        yield line.path, line.style
    if is_heading:
        yield from (line.level, (line.level, section), line.path, "heading")
    elif line.bold:
        yield from ((line.path, "bold", is_all_bold), (line.path.rpartition("/")[2], "bold"))
    elif is_short and line.holder is None:
        yield line.path, line.label.endswith((".", ":")), line.label.isupper()
    if is_heading or is_all_bold:
        yield line.path.rpartition("/")[0], "prominent"
    if line.link:
        yield line.path, line.style, "link"
    if line.holder is not None:
        yield from (line.holder, (line.path, "item"))
    if not line.text[0].isalnum():
        yield line.path, "bullet", line.text[0]
