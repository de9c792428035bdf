"""A page's main content as Markdown."""

from collections.abc import Collection, Iterable

from sitemine.page.document import Document
from sitemine.page.markdown.parts import Code, Item, Paragraph, Part, Run, Table, leaves
from sitemine.page.markdown.reading import read_parts
from sitemine.page.markdown.writing import write_parts
from sitemine_analysis.pages import Block, Kind


def page_markdown(document: Document, main: Collection[int], *, under_title: bool = False) -> str:
    """`main` has the indexes of the blocks that are main text.

    With `under_title`, the caller writes the title as the only heading of the first level.
    """
    if document.markup is None:
        parts = _parts_of(block for at, block in enumerate(document.blocks) if at in main)
    else:
        parts = read_parts(document, document.markup, main)
    for leaf in leaves(parts) if under_title else ():
        if isinstance(leaf, Paragraph) and leaf.heading == 1:
            words = Paragraph([run for run in leaf.runs if not run.picture]).text
            if words in document.title:
                leaf.runs, leaf.heading = [run for run in leaf.runs if run.picture], 0
            else:
                leaf.heading = 2
    return write_parts(parts)


def _parts_of(blocks: Iterable[Block]) -> list[Part]:
    parts: list[Part] = []
    lists = [parts]
    for block in blocks:
        is_item = block.kind in (Kind.ITEM, Kind.TERM) and block.level
        del lists[block.level if is_item else 1 :]
        if is_item:
            item = Item([_paragraph(block.text)])
            lists[-1].append(item)
            lists.append(item.parts)
        elif block.kind == Kind.CODE:
            parts.append(Code(block.text))
        elif block.kind == Kind.ROW:
            row: list[list[Part]] = [[_paragraph(cell)] for cell in block.text.split("\t")]
            if parts and isinstance(last := parts[-1], Table) and len(last.rows[0]) == len(row):
                last.rows.append(row)
            else:
                parts.append(Table([], [row]))
        else:
            heading = int(block.kind[1]) if block.kind in Kind.HEADINGS else 0
            parts.append(_paragraph(block.text, heading))
    return parts


def _paragraph(text: str, heading: int = 0) -> Paragraph:
    return Paragraph([Run(piece) for line in text.split("\n") for piece in (line, "\n")], heading)
