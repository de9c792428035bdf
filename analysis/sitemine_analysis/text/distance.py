"""The only use of python-Levenshtein, which is under the GPL, version 2 or later."""

import Levenshtein


def edit_distance(first: str, second: str) -> int:
    """Letters in another order, as when two are swapped, are one slip fewer."""
    distance = Levenshtein.distance(first, second)
    return distance - (distance == 2 and sorted(first) == sorted(second))


def title_distance(query: str, title: str) -> int:
    """Edits between the two, whatever their case and spacing."""
    return Levenshtein.distance(
        " ".join(query.casefold().split()), " ".join(title.casefold().split())
    )
