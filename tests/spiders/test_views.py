"""A kind of view that only repeats other pages is sampled."""

from urllib.parse import parse_qsl, urlencode

import pytest

from tests.support.server import Reply, page, with_etag

FACETS = {
    "colour": ["red", "blue", "green", "white", "black"],
    "size": ["small", "medium", "large", "huge"],
    "clay": ["stoneware", "porcelain", "earthenware"],
    "sort": ["price", "name", "newest"],
    "view": ["grid", "list"],
}
PRODUCTS = [
    {"n": n}
    | {
        name: values[n // (at + 1) % len(values)]
        for at, (name, values) in enumerate(FACETS.items())
    }
    for n in range(60)
]


def shop(listing):
    """1,440 listings of 60 products, with no canonical. Each says how it is filtered."""

    def answer(handler):
        path, _, query = handler.path.partition("?")
        if path.startswith("/product/"):
            return page(f"Pot {path[9:]}", listing, body=f"<p>Pot {path[9:]} is made by hand.</p>")
        if path != listing:
            return page("Home", listing) if path == "/" else Reply(status=404)
        chosen = dict(parse_qsl(query))
        filters = {k: v for k, v in chosen.items() if k not in ("sort", "view")}
        shown = [p["n"] for p in PRODUCTS if filters.items() <= p.items()]
        menu = "".join(
            f'<li><a href="?{urlencode(sorted((chosen | {name: value}).items()))}">{value}</a>'
            for name, values in FACETS.items()
            for value in values
        )
        cards = "".join(f'<li><a href="/product/{n}">Pot {n}</a> £{n + 9}' for n in shown)
        heading = f"<h1>Pots {', '.join(filters.values())}</h1><p>{len(shown)} pots</p>"
        body = f"<aside><ul>{menu}</ul></aside><main>{heading}<ul>{cards or 'Nothing fits.'}</ul>"
        return with_etag(page("Pots", body=body))(handler)

    return answer


@pytest.mark.parametrize("listing", ["/pots/", "/pots.php"])
def test_a_faceted_shop_is_not_asked_for_every_combination(work, serve, listing):
    server = serve()
    server.fallback = shop(listing)
    for _ in range(2):
        server.seen.clear()
        work.sitemine("crawl", server.url)
        assert sum(url.startswith("/product/") for url in work.pages) == 60
        assert len(server.paths) < 250
        assert "sampled" in work.skipped.values()


def test_a_view_that_is_always_a_duplicate_is_sampled(work, serve):
    routes = {"/": page("Home", *(f"/p{n}" for n in range(30)))}
    for n in range(30):
        body = f'<p>Pot {n}.</p><a href="?currency=EUR">Euro</a>'
        routes[f"/p{n}"] = routes[f"/p{n}?currency=EUR"] = page(f"Pot {n}", body=body)
    work.sitemine("crawl", serve(routes).url, "--concurrency", 1)
    assert (len(work.pages), list(work.skipped.values())) == (36, ["sampled"] * 25)


@pytest.mark.parametrize("head", ["", '<meta name="robots" content="noindex">'])
def test_pages_that_parameters_name_are_all_fetched_though_the_first_are_gone(work, serve, head):
    paths = [f"/item.php?cat={n % 3}&id={n}" for n in range(40)]
    texts = {path: f"<p>Item {n} is made by hand.</p>" for n, path in enumerate(paths)}
    routes = {path: page("Item", head=head, body=texts[path]) for path in paths[10:]}
    routes["/"] = page("Home", *paths, head=head, body="".join(texts.values()))
    work.sitemine("crawl", serve(routes).url, "--concurrency", 1)
    assert work.pages == sorted(["/", *paths])


def test_the_parameters_of_shopifys_search_and_suggestions_are_dust(work, serve):
    links = ["/jug?_pos=1&_sid=a1f3c&_ss=r", "/jug?pr_prod_strat=e5&pr_rec_id=4&pr_seq=uniform"]
    routes = {"/jug": page("Jug"), "/forum?_fid=2": page("Forum")}
    work.sitemine("crawl", serve({"/": page("Home", *links, "/forum?_fid=2"), **routes}).url)
    assert work.pages == ["/", "/forum?_fid=2", "/jug"]
