"""Authors and dates of publication against the labels of WCXB, beside trafilatura.

    python -m benchmarks.bylines

The pages are halved by host, and the rules were tuned on the first half only.

An author is right if more than half of its words are in the label, and they make up at least half
of the label's first name, whatever their case. Labels keep degrees and roles, so equality would
count a clean name as wrong. A date is right if it is within a day of the label, which has the
publisher's day where sitemine has UTC. "Exact" asks for the same words, or the same day.

Precision is over the pages with an answer, and recall over those with a label. Accuracy is over all
pages, and no answer is right where there is no label.
"""

import re
import zlib
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sitemine.page.html.parse import parse_document
from training.labelled_text import web_pages, words_of

Answer = tuple[str | None, str | None]
"""An author and a date."""
Rule = Callable[[str, str], bool]


class Scores(NamedTuple):
    precision: float
    recall: float
    accuracy: float


def is_tuned_on(url: str) -> bool:
    host = (urlsplit(url).hostname or url).removeprefix("www.")
    return zlib.crc32(host.encode()) % 2 == 0


def ours(url: str, html: bytes) -> Answer:
    document = parse_document(url, html, "text/html; charset=utf-8")
    return document.author, document.published_at


def trafilaturas(url: str, html: bytes) -> Answer:
    from trafilatura import extract_metadata

    found = extract_metadata(html.decode(), default_url=url)
    return found.author, found.date


def same_author(answer: str, label: str) -> bool:
    found, first = set(words_of(answer)), set(words_of(re.split(r"[,;]| and ", label)[0]))
    in_label = found & set(words_of(label))
    return 2 * len(in_label) > len(found) and 2 * len(found & first) >= len(first)


def same_words(answer: str, label: str) -> bool:
    return set(words_of(answer)) - {"and"} == set(words_of(label)) - {"and"}


def same_date(answer: str, label: str) -> bool:
    try:
        return abs((date.fromisoformat(answer[:10]) - date.fromisoformat(label[:10])).days) <= 1
    except ValueError:
        return same_day(answer, label)


def same_day(answer: str, label: str) -> bool:
    return answer[:10] == label[:10]


def score(answers: Sequence[str | None], labels: Sequence[str | None], rule: Rule) -> Scores:
    pairs = list(zip(answers, labels, strict=True))
    right = sum(rule(answer, label) for answer, label in pairs if answer and label)
    rightly_none = sum(not answer and not label for answer, label in pairs)
    return Scores(
        precision=right / (sum(map(bool, answers)) or 1),
        recall=right / (sum(map(bool, labels)) or 1),
        accuracy=(right + rightly_none) / len(pairs),
    )


def report(pages: list[tuple[dict[str, Any], dict[str, Answer]]]) -> None:
    fields = [("author", same_author, same_words), ("date", same_date, same_day)]
    for half, is_tuned in (("tuned on", True), ("held out", False)):
        chosen = [page for page in pages if is_tuned_on(page[0]["url"]) == is_tuned]
        print(f"{f'{half}, {len(chosen)} pages':22} precision  recall  accuracy  exact accuracy")
        for column, (field, rule, exact_rule) in enumerate(fields):
            labels = [row[field] for row, _ in chosen]
            for tool in chosen[0][1]:
                answers = [by_tool[tool][column] for _, by_tool in chosen]
                precision, recall, accuracy = score(answers, labels, rule)
                exact = score(answers, labels, exact_rule).accuracy
                print(
                    f"{field:8}{tool:14}{precision:10.3f}{recall:8.3f}{accuracy:10.3f}{exact:16.3f}"
                )


def main() -> None:
    tools = {"sitemine": ours, "trafilatura": trafilaturas}
    report(
        [
            (row, {name: read(row["url"], html) for name, read in tools.items()})
            for row, html in web_pages()
        ]
    )


if __name__ == "__main__":
    main()
