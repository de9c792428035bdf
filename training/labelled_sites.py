"""Every site that the default profile is fitted on, with its true hierarchy."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from sitemine.snapshot.corpus import Corpus
from sitemine_analysis.pages import SHOWN_ROLES, Role, in_order
from sitemine_analysis.sitemap.paging import with_later_pages
from sitemine_analysis.text.names import name_key
from training import cms, generated, real_sites
from training.real_sites import CRAWLS, MANIFEST, path_of, served_folder
from training.variations import Labelled

MORE_SITES = Path(__file__).with_name("sites") / "fitting.json"


def manifests() -> dict[str, Path]:
    """The manifest of each real site, by name."""
    return {
        entry["name"]: manifest
        for manifest in (MANIFEST, MORE_SITES)
        for entry in json.loads(manifest.read_bytes())
        if entry.get("purpose") != "speed"
    }


def real_site(name: str, manifest: Path) -> Labelled:
    return _labelled(real_sites.corpus(name, manifest), real_sites.true_parents(name, manifest))


def generated_site(name: str, seed: int) -> Labelled:
    path, truth = crawled_generated(name, seed)
    return _labelled(real_sites.corpus_in(path), truth)


def crawled_generated(name: str, seed: int) -> tuple[Path, dict[str, str | None]]:
    """The site's database, and the parent of each page that its authors placed, by path."""
    path = CRAWLS / f"{name}.{seed}.db"
    truth = path.with_suffix(".truth")
    if not path.exists():
        CRAWLS.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as folder, served_folder(Path(folder)) as url:
            truth.write_text(json.dumps(generated.build(name, Path(folder), seed=seed)))
            real_sites.crawl(url, path)
    return path, json.loads(truth.read_bytes())


def website(name: str) -> Labelled:
    truth = json.loads((real_sites.WEBSITE_DATA / f"{name}.json").read_bytes())["truth"]
    return _labelled(real_sites.corpus_in(real_sites.crawled_website(name)), truth)


def cms_site(name: str) -> Labelled:
    path, by_headline = cms.crawled(name)
    corpus = real_sites.corpus_in(path)
    assert corpus.home
    urls = {"": corpus.home}
    wanted = {name_key(page): name_key(parent or "") for page, parent in by_headline.items()}
    for page in sorted(
        corpus.pages, key=lambda page: (page.role not in SHOWN_ROLES, len(page.url))
    ):
        # A headline may have a word for "Category" before it.
        names = (page.h1, re.split("[:：]", page.h1, maxsplit=1)[-1], page.title)
        urls.setdefault(next((key for key in map(name_key, names) if key in wanted), ""), page.url)
    parents = {urls[page]: urls[to] for page, to in wanted.items() if {page, to} <= urls.keys()}
    parents.pop(corpus.home, None)
    return _with_parents(corpus, parents)


def _with_parents(corpus: Corpus, parents: Mapping[str, str]) -> Labelled:
    """The pages are those that a map shows, each listing with its later pages."""
    assert corpus.home
    archives = in_order(page for page in corpus.pages if page.role == Role.ARCHIVE)
    pages = with_later_pages(corpus.shown.pages, archives)
    shown = {page.url for page in pages}
    parents = {child: parent for child, parent in parents.items() if {child, parent} <= shown}
    return Labelled(pages=pages, home=corpus.home, parents=parents)


def _labelled(corpus: Corpus, truth: Mapping[str, str | None]) -> Labelled:
    assert corpus.home
    urls = {path_of(url): page for url, page in corpus.aliases.items()}
    urls |= {path: corpus.home for path, parent in truth.items() if parent is None}
    parents = {
        page.url: urls[parent]
        for page in corpus.pages
        if (parent := truth.get(path_of(page.url))) in urls
        and page.url not in (corpus.home, urls[parent])
    }
    return _with_parents(corpus, parents)
