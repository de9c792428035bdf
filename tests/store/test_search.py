"""Search in any script, on each kind of database."""

import pytest

import sitemine
from sitemine.features.search.run import search_site
from sitemine.store import migrate
from sitemine.store.database import Database
from sitemine.store.migrations.versions import format_1
from sitemine.store.search import full_text
from sitemine_analysis.text.search_phrases import read_phrases
from tests.support import scripts
from tests.support.workspace import Workspace

SITE = "https://site.test/"


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def database(request, tmp_path_factory):
    url = request.getfixturevalue("new_postgres")() if request.param == "postgres" else None
    work = Workspace(tmp_path_factory.mktemp("scripts"), url)
    work.store(scripts.site())
    with Database(work.db) as opened:
        yield opened


def titles(work, query):
    return [row["title"] for row in sitemine.open(work.db).search(query)]


@pytest.mark.parametrize(("query", "names"), scripts.FOUND.items())
def test_a_query_finds_its_pages_and_marks_a_match_in_each(database, query, names):
    hits = search_site(database, None, query, 50).hits
    assert sorted(hit.title for hit in hits) == names.split()
    for hit in hits:
        assert len(hit.parts) > 1
        assert hit.snippet.strip("…") in scripts.TEXTS[hit.title]


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("topferscheibe strasse", ["Töpfer\xadscheibe", "Straße"]),
        ("ดินเผา", ["ดินเผา"]),
        ("ガラス", ["ｶﾞﾗｽ"]),
        ("كتاب فخار", ["بالكِتَابِ", "الفـــخار"]),
        ('fire ware "glaze bowl"', ["ﬁring", "ware", "glazed bowls"]),
        ("陶轮", ["陶轮"]),
        ("—", ["—"]),
    ],
)
def test_a_snippet_marks_the_pages_own_spelling(database, query, marked):
    hit, *_ = search_site(database, None, query, 50).hits
    assert list(hit.parts[1::2]) == marked
    assert len(hit.snippet) < 250


@pytest.mark.parametrize("query", ["도자기", "kiln fires", "कम"])
def test_a_scan_finds_what_the_index_does(database, query):
    with database.read() as connection:
        found = full_text.Scan(connection, 1, for_signs=False).best(read_phrases(query), 50)
    assert sorted(match.title for match in found) == scripts.FOUND[query].split()


def test_plain_pages_and_others_rank_together(either):
    filler = "Clay is dug and wedged. " * 5
    pages = {f"/{n}": f"<title>Clay {n}</title><p>{n} {filler}" for n in range(8)}
    pages |= {
        "/a": f"<title>Stone&shy;ware a</title><p>Stoneware. {filler}",
        "/b": f"<title>b</title><p>Stoneware, stoneware and stoneware. {filler}",
        "/c": f"<title>c</title><p>Stone&shy;ware and stone&shy;ware. {filler}",
        "/d": f"<title>d</title><p>Stoneware. {filler}",
    }
    either.store(pages)
    assert [title[-1] for title in titles(either, "stoneware")] == list("abcd")


def test_ordinary_english_is_indexed_once_and_sql_shows_every_pages_spelling(work):
    work.store(
        {
            "/plain": "<p>“Café” — it’s £5 © Acme™ ❤️ Heading\u200b</p><p>naïve…",
            "/odd": "<p>Glazed stone\xadware",
        }
    )
    assert work.column("SELECT terms FROM search_index_terms") == ["  \n  \n glaze stonewar "]
    query = "SELECT snippet(search_index, 2, '[', ']', '', 9) FROM search_index('glazing')"
    assert work.column(query) == ["[Glazed] stone\xadware"]


def test_a_new_main_text_and_pruning_keep_the_index_right(either):
    def page(text):
        return f"<title>{text}</title><div>页脚文字在这里</div><p>{text}是这一页的主要内容。</p>"

    either.store({"/": page("茶壶"), "/old": "<p>花瓶"})
    assert titles(either, "页脚") == ["茶壶"]
    either.store({"/": page("茶壶")} | {f"/{n}": page(f"第{n}号") for n in range(12)})
    assert titles(either, "页脚") == []
    either.sitemine("prune", "--keep", 1)
    assert not any("瓶" in terms for terms in either.column("SELECT terms FROM search_index_terms"))
    assert titles(either, "壶") == ["茶壶"]
    if not either.postgres_url:
        assert either.rows("SELECT rowid FROM search_index_lookup('瓶 OR 脚')") == []


def test_the_pages_of_format_1_are_indexed_by_its_migration(either, monkeypatch):
    def stop_at_format_1(connection):
        format_1.create(connection)
        for statement in (
            "CREATE TABLE sitemine_format (version_num VARCHAR(32) NOT NULL PRIMARY KEY)",
            "INSERT INTO sitemine_format VALUES ('1')",
            "INSERT INTO urls VALUES (1, 'https://site.test/')",
            "INSERT INTO bodies VALUES (1, '', '', '', '')",
            "INSERT INTO documents VALUES (1, '', 1, 1, '', TRUE, 3, 'Öfen', NULL, "
            "'[]', NULL, NULL, '{}', '[]', '[]', 'Glazed 茶壶')",
        ):
            connection.exec_driver_sql(statement)

    with monkeypatch.context() as patch:
        patch.setattr(migrate, "upgrade", stop_at_format_1)
        Database(either.db, create=True).close()
    Database(either.db).close()
    assert either.column("SELECT terms FROM search_index_terms") == [" ofen \n  \n glaze 茶 壶 "]
