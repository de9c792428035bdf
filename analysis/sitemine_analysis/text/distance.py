"""The only use of python-Levenshtein, which is under the GPL, version 2 or later."""

import Levenshtein


def title_distance(query: str, title: str) -> int:
    """Edits between the two, whatever their case and spacing."""
    return Levenshtein.distance(
        " ".join(query.casefold().split()), " ".join(title.casefold().split())
    )
