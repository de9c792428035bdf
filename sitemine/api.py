"""The Python API."""

import inspect
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from inspect import Parameter
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from sitemine.arguments import checked_arguments
from sitemine.errors import SitemineError, UsageError
from sitemine.features.audit.forms import AuditReport
from sitemine.features.audit.run import audit, with_sections
from sitemine.features.changes.run import compare_sites
from sitemine.features.export.run import export_roles, exported_records
from sitemine.features.inventory.run import Filters, read_statuses, take_inventory
from sitemine.features.map.forms import SiteMap, SiteMaps
from sitemine.features.map.run import MapOptions, map_site
from sitemine.features.search.run import search_site
from sitemine.features.sql.run import run_query
from sitemine.features.status.forms import Status
from sitemine.features.status.run import read_status
from sitemine.output.files import check_report_folder
from sitemine.output.formats.table import Table
from sitemine.registry.commands import Command, load_commands
from sitemine.runtime.chosen_snapshot import reading_snapshot
from sitemine.runtime.subcommand import hidden_command
from sitemine.snapshot.choice import ALL, choose_crawl, choose_crawls, warn_if_partial
from sitemine.snapshot.each_site import choose_sites
from sitemine.snapshot.figures import load_figures
from sitemine.snapshot.results import SiteResults
from sitemine.snapshot.roles import read_roles
from sitemine.store import views
from sitemine.store.backends.protocol import Parameters
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database, Location
from sitemine_analysis.sitemap.model import Limits, Method, Ranking

if TYPE_CHECKING:
    from sitemine.features.lists.forms import AnswerReport


class Mine:
    """The sites in a database. It holds no connection, so there is nothing to close."""

    def __init__(self, db: Location, site: str | None = None, snapshot: int | None = None) -> None:
        self._location, self._snapshot = os.fspath(db), snapshot
        with self._opened() as database:
            self._location, self._name = database.location, database.name
            is_open = site in (None, ALL) and snapshot is None
            self._site = site if is_open else choose_crawl(database, site).site

    def __repr__(self) -> str:
        snapshot = f", snapshot={self._snapshot}" * (self._snapshot is not None)
        return f"sitemine.open({self._name!r}, site={self._site!r}{snapshot})"

    @contextmanager
    def _opened(self) -> Iterator[Database]:
        with Database(self._location) as database, reading_snapshot(self._snapshot):
            yield database

    def pages(self) -> list[dict[str, Any]]:
        """The rows of the `pages` view, with its JSON columns decoded."""
        with self._opened() as database:
            warn_if_partial(database)
            with database.read() as connection:
                site = None if self._site == ALL else self._site
                return views.pages(connection, site, self._snapshot)

    def search(
        self, words: str, *, limit: int = 20, all_pages: bool = False
    ) -> list[dict[str, Any]]:
        """As `sitemine search`: a row for each page, with its passage, the best first."""
        with self._opened() as database:
            return search_site(database, self._site, words, limit, all_pages=all_pages).rows()

    def sql(self, query: str, parameters: Parameters = ()) -> list[dict[str, Any]]:
        """The rows of a read-only query. Its placeholders are those of sqlite3, or of psycopg."""
        with self._opened() as database:
            return run_query(database, query, parameters).to_dict()

    def audit(self, *, order_by: str | None = None) -> list[dict[str, Any]]:
        """As `sitemine audit`: a row for each finding; for all sites, with its site."""

        def of_site(crawl: Crawl) -> AuditReport:
            figures = load_figures(database, crawl.site, order_by)
            return replace(with_sections(database, crawl, audit(database, crawl)), figures=figures)

        with self._opened() as database:
            return _rows(choose_sites(database, self._site).run(of_site).table())

    def changes(
        self, *, since: int | None = None, order_by: str | None = None
    ) -> list[dict[str, Any]]:
        """As `sitemine changes`: kind, url, title, diff, moved_from, section; for all, site too."""
        with self._opened() as database:
            return _rows(compare_sites(database, self._site, since, (), order_by).table())

    def status(self) -> Status:
        """As `sitemine status`, for every site and job."""
        with self._opened() as database:
            return read_status(database)

    def inventory(
        self, *, section: str = "", role: Iterable[str] = (), status: Iterable[int | str] = ()
    ) -> list[dict[str, Any]]:
        """As `sitemine inventory`: a row for each URL."""
        roles, codes = _texts(role), _texts(status)
        filters = Filters(section, read_roles(roles) if roles else (), read_statuses(codes))
        with self._opened() as database:
            results = SiteResults(database, choose_crawl(database, self._site))
            return list(take_inventory(results, filters).to_dict()["pages"])

    def export(
        self, *, role: Iterable[str] = (), passages: bool = False, since: int | None = None
    ) -> list[dict[str, Any]]:
        """The rows of `sitemine export`."""
        roles = export_roles(_texts(role), passages=passages)
        with self._opened() as database:
            return list(
                exported_records(database, self._site, roles, passages=passages, since=since)
            )

    def report(self, out: Location = "sitemine-report") -> Path:
        """As `sitemine report`. Returns the path of its index.html."""
        from sitemine.report.run import write_report, write_reports  # Slow to import.

        check_report_folder(folder := Path(out))
        with self._opened() as database:
            chosen = choose_crawls(database, self._site)
            if self._site == ALL:
                write_reports(database, chosen, folder, map)
            else:
                write_report(database, chosen[0], folder, None, lambda step: None)
        return folder / "index.html"

    def top(self, query: str, *, combine: bool = False) -> "AnswerReport":
        """As `sitemine top --offline`: the ranked list that the stored pages give."""
        from sitemine.features.lists.forms import AnswerReport
        from sitemine.features.lists.top import answer_offline  # Slow to import.

        with self._opened() as database:
            return AnswerReport(answer_offline(database, query, self._site, combine=combine))

    def site_map(
        self,
        *,
        min_pages: int = 1,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        method: str = "auto",
        summaries: str = "centroid",
        with_noindex: bool = False,
        all_pages: bool = False,
        profile: Location | None = None,
        pins: Location | None = None,
    ) -> SiteMap | SiteMaps:
        """As `sitemine map`."""
        with checked_arguments():
            options = MapOptions(
                method=Method(method),
                limits=Limits(min_pages=min_pages, max_depth=max_depth, max_leaves=max_leaves),
                summaries=Ranking(summaries),
                with_noindex=with_noindex,
                all_pages=all_pages,
            )
        options = options.with_files(
            profile=None if profile is None else Path(profile),
            pins=None if pins is None else Path(pins),
        )
        with self._opened() as database:
            return map_site(database, self._site, options)

    if TYPE_CHECKING:
        # The analyses' methods, which are added below.
        def __getattr__(self, name: str) -> Callable[..., Any]: ...


def _texts(values: object) -> list[str]:
    """One value stands for a list of one."""
    is_many = isinstance(values, Iterable) and not isinstance(values, str)
    return list(map(str, values if is_many else [values]))  # type: ignore[call-overload]


def _rows(table: Table) -> list[dict[str, Any]]:
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def _as_method(name: str, run: Callable[..., object]) -> Callable[..., object]:
    """An analysis's function, with the database and the site taken from the `Mine`."""
    whole = inspect.signature(run)
    database, *own = whole.parameters.values()
    parameters = [p.replace(annotation=get_args(p.annotation)[0]) for p in own if p.name != "site"]
    signature = whole.replace(parameters=[Parameter("self", database.kind), *parameters])

    def method(self: Mine, *arguments: Any, **options: Any) -> object:
        signature.bind(self, *arguments, **options)
        if "site" in whole.parameters:
            options["site"] = self._site
        with self._opened() as database:
            return run(database, *arguments, **options)

    method.__name__ = name.replace("-", "_")
    method.__qualname__ = f"Mine.{method.__name__}"
    method.__doc__ = f"{inspect.getdoc(run)}\n\nAs `sitemine {name}`."
    method.__signature__ = signature  # type: ignore[attr-defined]
    return method


for _name, _command in load_commands().items():
    if isinstance(_command, Command):
        setattr(Mine, _name.replace("-", "_"), _as_method(_name, _command.run))


def open(
    db: Location | None = None, *, site: str | None = None, snapshot: int | None = None
) -> Mine:
    """Open a database. `site` and `snapshot` are as `--site` and `--snapshot`."""
    return Mine(_or_default(db), site, snapshot)


def crawl(
    url: str,
    *,
    db: Location | None = None,
    max_pages: int | None = None,
    settings: Mapping[str, object] | None = None,
) -> Mine:
    """Crawl a site, as `sitemine crawl` does, and open the result.

    The crawl runs in a subprocess, so this works in a notebook and any number of times.
    """
    db = _or_default(db)
    options = [] if max_pages is None else [f"--max-pages={max_pages}"]
    for name, value in (settings or {}).items():
        text = json.dumps(value) if isinstance(value, list | dict) else str(value)
        options.append(f"--set={name}={text}")
    command, environment = hidden_command(["crawl", *options, "--", url], os.fspath(db))
    done = subprocess.run(command, env=environment, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
        kind = UsageError if done.returncode == UsageError.exit_status else SitemineError
        raise kind(last_line or f"The crawl ended with status {done.returncode}.")
    sys.stderr.write(done.stderr)
    crawled = re.search(r"^Crawled (\S+): ", done.stderr, re.M)
    return Mine(db, crawled[1] if crawled else None)


def _or_default(db: Location | None) -> Location:
    return db or os.environ.get("SITEMINE_DB") or "sitemine.db"
