"""Changes that cost traffic, and changes that are none."""

import pytest

from sitemine_analysis.text.times import without_relative_times
from tests.support.server import Reply, page

PATHS = ["/fails", "/hidden", "/blocked", "/copy", "/links", "/same", "/other"]


def prose(name, more=""):
    return f"<p>This is all that we know about {name}, written down with some care. {more}</p>"


def test_signals_come_first_and_can_fail_a_build(work, serve):
    routes = {path: page(path, body=prose(path)) for path in PATHS}
    routes["/links"] = page("Links", body=prose("links", 'See <a href="/same">this</a> too.'))
    server = serve({"/": page("Home", *PATHS), **routes})
    work.sitemine("crawl", server.url, "--delay", 0)
    server.routes |= {
        "/fails": Reply(status=403),
        "/hidden": page(
            "/hidden", head="<meta name=robots content=noindex>", body=prose("/hidden")
        ),
        "/robots.txt": Reply("User-agent: *\nDisallow: /blocked", type="text/plain"),
        "/copy": page("/copy", head='<link rel=canonical href="/same">', body=prose("/copy")),
        "/links": routes["/links"].replace("/same", "/other"),
    }
    work.sitemine("crawl", server.url, "--delay", 0, "--accept")
    found, url = work.json("changes"), server.url
    assert [tuple(signal.values()) for signal in found["signals"]] == [
        (f"{url}/fails", "status", 200, 403),
        (f"{url}/blocked", "indexable", True, False),
        (f"{url}/hidden", "indexable", True, False),
        (f"{url}/copy", "canonical", None, f"{url}/same"),
        (f"{url}/links", "links", [f"{url}/same"], [f"{url}/other"]),
    ]
    assert found["edited"] == []
    text = work.sitemine("changes", "--fail-on", "any", status=4).stdout
    assert text.startswith("Signals")
    assert "now kept from search engines by robots.txt" in text
    for kinds in ("signals", "status"):
        work.sitemine("changes", "--fail-on", kinds, status=4)
    work.sitemine("crawl", server.url, "--delay", 0, "--accept")
    assert work.json("changes")["signals"] == []


def test_a_page_that_repeats_an_edited_title_has_not_changed(work):
    for title in ("Green tea", "Black tea"):
        mention = f'We have also written on <a href="/tea">{title}</a> at some length.'
        work.store(
            {"/": page("Home", body=prose("us", mention)), "/tea": page(title, body=prose("tea"))}
        )
    assert work.json("changes")["edited"] == ["https://site.test/tea"]


def test_parts_of_a_page_can_be_ignored(work):
    for degrees in (12, 14):
        weather = f'<p class="weather">It is {degrees} degrees outside, and it looks like rain.</p>'
        work.store({"/": page("Home", body=prose("us", f"Seen <b>{degrees} times</b>.") + weather)})
    assert work.json("changes", "--ignore", ".weather")["edited"] == ["https://site.test/"]
    assert work.json("changes", "--ignore", ".weather", "--ignore", "//b")["edited"] == []
    assert "is not valid CSS" in work.sitemine("changes", "--ignore", "p[", status=2).stderr


@pytest.mark.parametrize(
    ("lang", "first", "second", "are_same"),
    [
        ("en", "Posted an hour ago.", "Posted 3 days ago.", True),
        ("de-AT", "Vor 1 Stunde geändert", "Vor 12 Tagen geändert", True),
        ("ru", "2 часа назад", "5 часов назад", True),
        ("en", "It takes 2 hours.", "It takes 3 hours.", False),
    ],
)
def test_time_passing_is_no_edit(lang, first, second, are_same):
    assert (without_relative_times(first, lang) == without_relative_times(second, lang)) == are_same
