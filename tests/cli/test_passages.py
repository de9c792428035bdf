import json

from tests.support import clinic
from tests.support.blog import blog_pages


def exported(work):
    rows = map(json.loads, work.sitemine("export", "--passages").stdout.splitlines())
    return {row["id"]: row for row in rows}


def test_an_edit_changes_one_hash_and_a_new_heading_moves_no_id(work):
    pages = clinic.pages()
    work.store(pages)
    before = exported(work)
    guide = pages["/guide"].replace("<section", "<h2>Before you come</h2><p>Pack.</p><section")
    work.store(pages | {"/guide": guide.replace("A nurse", "A doctor")})
    after = exported(work)
    assert before.keys() < after.keys()
    changed = [row for key, row in after.items() if before.get(key, {}).get("hash") != row["hash"]]
    assert [(row["id"] in before, row["headings"][1:]) for row in changed] == [
        (False, ["Before you come"]),
        (True, ["Going home"]),
    ]
    assert list(changed[0]) == ["id", "url", "title", "headings", "text", "hash"]


def test_passages_leave_out_archives_and_have_no_markdown_form(work):
    work.store(blog_pages())
    assert not [row for row in exported(work).values() if "/tag/" in row["url"]]
    assert work.sitemine("export", "--passages", "--format", "csv").stdout.count("headings") == 1
    assert "are rows" in work.sitemine("export", "--passages", "-o", "a/", status=2).stderr


def test_shared_phrases_of_each_section_are_in_json_and_in_sql(work):
    work.store(blog_pages())
    site, section = work.json("dig", "--by", "section")["shared"][:2]
    assert {"phrase": "starting a compost heap", "page_count": 2} in site["phrases"]
    assert (section["kind"], section["name"]) == ("section", "Soil and water")
    rows = work.sitemine("sql", "SELECT name, phrase FROM shared_phrases WHERE kind = 'section'")
    assert "Soil and water  starting a compost heap" in rows.stdout
