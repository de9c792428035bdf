"""A newspaper of any size as JSON Lines, written from the news in the evaluation data.

It has five desks, each with issues of 10 to 200 stories. A story is a random two thirds of one
article's sentences, and a few from others on its subject. It has 11 links, or 80 on a
busy site.
"""

import json
import random
from collections import deque
from collections.abc import Iterator
from html import escape
from itertools import cycle
from pathlib import Path

from sitemine_analysis.text.sentences import split_sentences
from training.topic_mixes import shared_corpus

_STORIES_IN_AN_ISSUE = (10, 15, 25, 50, 100, 200)
_RELATED = 5
_MENU_LINKS = 50
_LATEST = 25


def write_site(path: Path, size: int, *, is_busy: bool = False) -> None:
    with path.open("w", encoding="utf-8") as file:
        for address, html in _pages(size, is_busy):
            print(json.dumps({"url": f"https://news.test{address}", "html": html}), file=file)


def _pages(size: int, is_busy: bool) -> Iterator[tuple[str, str]]:
    chance = random.Random(0)
    articles: dict[str, list[tuple[str, list[str]]]] = {}
    for page, desk in shared_corpus("bbc"):
        article = page.title, split_sentences(page.blocks[0].text)
        articles.setdefault(desk.split()[-1], []).append(article)
    desks = [(f"/{desk}/", desk.title()) for desk in articles]
    recent = [(f"{desk}{n}/", f"{name} {n}") for desk, name in desks for n in range(9)]
    menu = _list([("/", "Home"), *desks, *recent * is_busy][:_MENU_LINKS])
    latest: deque[tuple[str, str]] = deque(maxlen=20 * _LATEST)

    def html(title: str, body: str, description: str = "") -> str:
        return (
            f'<html lang="en"><title>{escape(title)} | Daily News</title>'
            f'<meta name="description" content="{escape(description)}"><nav>{menu}</nav>'
            f"<main><h1>{escape(title)}</h1>{body}</main><footer>© Daily News</footer>"
        )

    yield "/", html("Today", _list(desks))
    for (desk, name), stock in zip(desks, articles.values(), strict=True):
        sizes = list(_issue_sizes(size // len(desks)))
        issues = [(f"{desk}{n}/", f"{name}, issue {n}") for n in range(len(sizes))]
        yield desk, html(name, _list(issues))
        for (issue, heading), count in zip(issues, sizes, strict=True):
            chosen = chance.choices(stock, k=count)
            stories = [
                (f"{issue}{n}.html", f"{title} {chance.randrange(10**4)}")
                for n, (title, _) in enumerate(chosen)
            ]
            yield issue, html(heading, _list(stories))
            for (address, title), (_, sentences) in zip(stories, chosen, strict=True):
                own = [text for text in sentences if chance.random() < 2 / 3]
                own += [chance.choice(chance.choice(stock)[1]) for _ in range(5)]
                paragraphs = (" ".join(own[at : at + 2]) for at in range(0, len(own), 2))
                body = "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
                latest.append((address, title))
                related = _list(chance.sample(stories, _RELATED))
                if is_busy:
                    related += _list(chance.sample(list(latest), min(len(latest), _LATEST)))
                yield address, html(title, f"{body}<aside>{related}</aside>", own[0][:150])


def _issue_sizes(stories: int) -> Iterator[int]:
    for count in cycle(_STORIES_IN_AN_ISSUE):
        if (stories := stories - count) < 0:
            return
        yield count


def _list(links: list[tuple[str, str]]) -> str:
    items = (f'<li><a href="{address}">{escape(text)}</a>' for address, text in links)
    return f"<ul>{''.join(items)}</ul>"
