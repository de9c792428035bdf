"""Choose a page's author and date among its sources, the most explicit first."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sitemine.page.bylines.dates import YEAR, date_in_url, read_date
from sitemine.page.bylines.linked_data import LinkedData, read_linked_data
from sitemine.page.bylines.names import read_names
from sitemine.page.bylines.shown_authors import shown_authors
from sitemine.page.bylines.shown_dates import shown_date
from sitemine.page.bylines.surroundings import Surroundings
from sitemine.page.bylines.words import words_for
from sitemine.page.html.headline import Headline
from sitemine.page.html.walk import Walk

_AUTHOR_TAGS = "citation_author dc.creator dcterms.creator parsely-author sailthru.author".split()
_LOOSE_AUTHOR_TAGS = "author article:author byl".split()
_DATE_TAGS = """
    article:published_time og:article:published_time og:published_time citation_publication_date
    citation_date dc.date.issued dcterms.issued parsely-pub-date sailthru.date pubdate publishdate
    publish-date publish_date publication_date published_time
    """.split()
_LOOSE_DATE_TAGS = "datepublished dcterms.created dc.date dcterms.date date".split()
_TAGS = frozenset(
    (*_AUTHOR_TAGS, *_LOOSE_AUTHOR_TAGS, *_DATE_TAGS, *_LOOSE_DATE_TAGS, "og:type", "og:site_name")
)
_PLAIN_BYLINE_WITHIN = 3
_LONGEST_PLAIN_BYLINE = 100
_HINTED_LENGTH = 5_000
_LOGIN = re.compile(r"[a-z]+[\d._][a-z\d._]*")

Tags = dict[str, list[str]]
"""The contents of the meta tags, by name."""


class Byline(NamedTuple):
    author: str | None
    published_at: str | None


def read_byline(
    *,
    url: str,
    html: str,
    walk: Walk,
    headline: Headline | None,
    title: str,
    lang: str | None,
    meta_tags: Sequence[tuple[str, str]],
    json_ld: list[Any],
) -> Byline:
    tags: Tags = {}
    for name, content in meta_tags:
        if name in _TAGS:
            tags.setdefault(name, []).append(content)
    may_be_post = bool(tags or json_ld or walk.noted["time"]) or _has_hint(walk, html)
    if not may_be_post and not (headline and _may_have_byline(walk, headline, lang)):
        return Byline(None, date_in_url(url))
    linked = read_linked_data(json_ld, url, f"{title}\n{headline.text if headline else ''}")
    is_product = "product" in tags.get("og:type", ("",))[0].lower() and not linked.is_work
    if is_product or (linked.is_catalogue and "article:published_time" not in tags):
        return Byline(None, None)
    around = Surroundings(walk, headline, may_be_post=may_be_post)

    date = (
        _first_date(linked.dates, lang)
        or _first_date(_contents(tags, _DATE_TAGS), lang)
        or _microdata_date(tags, lang)
        or (shown_date(around, lang))
        or date_in_url(url)
    )
    authors = _people(_names(linked.authors, lang), linked, tags) or _tagged(
        tags, _AUTHOR_TAGS, lang
    )
    # One word is often the name of an account, where the byline has the person's.
    if not authors or (_is_one_word(authors) and not linked.is_discussion):
        shown = _people(shown_authors(around, lang), linked, tags)
        authors = shown if shown and not (authors and _is_one_word(shown)) else authors

    # Sites put these on every page, so they count only if something else shows a piece of writing.
    if not authors and (date or linked.is_work):
        site = map(_squeezed, tags.get("og:site_name", ()))
        loose = _people(_tagged(tags, _LOOSE_AUTHOR_TAGS, lang), linked, tags)
        authors = [] if _squeezed("".join(loose)) in site else loose
    if not date and (authors or linked.is_work):
        date = _first_date((*linked.page_dates, *_contents(tags, _LOOSE_DATE_TAGS)), lang)
    return Byline("; ".join(dict.fromkeys(authors)) or None, date)


def _has_hint(walk: Walk, html: str) -> bool:
    """Searching text costs far less than searching the tree, and few manuals have a hint."""
    labels = " ".join(walk.outline.labels)
    is_labelled = "author" in labels or "byline" in labels or "post" in labels
    # A manual's <link rel="author"> leads to a page about the manual.
    return is_labelled or 'author"' in html[:_HINTED_LENGTH].replace('<link rel="author"', "")


def _may_have_byline(walk: Walk, headline: Headline, lang: str | None) -> bool:
    """A quick look under the headline, which is all that most pages of a manual cost."""
    for block in walk.blocks[headline.block + 1 : headline.block + _PLAIN_BYLINE_WITHIN]:
        text = block.text
        if len(text) < _LONGEST_PLAIN_BYLINE and (
            YEAR.search(text) or words_for(lang).by.match(text)
        ):
            return True
    return False


def _microdata_date(tags: Tags, lang: str | None) -> str | None:
    """The first, unless older ones follow it: replies are newer, and a listing's posts older."""
    if "article" not in tags.get("og:type", ()):
        return None
    dates = [date for value in tags.get("datepublished", ()) if (date := read_date(value, lang))]
    return dates[0] if dates and dates[0][:10] == min(dates)[:10] else None


def _contents(tags: Tags, names: list[str]) -> list[str]:
    return [content for name in names for content in tags.get(name, ())]


def _first_date(values: Iterable[str], lang: str | None) -> str | None:
    for value in values:
        if date := read_date(value, lang):
            return date
    return None


def _names(values: Iterable[str], lang: str | None) -> list[str]:
    return [name for value in values for name in read_names(value, lang)]


def _tagged(tags: Tags, tag_names: list[str], lang: str | None) -> list[str]:
    for tag_name in tag_names:
        if tag_name in tags and (names := _names(tags[tag_name], lang)):
            return names
    return []


def _people(names: list[str], linked: LinkedData, tags: Tags) -> list[str]:
    """Leave out the publisher, and an article's login names."""
    if not names:
        return []
    # A site whose name has several words may be named after its author.
    brands = (name for name in tags.get("og:site_name", ()) if " " not in name)
    publishers = set(map(_squeezed, (*linked.organizations, *brands)))
    is_article = linked.is_work and not linked.is_discussion
    return [
        name
        for name in names
        if _squeezed(name) not in publishers and not (is_article and _LOGIN.fullmatch(name))
    ]


def _is_one_word(names: list[str]) -> bool:
    return len(names) == 1 and " " not in names[0] and names[0].isascii()


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
