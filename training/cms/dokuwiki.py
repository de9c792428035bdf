"""A club's wiki on DokuWiki. Each namespace has a start page that lists most of its pages."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from training.cms.serving import Served, php_server
from training.generated.prose import Writer, slug

_DATA = "attic cache index locks log media media_attic media_meta meta pages tmp".split()


@contextmanager
def served() -> Iterator[Served]:
    random = Random("dokuwiki")
    writer = Writer(random, "blog")
    parents: dict[str, str | None] = {}
    sources: dict[str, str] = {}
    for topic in writer.topics:
        ids = {title: f"{slug(topic)}:{slug(title)}" for title in _titles(writer, topic, random)}
        parents |= {topic: None} | dict.fromkeys(ids, topic)
        sources[f"{slug(topic)}:start"] = _source(topic, writer.sentence(topic), ids)
        for title, page in ids.items():
            others = dict(random.sample(list(ids.items()), random.randint(0, 2)))
            body = "\n\n".join(writer.paragraph(topic) for _ in range(random.randint(1, 4)))
            sources[page] = _source(title, body, others)
    starts = {topic: f"{slug(topic)}:start" for topic in writer.topics}
    sources["start"] = _source("Hobby club", writer.paragraph(None), starts)
    with TemporaryDirectory() as folder, php_server(_install(Path(folder), sources)) as url:
        yield Served(url, parents)


def _titles(writer: Writer, topic: str, random: Random) -> list[str]:
    return [writer.title(topic) for _ in range(random.randint(4, 9))]


def _source(title: str, body: str, links: dict[str, str]) -> str:
    items = "".join(f"  * [[:{page}|{name}]]\n" for name, page in links.items())
    return f"====== {title} ======\n\n{body}\n\n{items}"


def _install(folder: Path, sources: dict[str, str]) -> Path:
    site = folder / "www"
    shutil.copytree("/usr/share/dokuwiki", site, ignore=shutil.ignore_patterns("preload.php"))
    skipped = shutil.ignore_patterns("*.auth.php", "local.php")
    shutil.copytree("/etc/dokuwiki", site / "conf", ignore=skipped)
    for name in _DATA:
        (folder / "data" / name).mkdir(parents=True)
    for page, text in sources.items():
        path = folder / "data" / "pages" / f"{page.replace(':', '/')}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    settings = {"title": "Hobby club", "savedir": folder / "data", "useheading": 1, "indexdelay": 0}
    settings |= {"updatecheck": 0, "dnslookups": 0, "useacl": 0, "breadcrumbs": 0}
    lines = (f"$conf['{name}'] = '{value}';\n" for name, value in settings.items())
    (site / "conf" / "local.php").write_text("".join(["<?php\n", *lines]))
    return site
