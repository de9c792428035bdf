"""A progress bar, on a terminal only."""

import asyncio
import sys
from collections.abc import Mapping

from sitemine.frontier.queue import Frontier

_REFRESH_SECONDS = 0.2


async def show_progress(frontiers: Mapping[str, Frontier]) -> None:
    """Runs until it is cancelled, and leaves no trace."""
    if not sys.stderr.isatty():
        return
    from rich import progress  # Slow to import, and scheduled crawls have no terminal.
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("Crawling"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(separator=" of "),
        progress.TextColumn("URLs found so far"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
    with bar:
        task = bar.add_task("", total=None)
        while True:
            done = sum(frontier.fetched for frontier in frontiers.values())
            left = sum(f.in_flight + max(0, min(f.queued, f.room)) for f in frontiers.values())
            bar.update(task, completed=done, total=done + left or None, refresh=True)
            await asyncio.sleep(_REFRESH_SECONDS)
