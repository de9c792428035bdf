"""A snapshot's results, each read from the database, or computed if it is missing or stale."""

import gc
from functools import cached_property
from typing import Any

from sitemine.operations.analyses import default_runs
from sitemine.operations.corpus import Corpus, load_corpus
from sitemine.operations.memory import release_freed_memory
from sitemine.store import results
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database


class SiteResults:
    """The analyses share one loading of the pages, and one counting of their words."""

    def __init__(self, database: Database, crawl: Crawl, *, links: bool = True) -> None:
        """Without `links`, the corpus loads faster and its pages have none."""
        self.database = database
        self.crawl = crawl
        self._links = links
        self._runs = default_runs()
        self._results: dict[str, Any] = {}

    @cached_property
    def corpus(self) -> Corpus:
        return load_corpus(self.database, self.crawl, links=self._links)

    def forget_pages(self) -> None:
        """Free their memory, once the analyses are done."""
        if vars(self).pop("corpus", None):
            gc.collect()
            release_freed_memory()

    def get(self, name: str) -> Any:
        """The result of the analysis with that name."""
        if name not in self._results:
            run = self._runs[name]
            with self.database.read(self.crawl) as connection:
                saved = results.latest(connection, self.crawl, name)
                found = run.load(saved, self.crawl) if saved else None
            self._results[name] = run.compute(self) if found is None else found
        return self._results[name]

    def put(self, name: str, result: object) -> None:
        """Use a result that was computed with other options than the default ones."""
        self._results[name] = result

    def is_saved(self, name: str) -> bool:
        """Whether the database has a result of the analysis, whatever its options."""
        with self.database.read(self.crawl) as connection:
            return results.latest(connection, self.crawl, name) is not None
