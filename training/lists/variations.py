"""The same list as other authors might have marked it up. Most real ones are numbered, and easy."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from sitemine_analysis.topk.lines import NO_HEADING, Line

Variation = Callable[[Sequence[Line], Sequence[int], Random], list[Line]]
"""Takes a page's lines and the places of its items. Every line keeps its place."""


def without_numbers(lines: Sequence[Line], items: Sequence[int], chance: Random) -> list[Line]:
    names = {lines[at].label for at in items}
    return [
        replace(line, text=line.label, number=None) if line.label in names else line
        for line in lines
    ]


def with_one_level(lines: Sequence[Line], items: Sequence[int], chance: Random) -> list[Line]:
    """The items' headings look like those above them, such as "Conclusion"."""
    item = lines[items[0]]
    return [
        replace(
            line,
            level=item.level,
            path=item.path,
            style=item.style,
            bold=line.label * bool(item.bold),
        )
        if 1 < line.level < item.level < NO_HEADING
        else line
        for line in without_numbers(lines, items, chance)
    ]


def with_bold_headings(lines: Sequence[Line], items: Sequence[int], chance: Random) -> list[Line]:
    level = lines[items[0]].level
    return [
        replace(line, level=NO_HEADING, path=f"{line.path[:-2]}p", bold=line.label)
        if 1 < line.level == level < NO_HEADING
        else line
        for line in (lines if chance.random() < 0.3 else without_numbers(lines, items, chance))
    ]


def with_slips(lines: Sequence[Line], items: Sequence[int], chance: Random) -> list[Line]:
    """No classes or pictures, and one item whose author picked another heading or number."""
    varied = [replace(line, style=">", image="") for line in lines]
    odd = varied[chance.choice(items)]
    if odd.number is not None:
        odd.number = chance.choice((None, odd.number - 1, odd.number + 1))
    elif 1 < odd.level < NO_HEADING - 1:
        odd.level += 1
        odd.path = f"{odd.path[:-1]}{odd.level}"
    return varied


VARIATIONS: tuple[Variation, ...] = (
    without_numbers,
    with_one_level,
    with_bold_headings,
    with_slips,
)
