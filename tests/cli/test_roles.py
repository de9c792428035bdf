"""What each role means for the commands."""

import json
import re

import pytest

import sitemine
from sitemine.store.database import Database
from sitemine.store.pages.stored_pages import openings
from tests.support.blog import blog_pages
from tests.support.corpus import SITE

BLOG = blog_pages()
HIDDEN = {path for path in BLOG if re.search("/tag/|/page/|/login/", path)}
LISTINGS = {"/", "/category/fruit/", "/category/soil-and-water/", "/category/vegetables/"}
NOINDEX = '<meta name="robots" content="noindex"></head>'


@pytest.fixture
def mine(work):
    work.store(BLOG)
    return sitemine.open(work.db)


def paths(urls):
    return {url.removeprefix(SITE) for url in urls}


def with_role(work, role):
    return paths(work.column("SELECT url FROM pages WHERE role = ?", role))


def mapped(site_map):
    return paths(entry.url for _, section in site_map.root.walk() for entry in section.pages)


def test_each_page_has_its_role(work, mine):
    assert with_role(work, "listing") == LISTINGS
    assert with_role(work, "utility") == {"/login/"}
    assert with_role(work, "archive") == HIDDEN - {"/login/"}
    assert with_role(work, "content") == BLOG.keys() - HIDDEN - LISTINGS


def test_the_map_says_what_it_leaves_out_and_can_keep_it(work, mine):
    assert mapped(mine.site_map()) == BLOG.keys() - HIDDEN
    assert mapped(mine.site_map(all_pages=True, with_noindex=True)) == BLOG.keys()
    note = work.sitemine("map", "--format", "llms").stderr
    assert re.match(r"Left out 15 archive pages \(.*\) and 1 utility page .* --all-pages", note)


def test_a_later_page_brings_its_posts_to_the_first(mine):
    sections = {section.title: section for section in mine.site_map().root.children}
    assert list(sections) == ["Vegetables", "Fruit", "Soil and water", "About us"]
    assert sections["Vegetables"].children[-1].title == "Chitting seed potatoes"


def test_topics_phrases_and_overlap_follow_the_roles(mine):
    def clustered(**options):
        found = mine.clusters(**options)
        members = (entry for cluster in found.clusters for entry in cluster.pages)
        return paths(entry.url for entry in (*members, *found.unclustered))

    assert clustered() == BLOG.keys() - HIDDEN
    assert clustered(all_pages=True) == BLOG.keys()
    assert "/tag/" not in json.dumps(mine.dig().to_dict())
    assert "/tag/spring/" in json.dumps(mine.dig(all_pages=True).to_dict())
    [twins] = mine.overlap().groups
    assert all("starting-a-compost-heap" in page.url for page in (twins, *twins.members))
    assert len(mine.overlap(all_pages=True).groups) > 1


def test_search_finds_a_post_and_not_its_teasers(mine):
    def found(words, **options):
        return paths(hit["url"] for hit in mine.search(words, **options))

    assert found("ripen indoors") == {"/2025/picking-and-keeping-pears/"}
    assert {"/", "/tag/harvest/"} < found("ripen indoors", all_pages=True)
    assert found("orchard") == found('"soft fruit"') == {"/category/fruit/"}


def test_export_writes_every_role_or_those_asked_for(work, mine):
    def exported(*options):
        lines = map(json.loads, work.sitemine("export", *options).stdout.splitlines())
        return {page["url"].removeprefix(SITE): page["role"] for page in lines}

    assert exported().keys() == BLOG.keys()
    assert exported("--role", "listing,utility") == dict.fromkeys(LISTINGS, "listing") | {
        "/login/": "utility"
    }
    assert "not 'post'" in work.sitemine("export", "--role", "post", status=2).stderr


def test_a_noindex_listing_leads_its_section_and_stays_out_of_the_sitemap(work):
    fruit = "/category/fruit/"
    work.store(BLOG | {fruit: BLOG[fruit].replace("</head>", NOINDEX)})
    site_map = sitemine.open(work.db).site_map()
    assert (SITE + fruit, 5) in [(child.url, child.page_count) for child in site_map.root.children]
    assert fruit not in site_map.sitemap_files()[0]


def test_pins_overrule_roles_in_later_snapshots_too_until_they_are_dropped(work, mine):
    pins = work.write("pins.toml", '[roles]\n"/tag/" = "listing"\n"/tag/s*r/$" = "utility"\n')
    mine.clusters()
    assert "/tag/pests/" in mapped(mine.site_map(pins=pins))
    assert f"{SITE}/tag/pests/" in str(mine.sql("SELECT url FROM cluster_pages"))
    work.store(BLOG | {"/new/": BLOG["/about/rents/"].replace("forty", "fifty")})
    assert with_role(work, "utility") == {"/login/", "/tag/summer/"}
    assert "/tag/pests/" not in mapped(mine.site_map())
    assert with_role(work, "utility") == {"/login/"}


def test_a_pin_with_no_such_role_is_refused(work, mine):
    work.write("pins.toml", '[roles]\n"/tag/" = "hidden"\n')
    error = work.sitemine("map", "--pins", "pins.toml", status=2).stderr
    assert "content, listing, archive, utility; not 'hidden'" in error


def test_a_recrawl_of_the_same_pages_keeps_their_roles(work, mine):
    work.store(BLOG)
    assert with_role(work, "listing") == LISTINGS


def test_the_reports_search_follows_the_roles(work, mine):
    with Database(work.db) as database, database.read() as connection:
        assert paths(openings(connection, 1, 10)) == BLOG.keys() - HIDDEN
