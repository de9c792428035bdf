"""A blog on ikiwiki, with tags and months and no categories, beside a few nested pages."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from training.cms.serving import Served
from training.generated.prose import Writer, slug
from training.real_sites import served_folder

_PLUGINS = ("meta", "inline", "tag", "sidebar", "map", "pagestats")


@contextmanager
def served() -> Iterator[Served]:
    sources, parents, dates = _plan(Random("ikiwiki"))
    with TemporaryDirectory() as source, TemporaryDirectory() as built:
        for page, text in sources.items():
            path = Path(source, f"{page}.mdwn")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            if page in dates:
                os.utime(path, (dates[page].timestamp(),) * 2)
        options = [word for name in _PLUGINS for word in ("--plugin", name)]
        options += ["--wikiname", "Margin Notes", "--set", "tagbase=themes", "--no-gettime"]
        subprocess.run(["ikiwiki", *options, source, built], check=True)
        with served_folder(Path(built)) as url:
            yield Served(url, parents)


def _plan(random: Random) -> tuple[dict[str, str], dict[str, str | None], dict[str, datetime]]:
    writer = Writer(random, "blog")
    parents: dict[str, str | None] = {"Journal": None, "Workshop": None}
    sources = {
        "index": f"{writer.paragraph(None)}\n\n{_inline('journal/*', 'show=3')}",
        "sidebar": "* [[Journal]]\n* [[Workshop]]\n* [[2023]]\n* [[2024]]\n\n"
        '[[!pagestats pages="themes/*"]]',
        "journal": _page("Journal", _inline("journal/*", "archive=yes show=0")),
        "workshop": _page(
            "Workshop", f'{writer.paragraph(None)}\n\n[[!map pages="workshop/*" show=title]]'
        ),
    }
    for noun in writer.topics["Woodwork"][:6]:
        sources[f"workshop/{slug(noun)}"] = _page(noun.title(), writer.paragraph("Woodwork"))
        parents[noun.title()] = "Workshop"
    for tag in writer.words["tags"]:
        sources[f"themes/{tag}"] = _inline(f"tagged({tag})", "show=0")
    for year in (2023, 2024):
        sources[str(year)] = _inline(f"journal/* and creation_year({year})", "archive=yes show=0")
    dates = {}
    for week in range(0, 100, 3):
        title = writer.title(topic := random.choice(list(writer.topics)))
        page, tags = f"journal/{slug(title)}", random.sample(writer.words["tags"], 2)
        dates[page] = datetime(2023, 1, 9) + timedelta(weeks=week)  # noqa: DTZ001
        head = f'[[!meta date="{dates[page]:%Y-%m-%d}"]] [[!tag {" ".join(tags)}]]'
        body = "\n\n".join(writer.paragraph(topic) for _ in range(3))
        sources[page], parents[title] = _page(title, f"{head}\n\n{body}"), "Journal"
    return sources, parents, dates


def _page(title: str, body: str) -> str:
    return f'[[!meta title="{title}"]]\n\n{body}\n'


def _inline(pages: str, options: str) -> str:
    return f'[[!inline pages="{pages}" feeds=no {options}]]'
