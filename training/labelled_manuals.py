"""Pages of manuals, labelled by where each generator puts its content.

They teach the model that code, tables and contents lists are main text.
"""

import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sitemine.page.document import Document
from sitemine.page.html.parse import parse_document
from sitemine_analysis.pages import PageBlocks
from training.labelled_text import LabelledPage, words_of
from training.real_sites import MANIFEST, sites_tool

# For each manual, a selector of its content, and one of the furniture inside that.
FITTED = {
    "python": ("div[role=main]", "nav"),
    "django": ("#yui-main", "nav"),
    "postgresql": ("body", ".navheader, .navfooter"),
    "handbook": ("body", "#banner, #title, .docnav"),
    "octave": ("body", "div.header, div.nav-panel"),
    "apache": ("#page-content", "#quickview, .toplang"),
    "commons-lang": ("main", "nav"),
}
HELD_OUT = {
    "typer": ("[role=main]", "nav"),
    "gtk3": ("body", "table.navigation, .footer"),
    "cppreference": ("#content", ".t-navbar, #siteSub, #contentSub, .printfooter, #catlinks"),
    "eigen": (".header, .contents", ".summary"),
}
_PAGES_OF_EACH = 20
_LARGEST_PAGE = 120_000


def labelled_manuals(manuals: dict[str, tuple[str, str]]) -> Iterator[LabelledPage]:
    for name, selectors in manuals.items():
        paths = manual_pages(name)
        for path in paths[:: max(1, len(paths) // _PAGES_OF_EACH)]:
            document = parse_document("https://manual.test/", path.read_bytes())
            is_main = true_blocks(document, *selectors)
            if document.markup and any(is_main):
                words = [words_of(block.text) for block in document.blocks]
                yield LabelledPage(
                    url=str(path),
                    host=name,
                    kind="manual",
                    page=PageBlocks(document.title, "", document.blocks, document.markup.outline),
                    label=Counter(w for at, ws in enumerate(words) if is_main[at] for w in ws),
                    words=list(map(len, words)),
                    true_words=[len(ws) * is_main[at] for at, ws in enumerate(words)],
                )


def manual_pages(name: str) -> list[Path]:
    folder = subprocess.check_output(sites_tool(MANIFEST, "fetch", name), text=True).strip()
    paths = sorted(Path(folder).rglob("*.html"))
    return [path for path in paths if path.stat().st_size <= _LARGEST_PAGE]


def true_blocks(document: Document, content: str, furniture: str) -> list[bool]:
    assert document.markup
    markup = document.markup
    number = {node.mem_id: at for at, node in enumerate(markup.containers)}
    is_main = [False] * len(document.blocks)
    for selector, value in ((content, True), (furniture, False)):
        for at in (number[n.mem_id] for n in markup.root.css(selector) if n.mem_id in number):
            start, end = markup.outline.starts[at], markup.outline.ends[at]
            is_main[start:end] = [value] * (end - start)
    return is_main
