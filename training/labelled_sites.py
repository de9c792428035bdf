"""Every site that the default profile is fitted on, with its true hierarchy."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sitemine.snapshot.corpus import Corpus
from sitemine_analysis.pages import SHOWN_ROLES, Page
from sitemine_analysis.roles.model import find_roles
from sitemine_analysis.roles.survey import Head, Survey, menu_sample
from sitemine_analysis.sitemap.languages import find_translations
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.names import name_key
from training import cms, generated, real_sites
from training.real_sites import CRAWLS, MANIFEST, path_of, served_folder
from training.variations import Labelled, readdressed

MORE_SITES = Path(__file__).with_name("sites") / "fitting.json"


def manifests() -> dict[str, Path]:
    """The manifest of each real site, by name."""
    return {
        entry["name"]: manifest
        for manifest in (MANIFEST, MORE_SITES)
        for entry in json.loads(manifest.read_bytes())
        if entry.get("purpose") != "speed"
    }


def labelled(name: str) -> Labelled:
    """A manual's name may end in `.bare`, and a generated site's ends in its seed."""
    stem, _, ending = name.partition(".")
    if name in cms.SITES:
        return _cms_site(name)
    if stem in generated.SITES:
        path, truth = crawled_generated(stem, int(ending))
        return _labelled(real_sites.corpus_in(path), truth)
    manifest = manifests().get(stem, MANIFEST)
    return _labelled(real_sites.corpus(name, manifest), real_sites.true_parents(name, manifest))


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


def _cms_site(name: str) -> Labelled:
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
    """The pages are those that a map shows, by today's weights for roles."""
    assert corpus.home
    survey = survey_of(corpus.pages)
    roles = dict(zip(survey.numbers, find_roles(survey, corpus.home), strict=True))
    pages = [replace(page, role=roles.get(page.url, page.role)) for page in corpus.pages]
    shown = replace(corpus, pages=pages).shown.pages
    urls = {page.url for page in shown}
    site = Site(shown, corpus.home, [page for page in pages if page.url not in urls])
    standing_in = {url: site.pages[number].url for url, number in site.numbers.items()}
    # Each language is mapped by itself, so the first stands for all.
    apart = {page for translation in find_translations(site).values() for page in translation}
    pages = [page for number, page in enumerate(site.pages) if number not in apart]
    urls = {page.url for page in pages}
    parents = {child: parent for child, parent in parents.items() if {child, parent} <= urls}
    return readdressed(Labelled(pages=pages, home=corpus.home, parents=parents), standing_in)


def survey_of(pages: Sequence[Page]) -> Survey:
    """What the models of roles read, as the end of a crawl gathers it."""
    pages = [
        replace(p, links=tuple(a for a in p.links if not a.fragment)) for p in pages if p.is_html
    ]
    survey = Survey([Head(page.url, page.title, page.h1) for page in pages], menu_sample(pages))
    for page in pages:
        survey.add(page)
    return survey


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
