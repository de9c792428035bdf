"""A URL's place in the queue, as one number: lower goes first.

It orders URLs by rank, and those of one rank by their depth in clicks. The database keeps it in
`frontier.depth`, so that one index gives the next URLs.
"""

from enum import IntEnum

UNLINKED = 1_000_000
"""The depth of a URL that no link has led to yet, such as one from a sitemap."""

_DEPTHS_PER_RANK = 2 * UNLINKED


class Rank(IntEnum):
    CONTENT = 0
    ARCHIVE = 1
    VIEW = 2


def priority_of(rank: int, depth: int) -> int:
    return rank * _DEPTHS_PER_RANK + depth


def rank_in(priority: int) -> int:
    return priority // _DEPTHS_PER_RANK


def depth_in(priority: int) -> int:
    return priority % _DEPTHS_PER_RANK
