"""Read a PDF's title, text and links. Only a worker process imports this."""

import ctypes
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby

import pypdfium2
import pypdfium2.raw as pdfium

from sitemine.page.document import Document
from sitemine.page.limits import PageLimits, Unread, UnreadError
from sitemine.page.links import Resolver
from sitemine.page.meta import read_keywords
from sitemine.page.pdf.byline import believable_author, believable_date
from sitemine.page.pdf.hyphens import LineJoiner
from sitemine.page.pdf.lines import Anchor, Line, Style, plain, read_lines
from sitemine.page.pdf.margins import running_lines
from sitemine.page.pdf.paragraphs import (
    BULLET,
    ITEM_NUMBER,
    LEADER,
    Paragraph,
    body_style,
    find_paragraphs,
    is_code,
    is_larger,
)
from sitemine.page.pdf.title import Opening, choose_title
from sitemine_analysis.pages import Block, Kind, Link, Zone

_MOST_CHARACTERS = 5_000_000
_LONGEST_HEADING = 150
_LONGEST_LABEL = 300
_LEAST_LEGIBLE_SHARE = 0.3
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-\w{2,8})*", re.I | re.A)
_BARE_HOST = re.compile(r"www\.[\w-]+\.", re.I)


def read(url: str, body: bytes, limits: PageLimits) -> Document:
    try:
        pdf = pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        raise UnreadError(
            Unread.ENCRYPTED if error.err_code in _LOCKED else Unread.DAMAGED
        ) from None
    with closing(pdf):
        pages = list(_pages(pdf))
        title, subject, keywords = (_declared(pdf, key) for key in ("Title", "Subject", "Keywords"))
        lang = _language(pdf)
        author, created, changed = (
            _declared(pdf, k) for k in ("Author", "CreationDate", "ModDate")
        )
    everything = [line for lines in pages for line in lines]
    if not _is_legible(everything):
        raise UnreadError(Unread.NO_TEXT)
    style = body_style(everything)
    running = running_lines(pages, style.size)
    if not (lines := [line for line in everything if id(line) not in running]):
        # As in a scan whose pages were stamped with a number.
        raise UnreadError(Unread.NO_TEXT)
    paragraphs = find_paragraphs(lines, style)
    blocks = list(_blocks(paragraphs, style))
    in_margins = [anchor for line in everything if id(line) in running for anchor in line.anchors]
    links = list(_links(url, paragraphs, blocks, in_margins))
    if 0 < limits.links < len(links):
        raise UnreadError(Unread.TOO_LARGE)
    first_page = [
        Opening(block.text.partition("\n")[0], paragraph[0].style.size, paragraph[0].baseline)
        for paragraph, block in zip(paragraphs, blocks, strict=True)
        if paragraph[0].page == lines[0].page
    ]
    return Document(
        body=body,
        encoding="",
        title=choose_title(title, first_page),
        description=subject if any(map(str.isalpha, subject)) else "",
        keywords=read_keywords([("keywords", keywords)]),
        lang=lang,
        author=believable_author(author, lang),
        published_at=believable_date(created),
        modified_at=believable_date(changed),
        blocks=blocks,
        links=links,
    )


def _pages(pdf: pypdfium2.PdfDocument) -> Iterator[list[Line]]:
    characters = failures = 0
    for number in range(len(pdf)):
        try:
            with closing(pdf[number]) as page:
                lines = read_lines(page, number)
        except pypdfium2.PdfiumError:
            # A viewer shows the other pages too.
            failures += 1
            continue
        characters += sum(len(line.text) for line in lines)
        if characters > _MOST_CHARACTERS:
            raise UnreadError(Unread.TOO_LARGE)
        yield lines
    if failures and not characters:
        raise UnreadError(Unread.DAMAGED)


def _is_legible(lines: Sequence[Line]) -> bool:
    """A font that does not say which letters it draws gives symbols, or nothing."""
    text = "".join(LEADER.sub("", line.text) for line in lines).replace(" ", "")
    return sum(map(str.isalnum, text)) > _LEAST_LEGIBLE_SHARE * len(text)


def _declared(pdf: pypdfium2.PdfDocument, key: str) -> str:
    try:
        value = plain(pdf.get_metadata_value(key)[:1000])
    except UnicodeError:
        return ""
    return "" if value in ("unspecified", "(unspecified)") else value


def _language(pdf: pypdfium2.PdfDocument) -> str | None:
    buffer = (ctypes.c_ushort * 40)()
    pdfium.FPDFCatalog_GetLanguage(pdf, buffer, ctypes.sizeof(buffer))
    tag = bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0")
    return tag if _LANGUAGE.fullmatch(tag) else None


def _blocks(paragraphs: Sequence[Paragraph], body: Style) -> Iterator[Block]:
    joiner = LineJoiner([line.text for paragraph in paragraphs for line in paragraph])
    sizes = {round(p[0].style.size) for p in paragraphs if _is_heading(p, body)}
    levels = {size: min(6, level) for level, size in enumerate(sorted(sizes, reverse=True), 1)}
    for paragraph in paragraphs:
        texts = [line.text for line in paragraph]
        text, kind = LEADER.sub(" … ", joiner.join(texts)).strip(), Kind.PARAGRAPH
        if all(is_code(line, body) for line in paragraph):
            text, kind = "\n".join(texts), Kind.CODE
        elif bullet := BULLET.match(text):
            text, kind = text[bullet.end() :], Kind.ITEM
        elif _is_heading(paragraph, body):
            kind = f"h{levels[round(paragraph[0].style.size)]}"
        elif ITEM_NUMBER.match(text):
            kind = Kind.ITEM
        linked = sum(len(anchor.text) for line in paragraph for anchor in line.anchors)
        yield Block(
            text, kind, Zone.MAIN, level=int(kind == Kind.ITEM), link_chars=min(linked, len(text))
        )


def _is_heading(paragraph: Paragraph, body: Style) -> bool:
    style, text = paragraph[0].style, " ".join(line.text for line in paragraph)
    is_bolder = not body.is_bold and all(line.style.is_bold for line in paragraph)
    stands_out = is_larger(style, body) or (is_bolder and not is_larger(body, style))
    is_phrase = len(text) <= _LONGEST_HEADING and text[-1] not in ".,;" and not LEADER.search(text)
    return stands_out and is_phrase and any(map(str.isalpha, text))


def _links(
    url: str, paragraphs: Sequence[Paragraph], blocks: Sequence[Block], in_margins: list[Anchor]
) -> Iterator[Link]:
    resolve = Resolver(url, "utf-8")
    by_block = [[anchor for line in lines for anchor in line.anchors] for lines in paragraphs]
    by_block[-1] += dict.fromkeys(in_margins)
    for number, anchors in enumerate(by_block):
        # A link that runs over two lines has a box on each.
        for address, parts in groupby(anchors, key=lambda anchor: anchor.address):
            label = " ".join(part.text for part in parts).strip()[:_LONGEST_LABEL]
            target, fragment = resolve(
                f"http://{address}" if _BARE_HOST.match(address) else address
            )
            if target:
                leads = bool(label) and blocks[number].text.startswith(label)
                yield Link(target, fragment, label, "", number, leads)
