"""Show that a long step is under way."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sitemine_analysis.progress import watched


@contextmanager
def working(activity: str) -> Iterator[Callable[[str], None]]:
    """A spinner, on a terminal only. Gives a function that names the next step."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console

    with Console(stderr=True).status(activity) as status:

        def begin(name: str) -> None:
            nonlocal activity
            status.update(activity := name)

        def count(step: str, done: int, total: int) -> None:
            status.update(
                f"{activity}: {step}, {done:,} of {total:,}" if done < total else activity
            )

        with watched(count):
            yield begin
