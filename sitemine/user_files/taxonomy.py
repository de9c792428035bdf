"""Concept and instance pairs, from a table of them or from WordNet."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from sitemine.errors import SitemineError
from sitemine.page.decoding import one_line
from sitemine.user_files.files import Warn, name_lines, opened
from sitemine.user_files.tables import EXCEL_ERROR, is_remark, read_tables

_CONCEPT_HEADERS = {"concept", "category", "class", "type", "hypernym"}
_INSTANCE_HEADERS = {"instance", "item", "name", "entity", "hyponym"}
_NOT_A_NAME = re.compile(rf"[<>{{}}]|.{{120}}|{EXCEL_ERROR.pattern}")
# Further up, everything is an object or an entity.
_WORDNET_LEVELS = 8
_WORDNET_TOP = 3


def read_pairs(path: Path, *, warn: Warn) -> Iterator[tuple[str, str]]:
    if path.is_dir() or path.name == "data.noun":
        return _wordnet_pairs(path / "data.noun" if path.is_dir() else path)
    return iter(_listed_pairs(path, warn))


def _listed_pairs(path: Path, warn: Warn) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    unread = []
    for rows in read_tables(path, links=False):
        columns = None
        for number, cells in rows:
            lower = [cell.lower() for cell in cells]
            named = [
                [at for at, cell in enumerate(lower) if cell in names]
                for names in (_CONCEPT_HEADERS, _INSTANCE_HEADERS)
            ]
            filled = [at for at, cell in enumerate(cells) if cell]
            if all(named):
                columns = (named[0][0], named[1][0])
                continue
            if not filled or is_remark(cells[0]):
                continue
            pair = [_as_name(cells[at]) for at in columns or filled[:2] if at in filled]
            # Any text has commas in it.
            if len(pair) == 2 and not _NOT_A_NAME.search("\n".join(pair)):
                pairs.append((pair[0], pair[1]))
            else:
                unread.append(number)
    if len(pairs) < max(1, len(unread) / 3):
        raise SitemineError(
            f"{path} is not a list of pairs. Put one on each line, like: mountain,Ben Nevis"
        )
    if unread:
        warn(f"{path}: no pair of plain names on {name_lines(unread)}.")
    return pairs


def _as_name(cell: str) -> str:
    """macOS stores an accent apart from its letter, and pages do not."""
    return unicodedata.normalize("NFC", one_line(cell))


def _wordnet_pairs(path: Path) -> Iterator[tuple[str, str]]:
    """Each noun under each of its hypernyms. The format is that of the manual page wndb(5)."""
    words: dict[str, list[str]] = {}
    above: dict[str, list[str]] = {}
    with opened(path) as file:
        for line in file.read().decode("latin-1").splitlines():
            fields = line.partition("|")[0].split()
            if line[:8].isdecimal() and len(fields) > 4 and fields[2] == "n":
                end = 4 + 2 * int(fields[3], 16)
                pointers = fields[end + 1 :]
                words[fields[0]] = fields[4:end:2]
                above[fields[0]] = [
                    to
                    for kind, to in zip(pointers[::4], pointers[1::4], strict=False)
                    if kind in ("@", "@i")
                ]
    if not words:
        raise SitemineError(f"{path} is not WordNet's data.noun. Name the folder that holds it.")

    @cache
    def depth(synset: str) -> int:
        return 1 + max(map(depth, above.get(synset, ())), default=0)

    for synset, names in words.items():
        level, concepts = above[synset], set[str]()
        for _ in range(_WORDNET_LEVELS):
            level = [parent for parent in level if parent in words and depth(parent) > _WORDNET_TOP]
            concepts.update(word for parent in level for word in words[parent])
            level = [further for parent in level for further in above[parent]]
        yield from ((concept, name) for concept in concepts for name in names)
