"""Recognise pages that answer 200 and say "not found"."""

import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import blake2b
from importlib.resources import files

from sitemine.page.signature import signature
from sitemine.urls.identity import path_of
from sitemine_analysis.pages import Block, Zone

_LONGEST_ERROR_PAGE = 700
_MOST_HEADLINES = 3
_LONGEST_HEADLINE = 80
_PAGE = re.compile(r"\b(?:page|seite|p[aá]gina|url)\b", re.I)
_APOLOGY = re.compile(r"^(?:(?:oops|sorry|error|fehler|erreur|ошибка|404) ?){1,3}(?=.)| 404$")
_NOT_FOUND = re.compile(
    r"(?:(?:the |this |that )?(?:requested )?(?:page|file|article|product|content) "
    r"(?:was |is |could |can ?)?)?(?:(?:not|t) (?:be )?found"
    r"|(?:does not|doesn t|no longer) exists?)"
)
_NUMBERED = ("error 404", "404 error")
_WORD = re.compile(r"\w+")
_TITLE_PARTS = re.compile(r"\s[-–—|·:]+\s")


def unknown_address(site: str) -> str:
    """The same in every crawl, so that a site's owner can tell it in the log."""
    return f"{site}sitemine-checks-404-{blake2b(site.encode(), digest_size=4).hexdigest()}"


def says_not_found(url: str, title: str, blocks: Sequence[Block], main: Callable[[], str]) -> bool:
    """A long page with such a title is an article about the error. `main` gives its main text."""
    headlines = [block.text for block in blocks if block.kind == "h1"][:_MOST_HEADLINES]
    names = [_plain(name[:200]) for name in (*_TITLE_PARTS.split(title[:200]), *headlines)]

    def shortest() -> str:
        """On so empty a page, the model may take a long footer for the text."""
        declared = "\n".join(block.text for block in blocks if block.zone == Zone.MAIN)
        return min(declared or main(), main(), key=len)

    if "404" in names:
        names += (_plain(line[:200]) for line in shortest().split("\n")[:_MOST_HEADLINES])
    if not (said := next(filter(_means_not_found, names), None)):
        return False
    if len(text := shortest()) > _LONGEST_ERROR_PAGE:
        return False
    # So is a short one that is named after the error and speaks of no page, as in a manual.
    path = _plain(path_of(url))
    is_named_so = "404" in path or said in path
    return not (is_named_so and not _PAGE.search(text) and len(text) > _LONGEST_HEADLINE)


def _means_not_found(name: str) -> bool:
    """A bare "404" may as well be the number of a product or a room."""
    rest = _APOLOGY.sub("", name)
    return name in _NUMBERED or rest in _headlines() or bool(_NOT_FOUND.fullmatch(rest))


@cache
def _headlines() -> frozenset[str]:
    data = tomllib.loads(files(__package__).joinpath("soft_404.toml").read_text(encoding="utf-8"))
    return frozenset(_plain(text) for texts in data["headlines"].values() for text in texts)


def _plain(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


def error_page_signature(url: str, title: str, blocks: Iterable[Block]) -> bytes:
    """What an error page has in common with the next, though each names its own address."""
    return signature(url, title, "\n".join(block.text for block in blocks))
