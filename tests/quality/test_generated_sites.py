"""Blogs, shops and translated sites from real generators, with seeds that nothing was fitted on."""

import json
import runpy
from itertools import combinations

import pytest

from tests.support import needs
from training import generated


@pytest.fixture
def stored(work):
    """Import a new site. Gives a function for the score and root of its map, and the truth."""
    score = runpy.run_path(str(needs.shared_data() / "tools" / "score_sitemap.py"))["score"]

    def store(name, seed):
        if name.startswith("hugo"):
            needs.program("hugo")
        site = f"https://seed{seed}.test/"
        truth = generated.build(name, work.folder / str(seed), seed=seed)
        work.sitemine("import", str(seed), "--base-url", site)

        def mapped(*options):
            site_map = work.json("map", "--site", site, *options)
            return score(truth, site_map)["ancestor_f1"], site_map["root"]

        return mapped, truth

    return store


def nodes(node):
    yield node
    for child in node["children"]:
        yield from nodes(child)


FLOORS = {
    "pelican-blog": 0.95,
    "pelican-dated": 0.95,
    "hugo-blog": 0.95,
    "hugo-shop": 0.95,
    "hugo-languages": 0.95,
}


@pytest.mark.parametrize("name", FLOORS)
def test_the_map_is_the_one_intended(stored, name):
    score, root = stored(name, 7)[0]()
    assert score >= FLOORS[name]
    assert not [node["url"] for node in nodes(root) if "/page/" in (node["url"] or "")]
    assert not [node["title"] for node in nodes(root) if " | " in node["title"]]


@pytest.mark.parametrize("name", ["mkdocs-headings", "mkdocs-material"])
def test_menu_headings_without_a_page_are_sections(stored, name):
    score, root = stored(name, 7)[0]()
    assert score >= 0.95
    found = {node["title"]: node["page_count"] for node in nodes(root) if node["url"] is None}
    assert found == {title: len(paths) for title, paths in generated.headings(name, seed=7).items()}


def test_a_profile_learned_on_one_shop_serves_another(work, stored):
    """Without breadcrumbs, a product could as well belong to its brand."""
    _, truth = stored("hugo-shop-plain", 7)
    leaders = sorted({truth[page] for page in truth if page.startswith("products/")})
    sections = ([leader, *(page for page in truth if truth[page] == leader)] for leader in leaders)
    work.write("examples.txt", "\n\n".join("\n".join(f"/{p}" for p in s) for s in sections))
    work.sitemine("learn", "examples.txt", "-o", "shop.json")
    mapped, truth = stored("hugo-shop-plain", 8)
    assert mapped("--profile", "shop.json")[0] >= max(0.95, mapped()[0])

    def sections_f1(*options):
        """Over the pairs of products that share a section."""
        root = mapped("--method", "classic", *options)[1]
        section = {
            url.split("/", 3)[3]: n for n, node in enumerate(nodes(root)) for url in node["pages"]
        }
        pairs = list(combinations([page for page in truth if page.startswith("products/")], 2))
        found, true = ({(a, b) for a, b in pairs if key[a] == key[b]} for key in (section, truth))
        return 2 * len(found & true) / (len(found) + len(true))

    assert sections_f1("--profile", "shop.json") >= 0.9
    learned = json.loads((work.folder / "shop.json").read_text())
    work.write("apart.json", json.dumps(learned | {"together": {"bias": -1}}))
    assert sections_f1("--profile", "apart.json") == 0
