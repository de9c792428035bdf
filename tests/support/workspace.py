"""Run the real programs in an empty folder, and read the rows that they leave."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg

from tests.support.forks import ENTRY_POINTS, Forks

BIN = Path(sys.executable).parent
ROOT = Path(__file__).parents[2]
_TIMEOUT = 300


def environment(**extra):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("SITEMINE_", "SCRAPY_")) and not name.lower().endswith("_proxy")
    }
    strict = "error,ignore::ResourceWarning"
    usual = {"PYTHONWARNINGS": strict, "OPENBLAS_NUM_THREADS": "1", "SITEMINE_MODEL": "none"}
    return inherited | usual | extra


_FORKS = Forks(environment())


class Workspace:
    def __init__(self, folder, postgres_url=None):
        self.folder = folder
        self.postgres_url = postgres_url
        self.db = postgres_url or folder / "sitemine.db"

    def start(self, program, *args, env=None, **options):
        return subprocess.Popen(
            [BIN / program, *map(str, args)],
            cwd=self.folder,
            env=self._environment(env),
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def _environment(self, extra):
        # Outside the checkout there is no scrapy.cfg to name the settings.
        settings = {} if self.folder == ROOT else {"SCRAPY_SETTINGS_MODULE": "sitemine.settings"}
        settings |= {"SITEMINE_DB": self.db} if self.postgres_url else {}
        variables = environment(**settings) | (extra or {})
        return {name: value for name, value in variables.items() if value is not None}

    def _outcome(self, program, args, env, options):
        """With an environment or pipes of the test's own, the program starts from scratch."""
        if program in ENTRY_POINTS and not (env or options or _FORKS.lock.locked()):
            with _FORKS.lock:
                command = [str(BIN / program), *map(str, args)]
                return _FORKS.run(command, self.folder, self._environment(None), _TIMEOUT)
        with self.start(program, *args, env=env, **options) as process:
            try:
                out, err = process.communicate(timeout=_TIMEOUT)
            finally:
                process.kill()
        return process.returncode, out, err

    def run(self, program, *args, status=0, env=None, **options):
        returned, out, err = self._outcome(program, args, env, options)
        assert returned == status, err
        assert "Traceback" not in err, err
        return subprocess.CompletedProcess(args, status, out, err)

    def sitemine(self, *args, **options):
        return self.run("sitemine", *args, **options)

    def json(self, *args, **options):
        return json.loads(self.sitemine(*args, "--format", "json", **options).stdout)

    def scrapy(self, url, *args, **options):
        return self.run("scrapy", "crawl", "site", "-a", f"url={url}", *args, **options)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def store(self, pages, site="https://site.test"):
        """Import HTML by path, in this process, which is quicker than a crawl."""
        from sitemine.features.importing.run import import_pages

        lines = (json.dumps({"url": site + path, "html": html}) for path, html in pages.items())
        import_pages([self.write("pages.jsonl", "\n".join(lines))], None, {"SITEMINE_DB": self.db})

    def rows(self, query, *parameters):
        """Loopback origins are cut from the values, so that a test compares paths."""
        driver = psycopg if self.postgres_url else sqlite3
        with closing(driver.connect(self.db)) as connection:
            rows = connection.execute(query, *[parameters] * bool(parameters))
            return [tuple(map(_as_path, row)) for row in rows]

    def column(self, query, *parameters):
        return sorted(row[0] for row in self.rows(query, *parameters))

    def mapping(self, query, *parameters):
        return dict(self.rows(query, *parameters))

    def snapshot(self):
        """All that readers see of a crawl, but for its times and ids."""
        columns = "url, status, title, text, depth, duplicate_of, redirect_to, note"
        queries = (
            f"{columns} FROM pages",
            "* FROM links",
            "* FROM meta_tags",
            "url, reason FROM skipped",
        )
        return [sorted(self.rows(f"SELECT {query}"), key=repr) for query in queries]

    @property
    def pages(self):
        return self.column("SELECT url FROM pages")

    @property
    def skipped(self):
        return self.mapping("SELECT url, reason FROM skipped")


def _as_path(value):
    return re.sub(r"^http://127\.0\.0\.1:\d+", "", value) if isinstance(value, str) else value
