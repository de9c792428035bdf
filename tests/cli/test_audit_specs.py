"""The audit judges as search engines do."""

import pytest

from tests.support.server import page


@pytest.mark.parametrize(
    ("head", "body", "kind", "cause"),
    [
        ("", '<link rel="canonical" href="/b">', "canonical-ignored", "it is outside <head>"),
        ('<link rel="alternate" hreflang="es-419" href="/">', "", "hreflang-invalid", "es-419"),
        ('<link rel="alternate" hreflang="fil" href="/">', "", "hreflang-invalid", "fil"),
        (
            "",
            '<script type="application/ld+json">[NaN]</script>',
            "invalid-json-ld",
            "NaN is no value of JSON",
        ),
        (
            "",
            '<script type="application/ld+json">["a\nb"]</script>',
            "invalid-json-ld",
            "Invalid control character",
        ),
    ],
)
def test_markup_that_search_engines_pass_over(work, head, body, kind, cause):
    work.store({"/": page("Home", head=head, body=f"<h1>Home</h1>{body}")})
    serious = [f for f in work.json("audit")["findings"] if f["severity"] != "notice"]
    assert [(finding["kind"], finding["cause"]) for finding in serious] == [(kind, cause)]


def test_translations_in_a_sitemap(work, serve):
    def entry(path, **languages):
        links = (
            f'<xhtml:link hreflang="{c.replace("_", "-")}" href="{u}"/>'
            for c, u in languages.items()
        )
        return f"<url><loc>{path}</loc>{''.join(links)}</url>"

    entries = entry("/", en_UK="/", de="/de", fr="/fr", it="/it") + entry("/de", en="/")
    routes = {path: page(path) for path in ("/", "/de", "/it")}
    work.sitemine("crawl", serve(routes | {"/sitemap.xml": f"<urlset>{entries}</urlset>"}).url)
    work.sitemine("audit")
    assert work.rows("SELECT kind, url FROM findings WHERE kind LIKE 'hreflang%' ORDER BY 1") == [
        ("hreflang-broken", "/fr"),
        ("hreflang-invalid", "/"),
        ("hreflang-no-return", "/it"),
    ]


def test_any_means_every_kind(work):
    head = '<meta name="description" content="A pottery.">'
    work.write("site/index.html", page("Kiln", head=head, body='<img src="no.png" alt="Kiln">'))
    work.sitemine("import", "site")
    found = work.json("audit", "--fail-on", "any", status=4)["findings"]
    assert {finding["kind"] for finding in found} == {"broken-resource", "missing-h1", "thin-page"}
