import json

import pytest

from tests.support.report import unpacked
from tests.support.server import page


def test_run_crawls_maps_and_writes_the_report(work, serve, sample_site):
    done = work.sitemine("run", f"{serve(sample_site).url}/index.html", "--out", "out")
    assert "├─ Wheels and tyres  4 pages" in done.stdout
    assert done.stderr.splitlines()[-1] == f"Report: {(work.folder / 'out/index.html').resolve()}"
    assert "Measuring chain wear" in unpacked(work.folder / "out/index.html")
    assert work.rows("SELECT title, page_count FROM sections WHERE depth = 1 ORDER BY number") == [
        ("Wheels and tyres", 4),
        ("Brakes", 4),
        ("Chain and gears", 5),
    ]
    assert work.column("SELECT url FROM section_pages") == work.pages


def test_a_one_page_site(work, serve):
    assert work.sitemine("run", serve({"/": page("Alone")}).url).stdout.startswith("Alone")


def test_limits_reach_the_json_and_the_saved_result(work, sample_site):
    work.store(sample_site)
    root = work.json("map", "--max-depth", "1", "--max-leaves", "2")["root"]
    assert [(child["page_count"], child["children"]) for child in root["children"]] == [
        (4, []),
        (5, []),
    ]
    assert (root["page_count"], len(root["pages"]), root["pages"][0]) == (14, 5, root["url"])
    (parameters,) = work.column("SELECT parameters FROM analyses")
    assert json.loads(parameters)["limits"] == {"min_pages": 1, "max_depth": 1, "max_leaves": 2}


def test_the_result_does_not_depend_on_the_hash_seed(work, sample_site):
    work.store(sample_site)
    assert work.json("map", env={"PYTHONHASHSEED": "1"}) == work.json(
        "map", env={"PYTHONHASHSEED": "2"}
    )


def test_the_file_name_implies_the_format(work, sample_site):
    work.store(sample_site)
    assert work.sitemine("map", "-o", "new/map.md").stdout == ""
    assert (work.folder / "new/map.md").read_text().startswith("# [Spoke and Spanner](")


def test_noindex_pages_stay_out_unless_asked_for(work):
    text = "<p>Green tea is steamed soon after it is picked, and so it keeps its colour.</p>" * 9
    work.store(
        {
            "/": page("Home", "/a"),
            "/a": page("A", body=text, head='<meta name="robots" content="noindex">'),
        }
    )
    assert work.json("map")["root"]["page_count"] == 1
    assert work.json("map", "--with-noindex")["root"]["page_count"] == 2


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["map", "--db", "none.db"], 1, "There is no database at none.db"),
        (["map", "--site", "other.test"], 2, "has no site like"),
        (["map", "-o", "sitemine.db"], 1, "would be lost"),
        (["map", "-o", "pages.jsonl/map.html"], 1, "Cannot write"),
        (["run", "not a url", "--out", "pages.jsonl"], 1, "Cannot write"),
        (["crawl"], 2, "Name a site"),
        (["import", "pages.jsonl", "-s", "SITEMINE_CONTCT=x"], 2, "Did you mean SITEMINE_CONTACT"),
    ],
)
def test_bad_input_gets_one_line(work, arguments, status, words):
    work.store({"/": page("Kept")})
    (line,) = work.sitemine(*arguments, status=status).stderr.splitlines()
    assert words in line
    assert work.column("SELECT title FROM pages") == ["Kept"]


def test_a_larger_maps_text_names_a_few_pages_of_each_section(work):
    parts = {f"/{part}/": [f"/{part}/{n}" for n in range(20)] for part in ("jugs", "mugs")}
    pages = {path: page(f"Chapter {path[6:]} {path}") for own in parts.values() for path in own}
    pages |= {part: page(part.strip("/").title(), *own) for part, own in parts.items()}
    work.store(pages | {"/": page("Home", *parts)})
    short = work.sitemine("map").stdout
    assert (short.count("─ Chapter"), short.count("└─ and 17 more pages")) == (6, 2)
    for site in ("site.test", "all"):
        assert work.sitemine("map", "--full", "--site", site).stdout.count("─ Chapter") == 40
