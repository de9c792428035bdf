"""What menus, breadcrumbs and categories declare, whatever their markup."""

import random

import pytest

import sitemine
from tests.support.corpus import made_up_words, shape

MENU = {"Services": ["Etching", "Plating"], "Company": ["History", "People"]}
NESTED = {"Home": [{name: entries} for name, entries in MENU.items()]}


def a(name, path=None):
    return f'<a href="{path or ("/" if name == "Home" else f"/{name.lower()}")}">{name}</a>'


def html(name, body="", *, menu="", head=""):
    words = " ".join(made_up_words(random.Random(name), 60))
    text = body or f"<p>{words.capitalize()}.</p>"
    return f"<title>{name}</title>{head}<nav>{menu}</nav><main><h1>{name}</h1>{text}</main>"


def cards(names):
    return "".join(f"<article><h2>{a(name)}</h2><p>Of {name}.</p></article>" for name in names)


def trail(*names):
    return f'<ol class="breadcrumb">{"".join(f"<li>{a(name)}" for name in ("Home", *names))}</ol>'


def site(names, menu):
    return {"/" if n == "Home" else f"/{n.lower()}": html(n, menu=menu) for n in ("Home", *names)}


@pytest.fixture
def mapped(work):
    def root(pages):
        work.store(pages)
        return sitemine.open(work.db).site_map().root

    return root


def parents(root):
    return {child.title: part.title for _, part in root.walk() for child in part.children}


def drop_down(name, entries):
    items = "".join(f'<div class="entry">{a(entry)}</div>' for entry in entries)
    return f'<div class="folder">{a(name)}<div class="dropdown">{items}</div></div>'


def mega_menu(name, entries):
    items = "".join(f"<li>{a(entry)}</li>" for entry in entries)
    return f'<ul><li>{a(name)}<div class="mega"><div class="col"><ul>{items}</ul></div></div></ul>'


@pytest.mark.parametrize("markup", [drop_down, mega_menu])
def test_a_menu_is_a_tree_whatever_its_markup(mapped, markup):
    menu = "".join(markup(name, entries) for name, entries in MENU.items())
    root = mapped(site([*MENU, *MENU["Services"], *MENU["Company"]], menu))
    assert shape(root) == NESTED
    assert {section.placed_by for depth, section in root.walk() if depth} == {"menu"}


def test_a_heading_that_links_to_its_first_entry_is_a_section_with_no_page(mapped):
    menu = "".join(
        f"<li>{a(name, f'/{first.lower()}')}<ul><li>{a(first)}</li><li>{a(second)}</li></ul></li>"
        for name, (first, second) in MENU.items()
    )
    root = mapped(site([*MENU["Services"], *MENU["Company"]], f"<ul>{menu}</ul>"))
    assert shape(root) == NESTED
    assert [(s.url, s.placed_by, s.is_made) for s in root.children] == [(None, "menu", False)] * 2


def test_a_link_that_skips_to_the_content_is_no_heading(mapped):
    menu = f"<ul>{''.join(f'<li>{a(name)}</li>' for name in MENU)}</ul>"
    skip = '<div class="site"><a href="#content">Skip to content</a><nav>'
    pages = site([*MENU, "Terms"], menu)
    root = mapped({path: page.replace("<nav>", skip) for path, page in pages.items()})
    assert shape(root) == {"Home": [*MENU, "Terms"]}


def test_a_full_breadcrumb_beats_a_page_that_lists_everything(mapped):
    goods = {"Mugs": ["Blue", "Red", "Tall"], "Jugs": ["Wide", "Small", "Old"]}
    pages = {"/": html("Home", cards(["Shop"]))}
    pages["/shop"] = html("Shop", trail() + cards([*goods["Mugs"], *goods["Jugs"]]))
    for kind, names in goods.items():
        pages[f"/{kind.lower()}"] = html(kind, trail("Shop") + cards(names))
        pages |= {
            f"/{n.lower()}": html(n).replace("<h1>", trail("Shop", kind) + "<h1>") for n in names
        }
    found = parents(mapped(pages))
    assert {name: found[name] for name in ("Mugs", "Red", "Old")} == {
        "Mugs": "Shop",
        "Red": "Mugs",
        "Old": "Jugs",
    }


def test_the_trail_of_a_copy_counts_for_its_original(mapped):
    names = ["Blue", "Red", "Tall", "Wide"]
    copies = [f"/mugs/{name.lower()}" for name in names[:2]]
    pages = site(names, "") | {"/": html("Home", cards(["Mugs", *names])), "/mugs": html("Mugs")}
    for name, path in zip(names, copies, strict=False):
        canonical = f'<link rel="canonical" href="/{name.lower()}">'
        pages[path] = html(name, head=canonical).replace("<main>", trail("Mugs") + "<main>")
    root = mapped(pages)
    assert root.page_count == 6
    assert [parents(root)[name] for name in names] == ["Mugs", "Mugs", "Home", "Home"]


def test_a_post_goes_to_its_first_category_and_categories_stay_side_by_side(mapped):
    posts = {
        "Tiramisu": ["Cakes", "Italian"],
        "Cassata": ["Cakes", "Italian"],
        "Panettone": ["Cakes", "Italian"],
        "Risotto": ["Italian"],
        "Lasagne": ["Italian"],
        "Gnocchi": ["Italian"],
    }
    menu = f"<ul><li>{a('Italian')}</li><li>{a('Cakes')}</li></ul>"
    pages = {"/": html("Home", cards(posts), menu=menu)}
    for kind in ("Cakes", "Italian"):
        held = [post for post, kinds in posts.items() if kind in kinds]
        pages[f"/{kind.lower()}"] = html(kind, cards(held), menu=menu)
    for day, (post, kinds) in enumerate(posts.items(), 1):
        filed = ", ".join(a(kind).replace("<a", '<a rel="category tag"') for kind in kinds)
        date = f'<meta property="article:published_time" content="2024-05-0{day}">'
        page = html(post, menu=menu, head=date)
        pages[f"/{post.lower()}"] = page.replace("</h1>", f"</h1><p>In {filed}</p>")
    expected = {post: kinds[0] for post, kinds in posts.items()}
    assert parents(mapped(pages)) == expected | {"Cakes": "Home", "Italian": "Home"}


def test_later_pages_that_only_a_pager_joins_are_no_sections(mapped):
    names = [f"Topic{number}" for number in range(24)]
    paths = ["/forum", "/list_1.html", "/list_2.html"]
    pager = "<div class=pager>" + " ".join(a(str(n), p) for n, p in enumerate(paths, 1)) + "</div>"
    pages = site(names, a("Forum"))
    for at, path in enumerate(paths):
        pages[path] = html("Forum", cards(names[8 * at : 8 * at + 8]) + pager, menu=a("Forum"))
    [forum] = mapped(pages).children
    assert (forum.title, sorted(shape(forum)["Forum"])) == ("Forum", sorted(names))
