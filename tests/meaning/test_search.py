"""Search by words and meaning together."""

import pytest

import sitemine
from tests.support import clinic
from tests.support.corpus import SITE

MODEL = {"SITEMINE_MODEL": None}


@pytest.fixture
def mine(work):
    work.store(clinic.pages())
    return sitemine.open(work.db)


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("where can I pay my hospital bill online", "Pay your bill"),
        ("my feet hurt", "Podiatry"),
        ("somewhere to eat lunch", "Cafeteria"),
    ],
)
def test_a_question_finds_its_answer_in_other_words(mine, question, title):
    assert mine.search(question)[0]["title"] == title


def test_on_postgresql_too(postgres_work):
    postgres_work.store(clinic.pages())
    assert sitemine.open(postgres_work.db).search("my feet hurt")[0]["title"] == "Podiatry"
    assert postgres_work.column("SELECT count(*) FROM vectors")[0] >= len(clinic.pages())


@pytest.mark.parametrize(
    ("query", "heading", "fragment", "snippet"),
    [
        ("what do I show at reception", "On arrival", "arrive", "Report to reception"),
        ("discharge", "Going home", ":~:text=Going%20home", "A nurse will give"),
        ("ward_code", "ward_code", "ids", "It is printed"),
    ],
)
def test_a_result_is_a_passage_with_a_link_to_its_heading(mine, query, heading, fragment, snippet):
    hit = mine.search(query)[0]
    assert (hit["heading"], hit["link"]) == (heading, f"{SITE}/guide#{fragment}")
    assert hit["snippet"].startswith(snippet)


def test_a_quoted_phrase_must_be_on_the_page(mine):
    assert [hit["title"] for hit in mine.search('"heel pain" sleep')] == ["Podiatry"]
    assert mine.search('"foot pain"') == []


def test_a_query_about_nothing_on_the_site_exits_with_3_and_a_slip_gets_a_suggestion(mine, work):
    for query in ("quantum chromodynamics of gluons", "the history of the Roman town", "xqzzy"):
        assert not work.sitemine("search", query, status=3, env=MODEL).stdout
    found = work.sitemine("search", "stretcar", env=MODEL, status=3)
    assert "Did you mean: streetcar" in found.stderr


def test_a_site_in_another_language_is_searched_by_its_words(work, monkeypatch):
    work.store(clinic.in_german())
    german = sitemine.open(work.db)
    question = "Wo kann ich Rechnungen begleichen?"
    found = german.search(question)
    assert [hit["url"] for hit in found] == [f"{SITE}/rechnung"]
    assert work.column("SELECT hash FROM vectors") == []
    monkeypatch.setenv("SITEMINE_MODEL", "none")
    assert german.search(question) == found
