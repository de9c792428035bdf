"""Languages, dates, entities and tools, from a site's pages to its views and exports."""

import json
from datetime import UTC, datetime
from email.utils import format_datetime

from tests.support.server import Reply, page

SPANISH = "El horno se calienta despacio durante toda la noche, y las piezas salen por la tarde."
ENGLISH = "The kiln warms slowly all through the night, and the pots come out in the afternoon."
OFFER = {"@type": "Product", "name": "Jug", "offers": {"price": "24.00", "priceCurrency": "GBP"}}
JUG = f'<script type="application/ld+json">{json.dumps(OFFER)}</script>'
OLD = {"Last-Modified": "Mon, 02 Mar 2020 10:00:00 GMT"}


def declared(title, body, head="", lang="en"):
    return page(title, body=body, head=head).replace("<html>", f'<html lang="{lang}">')


def changed(date):
    return f'<meta property="article:modified_time" content="{date}">'


def sitemap(dates):
    entries = (f"<url><loc>{u}</loc><lastmod>{date}</lastmod></url>" for u, date in dates.items())
    return f"<urlset>{''.join(entries)}</urlset>"


def by_path(work, column):
    found = work.mapping(f"SELECT url, {column} FROM pages WHERE status = 200")
    return {url.removeprefix("https://site.test"): value for url, value in found.items()}


def test_the_language_is_the_texts_and_a_short_page_has_its_sites(work):
    pages = {f"/{n}": declared(f"Horno {n}", f"<p>{SPANISH} {n}</p>") for n in range(3)}
    work.store(pages | {"/en": declared("Kiln", ENGLISH), "/short": declared("Horno", "24 €")})
    assert by_path(work, "language") == dict.fromkeys([*pages, "/short"], "es") | {"/en": "en"}
    assert set(work.column("SELECT lang FROM pages")) == {"en"}


def test_keywords_have_no_stop_word_of_either_language_and_no_markup(work):
    both = (
        f"<p>{ENGLISH} {ENGLISH}</p><p>{SPANISH} Pero no hay que abrir con prisa, porque "
        "cuando una de ellas está muy caliente se rompe sin más, como todos los vidrios.</p>"
    )
    head = '<meta name="description" content="&lt;strong&gt;Kilns&lt;/strong&gt;&amp;nbsp;here">'
    work.store({"/": declared("Kilns", both, head)})
    keywords = {word.lower() for word in work.json("map")["root"]["keywords"]}
    assert len(keywords) == 5
    assert keywords.isdisjoint({"strong", "nbsp", "the", "la", "se", "las", "el"})


def test_a_date_comes_from_the_page_then_the_sitemap_then_the_header(work, serve):
    server = serve(
        {
            "/": Reply(page("Home", "/a", "/b", "/c", head=changed("2024-05-06")), headers=OLD),
            "/a": Reply(page("A"), headers=OLD),
            "/b": Reply(page("B"), headers=OLD),
            "/c": page("C"),
            "/sitemap.xml": sitemap({"/": "2022-01-01", "/a": "2022-01-02T03:04:05+01:00"}),
        }
    )
    work.sitemine("crawl", server.url)
    assert by_path(work, "modified_at") == {
        "/": "2024-05-06",
        "/a": "2022-01-02T02:04:05Z",
        "/b": "2020-03-02T10:00:00Z",
        "/c": None,
    }


def test_a_date_that_is_always_now_is_no_date(work, serve):
    now = datetime.now(UTC)
    fresh = {"Last-Modified": format_datetime(now, usegmt=True)}
    routes = {
        path: Reply(page(path, "/a", "/b", head=changed(now.isoformat())), headers=headers)
        for path, headers in {"/": fresh, "/a": fresh, "/b": OLD}.items()
    }
    server = serve(routes | {"/sitemap.xml": sitemap(dict.fromkeys(routes, now.date()))})
    work.sitemine("crawl", server.url)
    assert by_path(work, "modified_at") == {"/": None, "/a": None, "/b": "2020-03-02T10:00:00Z"}


def test_an_offer_reaches_the_view_the_export_and_the_inventory(either):
    either.store({"/jug": declared("Jug", ENGLISH, JUG + changed("2024-05-06"))})
    [(*row, data)] = either.rows("SELECT type, name, price, currency, data FROM entities")
    assert (row, json.loads(data)) == (["Product", "Jug", 24, "GBP"], OFFER)
    (exported,), (listed,) = either.json("export"), either.json("inventory")["pages"]
    for found in (exported, listed):
        assert (found["modified_at"], found["language"]) == ("2024-05-06", "en")
        assert found["entities"] == [
            {"type": "Product", "name": "Jug", "price": 24, "currency": "GBP"}
        ]
    header, *_ = either.sitemine("export", "--format", "csv").stdout.splitlines()
    assert header.endswith("modified_at,language,offer_price,offer_currency,offer_availability")


def test_a_shops_tools_its_error_page_and_its_copies(work):
    def framed(title, body, head=""):
        footer = "".join(f"<div>Notice number {n}: {SPANISH}</div>" for n in range(9))
        return declared(
            title, f"<main><h1>{title}</h1>{body}</main><footer>{footer}</footer>", head
        )

    tools = ["/cart", "/account/login", "/login.php?action=create_account", "/search", "/?s=jug"]
    about = "".join(f"<p>{ENGLISH} {n}</p>" for n in range(8))
    canonical = '<link rel="canonical" href="/products/jug">'
    work.store(
        {
            path: framed(f"Tool {path}", f"<p>Fill in the form at {path} to go on.</p>")
            for path in tools
        }
        | {
            "/": page("Home", *tools),
            "/register": framed("Register for a course", about.replace("kiln", "class")),
            "/basket/willow": framed(
                "Willow basket", f"<p>A basket for four, at £45.</p><p>{SPANISH * 3}</p>"
            ),
            "/missing": framed("404", "<p>Page not found</p>"),
            "/products/jug": framed("Jug", about, canonical),
            **{
                f"/collections/{name}/products/jug": framed(
                    "Jug", f"{about}<p>Back to {name}</p>", canonical
                )
                for name in ("all", "blue")
            },
        }
    )
    roles = by_path(work, "coalesce(role, note)")
    assert {path: roles[path] for path in tools} == dict.fromkeys(tools, "utility")
    assert roles["/register"] == roles["/basket/willow"] == "content"
    assert roles["/missing"] == "soft-404"
    assert [row["url"] for row in work.json("export") if row["title"] == "Jug"] == [
        "https://site.test/products/jug"
    ]


def test_the_audit_names_an_empty_first_title(work):
    work.store({"/": "<title></title><title>Glazes</title><h1>Glazes</h1>"})
    work.sitemine("audit")
    causes = work.column("SELECT cause FROM findings WHERE kind = 'missing-title'")
    assert causes == ["the first <title> is empty"]


def test_a_folder_that_only_routes_names_no_section(work):
    paths = [f"/{top}/{n}" for top in ("node", "index.php", "glazes") for n in ("a", "b", "c")]
    work.store({"/": page("Home", *paths)} | {path: page(f"On {path}") for path in paths})
    sections = work.json("map")["root"]["children"]
    assert [section["title"] for section in sections if section["children"]] == ["Glazes"]


def test_the_first_product_to_sell_out_is_a_change_and_so_is_its_return(work):
    def jug(number, is_left):
        stock = f'<p class="stock">{"In stock" if is_left else "Sold out"}</p>'
        about = f'<div class="about"><p>{ENGLISH} It holds {number} litres.</p></div>'
        return declared(f"Jug {number}", f"<h1>Jug {number}</h1>{stock}{about}")

    for run, sold_out in enumerate((None, 3, None)):
        work.store({f"/{number}": jug(number, number != sold_out) for number in range(40)})
        edited = work.json("changes")["edited"]
        assert ["https://site.test/3" in str(change) for change in edited] == [True] * bool(run)
