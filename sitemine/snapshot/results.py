"""A snapshot's results, each read from the database, or computed if it is missing or stale."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, TypeVar

from sitemine.registry import FEATURES
from sitemine.registry.tabs import Tab
from sitemine.runtime.memory import release_freed_memory
from sitemine.snapshot.corpus import Corpus, load_corpus
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.results import analyses
from sitemine.store.results.analyses import SavedResult

# Collecting garbage takes a fiftieth of a small report's time, and frees little.
_PAGES_WORTH_COLLECTING = 5000


class SiteResults:
    """The analyses share one loading of the pages, and one counting of their words."""

    def __init__(self, database: Database, crawl: Crawl) -> None:
        self.database = database
        self.crawl = crawl
        self._runs = default_runs()
        self._results: dict[str, Any] = {}

    @cached_property
    def corpus(self) -> Corpus:
        return load_corpus(self.database, self.crawl)

    def forget_pages(self) -> None:
        """Free their memory, once the analyses are done."""
        corpus = vars(self).pop("corpus", None)
        if corpus and len(corpus.pages) >= _PAGES_WORTH_COLLECTING:
            del corpus
            gc.collect()
            release_freed_memory()

    def get(self, name: str) -> Any:
        """The result of the analysis with that name."""
        if name not in self._results:
            run = self._runs[name]
            with self.database.read(self.crawl) as connection:
                saved = analyses.latest(connection, self.crawl, name)
                found = run.load(saved, self.crawl) if saved else None
            self._results[name] = run.compute(self) if found is None else found
        return self._results[name]

    def put(self, name: str, result: object) -> None:
        """Use a result that was computed with other options than the default ones."""
        self._results[name] = result

    def is_saved(self, name: str) -> bool:
        """Whether the database has a result of the analysis, whatever its options."""
        with self.database.read(self.crawl) as connection:
            return analyses.latest(connection, self.crawl, name) is not None


_T = TypeVar("_T")


@dataclass(frozen=True, slots=True, kw_only=True)
class DefaultRun(Generic[_T]):
    """The analysis of one whole site with default options, which the report and SQL use."""

    views: tuple[str, ...]
    """A query that names one of these runs the analysis first, unless a result is saved."""
    compute: Callable[["SiteResults"], _T]
    """Computes the result, and saves it."""
    load: Callable[[SavedResult, Crawl], _T | None]
    """Reads a saved result back. None if its options make it unfit for the report."""
    activity: str
    """Shown beside the report's spinner."""
    tabs: tuple[Tab, ...] = ()
    order: int = 100
    """Analyses run, and their tabs stand, in this order and then by name."""


def default_runs() -> dict[str, DefaultRun[Any]]:
    """Each feature's default run, by the kind of its result, in the order in which they run."""
    runs = {
        feature.result: import_module(f"sitemine.{feature.package}.run").DEFAULT_RUN
        for feature in FEATURES
        if feature.result
    }
    return dict(sorted(runs.items(), key=lambda pair: (pair[1].order, pair[0])))
