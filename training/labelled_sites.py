"""Every site that the default profile is fitted on, with its true hierarchy."""

import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from sitemine.operations.corpus import Corpus
from sitemine_analysis.sitemap.parents.pointers import by_folder
from sitemine_analysis.sitemap.site import Site
from training import generated, real_sites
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
    """Tag, date and facet pages belong where their addresses put them."""
    path = CRAWLS / f"{name}.{seed}.db"
    truth = path.with_suffix(".truth")
    if not path.exists():
        CRAWLS.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as folder, served_folder(Path(folder)) as url:
            truth.write_text(json.dumps(generated.build(name, Path(folder), seed=seed)))
            real_sites.crawl(url, path)
    labelled = _labelled(real_sites.corpus_in(path), json.loads(truth.read_bytes()))
    site = Site(labelled.pages, labelled.home)
    for page, above in zip(site.pages, by_folder(site), strict=True):
        if page.url != labelled.home and above >= 0:
            labelled.parents.setdefault(page.url, site.pages[above].url)
    return labelled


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
    return Labelled(pages=corpus.pages, home=corpus.home, parents=parents)
