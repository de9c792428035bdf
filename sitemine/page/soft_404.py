"""Recognise pages that answer 200 and say "not found"."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from sitemine.page.signature import signature
from sitemine.page.urls import path_of
from sitemine_analysis.pages import Block

_LONGEST_ERROR_PAGE = 700
_LONGEST_HEADLINE = 80
_PAGE = re.compile(r"\b(?:page|seite|p[aá]gina|url)\b", re.I)
_NOT_FOUND = re.compile(
    r"(?:(?:oops|sorry|error|fehler|erreur|404)\W*){0,3}(?:(?:the |this |that )?(?:requested )?"
    r"(?:page|file|article|product|content) (?:was |is |could |can ?)?)?(?:not (?:be )?found|"
    r"(?:does not|doesn.t|no longer) exists?|seite nicht gefunden|page (?:non trouvée|introuvable)|"
    r"página no encontrada|pagina non trovata|error 404|404 error)(?:\W+404)?\W*",
    re.I,
)
_TITLE_PARTS = re.compile(r"\s[-–—|·:]+\s")


def unknown_address(site: str) -> str:
    """The same in every crawl, so that a site's owner can tell it in the log."""
    return f"{site}sitemine-checks-404-{blake2b(site.encode(), digest_size=4).hexdigest()}"


def says_not_found(url: str, title: str, blocks: Iterable[Block], text: str) -> bool:
    """A long page with such a title is an article about the error."""
    if len(text) > _LONGEST_ERROR_PAGE:
        return False
    # So is a short one at /errors/404 that speaks of no page, as in the reference of an API.
    if "404" in path_of(url) and not _PAGE.search(text) and len(text) > _LONGEST_HEADLINE:
        return False
    headlines = (block.text for block in blocks if block.kind == "h1")
    names = (*_TITLE_PARTS.split(title[:200]), *headlines)
    # A bare "404" may as well be the number of a product or a room.
    return any(_NOT_FOUND.fullmatch(name[:200]) for name in names if not name.isdecimal())


def error_page_signature(url: str, title: str, blocks: Iterable[Block]) -> bytes:
    """What an error page has in common with the next, though each names its own address."""
    return signature(url, title, "\n".join(block.text for block in blocks))
