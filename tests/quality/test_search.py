"""Floors for search, a little under the figures in docs/quality.md."""

import sitemine
from tests.support import clinic, needs


def test_plain_questions_and_names_find_their_pages_in_a_manual(evaluate):
    needs.program("apt-get")
    found = evaluate("django", tool="questions.py")
    assert found["plain_top3"] >= 0.8
    assert found["keywords_top3"] == 1


def test_a_multilingual_model_can_be_named(work, monkeypatch):
    work.store(clinic.in_german())
    question, mine = "Wo ist Platz für mein Auto?", sitemine.open(work.db)
    assert mine.search(question) == []
    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    monkeypatch.setenv("SITEMINE_MODEL", name)
    assert mine.search(question)[0]["url"].endswith("/parken")
