from sitemine.items import PageItem
from sitemine.page import meta
from sitemine.page.directives import ROBOT_NAME, read_directives
from sitemine.page.document import Document
from sitemine_analysis.content.template import Template
from sitemine_analysis.pages import Kind


class MetaTagsPipeline:
    """Fill an item with what its page declares about itself."""

    def process_item(self, item: PageItem) -> PageItem:
        if document := item.parsed.document:
            _describe(item, document)
        item.robots = read_directives(
            tags=(content for name, content in item.meta_tags if name in ("robots", ROBOT_NAME)),
            headers=item.parsed.fetched.headers.get("x-robots-tag", ()),
        )
        return item


def _describe(item: PageItem, document: Document) -> None:
    item.meta_tags = meta.read_meta_tags(document.elements["meta"])
    tags = {name: content for name, content in reversed(item.meta_tags) if content}
    item.title = document.title or tags.get("og:title")
    item.description = tags.get("description") or tags.get("og:description")
    item.keywords = meta.split_keywords(
        ",".join(content for name, content in item.meta_tags if name == "keywords")
    )
    item.lang = meta.read_language(
        document.selector,
        tags.get("content-language", ""),
        item.parsed.fetched.header("content-language"),
        tags.get("og:locale", ""),
    )
    item.canonical = next(
        (link.target for link in document.links if link.block is None and "canonical" in link.rel),
        None,
    )
    item.open_graph = {name[3:]: tags[name] for name in sorted(tags) if name.startswith("og:")}
    item.json_ld = meta.read_json_ld(document.elements["script"])
    item.headings = [
        (int(block.kind[1]), block.text)
        for block in document.blocks
        if block.kind in Kind.HEADINGS and block.text
    ]
    # By markup alone. The site's template is known, and taken out, once the crawl has finished.
    item.text = Template().main_text(document.blocks)
