import re
import sqlite3
from contextlib import closing
from urllib.parse import unquote

from tests.support import cms


def stored(work, site):
    paths = work.column("SELECT url FROM pages WHERE word_count > 5")
    return {unquote(site.url + path[1:]) for path in paths}


def test_wordpress_behind_each_gate(work):
    gates = {
        "basic": ["--auth", "stage:secret", "--max-pages", 5],
        "cookie": ["--cookie", "staging=letmein", "--max-pages", 5],
        "login": ["--login", "admin:trial-pass", "-s", "ROBOTSTXT_OBEY=False"],
    }
    with cms.running("wordpress") as site:
        for gate, options in gates.items():
            (site.folder / "gate").write_text(gate)
            assert options[0] in work.sitemine("crawl", site.url, status=1).stderr
            work.sitemine("crawl", site.url, *options)
            assert len(work.pages) >= 5
        assert site.urls_of("post") <= stored(work, site)
        assert not re.search("action=|nonce|GET /wp-admin", site.log)
    assert {"action", "admin-area"} < set(work.skipped.values())


def test_mediawiki_as_its_administrator(work):
    def rows(site):
        with closing(sqlite3.connect(site.folder / "data" / "my_wiki.sqlite")) as wiki:
            tables = ("page", "revision", "logging", "watchlist")
            return [wiki.execute(f"SELECT count(*) FROM {name}").fetchone() for name in tables]

    with cms.running("mediawiki") as site:
        before = rows(site)
        forms = ("--exclude", "action=edit", "--exclude", "Special:*/", "--exclude", "oldid=")
        login = ("--login", "Admin:trial-pass-123", "-s", "SITEMINE_SCOPE=/")
        work.sitemine("crawl", site.url, *login, *forms)
        assert set(map(unquote, site.urls_of("article"))) <= stored(work, site)
        assert not re.search("Logout|token=|action=(delete|watch|rollback|purge)", site.log)
        assert rows(site) == before
    # Only a page that was served to a user who is logged in has this link.
    signed_in = work.column(
        "SELECT DISTINCT source_url FROM links WHERE target_url LIKE '%Logout%'"
    )
    assert signed_in == work.column("SELECT url FROM pages WHERE status = 200")
