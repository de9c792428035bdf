"""What a crawl remembers of each URL that it has seen."""

from collections.abc import Iterable
from enum import Enum, auto

from sitemine.store.crawl.queue import OPEN_TO_LINKS, QUEUED, SKIPPED, Entry


class _State(Enum):
    FETCHED = auto()
    """Or in flight."""
    REFUSED = auto()
    OPEN = auto()
    """Skipped for a reason that lies with the linking page, so another link may queue it."""


class SeenUrls:
    def __init__(self) -> None:
        self._priorities: dict[str, int] = {}
        """Of the queued URLs."""
        self._states: dict[str, _State] = {}
        """Of all the others."""

    def __contains__(self, url: object) -> bool:
        return url in self._states or url in self._priorities

    def __len__(self) -> int:
        return len(self._states) + len(self._priorities)

    def is_queued(self, url: str) -> bool:
        return url in self._priorities

    def is_fetched(self, url: str) -> bool:
        return self._states.get(url) is _State.FETCHED

    def is_new(self, url: str) -> bool:
        """Whether it is unseen, or was skipped only on account of the links to it so far."""
        return self._states.get(url, _State.OPEN) is _State.OPEN and url not in self._priorities

    def would_advance(self, url: str, priority: int) -> bool:
        """Whether it is new, or is queued behind that priority."""
        if state := self._states.get(url):
            return state is _State.OPEN
        return self._priorities.get(url, priority + 1) > priority

    def remember(self, entry: Entry) -> None:
        url = entry.url
        if entry.state == QUEUED:
            self._states.pop(url, None)
            self._priorities[url] = entry.depth
        elif entry.state == SKIPPED:
            self._priorities.pop(url, None)
            self._states[url] = _State.OPEN if entry.reason in OPEN_TO_LINKS else _State.REFUSED
        else:
            self.mark_fetched(url)

    def mark_fetched(self, url: str) -> int | None:
        """Returns its priority, if it was queued."""
        self._states[url] = _State.FETCHED
        return self._priorities.pop(url, None)

    def forget(self, *, but_fetched: Iterable[str] = ()) -> None:
        self._priorities = {}
        self._states = dict.fromkeys(but_fetched, _State.FETCHED)
