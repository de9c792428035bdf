import json
import random

import pytest

import sitemine
from sitemine_analysis.sitemap.auto import described_candidates
from sitemine_analysis.sitemap.build import build_site_map
from sitemine_analysis.sitemap.classic import arrange
from sitemine_analysis.sitemap.describe import describe
from sitemine_analysis.sitemap.model import DEEPEST, Method, Ranking
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.profile import default_profile
from sitemine_analysis.sitemap.site import Site
from tests.support.corpus import SITE, made_up_words, pages_of, shape
from tests.support.server import page

TREE = {"Home": ["Tea", "Coffee"], "Tea": ["White", "Green"], "Coffee": ["Mocha", "Latte"]}
PARENT = {child: parent for parent, children in TREE.items() for child in children}
EXPECTED = {"Home": [{"Tea": ["White", "Green"]}, {"Coffee": ["Mocha", "Latte"]}]}
IN_ORDER = ["Home", "Tea", "White", "Green", "Coffee", "Mocha", "Latte"]


def flat(name):
    return "/" if name == "Home" else f"/{name}"


def above(name):
    return [*above(PARENT[name]), PARENT[name]] if name in PARENT else []


def link(name):
    return f'<a href="{flat(name)}">{name}</a>'


def nested(name):
    items = "".join(f"<li>{link(child)}{nested(child)}</li>" for child in TREE.get(name, []))
    return f"<ul>{items}</ul>" if items else ""


def up_link(name):
    return f'<link rel="up" href="{flat(PARENT[name])}">' if name in PARENT else ""


def marked_trail(name):
    return f'<ol class="breadcrumb">{"".join(f"<li>{link(step)}" for step in above(name))}</ol>'


def plain_trail(name):
    return f"<p>{' › '.join([*map(link, above(name)), name])}</p>"


def structured_trail(name):
    steps = [{"position": n, "item": flat(step)} for n, step in enumerate(above(name))]
    data = json.dumps({"@type": "BreadcrumbList", "itemListElement": steps})
    return f'<script type="application/ld+json">{data}</script>'


def mapped(html_by_path, home="/", **options):
    return build_site_map(pages_of(html_by_path), home=SITE + home, **options)


@pytest.mark.parametrize("hint", [up_link, marked_trail, plain_trail, structured_trail])
def test_a_declared_parent_beats_a_home_page_that_lists_everything(hint):
    site = {flat(name): page(name, body=hint(name)) for name in IN_ORDER}
    site["/"] = page("Home", *map(flat, IN_ORDER))
    assert shape(mapped(site)) == EXPECTED


@pytest.mark.parametrize(
    "body",
    [
        nested,
        lambda name: f"<nav>{nested('Home')}</nav>",
        lambda name: nested(name) * (name == "Home"),
    ],
    ids=["contents-of-each-section", "menu", "contents-of-the-site"],
)
def test_lists_give_the_hierarchy_and_the_authors_order(body):
    assert shape(mapped({flat(name): page(name, body=body(name)) for name in IN_ORDER})) == EXPECTED


def test_next_links_give_the_order():
    following = dict(zip(IN_ORDER, [*IN_ORDER[1:], "Home"], strict=True))
    site = {
        flat(name): page(
            name, head=f'{up_link(name)}<link rel="next" href="{flat(following[name])}">'
        )
        for name in IN_ORDER
    }
    assert shape(mapped(site)) == EXPECTED


def test_folders_make_sections_with_or_without_an_index_page():
    paths = [
        "/",
        "/tea/",
        "/tea/10",
        "/tea/9",
        "/milk.html",
        "/milk/oat",
        "/old-news/a",
        "/old-news/b",
    ]
    root = mapped({path: page(path) for path in paths})
    assert shape(root) == {
        "/": [
            {"/milk.html": ["/milk/oat"]},
            {"Old news": ["/old-news/a", "/old-news/b"]},
            {"/tea/": ["/tea/9", "/tea/10"]},
        ]
    }
    assert root.children[1].url is None


def test_up_links_that_loop_or_chain_forever_still_give_a_tree():
    site = {
        f"/{n}": page(f"P{n}", head=f'<link rel="up" href="/{(n - 1) % 1200}">')
        for n in range(1200)
    }
    root = mapped(site | {"/": page("Home")})
    assert root.page_count == 1201
    assert max(depth for depth, _ in root.walk()) <= DEEPEST


def test_a_trail_with_no_markup_is_known_by_how_it_grows():
    tree = {"a": "", "b": "", "a1": "a", "b1": "a", "x": "a a1", "y": "a a1", "z": "a b1"}
    site = {
        f"/{name}": page(name, body=f"<div class=q>{' '.join(map(link, steps.split()))}</div>")
        for name, steps in tree.items()
    }
    site["/"] = page("Home", *site)
    assert shape(mapped(site)) == {"Home": [{"a": [{"a1": ["x", "y"]}, {"b1": ["z"]}]}, "b"]}


def test_later_pages_of_a_listing_stay_with_the_first():
    root = mapped(
        {
            "/": page("Home", "/news/"),
            "/news/": page("News", "/p1", "/p2", "/news/page/2/"),
            "/news/page/2/": page("News - page 2", "/p3", "/p4"),
            **{f"/p{n}": page(f"/p{n}") for n in range(1, 5)},
        }
    )
    assert shape(root) == {"Home": [{"News": ["/p1", "/p2", "/p3", "/p4"]}]}
    assert len(root.children[0].pages) == 2


def long_run(title):
    chance = random.Random(0)
    words = [made_up_words(chance, 30) for _ in range(3)]
    site = {
        f"/p{n}": page(
            title(words[n % 3], *made_up_words(chance, 1)),
            body=" ".join(chance.choices(words[n % 3], k=40)),
        )
        for n in range(45)
    }
    return mapped(site | {"/": page("Home", *site)})


def test_a_long_flat_run_is_split_by_topic_for_reading():
    root = long_run(lambda words, own: f"{words[0]} {own}")
    assert len(root.children) == 45
    groups = root.by_topic().children
    topics = [{int(c.url.rpartition("p")[2]) % 3 for c in group.children} for group in groups]
    assert sorted(map(sorted, topics)) == [[0], [1], [2]]
    assert all(group.is_made and group.summary and group.keywords for group in groups)


def test_no_group_is_made_for_a_word_that_the_titles_do_not_name():
    assert len(long_run(lambda _, own: own).by_topic().children) == 45


def test_classic_leaders_and_breadth_first_tree():
    pages = pages_of(
        {
            "/": page("Home", "/tea/index.html", "/cups/b"),
            "/tea/index.html": page("Tea", "/tea/green/x", "/cups/b", "/tea/popular"),
            "/tea/popular": page("Popular"),
            "/tea/green/x": page("Green", "/tea/popular", "/up/"),
            "/cups/a": page("Cup A", "/tea/popular"),
            "/cups/b": page("Cup B"),
            "/up/": page("Only an upward link leads here"),
        }
    )
    site = Site(pages, f"{SITE}/")
    sections = {}
    for url, number in site.numbers.items():
        sections.setdefault(url.rpartition("/")[0], []).append(number)
    root = describe(site, arrange(site, list(sections.values())), Ranking.CENTROID)
    assert shape(root) == {"Home": ["Cup B", {"Tea": ["Green"]}, "Only an upward link leads here"]}
    assert [entry.title for entry in root.children[1].pages] == ["Tea", "Popular"]


@pytest.mark.parametrize("method", Method)
class TestEveryMethod:
    def test_the_order_of_pages_changes_nothing(self, method, sample_site):
        pages = pages_of(sample_site)
        shuffled = random.Random(1).sample(pages, len(pages))
        first, second = (
            build_site_map(p, home=f"{SITE}/index.html", method=method) for p in (pages, shuffled)
        )
        assert first == second

    def test_blank_pages_with_no_home(self, method):
        root = mapped({"/a": "", "/b/c": ""}, method=method)
        assert (root.url, root.title, root.page_count, root.summary) == (
            None,
            "site.test",
            2,
            "[A; C.]",
        )

    def test_no_pages(self, method):
        with pytest.raises(ValueError, match="at least one page"):
            build_site_map([], home=None, method=method)


def test_the_posts_of_a_small_blog_stay_together(work):
    names = "garden river copper winter market bridge lantern harbour meadow engine violet saddle"
    posts = [
        (f"/posts/{n}/", n, ("travel", "food", "books")[at % 3])
        for at, n in enumerate(names.split())
    ]

    def a(href, text):
        return f'<a href="{href}">{text}</a>'

    def teasers(some):
        return "".join(
            f"<article><h2>{a(url, name)}</h2><p>Of {name}.</p></article>" for url, name, _ in some
        )

    bodies = {
        "/": ("Jo writes", teasers(posts[:4]) + a("/page/2/", "Older")),
        "/page/2/": (
            "Jo writes, page 2",
            teasers(posts[4:8]) + a("/", "Newer") + a("/page/3/", "Older"),
        ),
        "/page/3/": ("Jo writes, page 3", teasers(posts[8:]) + a("/page/2/", "Newer")),
        "/archive/": ("Archive", "".join(f"<li>{a(url, name)}" for url, name, _ in posts)),
        "/tags/": ("Tags", "".join(f"<li>{a(f'/tags/{t}/', t)}" for *_, t in posts[:3])),
        **{f"/tags/{t}/": (t, teasers(posts[at::3])) for at, (*_, t) in enumerate(posts[:3])},
        **{url: (name, f"<p>Of {name}.</p>{a(f'/tags/{t}/', t)}") for url, name, t in posts},
    }
    menu = a("/", "Home") + a("/tags/", "Tags") + a("/archive/", "Archive")
    work.store(
        {
            path: f"<title>{title} - Jo</title><nav>{menu}</nav><main><h1>{title}</h1>{body}</main>"
            for path, (title, body) in bodies.items()
        }
    )
    root = sitemine.open(work.db).site_map().root
    sections = root.top_sections()
    assert len({sections[SITE + url].title for url, *_ in posts}) == 1


def test_a_page_that_recommends_other_manuals_does_not_adopt_them():
    manuals = ["/tutorial/", "/library/", "/reference/", "/install/"]
    html = {"/": page("Docs", body="".join(f'<p><a href="{m}">Read</a>' for m in manuals))}
    for manual in manuals:
        chapters = [f"{manual}{name}" for name in ("first", "second", "last")]
        html[manual] = page(manual, *chapters)
        html |= {chapter: page(chapter) for chapter in chapters}
    html["/tutorial/last"] = page("What next?", *manuals[1:])
    site = Site(pages_of(html), f"{SITE}/")
    pairs, features = described_candidates(Survey(site), default_profile())
    marked = features["folder.uproots"] > 0
    assert {site.pages[child].url for child in pairs.child[marked]} == {
        SITE + m for m in manuals[1:]
    }
    assert {site.pages[parent].title for parent in pairs.parent[marked]} == {"What next?"}
    assert {section.url for section in mapped(html).children} == {SITE + m for m in manuals}
