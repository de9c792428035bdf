"""The parts of two texts in which they differ."""

from sitemine_analysis.addresses import shared_start


def around_difference(before: str, after: str, context: int) -> tuple[str, str]:
    """Of what both start and end with, only about `context` characters are kept."""
    start = shared_start(before, after)
    end = shared_start(before[start:][::-1], after[start:][::-1])
    if start > context:
        cut = max(start - context, before.find(" ", start - context, start) + 1)
        before, after = f"…{before[cut:]}", f"…{after[cut:]}"
    if end > context:
        ending = before[-end:][:context]
        cut = end - len(ending.rpartition(" ")[0] or ending)
        before, after = f"{before[:-cut]}…", f"{after[:-cut]}…"
    return before, after
