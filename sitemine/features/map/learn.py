"""Learn a profile from a user's examples on a stored site."""

from pathlib import Path

from sitemine.arguments import checked_arguments
from sitemine.errors import SitemineError
from sitemine.snapshot.choice import choose_crawls
from sitemine.snapshot.corpus import load_corpus, load_hidden
from sitemine.store.database import Database
from sitemine.user_files.map_files import read_examples
from sitemine_analysis.sitemap.learn import Lesson, learn_profile


def learn(database: Database, site: str | None, path: Path) -> Lesson:
    examples = read_examples(path)
    crawl = choose_crawls(database, site, examples[0][0])[0]
    corpus = load_corpus(database, crawl)
    urls = corpus.find_all({address for pair in examples for address in pair if address}, path)
    # No profile bears on where a PDF hangs.
    pages = {page.url: page for page in corpus.shown.pages if page.is_html}
    hidden_examples = set(urls.values()) - pages.keys()
    pages |= {p.url: p for p in corpus.pages if p.is_html and p.url in hidden_examples}
    urls = {address: url for address, url in urls.items() if url in pages}
    parents = {
        urls[page]: None if leader is None else urls[leader]
        for page, leader in examples
        if page in urls and (leader is None or leader in urls)
    }
    if not parents:
        raise SitemineError(f"No page of {path} is stored with its leader. Crawl that site first.")
    hidden = load_hidden(database, crawl, corpus, pages.values())
    with checked_arguments(SitemineError):
        return learn_profile(pages.values(), home=corpus.home, parents=parents, hidden=hidden)
