"""Floors a little under the scores of every fourth labelled page."""

from itertools import islice

from benchmarks.bylines import Scores, ours, same_author, same_date, score
from tests.support import needs
from training.labelled_text import web_pages

FLOORS = {
    "author": Scores(precision=0.90, recall=0.71, accuracy=0.82),
    "date": Scores(precision=0.88, recall=0.80, accuracy=0.86),
}


def test_authors_and_dates_match_the_labels():
    needs.shared_data()
    pages = [(row, ours(row["url"], html)) for row, html in islice(web_pages(), 0, None, 4)]
    for column, (field, rule) in enumerate([("author", same_author), ("date", same_date)]):
        answers = [answer[column] for _, answer in pages]
        scores = score(answers, [row[field] for row, _ in pages], rule)
        assert all(got >= floor for got, floor in zip(scores, FLOORS[field], strict=True)), scores
