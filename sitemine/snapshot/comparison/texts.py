"""What counts as a page's text, and as its links, when two snapshots are compared."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from sitemine.page.decoding import decode_as
from sitemine.snapshot.main_text import learn_site_selector
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.pages import snapshot, templates
from sitemine.store.pages.snapshot import Content, Fetch
from sitemine_analysis.changes import Version
from sitemine_analysis.content.selection import Selector
from sitemine_analysis.content.template import as_text
from sitemine_analysis.pages import Kind
from sitemine_analysis.text.times import without_relative_times


class Texts:
    def __init__(
        self,
        connection: Connection,
        sides: Sequence[tuple[Crawl | None, Mapping[str, Fetch]]],
        ignored: Sequence[str],
    ) -> None:
        """`sides` are the old snapshot and the new. `ignored` are XPaths of parts of pages."""
        self._connection, self._sides, self._ignored = connection, sides, ignored

    def of_pages(self, fetches: Iterable[Fetch]) -> dict[str, str]:
        pages = snapshot.contents(self._connection, list(fetches))
        return {fetch.url: self._version(fetch, page, [page]).text for fetch, page in pages}

    def of_both(self, url: str) -> list[Version]:
        fetches = [side[url] for _, side in self._sides]
        pages = [page for _, page in snapshot.contents(self._connection, fetches)]
        return [self._version(*pair, pages) for pair in zip(fetches, pages, strict=True)]

    @cached_property
    def _selectors(self) -> list[Selector]:
        return [
            (templates.load_selector(self._connection, crawl.id) if crawl else None)
            or learn_site_selector(self._connection, [f for f in pages.values() if f.is_original])
            for crawl, pages in self._sides
        ]

    def _version(self, fetch: Fetch, page: Content, versions: Sequence[Content]) -> Version:
        """Less what either snapshot takes for template.

        A paragraph counts if it is main text in any of the page's `versions`, since the model
        may judge it otherwise when something else on the page has changed.
        """
        if not page.is_html:
            text = f"{page.title}\n{as_text(page.blocks)}"
            return Version(text, text, frozenset())
        main = {v.blocks[at][:4] for v in versions for at in self._selectors[1].main(v)}
        own = set.intersection(
            *(set(s.template.own_and_content(page.blocks)[0]) for s in self._selectors)
        )
        own.update(at for at, block in enumerate(page.blocks) if block.kind == "h1")
        # A slot may hold facts in only one snapshot, as when the first product sells out.
        facts = {at for s in self._selectors for at in s.template.facts_in(page.blocks)}
        ignored, blocks = self._ignored_texts(fetch), {}
        for at in sorted(facts.union(at for at in own if page.blocks[at][:4] in main)):
            text = page.blocks[at].text
            if not any("".join(text.split()) in "".join(part.split()) for part in ignored):
                for part in ignored:
                    text = text.replace(part, "…")
                blocks[at] = page.blocks[at]._replace(text=without_relative_times(text, page.lang))
        entries = (
            at
            for at, block in enumerate(page.blocks)
            if at in blocks or (at in own and block.kind in Kind.HEADINGS)
            if 2 * block.link_chars > len(block.text)
        )
        first_entry = next(entries, len(page.blocks))
        whole, lead = (
            "\n".join((page.title, *filter(None, (page.description, as_text(some)))))
            for some in (blocks.values(), [b for at, b in blocks.items() if at < first_entry])
        )
        links = snapshot.links_of(self._connection, fetch)
        targets = {
            to for to, _, anchor, _, block, _ in links if block in blocks and anchor not in ignored
        }
        return Version(whole, lead, frozenset(targets - {fetch.url_id}))

    def _ignored_texts(self, fetch: Fetch) -> list[str]:
        if not self._ignored:
            return []
        # Slow to import.
        import parsel

        from sitemine.page.extraction import extract

        page = parsel.Selector(decode_as(*snapshot.body_of(self._connection, fetch)), type="html")
        return [text for xpath in self._ignored for text in extract(page, xpath)]
